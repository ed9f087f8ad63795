"""Usage: python python.py SERVER URL"""

import asyncio
import os
import sys
import warnings
from pathlib import Path
from typing import Any

from mcp import Client, MCPError, StdioServerParameters, types

REVISIONS = {"legacy": "2025-11-25", "auto": "2026-07-28"}
LOGS = Path(os.environ["OPS_LOG_DIR"])
TAIL = "logs://tail/api.log?lines=1"


class Inbox(asyncio.Queue[object]):
    """What the server sends outside any request."""

    async def receive(self, message: object) -> None:
        await self.put(message)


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


async def check_prompt(client: Client) -> None:
    prompt = types.PromptReference(name="investigate")
    completed = await client.complete(prompt, {"name": "level", "value": "E"})
    assert completed.completion.values == ["error"], completed
    got = await client.get_prompt("investigate", {"file": "api.log", "level": "error"})
    text, embedded = (message.content for message in got.messages)
    assert isinstance(text, types.TextContent) and "of level error" in text.text, got
    assert isinstance(embedded, types.EmbeddedResource), got


def write_log(line: str) -> None:
    with (LOGS / "api.log").open("a") as log:
        print(line, file=log)


async def check_resource(client: Client, inbox: Inbox, line: str) -> None:
    if client.protocol_version == REVISIONS["legacy"]:
        with warnings.catch_warnings(action="ignore"):
            await client.subscribe_resource(TAIL)
        write_log(line)
        told = await inbox.get()
        assert isinstance(told, types.ResourceUpdatedNotification), told
        assert told.params.uri == TAIL, told
    else:
        async with client.listen(resource_subscriptions=[TAIL]) as events:
            write_log(line)
            event = await anext(events)
            assert getattr(event, "uri", None) == TAIL, event
    [contents] = (await client.read_resource(TAIL)).contents
    assert isinstance(contents, types.TextResourceContents) and contents.text == line, (
        contents
    )


async def main(command: str, url: str) -> None:
    servers: dict[str, StdioServerParameters | str] = {
        "stdio": StdioServerParameters(command=command, env={"OPS_LOG_DIR": str(LOGS)}),
        "http": url,
    }
    for name, server in servers.items():
        for mode, revision in REVISIONS.items():
            inbox = Inbox()
            async with Client(
                server, mode=mode, message_handler=inbox.receive
            ) as client:
                assert client.protocol_version == revision, client.protocol_version
                await check(client)
                await check_prompt(client)
                await asyncio.wait_for(
                    check_resource(client, inbox, f"Python {name} {mode}"), 60
                )
            print(f"ok: Python, {name}, {revision}")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
