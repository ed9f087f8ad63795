"""The base of every generated class."""

from __future__ import annotations

import difflib
from collections.abc import Iterator
from functools import cache
from itertools import islice
from types import GenericAlias
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import (
    BaseModel,
    ConfigDict,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    SerializationInfo,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    model_serializer,
    model_validator,
)
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema, ErrorDetails

from . import native
from .attributes import entries_of, has_attributes
from .containers import read_container
from .describing import Notes, describe_fields, is_output, with_root_in_place
from .faults import MAX_PROBLEMS, Fault, details, listed, refusal
from .fields import WireField, fields_of, is_generated, others_of
from .kinds import Handler
from .reading import Reading, current
from .rules import Rules
from .values import Null, Wired, shown
from .writing import exclude_absent, is_left_out, omissible, writer

# Suggestions cost time, and a refusal shows no more issues than this.
_SUGGESTIONS = 20
_LONGEST_TYPO = 64

# The context of a value that the native validator has not accepted.
_UNDECIDED = object()


class Described(BaseModel):
    """A model whose JSON Schema is that of an input or of an output."""

    __output__: ClassVar[bool] = False
    """Whether it is read as an output when it stands alone."""

    if not TYPE_CHECKING:

        @classmethod
        def model_json_schema(cls, *args: Any, **options: Any) -> dict[str, Any]:
            """A schema that says what the published one does."""
            token = is_output.set(cls.__output__)
            try:
                return with_root_in_place(super().model_json_schema(*args, **options))
            finally:
                is_output.reset(token)


