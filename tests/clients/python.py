"""Usage: python python.py SERVER URL"""

import asyncio
import sys
from typing import Any

from mcp import Client, MCPError, StdioServerParameters

REVISIONS = {"legacy": "2025-11-25", "auto": "2026-07-28"}


async def output(client: Client, tool: str, **arguments: object) -> Any:
    """The client checks each result against the tool's output schema."""
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result
    return result.structured_content


async def check(client: Client) -> None:
    names = [tool.name for tool in (await client.list_tools()).tools]
    assert names == ["exec_command", "search_logs", "summarize_logs"], names

    found = await output(client, "search_logs", text="failed over")
    assert found["entries"][0]["time"] == "2026-03-14T09:14:30Z", found
    summary = await output(client, "summarize_logs", level="error")
    assert summary["total"] == 5, summary
    ran = await output(client, "exec_command", program="echo", args=["héllo"])
    assert ran["stdout"] == "héllo\n", ran

    refused = await client.call_tool("search_logs", {"limit": 999})
    assert refused.is_error and refused.meta, refused
    assert refused.meta["toolspec/issues"][0]["path"] == "$.limit", refused

    try:
        await client.call_tool("search_log", {})
    except MCPError as error:
        assert error.code == -32602 and "search_logs" in error.message, error
    else:
        raise AssertionError("an unknown tool was accepted")


async def main(command: str, url: str) -> None:
    servers: dict[str, StdioServerParameters | str] = {
        "stdio": StdioServerParameters(command=command),
        "http": url,
    }
    for name, server in servers.items():
        for mode, revision in REVISIONS.items():
            async with Client(server, mode=mode) as client:
                assert client.protocol_version == revision, client.protocol_version
                await check(client)
            print(f"ok: Python, {name}, {revision}")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
