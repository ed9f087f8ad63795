"""Which fields of a model are sent, and how pydantic is told so."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from pydantic import BaseModel
from pydantic_core import SchemaSerializer

from .fields import WireField, fields_of
from .values import UNSET, identity, plain


def is_left_out(model: BaseModel, field: WireField) -> bool:
    """Whether the field is absent, or still has the default that it was given."""
    value = model.__dict__.get(field.attribute, UNSET)
    if field.means_absent(value):
        return True
    if field.is_tag or field.attribute in model.__pydantic_fields_set__:
        return False
    # A default list or object may have been changed in place.
    return value is field.default or identity(plain(value)) == identity(field.default)


@cache
def omissible(model: type[BaseModel]) -> list[WireField]:
    """The fields that may be left out."""
    return [it for it in fields_of(model).values() if not it.is_required]


def exclude_absent(model: type[BaseModel], schema: Any, write: object) -> None:
    """Has pydantic leave out absent fields, and drops `write` if that is all it does."""
    fields = [WireField.of(*entry) for entry in model.model_fields.items()]
    whole = _inner(schema, "model")
    if whole is None or not _is_plain(model, whole, write):
        return
    parts = _inner(whole["schema"], "model-fields")["fields"]
    for field in fields:
        if not (field.is_required or field.has_default):
            is_absent = partial(operator.is_, field.default)
            parts[field.attribute]["serialization_exclude_if"] = is_absent
    if not any(field.has_default for field in fields):
        del whole["serialization"]


class Writer(NamedTuple):
    """Serialises a whole model with no call back into Python for its own fields."""

    serializer: SchemaSerializer
    defaults: list[WireField]
    """The fields that the caller must exclude when they are left out."""
    attributes: frozenset[str]
    """Those of `defaults`."""

    def excluded(self, model: BaseModel) -> set[str] | None:
        """The argument `exclude` for this value."""
        if self.attributes <= model.__pydantic_fields_set__:
            return None
        return {it.attribute for it in self.defaults if is_left_out(model, it)}


@cache
def writer(model: type[BaseModel], write: Callable[..., Any]) -> Writer:
    """The writer of a class, whose `model_serializer` was `write` at first."""
    defaults = [it for it in fields_of(model).values() if it.has_default]
    root: Any = model.__pydantic_core_schema__
    whole = _inner(root, "model")
    # `exclude` would also take an extra key that is spelt like an attribute.
    is_open = model.model_config.get("extra") == "allow"
    if is_open or whole is None or not _is_plain(model, whole, write):
        return Writer(model.__pydantic_serializer__, [], frozenset())
    bare = {key: it for key, it in whole.items() if key != "serialization"}
    serializer = SchemaSerializer(
        root | {"schema": bare} if root["type"] == "definitions" else bare,
        whole["config"],
    )
    return Writer(serializer, defaults, frozenset(it.attribute for it in defaults))


def _is_plain(model: type[BaseModel], schema: Any, write: object) -> bool:
    """Whether `write` serialises it, and all is known of its fields."""
    infos = model.model_fields.values()
    return (
        schema.get("serialization", {}).get("function") is write
        and model.__pydantic_fields_complete__
        and not any(info.exclude_if for info in infos)
    )


def _inner(schema: Any, kind: str) -> Any:
    """The schema of this type that validators are wrapped around, or `None`."""
    while schema and schema["type"] != kind:
        schema = schema.get("schema")
    return schema
