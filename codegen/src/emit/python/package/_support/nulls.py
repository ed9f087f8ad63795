"""Reads a strict model's nulls as the absent fields that they stand for."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError

from .fields import WireField, fields_of, others_of
from .kinds import Choice
from .reading import MAX_DEPTH
from .shapes import Shape, shape_of
from .unions import Alternatives


def without_nulls(annotations: list[Any], value: Any, depth: int = 0) -> Any:
    """A copy of `value` with no null in a field that may be absent and may not be null.

    It follows at once every type that `value` may be of, so no part is visited twice.
    """
    # The checks refuse a value that is nested deeper.
    if not isinstance(value, dict | list) or depth > MAX_DEPTH:
        return value
    members = [it for it in _alternatives(annotations) if _may_be(it, value)]
    if isinstance(value, list):
        return [
            without_nulls(_item_types(members, index), item, depth + 1)
            for index, item in enumerate(value)
        ]
    likely = _likeliest(members, value)
    return {
        key: without_nulls(_value_types(likely, key), item, depth + 1)
        for key, item in value.items()
        if item is not None or not _is_absent(key, likely, members)
    }


def accepts(annotation: Any, scalar: Any) -> bool:
    """Whether a generated type takes a value that is no array or object."""
    try:
        _adapter(annotation).validate_python(scalar, strict=True)
    except ValidationError:
        return False
    return True


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    return TypeAdapter(annotation)


def _alternatives(annotations: list[Any]) -> list[Shape]:
    """What the types come to, through names and unions. Each comes once."""
    pending, found = list(annotations), dict[tuple[int, int], Shape]()
    while pending:
        shape = shape_of(pending.pop())
        if (key := (id(shape.base), id(shape.reader))) not in found:
            found[key] = shape
            if isinstance(shape.reader, Alternatives):
                pending += shape.reader.members(shape.base)
    return [it for it in found.values() if not isinstance(it.reader, Alternatives)]


def _may_be(shape: Shape, container: object) -> bool:
    if isinstance(shape.reader, Choice):
        return any(type(it) is type(container) for it in shape.reader.values)
    if isinstance(container, list):
        return shape.base is Any or shape.container in (list, tuple)
    return shape.base is Any or shape.container is dict or shape.model is not None


def _fields(shape: Shape) -> dict[str, WireField]:
    return fields_of(shape.model) if shape.model else {}


def _item_types(members: list[Shape], index: int) -> list[Any]:
    found: list[Any] = []
    for it in members:
        if it.container is list:
            found += get_args(it.base)
        elif it.container is tuple:
            found += get_args(it.base)[index : index + 1]
    return found


def _value_types(members: list[Shape], key: str) -> list[Any]:
    found = []
    for it in members:
        if field := _fields(it).get(key):
            found.append(field.annotation)
        elif it.container is dict:
            found.append(get_args(it.base)[1])
        elif it.model and (others := others_of(it.model)) is not None:
            found.append(others)
    return found


def _fits(field: WireField, value: Any) -> bool:
    # What is inside a container cannot be judged before its own nulls are gone.
    if isinstance(value, dict | list):
        return any(_may_be(it, value) for it in _alternatives([field.annotation]))
    if value is None and field.is_optional:
        return False
    return accepts(field.annotation, value)


def _likeliest(members: list[Shape], entries: dict[str, Any]) -> list[Shape]:
    """The members that an object was meant for.

    A test that none passes is skipped, so that a call with a mistake is refused for
    that mistake and not for its nulls.
    """
    given = [key for key, it in entries.items() if it is not None]

    def has_tags(member: Shape) -> bool:
        return all(
            key in entries and _fits(field, entries[key])
            for key, field in _fields(member).items()
            if field.is_required and shape_of(field.annotation).is_enum
        )

    def knows_keys(member: Shape) -> bool:
        return all(_value_types([member], key) for key in given)

    def is_satisfied(member: Shape) -> bool:
        return all(
            key in entries and _fits(field, entries[key])
            for key, field in _fields(member).items()
            if field.is_required or entries.get(key) is not None
        )

    tests: list[Callable[[Shape], bool]] = [has_tags, knows_keys, is_satisfied]
    for test in tests:
        if len(members) > 1:
            members = list(filter(test, members)) or members
    return members


def _is_absent(key: str, likely: list[Shape], members: list[Shape]) -> bool:
    fields = [_fields(it)[key] for it in likely if key in _fields(it)]
    if not fields:
        # A union at the root is published as one object with all its members' fields.
        return any(key in _fields(it) for it in members)
    may_be_absent = any(not field.is_required for field in fields)
    return may_be_absent and not any(_fits(field, None) for field in fields)
