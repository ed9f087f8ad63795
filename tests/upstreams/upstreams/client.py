"""The official client, on a server that it starts."""

import re
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters
from mcp.types import TextContent, Tool


class CallFailed(Exception):
    """A tool answered with an error. `code` is toolspec's code for it."""

    def __init__(self, tool: str, text: str, code: str | None) -> None:
        super().__init__(f"{tool}: {text}")
        self.code = code


def letters_and_digits(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


@dataclass(frozen=True)
class Session:
    client: Client
    tools: list[Tool]
    called: list[str] = field(default_factory=list)

    def tool(self, name: str) -> Tool:
        """Finds a tool in any case style, so that an operation's id names it on every server."""
        wanted = letters_and_digits(name)
        [tool] = (it for it in self.tools if letters_and_digits(it.name) == wanted)
        return tool

    async def call(self, name: str, /, **arguments: object) -> Any:
        """Returns the structured result, which the client has checked, or else the text."""
        self.called.append(name)
        tool = self.tool(name)
        result = await self.client.call_tool(tool.name, arguments)
        text = "".join(it.text for it in result.content if isinstance(it, TextContent))
        if result.is_error:
            raise CallFailed(name, text, (result.meta or {}).get("toolspec/error", {}).get("code"))
        value = result.structured_content
        if value is None:
            return text
        # The benchmarks give FastMCP the same jobs, and it wraps some of the API's answers.
        return value["result"] if "x-fastmcp-wrap-result" in (tool.output_schema or {}) else value


@asynccontextmanager
async def connect(command: Sequence[str | Path], env: Mapping[str, str]) -> AsyncIterator[Session]:
    program, *arguments = map(str, command)
    server = StdioServerParameters(command=program, args=arguments, env=dict(env))
    async with Client(server) as client:
        yield Session(client, (await client.list_tools()).tools)
