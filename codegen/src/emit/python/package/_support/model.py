"""The base of every generated class."""

from __future__ import annotations

import difflib
import inspect
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from pydantic import (
    BaseModel,
    ConfigDict,
    GetJsonSchemaHandler,
    SerializationInfo,
    TypeAdapter,
    ValidationError,
    model_serializer,
    model_validator,
)
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema, ErrorDetails

from .containers import read_container
from .faults import MAX_PROBLEMS, Fault, details, listed, refusal
from .kinds import Handler
from .reading import Reading, current
from .rules import Rules
from .values import UNSET, Null, Wired, identity, plain, shown

# Suggestions cost time, and a refusal shows no more issues than this.
_SUGGESTIONS = 20
_LONGEST_TYPO = 64


class Tag:
    """Marks a union's tag: required on the wire, and supplied by the constructor."""


class Nullable:
    """Marks a field whose default is null. Elsewhere `= None` means left out."""


class _Field(NamedTuple):
    attribute: str
    key: str
    default: Any
    is_tag: bool
    is_optional: bool
    """Whether it is `None` when left out, and so cannot be null."""


class Model(BaseModel, Wired):
    """A pydantic model that accepts a value exactly when the published schema does.

    The constructor takes attribute names. `model_validate` and `model_validate_json`
    take what is on the wire, and `model_dump` and `model_dump_json` give it.
    """

    model_config = ConfigDict(
        defer_build=True,
        extra="forbid",
        protected_namespaces=(),
        serialize_by_alias=True,
        strict=True,
        validate_assignment=True,
    )

    __output__: ClassVar[bool] = False
    """Whether it is read as an output when it stands alone."""
    __closed__: ClassVar[bool] = False
    """Whether it refuses unknown keys even in an output."""
    __rules__: ClassVar[Rules] = Rules()
    """What the object as a whole must satisfy."""

    if not TYPE_CHECKING:

        def __init__(self, /, **data: Any) -> None:
            """Builds and checks a value. `None` leaves an optional field out."""
            fields = _fields(type(self))
            keys = {field.attribute: key for key, field in fields.items()}
            entries = {keys.get(name, name): value for name, value in data.items()}
            for key, field in fields.items():
                if field.is_tag:
                    entries.setdefault(key, field.default)
                elif key in entries and _means_absent(field, entries[key]):
                    del entries[key]
            validate = self.__pydantic_validator__.validate_python
            reading = Reading(output=self.__output__, constructing=True)
            reading.run(lambda value: validate(value, self_instance=self), entries)

        # Otherwise pydantic would send what comes from the wire through it too.
        __init__.__pydantic_base_init__ = True

    @model_validator(mode="wrap")
    @classmethod
    def _read(cls, value: Any, handler: Handler) -> Any:
        if isinstance(value, cls):
            return handler(value)
        if (reading := current.get()) is None:
            again: Any = cls._read
            return Reading(output=cls.__output__).run(again, value, handler)
        if not isinstance(value, dict):
            raise _not_an_object(value, _fields(cls))
        return reading.counted(lambda it: cls._read_object(it, handler, reading), value)

    @classmethod
    def _read_object(
        cls, value: dict[Any, Any], handler: Handler, reading: Reading
    ) -> Any:
        fields = _fields(cls)
        keeps = cls.model_config.get("extra") == "allow"
        entries = {key: it for key, it in value.items() if keeps or key in fields}
        faults: list[Fault] = []
        ignores = reading.output and not (reading.constructing or cls.__closed__)
        if len(entries) < len(value) and not ignores:
            faults += islice(_unknown_keys(value, fields), MAX_PROBLEMS + 1)
        for key, field in fields.items():
            if key not in entries:
                if field.is_tag:
                    faults.append(Fault("required", "Field required", (key,)))
            elif field.is_optional and entries[key] is None:
                entries[key] = Null()

        # Pydantic would check every other key, however many of them are wrong.
        others = {}
        if keeps and len(entries) > MAX_PROBLEMS:
            others = {key: entries.pop(key) for key in value if key not in fields}

        errors: list[ErrorDetails] = []
        try:
            model = handler(entries)
        except ValidationError as error:
            errors = details(error)
        try:
            others = others and read_container(others, _others_reader(cls))
        except ValidationError as error:
            errors += details(error)
        faults += islice(cls.__rules__.faults(value), MAX_PROBLEMS + 1)
        if faults or errors:
            raise refusal(value, faults, errors)
        if keeps:
            model.model_extra.update(others)
            model.model_fields_set.update(others)
            # Pydantic takes an extra key that is spelt like an attribute for it.
            absent = (field for key, field in fields.items() if key not in value)
            model.model_fields_set.difference_update(it.attribute for it in absent)
        return model

    # With a return type, pydantic would describe that in place of the fields.
    @model_serializer(mode="wrap")
    def _write(self, handler: Handler, info: SerializationInfo):  # type: ignore[no-untyped-def]
        entries = handler(self)
        for key, field in _fields(type(self)).items():
            if _is_left_out(self, field):
                entries.pop(field.attribute if info.by_alias is False else key, None)
        return entries

    def __wire__(self) -> dict[str, Any]:
        return {
            key: self.__dict__[field.attribute]
            for key, field in _fields(type(self)).items()
            if not _is_left_out(self, field)
        } | (self.model_extra or {})

    @classmethod
    def __get_pydantic_json_schema__(
        cls, core_schema: CoreSchema, handler: GetJsonSchemaHandler, /
    ) -> JsonSchemaValue:
        reference = handler(core_schema)
        schema = handler.resolve_ref_schema(reference)
        schema.update(cls.__rules__.keywords())
        for key, field in _fields(cls).items():
            part = schema.get("properties", {}).get(key, {})
            if field.is_tag and key not in schema.setdefault("required", []):
                schema["required"].append(key)
            if field.is_tag or field.is_optional or field.default is UNSET:
                part.pop("default", None)
            if field.is_optional and {"type": "null"} in part.get("anyOf", []):
                part["anyOf"].remove({"type": "null"})
                if len(part["anyOf"]) == 1:
                    part.update(part.pop("anyOf")[0])
        return reference


