"""The tools in the OpenAI Agents SDK, which must be installed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from agents import FunctionTool
from agents.tool_context import ToolContext
from pydantic_core import from_json

from ._support.adapting import Function
from ._support.timeouts import awaited
from ._support.tool import Tool
from .errors import InvalidArgumentsError, Issue, ToolError

__all__ = ["as_tool"]


def as_tool(
    tool: Tool,
    handler: Callable[[Any, ToolContext[Any]], Any],
    *,
    strict: bool = False,
    **options: Any,
) -> FunctionTool:
    """A function tool whose handler, plain or `async`, gets checked arguments.

    The model reads a refusal or a `ToolError`. `strict` uses OpenAI's strict mode if
    that can take the input. Other options, such as `needs_approval`, are
    `FunctionTool`'s.
    """
    function = Function(tool, strict)

    async def invoke(ctx: ToolContext[Any], text: str) -> Any:
        try:
            args = function.read(_parsed(text))
            return function.answer(await awaited(handler, args, ctx))
        except ToolError as error:
            return function.failure(error)

    usual: dict[str, Any] = {"name": tool.name, "description": function.description}
    return FunctionTool(
        params_json_schema=function.parameters,
        strict_json_schema=function.is_strict,
        on_invoke_tool=invoke,
        **(usual | options),
    )


def _parsed(text: str) -> Any:
    try:
        # Some models send nothing for a tool that needs no arguments.
        return from_json(text or "{}")
    except ValueError as error:
        issue = Issue("$", "json", f"not valid JSON: {error}")
        raise InvalidArgumentsError([issue]) from None
