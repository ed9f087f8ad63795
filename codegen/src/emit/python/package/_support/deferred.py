"""References that pydantic does not follow until a value needs them.

Pydantic builds a type's validator by recursion through every type that it leads to. A
long chain of types would exhaust the stack, so the compiler cuts it with these.
"""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from functools import cached_property
from typing import Any

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler, TypeAdapter
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema, core_schema

from .attributes import PROBE, is_asked_for
from .describing import described
from .kinds import AS_IT_IS, Handler
from .reading import current

# The targets that the JSON Schema in progress refers to, by their references.
_targets: ContextVar[dict[str, Any] | None] = ContextVar("targets", default=None)


class Deferred:
    """Reads a value as the type that `target` returns."""

    def __init__(self, target: Callable[[], Any]) -> None:
        self._target = target

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        return core_schema.no_info_wrap_validator_function(
            self._read, PROBE, serialization=AS_IT_IS
        )

    def _read(self, value: Any, probe: Handler) -> Any:
        validate = self._adapter.validator.validate_python
        if (reading := current.get()) is None:
            return validate(value, from_attributes=is_asked_for(probe) or None)
        reading.reads_attributes(probe)
        return validate(value)

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        reference, target = self._definition
        if (targets := _targets.get()) is not None:
            targets.setdefault(reference, target)
        else:
            _define({reference: target}, handler)
        return described(core_schema.definition_reference_schema(reference), handler)

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        adapter: TypeAdapter[Any] = TypeAdapter(self._target())
        adapter.rebuild()
        return adapter

    @cached_property
    def _definition(self) -> tuple[str, Any]:
        """The target's core schema, with the reference that it defines."""
        whole: Any = self._adapter.core_schema
        root = whole["schema"] if whole["type"] == "definitions" else whole
        if reference := root.get("ref") or root.get("schema_ref"):
            return reference, whole
        # A plain alias has no name at run time.
        reference = f"Alias:{id(self._target())}"
        return reference, core_schema.chain_schema([whole], ref=reference)


def _define(targets: dict[str, Any], handler: GetJsonSchemaHandler) -> None:
    """Adds the targets to `$defs`, and those that they lead to, with no recursion."""
    token = _targets.set(targets)
    try:
        defined = 0
        while pending := list(targets.values())[defined:]:
            defined += len(pending)
            for target in pending:
                described(target, handler)
    finally:
        _targets.reset(token)
