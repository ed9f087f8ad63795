"""Serves tools through FastMCP, with its middleware, auth and transforms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from fastmcp.server.dependencies import get_access_token, get_context
from fastmcp.server.providers import Provider
from fastmcp.tools import Tool, ToolResult
from mcp import types
from pydantic import PrivateAttr

from .answering import Route


class RouteProvider(Provider):
    """Lists each tool under its name, and finds it under its old names too."""

    def __init__(self, routes: Sequence[Route]) -> None:
        super().__init__()
        self._tools = {name: _tool(name, it) for it in routes for name in it.names}
        self._listed = [self._tools[route.tool.name] for route in routes]

    async def _list_tools(self) -> Sequence[Tool]:
        return self._listed

    async def _get_tool(self, name: str, version: Any = None) -> Tool | None:
        return self._tools.get(name)


class _RouteTool(Tool):
    _route: Route = PrivateAttr()
    _name: str = PrivateAttr()
    """The name that leads here, which a transform does not change."""

    async def run(self, arguments: dict[str, Any]) -> ToolResult:
        request = get_context().request_context
        # FastMCP has no public way to the SDK's context, which handlers take.
        ctx: Any = request and request._srctx
        result = await self._route.call(self._name, arguments, ctx, get_access_token())
        return ToolResult(
            result.content, result.structured_content, result.meta, result.is_error
        )


def _tool(name: str, route: Route) -> Tool:
    listed = types.Tool.model_validate(route.definition)
    tool = _RouteTool(
        name=name,
        title=listed.title,
        description=listed.description,
        parameters=listed.input_schema,
        output_schema=listed.output_schema,
        annotations=listed.annotations,
        icons=listed.icons,
        meta=listed.meta,
    )
    tool._route, tool._name = route, name
    return tool
