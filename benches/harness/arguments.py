"""From bytes to checked arguments, with no server."""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from .bench import NODE_PEERS, PYTHON_PEERS, Bench, Program, expect, ours, peer, run
from .process import Process
from .table import Row
from .workload import LARGE, MEDIUM, TINY, Call, Json, compact

SERDE = "serde, with no checks"
GOALS = {"Value and jsonschema": 2, "Ajv": 1.5, "Zod": 3, "pydantic": 3}


def commands(bench: Bench) -> dict[str, list[str | Path]]:
    listing = json.loads(run(bench.build(ours("toolspec-server")), "list").output)
    schemas = bench.folder / "schemas.json"
    schemas.write_bytes(compact({tool["name"]: tool["inputSchema"] for tool in listing["tools"]}))
    toolspec = bench.build(ours("toolspec-checks"))
    jsonschema = bench.build(Program("jsonschema-checks", "-p bench-peers --features jsonschema"))
    return {
        SERDE: [bench.build(peer("serde-checks"))],
        "no pattern": [toolspec, "--no-pattern"],
        "toolspec": [toolspec],
        "Value and jsonschema": [jsonschema, schemas],
        "Ajv": ["node", NODE_PEERS / "checks.mjs", schemas],
        "Zod": ["node", NODE_PEERS / "checks.mjs"],
        "pydantic": [sys.executable, PYTHON_PEERS / "checks.py"],
    }


def parse(checker: Process, tool: str, arguments: Json, count: int = 1) -> object:
    [answer] = checker.ask(b"%s %d %s\n" % (tool.encode(), count, compact(arguments)))
    return json.loads(answer)


def cpu_for(checker: Process, call: Call, count: int) -> float:
    before = checker.cpu()
    expect(parse(checker, call.tool, call.arguments, count), call.arguments, checker.name)
    return checker.cpu() - before


def prove_checks(name: str, checker: Process, call: Call) -> None:
    """Sees that a contender makes the checks that it is timed for."""
    refuses = parse(checker, call.tool, call.out_of_bounds) is None
    expect(refuses, name != SERDE, f"{name} enforces bounds")
    if tickets := call.arguments.get("tickets"):
        misnamed = call.arguments | {"tickets": [tickets[0] | {"id": "ops"}]}
        refuses = parse(checker, call.tool, misnamed) is None
        expect(refuses, name not in (SERDE, "no pattern"), f"{name} enforces the pattern")


def measure(bench: Bench) -> Iterator[Row]:
    with ExitStack() as stack:
        checkers = {name: stack.enter_context(Process(*it)) for name, it in commands(bench).items()}
        for call in (TINY, MEDIUM, LARGE):
            for name, checker in checkers.items():
                prove_checks(name, checker, call)
            paced = {name: bench.pace(partial(cpu_for, it, call)) for name, it in checkers.items()}
            cpu = bench.interleave(15, paced)
            what = f"Checked arguments, {call.size}"
            yield Row(what, SERDE, cpu["no pattern"], cpu[SERDE], 1 / 1.25)
            for name, goal in GOALS.items():
                yield Row(what, name, cpu["toolspec"], cpu[name], goal)
