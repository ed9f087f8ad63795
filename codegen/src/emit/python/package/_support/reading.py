"""What the checks of one value share, from its root down."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from .faults import Fault, refusal

T = TypeVar("T")

MAX_DEPTH = 120

# Python's usual limit on recursion is too low for the deepest values that are valid.
_FRAMES_A_LEVEL = 24
_SHALLOW = 16


@dataclass
class Reading:
    """One validation of one value."""

    output: bool = False
    """Outputs may have gained fields that this package does not know."""
    constructing: bool = False
    """In a constructor the value may hold models, and an unknown key is a mistake."""
    outcomes: dict[Hashable, Any] = field(default_factory=dict)
    """What each union made of each part. Recursive ones would take exponential time."""

    def run(self, validate: Callable[..., T], value: Any, *args: Any) -> T:
        """Holds `value` to the limits on all JSON, then calls `validate` with it."""
        depth = _measure(value, [])
        if depth > _SHALLOW:
            needed = 1000 + depth * _FRAMES_A_LEVEL
            sys.setrecursionlimit(max(sys.getrecursionlimit(), needed))
        token = current.set(self)
        try:
            return validate(value, *args)
        finally:
            current.reset(token)


current: ContextVar[Reading | None] = ContextVar("reading", default=None)


def _measure(value: Any, path: list[int | str]) -> int:
    """How deep the deepest part of `value` lies."""
    if isinstance(value, dict | list | tuple):
        if len(path) == MAX_DEPTH:
            message = f"nested more than {MAX_DEPTH} levels deep"
            raise refusal(None, [Fault("depth", message, tuple(path))])
        deepest = len(path)
        for step, part in (
            value.items() if isinstance(value, dict) else enumerate(value)
        ):
            if not isinstance(part, str):
                path.append(step if isinstance(step, int) else str(step))
                deepest = max(deepest, _measure(part, path))
                path.pop()
        return deepest
    if isinstance(value, int | float) and not _is_double(value):
        message = "the number is outside the range of a 64-bit double"
        raise refusal(None, [Fault("type", message, tuple(path))])
    return len(path)


def _is_double(number: float) -> bool:
    try:
        return math.isfinite(number)
    except OverflowError:
        return False
