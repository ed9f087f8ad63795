"""Pydantic's `from_attributes`, which reads a model from any object."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any

from pydantic import ValidationError
from pydantic_core import core_schema

from .fields import WireField
from .values import UNSET, Null

PROBE = core_schema.model_fields_schema({})
"""A schema for `is_asked_for`, where there is no other."""

# Pydantic reads no attributes of these modules' types either.
_VALUE_MODULES = {"builtins", "collections", "datetime"}


def is_asked_for(handler: Callable[[Any], Any]) -> bool:
    """Whether the caller passed `from_attributes`, which no validator is told."""
    try:
        handler(SimpleNamespace())
    except ValidationError as error:
        return all(it["loc"] for it in error.errors(include_url=False))
    return True


def has_attributes(value: object) -> bool:
    """Whether it is an object of some class, rather than a JSON value."""
    is_json = isinstance(value, dict | list | str | int | float | Null)
    return not is_json and type(value).__module__ not in _VALUE_MODULES


def entries_of(value: object, fields: Iterable[WireField]) -> dict[str, Any]:
    """The fields that `value` has, by either name, under their keys on the wire."""
    entries = {}
    for field in fields:
        found = getattr(value, field.attribute, UNSET)
        if found is UNSET:
            found = getattr(value, field.key, field.default if field.is_tag else UNSET)
        if not field.means_absent(found):
            entries[field.key] = found
    return entries
