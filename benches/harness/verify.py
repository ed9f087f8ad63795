"""`toolspec verify` on GitHub's tools, against the mock."""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from . import corpus
from .bench import PYTHON_PEERS, Bench, expect, run
from .table import Row
from .workload import Json

CLIENT = "Python SDK's client"
# Records both directions of the server that follows it, in files that start with $0.
RECORD = ("sh", "-c", 'tee "$0.in" | "$@" | tee "$0.out"')


@dataclass(frozen=True)
class Project:
    toolspec: Path
    folder: Path
    names: list[str]

    @property
    def mock(self) -> tuple[str | Path, ...]:
        return (self.toolspec, "serve", "--mock", "--log", "error", self.folder / "specs")

    def verify(self, *wrapper: str | Path) -> float:
        """The seconds of a run that calls every tool."""
        flags = ("--call", ",".join(self.names), "--", *wrapper, *self.mock)
        cost = run(self.toolspec, "verify", self.folder / "specs", *flags)
        expect(cost.output.splitlines()[1:], ["0 findings, 0 warnings"], "the report")
        return cost.wall

    def record(self) -> tuple[list[Json], int]:
        """The calls of a run, and how many of them succeed."""
        self.verify(*RECORD, self.folder / "recorded")
        requests, answers = (
            list(map(json.loads, (self.folder / name).read_bytes().splitlines()))
            for name in ("recorded.in", "recorded.out")
        )
        calls = [it["params"] for it in requests if it["method"] == "tools/call"]
        expect({it["name"] for it in calls}, set(self.names), "the tools that were called")
        results = [it["result"] for it in answers if "content" in it["result"]]
        return calls, sum(not it.get("isError") for it in results)


def project(bench: Bench, copies: int) -> Project:
    tools = [
        tool | {"name": f"{tool['name']}_{copy}"}
        for copy in range(copies)
        for tool in corpus.github(bench)
    ]
    folder = corpus.project(bench, f"verify-{copies}", tools)
    return Project(bench.command(), folder, [tool["name"] for tool in tools])


def measure(bench: Bench) -> Iterator[Row]:
    one, ten = project(bench, 1), project(bench, 2 if bench.brief else 10)
    (calls, succeeded), (more_calls, _) = one.record(), ten.record()
    recorded = one.folder / "calls.json"
    recorded.write_text(json.dumps(calls))

    def replay() -> float:
        printed = run(sys.executable, PYTHON_PEERS / "replay.py", recorded, *one.mock).output
        seconds, count = printed.split()
        expect(int(count), succeeded, f"the calls that succeed for the {CLIENT}")
        return float(seconds)

    wall = bench.interleave(7, {"one": one.verify, "ten": ten.verify, CLIENT: replay})
    yield Row(f"Verifying {len(one.names)} tools", CLIENT, wall["one"], wall[CLIENT], 1)
    yield Row(
        "Verifying ten times the tools, for each call",
        "one copy",
        [it / len(more_calls) for it in wall["ten"]],
        [it / len(calls) for it in wall["one"]],
        0.8,
    )
