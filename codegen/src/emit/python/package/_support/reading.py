"""What the checks of one value share, from its root down."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import ValidationError

from .attributes import is_asked_for
from .faults import MAX_PROBLEMS, STOPPED, Fault, details, is_excepted, refusal
from .values import plain

T = TypeVar("T")

MAX_DEPTH = 120

# Python's usual limit on recursion is too low for the deepest values that are valid.
_FRAMES_A_LEVEL = 24
_SHALLOW = 16

# Unions can lead to one another within one level. Each takes about 8 KB of the thread's
# own stack, and the interpreter crashes at the end of that.
_MAX_UNIONS = 400
_FRAMES_A_UNION = 8

# A member of a union needs only enough problems to tell how close it came.
_TRIAL_PROBLEMS = 20

_SURROGATE = re.compile(r"[\ud800-\udfff]")


@dataclass
class Reading:
    """One validation of one value."""

    output: bool = False
    """Outputs may have gained fields that this package does not know."""
    constructing: bool = False
    """In a constructor the value may hold models, and an unknown key is a mistake."""
    from_attributes: bool | None = None
    """Whether any object may stand for a model, once a validator has found that out."""
    has_read_attributes: bool = False
    """Whether one has."""
    outcomes: dict[Hashable, Any] = field(default_factory=dict)
    """What each union made of each part. Recursive ones would take exponential time."""
    depth: int = 0
    """How deep the deepest part of the value lies."""
    unions: int = 0
    """How many unions are around the part that is being checked."""
    room: int = MAX_PROBLEMS
    """How many more problems may be found before checking stops."""
    in_trial: bool = False
    """Whether a member of a union is being tried."""
    wide_integers: int = 0
    """How many integers past 64 bits that member has been refused for."""

    def run(self, validate: Callable[..., T], value: Any, *args: Any) -> T:
        """Holds `value` to the limits on all JSON, then calls `validate` with it."""
        self.depth = _measure(value, [])
        if self.depth > _SHALLOW:
            self._allow_frames()
        token = current.set(self)
        try:
            result = validate(value, *args)
        except RecursionError as error:
            raise refusal(None, [Fault("depth", str(error))]) from None
        finally:
            current.reset(token)
        if self.has_read_attributes:
            # Rules could not see into those objects.
            Reading(output=self.output).run(validate, plain(result), *args)
        return result

    def reads_attributes(self, handler: Callable[[Any], Any]) -> bool:
        """Gives `from_attributes`. The outermost handler to ask knows the answer."""
        if self.from_attributes is None:
            # The probe's own problems are not the value's.
            self.from_attributes, room = False, self.room
            self.from_attributes = not self.constructing and is_asked_for(handler)
            self.room = room
        return self.from_attributes

    def note_attributes(self, entries: dict[str, Any]) -> None:
        """Holds what was read from an object to the limits on all JSON."""
        self.has_read_attributes = True
        _measure(entries, [])

    def _allow_frames(self) -> None:
        needed = 1000 + self.depth * _FRAMES_A_LEVEL + self.unions * _FRAMES_A_UNION
        sys.setrecursionlimit(max(sys.getrecursionlimit(), needed))

    def inside_union(self, member: Callable[[Any], T], value: Any) -> T:
        """Calls a union's member."""
        if self.unions == _MAX_UNIONS:
            # No union takes this for a reason to try its next member.
            raise RecursionError(f"nested more than {_MAX_UNIONS} unions deep")
        if self.unions > _SHALLOW:
            self._allow_frames()
        self.unions += 1
        try:
            return member(value)
        finally:
            self.unions -= 1

    @property
    def is_stopped(self) -> bool:
        """Whether so many problems are known that the rest of the value is skipped."""
        return self.room <= 0

    def counted(self, validate: Callable[[Any], T], value: Any) -> T:
        """Calls `validate` with an array or an object, and counts its problems."""
        if (room := self.room) <= 0:
            raise refusal(value, [STOPPED])
        try:
            result = validate(value)
        except ValidationError as error:
            count = error.error_count()
            if self.in_trial:
                # A member that only our own limits refuse still counts as one that fits.
                count = sum(not is_excepted([it]) for it in details(error))
            self.room = min(self.room, room - count)
            raise
        # Whatever was counted meanwhile, a validator has forgiven.
        self.room = room
        return result

    def trial(self, member: Callable[[Any], T], value: Any) -> T:
        """Calls `member`, whose problems are not those of the whole value."""
        before = self.room, self.in_trial, self.wide_integers
        self.room, self.in_trial, self.wide_integers = _TRIAL_PROBLEMS, True, 0
        try:
            return self.inside_union(member, value)
        finally:
            self.room, self.in_trial, self.wide_integers = before

    def reports_wide_integer(self) -> bool:
        """Counts one more. They do not stop a trial, which reports only the first."""
        self.wide_integers += 1
        return not self.in_trial or self.wide_integers <= _TRIAL_PROBLEMS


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
            if isinstance(step, str) and not step.isascii():
                _measure(step, path)
            if not (isinstance(part, str) and part.isascii()):
                path.append(step if isinstance(step, int) else str(step))
                deepest = max(deepest, _measure(part, path))
                path.pop()
        return deepest
    if isinstance(value, str):
        if _SURROGATE.search(value):
            message = "not valid JSON: a lone surrogate"
            raise refusal(None, [Fault("json", message, tuple(path))])
    elif isinstance(value, int | float) and not _is_double(value):
        message = "the number is outside the range of a 64-bit double"
        raise refusal(None, [Fault("type", message, tuple(path))])
    return len(path)


def _is_double(number: float) -> bool:
    try:
        return math.isfinite(number)
    except OverflowError:
        return False
