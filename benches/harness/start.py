"""From starting a server to holding its listing, and its memory then."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import perf_counter

from . import corpus
from .bench import Bench, expect, ours, peer
from .stdio import TYPESCRIPT_SERVER, Server
from .table import Row

RMCP, TYPESCRIPT = "rmcp, 1 tool", "TypeScript SDK, 2 tools"


def start(tools: int, *command: str | Path) -> tuple[float, float]:
    began = perf_counter()
    with Server(*command) as server:
        listing = server.begin()
        wait = perf_counter() - began
        expect(len(json.loads(listing)["result"]["tools"]), tools, server.name)
        return wait, server.resident_bytes()


def measure(bench: Bench) -> Iterator[Row]:
    tools = corpus.github(bench)
    imported = corpus.project(bench, "start", tools)
    contenders = {
        "toolspec": partial(start, len(tools), bench.build(ours("imported-toolspec"), imported)),
        RMCP: partial(start, 1, bench.build(peer("rmcp-stdio")), "--one-tool"),
        TYPESCRIPT: partial(start, 2, *TYPESCRIPT_SERVER),
    }
    samples = bench.interleave(31, contenders)
    waits = {name: [wait for wait, _ in it] for name, it in samples.items()}
    memory = {name: [memory for _, memory in it] for name, it in samples.items()}
    for name, goal in ((RMCP, 1 / 2), (TYPESCRIPT, 50)):
        yield Row(
            f"Start to listing, {len(tools)} tools", name, waits["toolspec"], waits[name], goal
        )
    yield Row(
        f"Idle memory, {len(tools)} tools", RMCP, memory["toolspec"], memory[RMCP], 1 / 2, "B"
    )
