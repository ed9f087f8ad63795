"""Answers every call from ./outputs.json, or with a text: python serve.py PACKAGE"""

import json
import sys
from collections.abc import Awaitable, Callable
from importlib import import_module
from pathlib import Path

from mcp.server import MCPServer

TOOLS = import_module(f"{sys.argv[1]}.tools").TOOLS
OUTPUTS = json.loads(Path("outputs.json").read_bytes())


class Handlers:
    def __getattr__(self, method: str) -> Callable[..., Awaitable[object]]:
        output = OUTPUTS.get(method.replace("_", ""))

        async def answer(*_: object) -> object:
            if output is None:
                return "done"
            return TOOLS[output["name"]].read_output(json.loads(output["json"]))

        return answer


server = MCPServer("verified", log_level="ERROR")
import_module(f"{sys.argv[1]}.server").register(server, Handlers())
server.run()
