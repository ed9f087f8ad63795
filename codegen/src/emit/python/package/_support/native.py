"""Validators that run in pydantic-core, and accept the usual valid value.

Each accepts only what the checks in Python do, and gives the same result. Its refusal
decides nothing: the caller then runs those checks, which accept the rarer spellings,
such as `10.0` for an integer, and say what is wrong with the rest.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from functools import cache, partial
from typing import Any, Literal, get_args

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import CoreSchema, SchemaValidator, core_schema

from .fields import WireField, fields_of, is_generated, others_of
from .formats import USUAL_FORMS
from .kinds import Choice, Handler, Reader
from .patterns import Pattern
from .reading import MAX_DEPTH, Reading
from .rules import Rules
from .shapes import Shape, shape_of
from .unions import Tagged

# Recursive types are written out to this depth, and checked in Python below it.
_LEVELS = 12
# Past this, a double may not hold an integer.
_EXACT = 2**53

_BOUNDS = {"minimum", "maximum", "exclusive_minimum", "exclusive_maximum"}


class _Refused(Exception):
    """Ends a validation at once, where pydantic would gather more errors."""


UNDECIDED = (ValidationError, _Refused)
"""What a validator raises for a value that it does not accept."""


def validator(annotation: Any, *, output: bool) -> SchemaValidator:
    """The validator of a generated type, as an input or as an output."""
    builder = _Builder(output)
    root = builder.schema(annotation, 0)
    return SchemaValidator(core_schema.definitions_schema(root, builder.definitions))


@cache
def model_validator(model: Any) -> SchemaValidator | None:
    """The validator of a generated class. A subclass may have checks of its own."""
    return validator(model, output=model.__output__) if is_generated(model) else None


class _Builder:
    def __init__(self, output: bool) -> None:
        self.definitions: list[CoreSchema] = []
        self._output = output
        self._references: dict[Hashable, CoreSchema] = {}

    def schema(self, annotation: Any, depth: int) -> CoreSchema:
        """The schema of a value that lies `depth` levels down."""
        shape = shape_of(annotation)
        schema = self._present(annotation, shape, depth)
        return core_schema.nullable_schema(schema) if shape.is_nullable else schema

    def _present(self, annotation: Any, shape: Shape, depth: int) -> CoreSchema:
        """The schema of a value that is not `| None`."""
        if scalar := _scalar(shape):
            return scalar
        in_python = self._in_python(annotation, depth)
        if shape.is_deferred or depth == _LEVELS:
            return in_python
        if shape.container in (list, dict):
            return self._collection(shape, depth)
        is_tagged = isinstance(shape.reader, Tagged) and shape.reader.has_text_tags
        if is_tagged or shape.model or shape.container is tuple:
            return _under(shape.rules, self._reference(shape, depth))
        if shape.base is Any and type(shape.reader) is Reader and not shape.rules:
            scalars = _string([]), _integer([]), _number([]), _BOOLEAN, _NULL
            return core_schema.union_schema([*scalars, in_python], mode="left_to_right")
        return in_python

    def _in_python(self, annotation: Any, depth: int) -> CoreSchema:
        """Leaves one part to the checks in Python."""
        output = self._output
        adapter = cache(lambda: TypeAdapter(annotation))

        def read(value: Any) -> Any:
            reading = Reading(output=output, from_attributes=False)
            try:
                result = reading.run(adapter().validate_python, value)
            except ValidationError:
                raise _Refused from None
            if depth + reading.depth >= MAX_DEPTH:
                raise _Refused
            return result

        return core_schema.no_info_plain_validator_function(read)

    def _collection(self, shape: Shape, depth: int) -> CoreSchema:
        items = self.schema(get_args(shape.base)[-1], depth + 1)
        is_list = shape.container is list
        sizes = (
            ("min_items", "max_items")
            if is_list
            else ("min_properties", "max_properties")
        )
        options = _lengths(shape.rules, *sizes)
        options.update(strict=True, fail_fast=True)
        schema = (
            core_schema.list_schema(items, **options)
            if is_list
            else core_schema.dict_schema(_string([]), items, **options)
        )
        return _under([it for it in shape.rules if it.names - {*sizes}], schema)

    def _reference(self, shape: Shape, depth: int) -> CoreSchema:
        """A type with several parts is built once, or nested ones would multiply."""
        key = id(shape.base), id(shape.reader), depth
        if key not in self._references:
            schema: Any = self._composite(shape, depth)
            name = str(len(self.definitions))
            self.definitions.append(schema | {"ref": name})
            self._references[key] = core_schema.definition_reference_schema(name)
        return self._references[key]

    def _composite(self, shape: Shape, depth: int) -> CoreSchema:
        if shape.model:
            return self._model(shape.model, depth)
        if isinstance(union := shape.reader, Tagged):
            members = [self.schema(it, depth) for it in union.members(shape.base)]
            choices = {tag: members[index] for tag, index in union.chosen.items()}
            return core_schema.tagged_union_schema(choices, union.tag)
        # Python 3.10 gives `tuple[()]` one argument.
        parts = (it for it in get_args(shape.base) if it != ())
        items = [self.schema(it, depth + 1) for it in parts]
        return _only((list, tuple), core_schema.tuple_schema(items, strict=False))

    def _model(self, model: Any, depth: int) -> CoreSchema:
        fields, others = fields_of(model), others_of(model)
        # An output's unknown keys are left to Python, which holds them to the limits.
        extras: dict[str, Any] = {"extra_behavior": "forbid"}
        if others is not None:
            extras["extra_behavior"] = "allow"
            extras["extras_schema"] = self.schema(others, depth + 1)
            extras["extras_keys_schema"] = _string([])
        parts = {it.attribute: self._field(it, depth + 1) for it in fields.values()}
        inner = core_schema.model_fields_schema(parts, strict=True, **extras)
        schema = _instance(model, inner)
        if others is not None and (renamed := parts.keys() - fields.keys()):
            refuse = partial(_without_keys, renamed)
            schema = core_schema.no_info_before_validator_function(refuse, schema)
        return _under([model.__rules__] if model.__rules__.names else [], schema)

    def _field(self, field: WireField, depth: int) -> core_schema.ModelField:
        shape = shape_of(field.annotation)
        schema = self._present(field.annotation, shape, depth)
        if field.is_optional and schema["type"] == "function-plain":
            # Its annotation takes `None`, which the wire may not have.
            schema = core_schema.no_info_before_validator_function(_not_null, schema)
        elif shape.is_nullable and not field.is_optional:
            schema = core_schema.nullable_schema(schema)
        if not field.is_required:
            schema = core_schema.with_default_schema(
                schema,
                default=field.default,
                validate_default=field.info.validate_default,
            )
        return core_schema.model_field(schema, validation_alias=field.key)


_BOOLEAN = core_schema.bool_schema(strict=True)
_NULL = core_schema.none_schema()


def _instance(model: Any, fields: CoreSchema) -> CoreSchema:
    """The schema that makes an instance of `model` from what `fields` has read."""
    own = model.__pydantic_core_schema__
    root = own["schema"] if own["type"] == "definitions" else own
    if root["type"] != "definition-ref":
        return core_schema.model_schema(model, fields)

    # For a recursive class, pydantic would ignore `fields` and use its own validator.
    def make(parts: tuple[Any, Any, Any]) -> Any:
        instance = model.__new__(model)
        names = "__dict__", "__pydantic_extra__", "__pydantic_fields_set__"
        instance.__setstate__(dict(zip(names, parts), __pydantic_private__=None))
        return instance

    return core_schema.no_info_after_validator_function(make, fields)


def _scalar(shape: Shape) -> CoreSchema | None:
    """The schema of a string, a number, a boolean or an enum of strings."""
    if shape.reader and type(shape.reader) is not Reader:
        is_open = isinstance(shape.reader, Choice) and shape.reader.is_any_text
        return _string(shape.rules) if is_open else None
    if shape.container is Literal:
        return _then(shape.rules, core_schema.literal_schema([*get_args(shape.base)]))
    if shape.base is bool:
        return _then(shape.rules, _BOOLEAN)
    for kind, schema in (str, _string), (int, _integer), (float, _number):
        if shape.base is kind:
            return schema(shape.rules)
    return None


def _string(rules: list[Rules]) -> CoreSchema:
    sizes = "min_length", "max_length"
    options = _lengths(rules, *sizes)
    # With any constraint, pydantic also refuses a lone surrogate.
    options.setdefault("min_length", 0)
    linear = next((it.pattern for it in rules if type(it.pattern) is Pattern), None)
    pattern = linear.translation if linear else None
    schema = core_schema.str_schema(strict=True, pattern=pattern, **options)

    def is_left(it: Rules) -> bool:
        return bool(it.names - {*sizes, "pattern"}) or it.pattern not in (None, linear)

    left = list(filter(is_left, rules))
    checked = _then(left, schema)
    if pattern or len(left) != 1 or left[0].names - {*sizes} != {"format"}:
        return checked
    if (form := USUAL_FORMS.get(left[0].format or "")) is None:
        return checked
    usual = core_schema.str_schema(strict=True, pattern=form, **options)
    return core_schema.union_schema([usual, checked], mode="left_to_right")


def _integer(rules: list[Rules]) -> CoreSchema:
    lower = [math.ceil(it) for it in _values(rules, "minimum")]
    lower += [math.floor(it) + 1 for it in _values(rules, "exclusive_minimum")]
    upper = [math.floor(it) for it in _values(rules, "maximum")]
    upper += [math.ceil(it) - 1 for it in _values(rules, "exclusive_maximum")]
    least, most = max([-(2**63), *lower]), min([2**63 - 1, *upper])
    schema = core_schema.int_schema(strict=True, ge=least, le=most)
    return _then([it for it in rules if it.names - _BOUNDS], schema)


def _number(rules: list[Rules]) -> CoreSchema:
    schema = core_schema.float_schema(
        strict=True,
        allow_inf_nan=False,
        ge=max(_values(rules, "minimum"), default=None),
        le=min(_values(rules, "maximum"), default=None),
        gt=max([-_EXACT, *_values(rules, "exclusive_minimum")]),
        lt=min([_EXACT, *_values(rules, "exclusive_maximum")]),
    )
    others = [it for it in rules if it.names - _BOUNDS]
    return _then(others, _only((float, int), schema))


def _values(rules: list[Rules], name: str) -> list[Any]:
    return [getattr(it, name) for it in rules if name in it.names]


def _lengths(rules: list[Rules], least: str, most: str) -> dict[str, Any]:
    lengths = {}
    if lower := _values(rules, least):
        lengths["min_length"] = max(lower)
    if upper := _values(rules, most):
        lengths["max_length"] = min(upper)
    return lengths


def _only(classes: tuple[type, ...], schema: CoreSchema) -> CoreSchema:
    """Keeps out what pydantic would convert, such as a `Decimal` or a set."""
    checked = core_schema.chain_schema(
        [core_schema.is_instance_schema(classes), schema]
    )
    return core_schema.json_or_python_schema(schema, checked)


def _then(rules: list[Rules], schema: CoreSchema) -> CoreSchema:
    """Checks these rules in Python, on a scalar that `schema` has read."""
    after = core_schema.no_info_after_validator_function
    return after(_checker(rules), schema) if rules else schema


def _under(rules: list[Rules], schema: CoreSchema) -> CoreSchema:
    """Checks these rules in Python, on the value as it was sent."""
    check = _checker(rules)

    def read(value: Any, handler: Handler) -> Any:
        result = handler(value)
        check(value)
        return result

    wrap = core_schema.no_info_wrap_validator_function
    return wrap(read, schema) if rules else schema


def _checker(rules: list[Rules]) -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        for it in rules:
            if next(it.faults(value), None):
                raise _Refused
        return value

    return check


def _not_null(value: Any) -> Any:
    if value is None:
        raise _Refused
    return value


def _without_keys(keys: set[str], value: Any) -> Any:
    """Pydantic takes an extra key that is spelt like an attribute for it."""
    if not isinstance(value, BaseModel) and not (
        isinstance(value, dict) and keys.isdisjoint(value)
    ):
        raise _Refused
    return value
