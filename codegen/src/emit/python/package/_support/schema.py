"""`schema:` rules, checked by `jsonschema` with this package's patterns and formats."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import jsonschema  # type: ignore[import-untyped, unused-ignore]
from pydantic import GetJsonSchemaHandler
from pydantic.json_schema import JsonSchemaValue
from referencing import Registry
from referencing.jsonschema import DRAFT202012

from .embedding import embedded
from .faults import Fault
from .formats import has_format
from .patterns import GAVE_UP, Pattern
from .values import cut, first_repeat, is_multiple, is_number, plain, visible

_Errors: TypeAlias = Iterator[jsonschema.ValidationError]
_Keyword: TypeAlias = Callable[[Any, Any, Any, Any], _Errors]
_Step: TypeAlias = str | int
# Keywords, messages and paths, in order and with no repeats.
_Failures: TypeAlias = dict[tuple[str, str, tuple[_Step, ...]], None]

_MAX_FAULTS = 20
_MESSAGE_LENGTH = 200


@dataclass
class _Memo:
    """What each reference has found in each part of the value that is being checked."""

    failures: dict[Hashable, _Failures] = field(default_factory=dict)
    evaluated: dict[Hashable, set[_Step]] = field(default_factory=dict)


_MEMO: ContextVar[_Memo] = ContextVar("memo")


class Schema:
    """A JSON Schema 2020-12 document, with each pattern that it holds."""

    def __init__(self, document: Any, *patterns: Pattern) -> None:
        self._document = document
        self._patterns = {pattern.source: pattern for pattern in patterns}

    def faults(self, value: Any) -> Iterator[Fault]:
        """The first ways in which a plain value does not satisfy it."""
        failures: _Failures = {}
        gave_up = False
        token = _MEMO.set(_Memo())
        try:
            for error in self._validator.iter_errors(value):
                if _add(failures, error):
                    break
        except TimeoutError:
            gave_up = True
        finally:
            _MEMO.reset(token)
        for keyword, message, path in failures:
            yield Fault(keyword, visible(message), path)
        if gave_up:
            yield GAVE_UP

    def describe(self, handler: GetJsonSchemaHandler) -> JsonSchemaValue:
        """The document as a part of the schema that pydantic is writing."""
        return embedded(self._document, handler)

    @cached_property
    def _validator(self) -> Any:
        keywords = {
            "$dynamicRef": _reference,
            "$ref": _reference,
            "additionalProperties": _on_object(self._additional_properties),
            "dependencies": _on_object(_dependencies),
            "dependentRequired": _on_object(_dependent_required),
            "format": _format,
            "multipleOf": _multiple_of,
            "pattern": self._pattern,
            "patternProperties": _on_object(self._pattern_properties),
            "propertyNames": _on_object(_property_names),
            "required": _on_object(_required),
            "unevaluatedItems": self._unevaluated_items,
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
        for key in self._unevaluated(validator, "unevaluatedProperties", value, schema):
            yield jsonschema.ValidationError("unknown field", path=[key])

    def _unevaluated_items(
        self, validator: Any, rule: Any, value: Any, schema: Any
    ) -> _Errors:
        if isinstance(value, list) and self._unevaluated(
            validator, "unevaluatedItems", value, schema
        ):
            yield jsonschema.ValidationError("has items that are not allowed")

    def _unevaluated(
        self, validator: Any, keyword: str, value: Any, schema: Any
    ) -> list[_Step]:
        """The keys or indexes that are left to `keyword`, and that it refuses."""
        rest = {name: it for name, it in schema.items() if name != keyword}
        evaluated = self._evaluated(validator, value, rest)
        return [
            step
            for step in _steps(value)
            if step not in evaluated
            and any(validator.descend(value[step], schema[keyword]))
        ]

    def _evaluated(self, validator: Any, value: Any, schema: Any) -> set[_Step]:
        """The keys or indexes that `schema` has a say on, itself or through others."""
        if isinstance(schema, bool):
            return set()
        # `jsonschema` has no public way to follow a reference.
        resolver, known = validator._resolver, _MEMO.get().evaluated

        def holds(subschema: Any) -> bool:
            return not any(validator.descend(value, subschema))

        applied = [*schema.get("allOf", ()), *schema.get("anyOf", ())]
        if len(fitting := list(filter(holds, schema.get("oneOf", ())))) == 1:
            applied += fitting
        if isinstance(value, dict):
            dependent = schema.get("dependentSchemas", {})
            applied += [it for key, it in dependent.items() if key in value]
        if "if" in schema:
            branch = "then" if holds(schema["if"]) else "else"
            applied += [schema["if"], schema.get(branch, True)]
        steps = self._evaluated_here(validator, value, schema)
        for subschema in filter(holds, applied):
            inside = resolver.in_subresource(DRAFT202012.create_resource(subschema))
            steps |= self._evaluated(
                validator.evolve(_resolver=inside), value, subschema
            )
        for name in schema.keys() & {"$ref", "$dynamicRef"}:
            if not any(_reference(validator, schema[name], value, schema)):
                target = resolver.lookup(schema[name])
                if (key := _memo_key(target, value)) not in known:
                    there = validator.evolve(_resolver=target.resolver)
                    known[key] = self._evaluated(there, value, target.contents)
                steps |= known[key]
        return steps

    def _evaluated_here(self, validator: Any, value: Any, schema: Any) -> set[_Step]:
        if isinstance(value, dict):
            if "additionalProperties" in schema or "unevaluatedProperties" in schema:
                return set(value)
            return set(self._declared_keys(value, schema))
        if "items" in schema or "unevaluatedItems" in schema:
            return set(_steps(value))
        listed, wanted = len(schema.get("prefixItems", ())), schema.get("contains")
        return {
            index
            for index, item in enumerate(value)
            if index < listed
            or (wanted is not None and not any(validator.descend(item, wanted)))
        }


def _steps(value: Any) -> Iterable[_Step]:
    return value if isinstance(value, dict) else range(len(value))


def _memo_key(target: Any, value: Any) -> Hashable:
    # The order in which resources were first entered decides where `$dynamicRef` leads.
    entered = [uri for uri, _ in target.resolver.dynamic_scope()]
    return id(target.contents), id(value), *dict.fromkeys(reversed(entered))


def _reference(validator: Any, reference: str, value: Any, schema: Any) -> _Errors:
    """Follows a reference once for each part of the value.

    Where two subschemas lead to it, the work would double at each level of the value.
    """
    target, followed = validator._resolver.lookup(reference), _MEMO.get().failures
    key = _memo_key(target, value)
    if key not in followed:
        failures: _Failures = {}
        # A helper with this loop would cost a frame of the stack at each level.
        for error in validator.descend(
            value, target.contents, resolver=target.resolver
        ):
            if _add(failures, error):
                break
        followed[key] = failures
    for keyword, message, path in followed[key]:
        yield jsonschema.ValidationError(message, validator=keyword, path=path)


def _add(failures: _Failures, error: jsonschema.ValidationError) -> bool:
    """Adds `error`, and tells whether there are enough."""
    message = cut(error.message, _MESSAGE_LENGTH)
    failures[str(error.validator or "not"), message, tuple(error.path)] = None
    return len(failures) == _MAX_FAULTS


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
