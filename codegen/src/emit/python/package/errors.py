"""How a value is refused, and how a call fails."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ._support.faults import STEP_LIMIT, WIDE_INTEGER, details
from ._support.values import json_path

__all__ = [
    "InvalidArgumentsError",
    "InvalidOutputError",
    "Issue",
    "ToolError",
    "issues",
]

_KEYWORDS = {
    "json_invalid": "json",
    "missing": "required",
    STEP_LIMIT: "pattern",
    WIDE_INTEGER: "type",
}


@dataclass(frozen=True)
class Issue:
    """One problem with a value."""

    path: str
    """A JSONPath to the value, or to the missing or unknown key: `$.a[0]['b c']`."""
    code: str
    """The JSON Schema keyword that failed."""
    message: str
    """What is wrong."""

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"


def issues(error: ValidationError) -> list[Issue]:
    """The problems that pydantic found, with the paths and codes that servers give."""
    return [Issue(json_path(it["loc"]), _code(it), it["msg"]) for it in details(error)]


def _code(error: ErrorDetails) -> str:
    kind = error["type"]
    if kind == "literal_error":
        expected = error["ctx"]["expected"]
        return "enum" if "' or " in expected or '" or ' in expected else "const"
    return "type" if kind.endswith("_type") else _KEYWORDS.get(kind, kind)


class ToolError(Exception):
    """A tool failed. A handler raises it, and the client raises it again."""

    def __init__(self, code: str, message: str, *, retryable: bool = False) -> None:
        super().__init__(code, message)
        self.code = code
        """A stable name for the failure, such as `timeout` or `not_found`."""
        self.message = message
        """What the model reads."""
        self.retryable = retryable
        """Whether the same call may succeed later."""

    def __str__(self) -> str:
        return self.message


class InvalidArgumentsError(ToolError):
    """The arguments were refused, by the spec or by the handler."""

    def __init__(self, issues: Iterable[Issue], message: str | None = None) -> None:
        self.issues = list(issues)
        """What is wrong, and where."""
        super().__init__("invalid_arguments", message or _lines(self.issues))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.issues, self.message)


class InvalidOutputError(ToolError):
    """The tool ran, but the server's answer does not fit the spec."""

    def __init__(self, issues: Iterable[Issue]) -> None:
        self.issues = list(issues)
        """What is wrong, and where."""
        super().__init__("invalid_output", _lines(self.issues))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.issues,)


def _lines(issues: list[Issue]) -> str:
    return "\n".join(map(str, issues))
