"""Makes the JSON Schema that pydantic writes say what the published one does."""

from __future__ import annotations

from collections.abc import Iterable
from contextvars import ContextVar
from copy import deepcopy

from pydantic import GetJsonSchemaHandler
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import CoreSchema

from .fields import WireField

is_output: ContextVar[bool] = ContextVar("is_output", default=False)
"""Whether the schema in progress is of an output, whose objects may gain keys."""

_NULL = {"type": "null"}
_NOTES = {"default", "deprecated", "description", "examples", "title"}
# Keywords whose meaning depends on the others of their group.
_GROUPS = (
    {"properties", "patternProperties", "additionalProperties"},
    {"prefixItems", "items"},
    {"contains", "minContains", "maxContains"},
    {"if", "then", "else"},
)
_UNEVALUATED = {"unevaluatedItems", "unevaluatedProperties"}


class Notes:
    """Keywords that check nothing, such as `description`."""

    def __init__(self, keywords: JsonSchemaValue) -> None:
        self._keywords = keywords

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        return self.describe(handler(schema))

    def describe(self, schema: JsonSchemaValue) -> JsonSchemaValue:
        """`schema` with these notes."""
        return schema | deepcopy(self._keywords)


def is_note(keyword: str) -> bool:
    """Whether the keyword checks nothing."""
    return keyword in _NOTES or keyword.startswith("x-")


def described(schema: CoreSchema, handler: GetJsonSchemaHandler) -> JsonSchemaValue:
    """The JSON Schema of another core schema than the one that `handler` is for."""
    # `handler` itself would run the hooks of that one, and not its own.
    generator: GenerateJsonSchema = vars(handler)["generate_json_schema"]
    return generator.generate_inner(schema)


def conjoined(schema: JsonSchemaValue, more: JsonSchemaValue) -> JsonSchemaValue:
    """A schema that accepts what both do."""
    if not schema:
        return dict(more)
    both, rest = dict(schema), {}
    if any(it & schema.keys() and it & more.keys() for it in _GROUPS) or (
        _UNEVALUATED & {*schema, *more}
    ):
        more, rest = {}, more
    for keyword, value in more.items():
        if keyword not in both or is_note(keyword):
            both[keyword] = value
        elif keyword.startswith(("min", "exclusiveMin")):
            both[keyword] = max(both[keyword], value)
        elif keyword.startswith(("max", "exclusiveMax")):
            both[keyword] = min(both[keyword], value)
        elif repr(both[keyword]) != repr(value):
            rest[keyword] = value
    if rest and _UNEVALUATED & both.keys():
        return {"allOf": [both, rest]}
    return both | {"allOf": [*both.get("allOf", ()), rest]} if rest else both


def without_null(schema: JsonSchemaValue) -> JsonSchemaValue | None:
    """The schema of `T`, if this is pydantic's for `T | None`."""
    if _NULL not in schema.get("anyOf", ()):
        return None
    members = [it for it in schema["anyOf"] if it != _NULL]
    inner = members[0] if len(members) == 1 else {"anyOf": members}
    return conjoined(inner, {key: it for key, it in schema.items() if key != "anyOf"})


def describe_fields(schema: JsonSchemaValue, fields: Iterable[WireField]) -> None:
    """Corrects an object's schema for what its Python defaults stand for."""
    properties = schema.get("properties", {})
    for field in fields:
        name = field.key if field.key in properties else field.attribute
        if (part := properties.get(name)) is None:
            continue
        if field.is_tag and name not in schema.setdefault("required", []):
            schema["required"].append(name)
        if not field.has_default:
            part.pop("default", None)
        # Pydantic makes one up from the name.
        if field.info.title is None:
            part.pop("title", None)
        if field.is_optional:
            properties[name] = without_null(part) or part


def with_root_in_place(schema: JsonSchemaValue) -> JsonSchemaValue:
    """A model API looks for `type` at the root, where a recursive class has `$ref`."""
    name = schema.get("$ref", "").rpartition("/")[2]
    if name not in schema.get("$defs", ()):
        return schema
    rest = {key: it for key, it in schema.items() if key != "$ref"}
    return conjoined(schema["$defs"][name], rest)
