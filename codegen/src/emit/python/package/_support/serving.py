"""Answers calls on a server of the official SDK."""

from __future__ import annotations

import difflib
import json
import logging
import secrets
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import asdict
from typing import Any, TypeAlias

from mcp import MCPError, types
from mcp.server import MCPServer, Server, ServerRequestContext
from mcp.server.auth.middleware.auth_context import get_access_token
from pydantic import ValidationError

from ..errors import InvalidArgumentsError, Issue, ToolError, issues
from .outdated import RENAMED, Uses
from .results import failure
from .timeouts import within
from .tool import Tool
from .values import cut, plain, shown

Context: TypeAlias = ServerRequestContext[Any, Any]
"""The SDK's context of one request: its session, `_meta` and lifespan state."""

Content: TypeAlias = str | Sequence[types.ContentBlock]
"""What a tool without an output returns."""

AnyServer: TypeAlias = Server[Any] | MCPServer[Any]
_Handler: TypeAlias = Callable[[Any, Context], Awaitable[Any]]

_LONGEST_NAME = 128

logger = logging.getLogger(__name__.partition(".")[0])


def serve(server: AnyServer, handlers: Iterable[tuple[Tool, _Handler]]) -> None:
    """Adds tools to those that `server` has."""
    # `MCPServer` has no public way to add a tool with a schema of its own.
    inner = server._lowlevel_server if isinstance(server, MCPServer) else server
    routes = _Routes(inner, handlers)
    inner.add_request_handler("tools/list", types.PaginatedRequestParams, routes.list)
    inner.add_request_handler("tools/call", types.CallToolRequestParams, routes.call)
    if inner.get_tool_input_schema:
        inner.get_tool_input_schema = routes.input_schema


def needs_handler(tool: str) -> ToolError:
    """The error of a bound tool that was given no handler."""
    message = f"{tool} needs a handler: its spec binds it, but Python runs no bindings."
    return ToolError("not_implemented", message)


class _Routes:
    """Our tools, in front of whatever answered for the server before."""

    def __init__(
        self, server: Server[Any], handlers: Iterable[tuple[Tool, _Handler]]
    ) -> None:
        self._tools = {tool.name: (tool, handler) for tool, handler in handlers}
        self._current_names = {
            old: name
            for name, (tool, _) in self._tools.items()
            for old in tool.outdated.get("renamedFrom", ())
        }
        self._list_others = server.get_request_handler("tools/list")
        self._call_other = server.get_request_handler("tools/call")
        self._other_schema = server.get_tool_input_schema

    def input_schema(self, name: str) -> Any:
        name = self._current_names.get(name, name)
        if name in self._tools:
            return self._tools[name][0].definition["inputSchema"]
        return self._other_schema and self._other_schema(name)

    async def list(self, ctx: Context, params: types.PaginatedRequestParams) -> Any:
        page = types.ListToolsResult(tools=[])
        if self._list_others:
            others = await self._list_others.handler(ctx, params)
            page = types.ListToolsResult.model_validate(others)
        tools = [tool for tool in page.tools if tool.name not in self._tools]
        if params.cursor is None:
            definitions = (tool.definition for tool, _ in self._tools.values())
            tools[:0] = map(types.Tool.model_validate, definitions)
        return page.model_copy(update={"tools": tools})

    async def call(self, ctx: Context, params: types.CallToolRequestParams) -> Any:
        current = self._current_names.get(params.name, params.name)
        if current not in self._tools:
            if self._call_other:
                return await self._call_other.handler(ctx, params)
            message = f"Unknown tool {shown(params.name)}"
            name = cut(params.name, _LONGEST_NAME)
            for meant in difflib.get_close_matches(name, self._tools, n=1):
                message += f", did you mean {shown(meant)}?"
            raise MCPError(types.INVALID_PARAMS, message)
        tool, handler = self._tools[current]
        uses = Uses(tool.outdated.get("input", ()))
        if current != params.name:
            old, new = shown(params.name), shown(current)
            message = f"read the tool's old name {old} as {new}"
            uses.repairs.append(Issue("$", RENAMED, message))
        arguments = uses.updated(params.arguments or {})
        _log(tool, uses)
        result = await _answer(tool, _run(tool, handler, arguments, uses, ctx))
        if uses.repairs:
            repairs = list(map(asdict, uses.repairs))
            result.meta = {**(result.meta or {}), "toolspec/repairs": repairs}
        return result


def _log(tool: Tool, uses: Uses) -> None:
    if tool.outdated.get("deprecated"):
        logger.warning("%s is deprecated", tool.name)
    for field in sorted(uses.deprecated):
        logger.warning("%s: the field %r is deprecated", tool.name, field)
    for repair in uses.repairs:
        logger.warning("%s: %s", tool.name, repair)


async def _answer(
    tool: Tool, running: Awaitable[types.CallToolResult]
) -> types.CallToolResult:
    try:
        return await running
    except ToolError as error:
        return failure(tool.name, error)
    except MCPError:
        raise
    except Exception:
        # Its text was not written for the client.
        reference = secrets.token_hex(8)
        logger.exception("%s failed, id %s", tool.name, reference)
        message = (
            f"Internal error. The server's log has the details under id {reference}."
        )
        return failure(tool.name, ToolError("internal", message))


async def _run(
    tool: Tool, handler: _Handler, arguments: dict[str, Any], uses: Uses, ctx: Context
) -> types.CallToolResult:
    token = get_access_token()
    if token and not set(token.scopes).issuperset(tool.scopes):
        message = f"This tool needs the scopes: {', '.join(tool.scopes)}."
        raise ToolError("insufficient_scope", message)
    if uses.conflict:
        raise InvalidArgumentsError([uses.conflict])
    try:
        args = tool.read_input(arguments)
    except ValidationError as error:
        raise InvalidArgumentsError(issues(error)) from None
    return _success(tool, await within(tool.timeout, lambda: handler(args, ctx)))


def _success(tool: Tool, returned: Any) -> types.CallToolResult:
    if tool.output is None:
        is_text = isinstance(returned, str)
        blocks = [types.TextContent(text=returned)] if is_text else list(returned)
        return types.CallToolResult(content=blocks)
    # Reading it back checks it, and drops what is not declared.
    output = plain(tool.read_output(plain(returned)))
    text = json.dumps(output, ensure_ascii=False, separators=(",", ":"))
    return types.CallToolResult(
        content=[types.TextContent(text=text)], structured_content=output
    )
