"""Takes a generated annotation apart, for code that follows types."""

from __future__ import annotations

import sys
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    ForwardRef,
    Literal,
    NamedTuple,
    Union,
    get_args,
    get_origin,
)

from pydantic import BaseModel
from typing_extensions import TypeAliasType

from .deferred import Deferred
from .kinds import Choice, Reader
from .rules import Rules
from .unions import Alternatives
from .values import Unset


class Shape(NamedTuple):
    """What an annotation comes to, through aliases and `| None`."""

    base: Any
    reader: Reader | Alternatives | None
    """What reads the value in pydantic's place."""
    rules: list[Rules]
    is_nullable: bool
    is_deferred: bool

    @property
    def container(self) -> Any:
        """`list`, `tuple` or `dict`, if pydantic reads it as one."""
        return None if self.reader else get_origin(self.base)

    @property
    def is_enum(self) -> bool:
        """Whether it lists its values."""
        return self.container is Literal or isinstance(self.reader, Choice)

    @property
    def model(self) -> type[BaseModel] | None:
        """Its class, if it is an object."""
        is_model = not self.reader and isinstance(self.base, type(BaseModel))
        return self.base if is_model else None


def shape_of(base: Any) -> Shape:
    """The shape of an annotation."""
    rules: list[Rules] = []
    is_nullable = is_deferred = False
    while True:
        if isinstance(base, TypeAliasType):
            base = _value_of(base)
        elif get_origin(base) is Annotated:
            base, *metadata = get_args(base)
            # Each applies to all that comes before it.
            for it in reversed(metadata):
                if isinstance(it, Reader | Alternatives):
                    return Shape(base, it, rules, is_nullable, is_deferred)
                if isinstance(it, Rules):
                    rules.append(it)
                is_deferred |= isinstance(it, Deferred)
        elif get_origin(base) in (Union, UnionType):
            is_nullable |= NoneType in get_args(base)
            [base] = (it for it in get_args(base) if it not in (NoneType, Unset))
        else:
            return Shape(base, None, rules, is_nullable, is_deferred)


@cache
def _value_of(alias: TypeAliasType) -> Any:
    """An alias is written as text where it names a type that is defined later."""
    value: Any = alias.__value__
    base, *metadata = get_args(value) if get_origin(value) is Annotated else [value]
    if isinstance(base, ForwardRef):
        base = base.__forward_arg__
    if not isinstance(base, str):
        return value
    parts: Any = (eval(base, vars(sys.modules[alias.__module__ or ""])), *metadata)
    return Annotated[parts] if metadata else parts[0]
