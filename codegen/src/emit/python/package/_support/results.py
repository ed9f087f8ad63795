"""How MCP carries a failed call, in both directions."""

from __future__ import annotations

from dataclasses import asdict
from functools import cache
from typing import Any

from mcp.types import CallToolResult, TextContent
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from ..errors import DECLARED, InvalidArgumentsError, Issue, ToolError
from .reading import Reading
from .refusals import refusal_text
from .values import plain


class _Summary(BaseModel):
    code: str = "unknown"
    retryable: bool = False
    data: Any = None


class _Meta(BaseModel):
    error: _Summary = Field(default=_Summary(), alias="toolspec/error")
    issues: list[Issue] = Field(default=[], alias="toolspec/issues")


def failure(tool: str, error: ToolError) -> CallToolResult:
    """The result that tells a client of `error`."""
    text = error.message
    meta: dict[str, Any] = {
        "toolspec/error": {"code": error.code, "retryable": error.retryable}
    }
    if error.data is not None:
        meta["toolspec/error"]["data"] = plain(error.data)
    if isinstance(error, InvalidArgumentsError) and error.issues:
        text, count = refusal_text(tool, error.issues)
        meta["toolspec/issues"] = list(map(asdict, error.issues[:count]))
    return CallToolResult(content=[TextContent(text=text)], is_error=True, _meta=meta)


def error_of(result: CallToolResult) -> ToolError:
    """The error that a failed result tells of. Any server may have sent it."""
    text = "\n".join(it.text for it in result.content if isinstance(it, TextContent))
    try:
        meta = _Meta.model_validate(result.meta or {})
    except ValidationError:
        meta = _Meta()
    if meta.error.code == "invalid_arguments":
        return InvalidArgumentsError(meta.issues, text)
    code, data = meta.error.code, meta.error.data
    error = _declared(code, text, data) or ToolError(code, text, data=data)
    error.retryable = meta.error.retryable
    return error


def _declared(code: str, text: str, data: Any) -> ToolError | None:
    """The error in its own class, if the specs declare it and accept its data."""
    if code not in DECLARED:
        return None
    make, annotation = DECLARED[code]
    if annotation is None:
        return make(text)
    validate = _data_adapter(code).validate_python
    try:
        typed = Reading(output=True).run(validate, {} if data is None else data)
    except ValidationError:
        return None
    return make(typed, text)


@cache
def _data_adapter(code: str) -> TypeAdapter[Any]:
    return TypeAdapter(DECLARED[code][1])
