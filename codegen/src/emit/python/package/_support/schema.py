"""`schema:` rules, checked by `jsonschema` with this package's patterns and formats."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any, TypeAlias

import jsonschema  # type: ignore[import-untyped, unused-ignore]
from referencing import Registry
from referencing.jsonschema import DRAFT202012

from .faults import Fault
from .formats import has_format
from .patterns import GAVE_UP, Pattern
from .values import cut, first_repeat, is_multiple, is_number, plain, visible

_Errors: TypeAlias = Iterator[jsonschema.ValidationError]
_Keyword: TypeAlias = Callable[[Any, Any, Any, Any], _Errors]

_MAX_FAULTS = 20
_MESSAGE_LENGTH = 200


class Schema:
    """A JSON Schema 2020-12 document, with each pattern that it holds."""

    def __init__(self, document: Any, *patterns: Pattern) -> None:
        self._document = document
        self._patterns = {pattern.source: pattern for pattern in patterns}

    def faults(self, value: Any) -> Iterator[Fault]:
        """The first ways in which a plain value does not satisfy it."""
        try:
            for error in islice(self._validator.iter_errors(value), _MAX_FAULTS):
                message = visible(cut(error.message, _MESSAGE_LENGTH))
                yield Fault(
                    str(error.validator or "not"), message, tuple(error.absolute_path)
                )
        except TimeoutError:
            yield GAVE_UP

    @cached_property
    def _validator(self) -> Any:
        keywords = {
            "additionalProperties": _on_object(self._additional_properties),
            "dependencies": _on_object(_dependencies),
            "dependentRequired": _on_object(_dependent_required),
            "format": _format,
            "multipleOf": _multiple_of,
            "pattern": self._pattern,
            "patternProperties": _on_object(self._pattern_properties),
            "propertyNames": _on_object(_property_names),
            "required": _on_object(_required),
            "unevaluatedProperties": _on_object(self._unevaluated_properties),
            "uniqueItems": _unique_items,
        }
        validators: Any = jsonschema.validators
        validator = validators.extend(jsonschema.Draft202012Validator, keywords)
        return validator(_prepared(self._document), registry=Registry())

    def _matches(self, source: str, text: str) -> bool:
        # The compiler does not see the few simple patterns of the meta-schema.
        return (self._patterns.get(source) or Pattern(source)).matches(text)

    def _pattern(self, _: Any, source: str, value: Any, schema: Any) -> _Errors:
        if isinstance(value, str) and not self._matches(source, value):
            yield jsonschema.ValidationError(f"must match the pattern {source}")

    def _pattern_properties(
        self, validator: Any, rule: Any, value: Any, _: Any
    ) -> _Errors:
        for source, subschema in rule.items():
            for key in value:
                if self._matches(source, key):
                    yield from validator.descend(value[key], subschema, path=key)

    def _declared_keys(self, value: Any, schema: Any) -> set[str]:
        sources = schema.get("patternProperties", ())
        return {
            key
            for key in value
            if key in schema.get("properties", ())
            or any(self._matches(source, key) for source in sources)
        }

    def _additional_properties(
        self, validator: Any, rule: Any, value: Any, schema: Any
    ) -> _Errors:
        declared = self._declared_keys(value, schema)
        for key in value:
            if key not in declared and rule is False:
                yield jsonschema.ValidationError("unknown field", path=[key])
            elif key not in declared:
                yield from validator.descend(value[key], rule, path=key)

    def _unevaluated_properties(
        self, validator: Any, rule: Any, value: Any, schema: Any
    ) -> _Errors:
        rest = {
            name: it for name, it in schema.items() if name != "unevaluatedProperties"
        }
        # `jsonschema` has no public way to follow a reference.
        evaluated = self._evaluated_keys(validator, validator._resolver, value, rest)
        for key in value:
            if key not in evaluated and any(validator.descend(value[key], rule)):
                yield jsonschema.ValidationError("unknown field", path=[key])

    def _evaluated_keys(
        self, validator: Any, resolver: Any, value: Any, schema: Any
    ) -> set[str]:
        """The keys that `schema` has a say on, itself or through what it applies."""
        if isinstance(schema, bool):
            return set()
        if "additionalProperties" in schema or "unevaluatedProperties" in schema:
            return set(value)

        def enter(subschema: Any) -> Any:
            return resolver.in_subresource(DRAFT202012.create_resource(subschema))

        def holds(subschema: Any) -> bool:
            return not any(
                validator.descend(value, subschema, resolver=enter(subschema))
            )

        applied = [*schema.get("allOf", ()), *schema.get("anyOf", ())]
        if len(fitting := list(filter(holds, schema.get("oneOf", ())))) == 1:
            applied += fitting
        applied += [
            it for key, it in schema.get("dependentSchemas", {}).items() if key in value
        ]
        if "if" in schema:
            branch = "then" if holds(schema["if"]) else "else"
            applied += [schema["if"], schema.get(branch, True)]
        keys = self._declared_keys(value, schema)
        for subschema in filter(holds, applied):
            keys |= self._evaluated_keys(validator, enter(subschema), value, subschema)
        for name in schema.keys() & {"$ref", "$dynamicRef"}:
            target = resolver.lookup(schema[name])
            keys |= self._evaluated_keys(
                validator, target.resolver, value, target.contents
            )
        return keys


def _prepared(document: Any) -> Any:
    """A copy of a document, spelt so that `jsonschema` reads it as we need."""
    document = _reportable(plain(document))
    pending = [document]
    while pending:
        if isinstance(schema := pending.pop(), bool):
            continue
        # `$schema` would bring back the keywords that we replace.
        schema.pop("$schema", None)
        for name, rule in schema.items():
            if name in {"else", "items", "then"}:
                schema[name] = _reportable(rule)
            elif name in {"allOf", "prefixItems"}:
                schema[name] = list(map(_reportable, rule))
            elif name in {
                "$defs",
                "definitions",
                "dependencies",
                "dependentSchemas",
                "patternProperties",
                "properties",
            }:
                schema[name] = {key: _reportable(it) for key, it in rule.items()}
        pending.extend(DRAFT202012.subresources_of(schema))
        # Of the older drafts' keywords, the other languages enforce this one.
        dependencies = schema.get("dependencies", {}).values()
        pending.extend(it for it in dependencies if isinstance(it, dict))
    return document


def _reportable(schema: Any) -> Any:
    """`false` would be reported with neither a keyword nor a path."""
    return {"not": {}} if schema is False else schema


def _on_object(keyword: _Keyword) -> _Keyword:
    def check(validator: Any, rule: Any, value: Any, schema: Any) -> _Errors:
        if isinstance(value, dict):
            yield from keyword(validator, rule, value, schema)

    return check


def _required(validator: Any, keys: list[str], value: Any, schema: Any) -> _Errors:
    for key in keys:
        if key not in value:
            yield jsonschema.ValidationError("required field is missing", path=[key])


def _dependent_required(validator: Any, rule: Any, value: Any, schema: Any) -> _Errors:
    for key, keys in rule.items():
        if key in value:
            yield from _required(validator, keys, value, schema)


def _dependencies(validator: Any, rule: Any, value: Any, schema: Any) -> _Errors:
    for key, needs in rule.items():
        if key in value:
            subschema = {"required": needs} if isinstance(needs, list) else needs
            yield from validator.descend(value, subschema)


def _property_names(validator: Any, rule: Any, value: Any, schema: Any) -> _Errors:
    if rule is False and value:
        yield jsonschema.ValidationError("must have no keys", validator="not")
        return
    for key in value:
        for error in validator.descend(key, rule):
            message = f"the key is not allowed: {error.message}"
            yield jsonschema.ValidationError(message, path=[key])


def _format(validator: Any, name: str, value: Any, schema: Any) -> _Errors:
    if isinstance(value, str) and not has_format(value, name):
        yield jsonschema.ValidationError(f"must be a valid {name}")


def _multiple_of(validator: Any, divisor: float, value: Any, schema: Any) -> _Errors:
    if is_number(value) and not is_multiple(value, divisor):
        yield jsonschema.ValidationError(f"must be a multiple of {divisor}")


def _unique_items(validator: Any, unique: bool, value: Any, schema: Any) -> _Errors:
    if unique and isinstance(value, list) and first_repeat(value):
        yield jsonschema.ValidationError("items must differ")
