"""The official client makes recorded calls, one at a time: python replay.py CALLS COMMAND..

It prints the seconds from starting the server to stopping it, and how many calls succeeded.
"""

import asyncio
import json
import sys
from pathlib import Path
from time import perf_counter

from mcp import Client, StdioServerParameters


async def main(file: str, command: str, *args: str) -> None:
    calls = json.loads(Path(file).read_bytes())
    began, succeeded = perf_counter(), 0
    server = StdioServerParameters(command=command, args=list(args))
    async with Client(server, mode="legacy") as client:
        await client.list_tools()
        for call in calls:
            result = await client.call_tool(call["name"], call["arguments"])
            succeeded += not result.is_error
    print(perf_counter() - began, succeeded)


asyncio.run(main(*sys.argv[1:]))