class OutputModel(Model):
    """A part of a tool's output. Keys that a newer server adds are ignored."""

    __output__ = True


@cache
def _fields(model: type[Model]) -> dict[str, _Field]:
    """A model's fields, by their keys on the wire."""
    # The markers are in annotations, which may name types that were defined later.
    model.model_rebuild()
    fields = {}
    for attribute, info in model.model_fields.items():
        key = attribute if info.alias is None else info.alias
        markers = set(map(type, info.metadata))
        is_optional = info.default is None and Nullable not in markers
        fields[key] = _Field(attribute, key, info.default, Tag in markers, is_optional)
    return fields


@cache
def _others_reader(model: type[Model]) -> Handler:
    """What reads the keys of an open model that are not fields."""
    name, annotation = "__pydantic_extra__", dict[str, Any]
    for owner in reversed(model.__mro__):
        if issubclass(owner, Model) and name in inspect.get_annotations(owner):
            annotation = inspect.get_annotations(owner, eval_str=True)[name]
    adapter = TypeAdapter(annotation, config=ConfigDict(strict=True))
    return adapter.validator.validate_python


def _means_absent(field: _Field, value: Any) -> bool:
    return value is UNSET or (value is None and field.is_optional)


def _is_left_out(model: Model, field: _Field) -> bool:
    value = model.__dict__.get(field.attribute, UNSET)
    if _means_absent(field, value):
        return True
    if field.is_tag or field.attribute in model.model_fields_set:
        return False
    # A default list or object may have been changed in place.
    return identity(plain(value)) == identity(field.default)


def _not_an_object(value: object, fields: dict[str, _Field]) -> ValidationError:
    advice = f"; the fields are {listed(fields)}" if fields else ""
    message = f"expected an object, got {shown(value)}{advice}"
    return refusal(value, [Fault("type", message)])


def _unknown_keys(value: dict[Any, Any], fields: dict[str, _Field]) -> Iterator[Fault]:
    unused = [key for key in fields if key not in value]
    usual = f"; the fields are {listed(fields)}" if fields else "; there are none"
    for count, key in enumerate(str(key) for key in value if key not in fields):
        advice = usual
        if count < _SUGGESTIONS and len(key) <= _LONGEST_TYPO:
            for meant in difflib.get_close_matches(key, unused, n=1):
                advice = f", did you mean {listed([meant])}?"
        yield Fault("additionalProperties", f"unknown field{advice}", (key,))
