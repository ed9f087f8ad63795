"""The generated Go module, beside plain structs and `encoding/json`."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from shutil import copytree

from . import corpus
from .arguments import cpu_for, prove_checks
from .bench import TOOLSPEC, Bench, expect, run
from .process import Process
from .table import Row
from .workload import LARGE, MEDIUM, TINY

PEER = "plain structs"
SOURCE = Path("benches/go")
SWITCH = "toolspec: 1\ngenerate: { go: { module: example.com/bench/tools } }\n"
# For each kind of work, the row and the goal of each contender of ours.
ROWS: dict[str, dict[str, tuple[str, float | None]]] = {
    "read": {"direct": ("`ParseArgs`", 1), "json": ("`json.Unmarshal`", None)},
    "write": {"direct": ("`MarshalJSON`", 1 / 1.5), "json": ("`json.Marshal`", None)},
}


def build(bench: Bench) -> Path:
    folder = bench.folder / "go"
    copytree("benches/rust/toolspec/specs", folder / "specs", dirs_exist_ok=True)
    corpus.write(folder / "specs/go.yaml", SWITCH)
    run(TOOLSPEC, "build", folder / "specs", "--out", folder / "generated")
    env = os.environ | {"CGO_ENABLED": "0", "GOWORK": "off"}
    module, main = folder / "generated/go", SOURCE.resolve() / "main.go"
    if bench.brief:
        expect(run("gofmt", "-s", "-l", SOURCE).output, "", "what gofmt would change")
        run("go", "-C", module, "vet", main, env=env)
    run("go", "-C", module, "build", "-o", folder / "checks", main, env=env)
    return folder / "checks"


def measure(bench: Bench) -> Iterator[Row]:
    program = build(bench)
    for work, rows in ROWS.items():
        with ExitStack() as stack:
            names = [*rows, "plain"]
            workers = {it: stack.enter_context(Process(program, work, it)) for it in names}
            for call in (TINY, MEDIUM, LARGE):
                for name in rows:
                    prove_checks(name, workers[name], call)
                paced = {it: bench.pace(partial(cpu_for, workers[it], call)) for it in names}
                cpu = bench.interleave(15, paced)
                for name, (what, goal) in rows.items():
                    yield Row(f"Go {what}, {call.size}", PEER, cpu[name], cpu["plain"], goal)
