"""Constraints, under their JSON Schema names and with their JSON Schema meanings."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, reduce
from itertools import islice
from typing import Any, Protocol

from pydantic import (
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    TypeAdapter,
    ValidationError,
)
from pydantic.alias_generators import to_camel
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema, ErrorDetails, core_schema

from .describing import conjoined, described, without_null
from .faults import (
    MAX_PROBLEMS,
    UNION_TYPE,
    Fault,
    details,
    is_mismatch,
    not_among,
    refusal,
)
from .formats import has_format
from .kinds import Handler
from .patterns import Pattern
from .reading import Reading, current
from .values import (
    Wired,
    as_read,
    as_stored,
    first_repeat,
    identity,
    is_multiple,
    is_number,
    plain,
    shown,
)

_NUMBER_RULES = (
    ("minimum", operator.ge, "at least"),
    ("maximum", operator.le, "at most"),
    ("exclusive_minimum", operator.gt, "greater than"),
    ("exclusive_maximum", operator.lt, "less than"),
    ("multiple_of", is_multiple, "a multiple of"),
)


class Document(Protocol):
    """A `schema:` document."""

    def faults(self, value: Any) -> Iterable[Fault]:
        """The ways in which a plain value does not satisfy it."""

    def describe(self, handler: GetJsonSchemaHandler) -> JsonSchemaValue:
        """The document as a part of the schema that pydantic is writing."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Rules:
    """What a value must also satisfy. Each rule is for values of its own JSON type.

    Rules see a value as it was sent, before any default is filled, and are reported
    together with what is wrong inside it.
    """

    min_length: int | None = None
    max_length: int | None = None
    pattern: Pattern | None = None
    format: str | None = None
    minimum: float | None = None
    maximum: float | None = None
    exclusive_minimum: float | None = None
    exclusive_maximum: float | None = None
    multiple_of: float | None = None
    min_items: int | None = None
    max_items: int | None = None
    unique_items: bool | None = None
    min_properties: int | None = None
    max_properties: int | None = None
    property_names: Any = None
    enum: Sequence[Any] | None = None
    schemas: Sequence[Document] = ()

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        return core_schema.no_info_wrap_validator_function(self._read, handler(source))

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        inner = handler(schema)
        if not (self.enum or self.schemas) and (present := without_null(inner)):
            # They say nothing of null, and clients look for them beside `type`.
            return {"anyOf": [self.describe(present, handler), {"type": "null"}]}
        return self.describe(inner, handler)

    @cached_property
    def names(self) -> set[str]:
        """The rules that it has."""
        return {it.name for it in fields(self) if getattr(self, it.name) != it.default}

    def describe(
        self, schema: JsonSchemaValue, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        """`schema` with these rules."""
        names = sorted(self.names - {"schemas"})
        keywords = {to_camel(name): getattr(self, name) for name in names}
        if self.pattern:
            keywords["pattern"] = self.pattern.source
        if self.property_names is not None:
            keywords["propertyNames"] = described(self._keys.core_schema, handler)
        documents = (it.describe(handler) for it in self.schemas)
        return reduce(conjoined, [keywords, *documents], schema)

    def _read(self, value: Any, handler: Handler) -> Any:
        if current.get() is None:
            return Reading().run(self._read, value, handler)
        errors: list[ErrorDetails] = []
        try:
            result = handler(value)
        except ValidationError as error:
            errors = details(error)
            # A union's rules apply to a value of any type, as they do in Rust.
            if is_mismatch(errors[0]) and errors[0]["type"] != UNION_TYPE:
                raise
        if (faults := list(islice(self.faults(value), MAX_PROBLEMS + 1))) or errors:
            raise refusal(value, faults, errors)
        return result

    def faults(self, value: Any) -> Iterator[Fault]:
        """The rules that `value` breaks."""
        if isinstance(value, Wired):
            value = value.__wire__()
        if isinstance(value, str):
            yield from self._text_faults(value)
        elif is_number(value):
            yield from self._number_faults(value)
        elif isinstance(value, list | tuple):
            yield from self._array_faults(value)
        elif isinstance(value, dict):
            yield from self._object_faults(value)
        if self.enum and identity(plain(value)) not in map(identity, self.enum):
            yield not_among(self.enum, value)
        for schema in self.schemas:
            yield from schema.faults(as_stored(plain(value)))

    def _text_faults(self, text: str) -> Iterator[Fault]:
        bounds = self.min_length, self.max_length
        yield from _size_faults(len(text), *bounds, "Length", "character")
        if self.pattern:
            yield from self.pattern.faults(text)
        if self.format and not has_format(text, self.format):
            yield Fault("format", f"must be a valid {self.format}, got {shown(text)}")

    def _number_faults(self, number: float) -> Iterator[Fault]:
        for name, holds, relation in _NUMBER_RULES:
            bound = getattr(self, name)
            if bound is not None and not holds(as_read(number), bound):
                message = f"must be {relation} {bound}, got {shown(number)}"
                yield Fault(to_camel(name), message)

    def _array_faults(self, items: Sequence[Any]) -> Iterator[Fault]:
        bounds = self.min_items, self.max_items
        yield from _size_faults(len(items), *bounds, "Items", "item")
        if self.unique_items and (pair := first_repeat(plain(items))):
            message = f"items must differ, but [{pair[0]}] repeats [{pair[1]}]"
            yield Fault("uniqueItems", message)

    def _object_faults(self, entries: dict[str, Any]) -> Iterator[Fault]:
        bounds = self.min_properties, self.max_properties
        yield from _size_faults(len(entries), *bounds, "Properties", "key")
        for key in entries if self.property_names is not None else ():
            try:
                self._keys.validate_python(key)
            except ValidationError as error:
                message = f"the key is not allowed: {details(error)[0]['msg']}"
                yield Fault("propertyNames", message, (str(key),))

    @cached_property
    def _keys(self) -> TypeAdapter[str]:
        return TypeAdapter(self.property_names)


def _size_faults(
    size: int, least: int | None, most: int | None, keyword: str, unit: str
) -> Iterator[Fault]:
    def message(relation: str, count: int) -> str:
        return f"must have {relation} {count} {unit}{'s' * (count != 1)}, got {size}"

    if least is not None and size < least:
        yield Fault(f"min{keyword}", message("at least", least))
    if most is not None and size > most:
        yield Fault(f"max{keyword}", message("at most", most))
