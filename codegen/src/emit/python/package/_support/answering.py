"""Answers one call of one tool, whichever server it came through."""

from __future__ import annotations

import json
import logging
import secrets
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.server.auth.provider import AccessToken
from pydantic import ValidationError

from ..errors import InvalidArgumentsError, Issue, ToolError, issues
from .outdated import RENAMED, Uses
from .results import failure
from .timeouts import awaited, within
from .tool import Tool
from .values import plain, shown

Context: TypeAlias = ServerRequestContext[Any, Any]
"""The SDK's context of one request: its session, `_meta` and lifespan state."""

Content: TypeAlias = str | Sequence[types.ContentBlock]
"""What a tool without an output returns."""

logger = logging.getLogger(__name__.partition(".")[0])


@dataclass(frozen=True)
class Route:
    """A tool and its handler."""

    tool: Tool
    handler: Callable[[Any, Context], Any]
    openai_strict: bool

    @property
    def names(self) -> list[str]:
        """The tool's name, and then its old ones."""
        return [self.tool.name, *self.tool.outdated.get("renamedFrom", ())]

    @property
    def definition(self) -> dict[str, Any]:
        """What `tools/list` has for it."""
        strict = self.tool.strict_definition if self.openai_strict else {}
        strict.pop("strict", None)
        return self.tool.definition | strict

    async def call(
        self, name: str, sent: dict[str, Any], ctx: Context, token: AccessToken | None
    ) -> types.CallToolResult:
        """Answers a call that used one of `names`."""
        tool = self.tool
        uses = Uses(tool.outdated.get("input", ()))
        if name != tool.name:
            message = f"read the tool's old name {shown(name)} as {shown(tool.name)}"
            uses.repairs.append(Issue("$", RENAMED, message))
        arguments = uses.updated(sent)
        _log(tool, uses)
        result = await _answer(tool, self._run(arguments, uses, ctx, token))
        if uses.repairs:
            repairs = list(map(asdict, uses.repairs))
            result.meta = {**(result.meta or {}), "toolspec/repairs": repairs}
        return result

    async def _run(
        self, arguments: Any, uses: Uses, ctx: Context, token: AccessToken | None
    ) -> types.CallToolResult:
        tool = self.tool
        if token and not set(token.scopes).issuperset(tool.scopes):
            message = f"This tool needs the scopes: {', '.join(tool.scopes)}."
            raise ToolError("insufficient_scope", message)
        if uses.conflict:
            raise InvalidArgumentsError([uses.conflict])
        if self.openai_strict:
            arguments = tool.drop_nulls(arguments)
        try:
            args = tool.read_input(arguments)
        except ValidationError as error:
            raise InvalidArgumentsError(issues(error)) from None
        returned = await within(tool.timeout, lambda: awaited(self.handler, args, ctx))
        return _success(tool, returned)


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
