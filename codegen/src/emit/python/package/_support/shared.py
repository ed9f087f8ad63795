"""What all generated packages in one program share, with no common dependency."""

from __future__ import annotations

import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any


class AnyToolError(Exception):
    """The base of every generated package's `ToolError`. Catch it; do not raise it."""

    code: str
    message: str
    retryable: bool
    data: Any


if not TYPE_CHECKING:
    # The first package to be imported supplies the class, so both names must stay.
    _shared = sys.modules.setdefault("_toolspec", ModuleType("_toolspec"))
    AnyToolError = vars(_shared).setdefault("AnyToolError", AnyToolError)
