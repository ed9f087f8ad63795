"""A model's fields, as the wire has them."""

from __future__ import annotations

import inspect
from functools import cache
from typing import Annotated, Any, NamedTuple, get_args

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from .values import UNSET


class Tag:
    """Marks a union's tag: required on the wire, and supplied by the constructor."""


class Nullable:
    """Marks a field whose default is null. Elsewhere `= None` means left out."""


class WireField(NamedTuple):
    """One field of a model."""

    attribute: str
    key: str
    info: FieldInfo
    default: Any
    is_tag: bool
    is_optional: bool
    """Whether it is `None` when left out, and so cannot be null."""

    @classmethod
    def of(cls, attribute: str, info: FieldInfo) -> WireField:
        """The field that pydantic has under this attribute."""
        key = attribute if info.alias is None else info.alias
        markers = set(map(type, info.metadata))
        is_optional = info.default is None and Nullable not in markers
        return cls(attribute, key, info, info.default, Tag in markers, is_optional)

    @property
    def annotation(self) -> Any:
        """Its type, with its checks."""
        parts: Any = (self.info.annotation, *self.info.metadata)
        return Annotated[parts] if self.info.metadata else parts[0]

    @property
    def is_required(self) -> bool:
        """Whether the wire must have it."""
        return self.is_tag or self.info.is_required()

    @property
    def has_default(self) -> bool:
        """Whether it has a value of its own type when it is left out."""
        return not (self.is_required or self.means_absent(self.default))

    def means_absent(self, value: Any) -> bool:
        """Whether an attribute with this value is left off the wire."""
        return value is UNSET or (value is None and self.is_optional)


def is_generated(model: type[BaseModel]) -> bool:
    """Whether the class is one of this package's, rather than a user's subclass."""
    return model.__module__ == f"{__name__.rsplit('.', 2)[0]}.models"


@cache
def fields_of(model: type[BaseModel]) -> dict[str, WireField]:
    """A model's fields, by their keys on the wire."""
    # The markers are in annotations, which may name types that were defined later.
    model.model_rebuild()
    fields = (WireField.of(*entry) for entry in model.model_fields.items())
    return {field.key: field for field in fields}


@cache
def others_of(model: type[BaseModel]) -> Any:
    """The type of an open model's other values, or `None` if it is not open."""
    if model.model_config.get("extra") != "allow":
        return None
    name = "__pydantic_extra__"
    for owner in model.__mro__[: model.__mro__.index(BaseModel)]:
        if name in inspect.get_annotations(owner):
            return get_args(inspect.get_annotations(owner, eval_str=True)[name])[1]
    return Any
