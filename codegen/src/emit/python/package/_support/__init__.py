"""What the generated code is built on. It is the same for every server."""

from .containers import Array, Map
from .deferred import Deferred
from .describing import Notes
from .fields import Nullable, Tag
from .kinds import Choice, Exactly, Integer, Json, Number, Omittable
from .model import Model, OutputModel
from .patterns import Pattern
from .rules import Rules
from .tool import Tool
from .unions import AnyOf, OneOf, Tagged
from .values import UNSET, Unset

__all__ = [
    "UNSET",
    "AnyOf",
    "Array",
    "Choice",
    "Deferred",
    "Exactly",
    "Integer",
    "Json",
    "Map",
    "Model",
    "Notes",
    "Nullable",
    "Number",
    "Omittable",
    "OneOf",
    "OutputModel",
    "Pattern",
    "Rules",
    "Tag",
    "Tagged",
    "Tool",
    "Unset",
]
