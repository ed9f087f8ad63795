"""Patterns with lookaround or back-references."""

from __future__ import annotations

from functools import cached_property

import regex  # type: ignore[import-untyped, unused-ignore]

from .patterns import Pattern

# `regex` counts no steps, so time stands in for them.
_SECONDS = 1.0


class Backtracking(Pattern):
    """A pattern that may take exponential time, and so runs under a limit."""

    def matches(self, text: str) -> bool:
        """Whether it matches anywhere in `text`. Raises `TimeoutError` at the limit."""
        return self._compiled.search(text, timeout=_SECONDS) is not None

    @cached_property
    def _compiled(self) -> regex.Pattern[str]:
        return regex.compile(self.translation)
