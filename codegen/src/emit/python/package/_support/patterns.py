"""ECMA-262 patterns, which the compiler has spelt for the engine that runs them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from pydantic_core import SchemaValidator, core_schema

from .faults import STEP_LIMIT, Fault
from .values import cut, shown, visible

_SOURCE_LENGTH = 240


class Pattern:
    """A pattern that runs in linear time, on pydantic-core's own engine."""

    def __init__(self, source: str, translation: str | None = None) -> None:
        self.source = source
        self.translation = source if translation is None else translation

    def matches(self, text: str) -> bool:
        """Whether it matches anywhere in `text`."""
        return self._validator.isinstance_python(text)

    def faults(self, text: str) -> Iterator[Fault]:
        """Why `text` is refused, if it is."""
        try:
            if not self.matches(text):
                source = visible(cut(self.source, _SOURCE_LENGTH))
                message = f"must match the pattern {source}, got {shown(text)}"
                yield Fault("pattern", message)
        except TimeoutError:
            yield GAVE_UP

    @cached_property
    def _validator(self) -> SchemaValidator:
        return SchemaValidator(core_schema.str_schema(pattern=self.translation))


GAVE_UP = Fault(
    STEP_LIMIT, "matching the pattern reached its step limit; send a shorter string"
)