class Model(Described, Wired):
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

    __closed__: ClassVar[bool] = False
    """Whether it refuses unknown keys even in an output."""
    __rules__: ClassVar[Rules] = Rules()
    """What the object as a whole must satisfy."""
    __notes__: ClassVar[Notes] = Notes({})
    """What its schema says of it, beside what is checked."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # Its value is for type checkers, and would hide pydantic's slot of that name.
        if "__pydantic_extra__" in vars(cls):
            del cls.__pydantic_extra__

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        super().__pydantic_init_subclass__(**options)
        # It has been deferred. FastAPI would defer its own adapters too, and then warn.
        if is_generated(cls):
            cls.model_config["defer_build"] = False

    if not TYPE_CHECKING:

        def __init__(self, /, **data: Any) -> None:
            """Builds and checks a value. `None` leaves an optional field out."""
            fields = fields_of(type(self))
            keys = {field.attribute: key for key, field in fields.items()}
            entries = {keys.get(name, name): value for name, value in data.items()}
            for key, field in fields.items():
                if field.is_tag:
                    entries.setdefault(key, field.default)
                elif key in entries and field.means_absent(entries[key]):
                    del entries[key]
            validate = self.__pydantic_validator__.validate_python
            reading = Reading(output=self.__output__, constructing=True)
            reading.run(lambda value: validate(value, self_instance=self), entries)

        # Otherwise pydantic would send what comes from the wire through it too.
        __init__.__pydantic_base_init__ = True

        @classmethod
        def model_validate_json(cls, json_data: Any, **options: Any) -> Any:
            """Checks JSON text, and gives the model."""
            if not options and (validator := native.model_validator(cls)):
                try:
                    return validator.validate_json(json_data)
                except native.UNDECIDED:
                    options["context"] = _UNDECIDED
            return super().model_validate_json(json_data, **options)

        def model_dump(self, **options: Any) -> dict[str, Any]:
            """The value as it is sent."""
            if options:
                return super().model_dump(**options)
            it = writer(type(self), Model._write)
            return it.serializer.to_python(self, exclude=it.excluded(self))

        def model_dump_json(self, **options: Any) -> str:
            """The value as it is sent, as JSON text."""
            if options:
                return super().model_dump_json(**options)
            it = writer(type(self), Model._write)
            return it.serializer.to_json(self, exclude=it.excluded(self)).decode()

    @model_validator(mode="wrap")
    @classmethod
    def _read(cls, value: Any, handler: Handler, info: ValidationInfo) -> Any:
        if isinstance(value, cls):
            return value._checked(handler) if value.model_extra else handler(value)
        if current.get():
            return cls._read_part(value, handler)
        if info.context is not _UNDECIDED and (it := native.model_validator(cls)):
            try:
                return it.validate_python(value)
            except native.UNDECIDED:
                pass
        return Reading(output=cls.__output__).run(cls._read_part, value, handler)

    def _checked(self, handler: Handler) -> Any:
        """Calls `handler`, which may assign to a field of this open model."""
        # It would take an extra key that is spelt like an attribute for that.
        extra = self.__pydantic_extra__ or {}
        hidden = {key: extra[key] for key in type(self).model_fields if key in extra}
        if not hidden:
            return handler(self)
        self.__pydantic_extra__ = {k: it for k, it in extra.items() if k not in hidden}
        try:
            return handler(self)
        finally:
            self.__pydantic_extra__ = extra | self.__pydantic_extra__

    @classmethod
    def _read_part(cls, value: Any, handler: Handler) -> Any:
        reading = current.get() or Reading()
        if not isinstance(value, dict):
            if not has_attributes(value) or not (
                cls.model_config.get("from_attributes")
                or reading.reads_attributes(handler)
            ):
                raise _not_an_object(value, fields_of(cls))
            value = entries_of(value, fields_of(cls).values())
            reading.note_attributes(value)
        return reading.counted(lambda it: cls._read_object(it, handler, reading), value)

    @classmethod
    def _read_object(
        cls, value: dict[Any, Any], handler: Handler, reading: Reading
    ) -> Any:
        fields = fields_of(cls)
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
        for field in omissible(type(self)):
            if is_left_out(self, field):
                key = field.attribute if info.by_alias is False else field.key
                entries.pop(key, None)
        return entries

    def __wire__(self) -> dict[str, Any]:
        return {
            key: self.__dict__[field.attribute]
            for key, field in fields_of(type(self)).items()
            if not is_left_out(self, field)
        } | (self.model_extra or {})

    @classmethod
    def __get_pydantic_core_schema__(
        cls, source: type[BaseModel], handler: GetCoreSchemaHandler, /
    ) -> CoreSchema:
        schema = handler(source)
        exclude_absent(cls, handler.resolve_ref_schema(schema), Model._write)
        return schema

    @classmethod
    def __get_pydantic_json_schema__(
        cls, core_schema: CoreSchema, handler: GetJsonSchemaHandler, /
    ) -> JsonSchemaValue:
        reference = handler(core_schema)
        schema = handler.resolve_ref_schema(reference)
        describe_fields(schema, fields_of(cls).values())
        ignores = (cls.__output__ or is_output.get()) and not cls.__closed__
        if ignores and schema.get("additionalProperties") is False:
            del schema["additionalProperties"]
        if is_generated(cls):
            # Its docstring was written for programmers.
            schema.pop("description", None)
            schema.update(cls.__notes__.describe(schema))
        described = cls.__rules__.describe(dict(schema), handler)
        schema.clear()
        schema.update(described)
        return reference


class OutputModel(Model):
    """A part of a tool's output. Keys that a newer server adds are ignored."""

    __output__ = True


@cache
def _others_reader(model: type[Model]) -> Handler:
    """What reads the keys of an open model that are not fields."""
    annotation: Any = GenericAlias(dict, (str, others_of(model)))
    adapter = TypeAdapter(annotation, config=ConfigDict(strict=True))
    return adapter.validator.validate_python


def _not_an_object(value: object, fields: dict[str, WireField]) -> ValidationError:
    advice = f"; the fields are {listed(fields)}" if fields else ""
    message = f"expected an object, got {shown(value)}{advice}"
    return refusal(value, [Fault("type", message)])


def _unknown_keys(
    value: dict[Any, Any], fields: dict[str, WireField]
) -> Iterator[Fault]:
    unused = [key for key in fields if key not in value]
    usual = f"; the fields are {listed(fields)}" if fields else "; there are none"
    for count, key in enumerate(str(key) for key in value if key not in fields):
        advice = usual
        if count < _SUGGESTIONS and len(key) <= _LONGEST_TYPO:
            for meant in difflib.get_close_matches(key, unused, n=1):
                advice = f", did you mean {listed([meant])}?"
        yield Fault("additionalProperties", f"unknown field{advice}", (key,))
