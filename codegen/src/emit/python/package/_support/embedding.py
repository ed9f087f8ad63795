"""Puts a `schema:` document inside a JSON Schema that pydantic is writing."""

from __future__ import annotations

from typing import Any

from pydantic import GetJsonSchemaHandler
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import core_schema
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from .describing import conjoined, described

# Only references need these, and each is replaced.
_ADDRESSES = {"$anchor", "$defs", "$dynamicAnchor", "$id", "$schema", "definitions"}
_REFERENCES = "$ref", "$dynamicRef"


def embedded(document: Any, handler: GetJsonSchemaHandler) -> JsonSchemaValue:
    """A copy of `document`, with what it refers to moved into pydantic's `$defs`."""
    targets: dict[int, Any] = {}

    def name(target: Any) -> str:
        return f"Rule:{id(target.contents)}"

    def pointer(reference: str, resolver: Any) -> JsonSchemaValue:
        try:
            target = resolver.lookup(reference)
        except Unresolvable:
            # The meta-schema, which validators know by its address.
            return {"$ref": reference}
        targets.setdefault(id(target.contents), target)
        return described(core_schema.definition_reference_schema(name(target)), handler)

    def copy(schema: Any, resolver: Any) -> JsonSchemaValue:
        if isinstance(schema, bool):
            return {} if schema else {"not": {}}
        parts = [*DRAFT202012.subresources_of(schema)]
        parts += schema.get("dependencies", {}).values()
        subschemas = {id(it) for it in parts if isinstance(it, dict)}

        def value(it: Any) -> Any:
            if id(it) in subschemas:
                return copy(
                    it, resolver.in_subresource(DRAFT202012.create_resource(it))
                )
            if isinstance(it, dict):
                return {key: value(part) for key, part in it.items()}
            return list(map(value, it)) if isinstance(it, list) else it

        skipped = {*_ADDRESSES, *_REFERENCES}
        result = {key: value(it) for key, it in schema.items() if key not in skipped}
        pointers = [pointer(schema[it], resolver) for it in _REFERENCES if it in schema]
        return result | (conjoined(*pointers) if pointers[1:] else dict(*pointers))

    registry: Registry[Any] = Registry()
    root = registry.resolver_with_root(DRAFT202012.create_resource(document))
    schema, defined = copy(document, root), 0
    while pending := list(targets.values())[defined:]:
        defined += len(pending)
        for target in pending:
            metadata = {"pydantic_js_updates": copy(target.contents, target.resolver)}
            described(
                core_schema.any_schema(ref=name(target), metadata=metadata), handler
            )
    return schema
