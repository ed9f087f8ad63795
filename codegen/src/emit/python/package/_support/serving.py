"""Adds tools to a server."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

from mcp import MCPError, types
from mcp.server import MCPServer, Server
from mcp.server.auth.middleware.auth_context import get_access_token

from ..errors import ToolError
from .answering import Context, Route
from .values import cut, shown

_LONGEST_NAME = 128


class FastMCP(Protocol):
    """A server of the package `fastmcp`, which need not be installed."""

    def add_provider(self, provider: Any, /) -> object:
        """Adds a source of tools."""


AnyServer: TypeAlias = Server[Any] | MCPServer[Any] | FastMCP


def find_handlers(
    handlers: object,
    methods: Mapping[str, str],
    only: Collection[str] | None,
    bound: Sequence[str] = (),
) -> dict[str, Any]:
    """The handler of each tool to serve. `methods` has the method of every tool."""
    if isinstance(only, str):
        raise TypeError(f"`only` is a list of tools' names, such as [{only!r}]")
    for name in only or ():
        if name not in methods:
            raise ValueError(_unknown(name, methods))
    chosen = [name for name in methods if only is None or name in only]
    found = {name: getattr(handlers, methods[name], None) for name in chosen}
    missing = [name for name, handler in found.items() if handler is None]
    # Whoever handles all the rest expects the bindings to run.
    if missing and all(name in bound for name in missing):
        raise needs_handler(missing[0])
    if missing and (only is not None or missing == chosen):
        owner, method = type(handlers).__name__, methods[missing[0]]
        raise AttributeError(f"{owner} has no method {method} to handle {missing[0]}")
    return {name: handler for name, handler in found.items() if handler is not None}


def serve(server: AnyServer, routes: Sequence[Route]) -> None:
    """Adds tools to those that `server` has."""
    if not isinstance(server, Server | MCPServer):
        from .provider import RouteProvider

        server.add_provider(RouteProvider(routes))
        return
    # `MCPServer` has no public way to add a tool with a schema of its own.
    inner = server._lowlevel_server if isinstance(server, MCPServer) else server
    router = _Router(inner, routes)
    inner.add_request_handler("tools/list", types.PaginatedRequestParams, router.list)
    inner.add_request_handler("tools/call", types.CallToolRequestParams, router.call)
    if inner.get_tool_input_schema:
        inner.get_tool_input_schema = router.input_schema


def needs_handler(tool: str) -> ToolError:
    """The error of a bound tool that was given no handler."""
    message = f"{tool} needs a handler: its spec binds it, but Python runs no bindings."
    return ToolError("not_implemented", message)


def _unknown(name: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(cut(name, _LONGEST_NAME), known, n=1)
    advice = f", did you mean {shown(close[0])}?" if close else ""
    return f"Unknown tool {shown(name)}{advice}"


class _Router:
    """Our tools, in front of whatever answered for the server before."""

    def __init__(self, server: Server[Any], routes: Sequence[Route]) -> None:
        self._listed = {route.tool.name: route for route in routes}
        self._routes = {name: route for route in routes for name in route.names}
        self._list_others = server.get_request_handler("tools/list")
        self._call_other = server.get_request_handler("tools/call")
        self._other_schema = server.get_tool_input_schema

    def input_schema(self, name: str) -> Any:
        if route := self._routes.get(name):
            return route.definition["inputSchema"]
        return self._other_schema and self._other_schema(name)

    async def list(self, ctx: Context, params: types.PaginatedRequestParams) -> Any:
        page = types.ListToolsResult(tools=[])
        if self._list_others:
            others = await self._list_others.handler(ctx, params)
            page = types.ListToolsResult.model_validate(others)
        tools = [tool for tool in page.tools if tool.name not in self._listed]
        if params.cursor is None:
            definitions = (route.definition for route in self._listed.values())
            tools[:0] = map(types.Tool.model_validate, definitions)
        return page.model_copy(update={"tools": tools})

    async def call(self, ctx: Context, params: types.CallToolRequestParams) -> Any:
        if route := self._routes.get(params.name):
            arguments = params.arguments or {}
            return await route.call(params.name, arguments, ctx, get_access_token())
        if self._call_other:
            return await self._call_other.handler(ctx, params)
        raise MCPError(types.INVALID_PARAMS, _unknown(params.name, self._listed))
