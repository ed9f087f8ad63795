"""The kinds of value that pydantic alone would read otherwise than JSON Schema."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, TypeVar, Union, get_args

import pydantic
from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler, ValidationError
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema, core_schema

from .faults import WIDE_INTEGER, Fault, details, not_among, refusal, wrong_type
from .reading import Reading, current
from .values import UNSET, Unset, identity, is_number, plain, shown

T = TypeVar("T")

Handler: TypeAlias = Callable[[Any], Any]

# Each part is written as what it is, where pydantic would try a union's members in turn.
AS_IT_IS = core_schema.simple_ser_schema("any")


class Reader:
    """An annotation that reads a value in pydantic's place."""

    def __init__(self, read: Handler, json_schema: JsonSchemaValue) -> None:
        self._read = read
        self._json_schema = json_schema

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(
            self._validate, serialization=AS_IT_IS
        )

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        return dict(self._json_schema)

    def _validate(self, value: Any) -> Any:
        return self._read(value) if current.get() else Reading().run(self._read, value)


def _integer(value: Any) -> int:
    if not is_number(value) or value % 1 != 0:
        raise wrong_type("an integer", value)
    is_wide = not -(2**63) <= value < 2**63
    if is_wide and (current.get() or Reading()).reports_wide_integer():
        message = f"must be an integer that fits in 64 signed bits, got {shown(value)}"
        raise refusal(value, [Fault(WIDE_INTEGER, message)])
    return int(value)


def _number(value: Any) -> float:
    if not is_number(value):
        raise wrong_type("a number", value)
    # An integer that no double holds stays as it is, and so within its bounds.
    return float(value) if float(value) == value else value


def _json(value: Any) -> Any:
    value = plain(value)
    pending = [value]
    while pending:
        part = pending.pop()
        if isinstance(part, dict) and all(isinstance(key, str) for key in part):
            pending.extend(part.values())
        elif isinstance(part, list):
            pending.extend(part)
        elif not isinstance(part, str | int | float | None):
            raise wrong_type("a JSON value", part)
    return value


Integer: TypeAlias = Annotated[int, Reader(_integer, {"type": "integer"})]
"""A whole number in 64 signed bits. `10.0` is one; `"10"` and `True` are not."""

Number: TypeAlias = Annotated[float, Reader(_number, {"type": "number"})]
"""A finite number."""

if TYPE_CHECKING:
    Json: TypeAlias = pydantic.JsonValue
    """Any JSON value."""
else:
    Json = Annotated[Any, Reader(_json, {})]


class Choice(Reader):
    """One of these values, for an enum that is not all strings or is `open` to any."""

    def __init__(self, *values: Any, open: bool = False) -> None:
        schema = {"enum": list(values)}
        super().__init__(
            self._choose, {"anyOf": [schema, {"type": "string"}]} if open else schema
        )
        self._values = {identity(value): value for value in values}
        self.is_any_text = open
        """Whether any other string will do."""

    @property
    def values(self) -> list[Any]:
        """The values that it lists."""
        return list(self._values.values())

    def _choose(self, value: Any) -> Any:
        if self.is_any_text and isinstance(value, str):
            return value
        if (key := identity(plain(value))) in self._values:
            return plain(self._values[key])
        fault = not_among(self.values, value)
        if self.is_any_text:
            fault = Fault("enum", f"{fault.message}; any other string will do")
        raise refusal(value, [fault])


class Exactly:
    """A tuple of this many items, which is an array on the wire."""

    def __init__(self, length: int) -> None:
        self._length = length

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        return core_schema.no_info_wrap_validator_function(self._read, handler(source))

    def _read(self, value: Any, handler: Handler) -> Any:
        if not isinstance(value, list | tuple):
            raise wrong_type("an array", value)
        if len(value) == self._length:
            return handler(tuple(value))
        errors = []
        try:
            handler(tuple(value[: self._length]))
        except ValidationError as error:
            errors = [it for it in details(error) if it["loc"][0] in range(len(value))]
        kind = "minItems" if len(value) < self._length else "maxItems"
        message = f"must have exactly {self._length} items, got {len(value)}"
        raise refusal(value, [Fault(kind, message)], errors)


class _OrUnset:
    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        others: Any = tuple(it for it in get_args(source) if it is not Unset)
        return core_schema.no_info_wrap_validator_function(
            lambda value, read: value if value is UNSET else read(value),
            handler.generate_schema(Union[others]),  # noqa: UP007
            serialization=AS_IT_IS,
        )


Omittable: TypeAlias = Annotated[T | Unset, _OrUnset()]
"""An optional field that can also be null, and so is `UNSET` when it is left out."""
