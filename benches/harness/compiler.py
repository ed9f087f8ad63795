"""The compiler: against `cargo check` on what it writes, and on ten times the tools."""

import json
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from . import corpus
from .bench import Bench, Program, expect, run
from .process import status_bytes
from .table import Row

COMPILER = Program("bench-compiler", "-p bench-compiler")
RESULT = Program("imported-toolspec", "-p imported-toolspec --features schema")
EVERY_OUTPUT = """\
toolspec: 1
generate:
  python: { package: tools }
  go: { module: example.com/tools }
clients: [anthropic, openai]
"""


def copies(bench: Bench, spec: str, count: int) -> Path:
    folder = bench.folder / f"corpus-times-{count}"
    corpus.write(folder / "specs/server.yaml", EVERY_OUTPUT)
    for letter in "ABCDEFGHIJ"[:count]:
        corpus.write(folder / f"specs/copy{letter}.yaml", corpus.renamed(spec, f"{letter}x"))
    return folder


def compile_all(compiler: Path, folder: Path, tools: int) -> tuple[float, float]:
    """The seconds and the peak memory."""
    out = folder / "generated"
    cost = run(compiler, folder / "specs", out)
    expect(len(json.loads((out / "tools.json").read_bytes())["tools"]), tools, "tools compiled")
    for output in ("rust", "schema", "python", "go", "clients", "docs", "vectors.jsonl"):
        expect((out / output).exists(), True, f"{output} is written")
    shutil.rmtree(out)
    return cost.wall, status_bytes(cost.output, "VmHWM")


def measure(bench: Bench) -> Iterator[Row]:
    tools = corpus.everything(bench)
    imported = corpus.project(bench, "corpus", tools)
    spec = (imported / "specs/tools.yaml").read_text()
    compiler = bench.build(COMPILER)
    bench.cargo("check", RESULT, imported)

    def check() -> tuple[float, float]:
        # Neither the dependencies nor the build script run again.
        (imported / "stubs.rs").touch()
        return bench.cargo("check", RESULT, imported).wall, 0

    contenders: dict[str, Callable[[], tuple[float, float]]] = {
        f"times {count}": partial(
            compile_all, compiler, copies(bench, spec, count), count * len(tools)
        )
        for count in (1, 10)
    }
    samples = bench.interleave(3, {**contenders, "check": check})
    time = {name: [seconds for seconds, _ in it] for name, it in samples.items()}
    peak = {name: [memory for _, memory in it] for name, it in samples.items()}
    what = f"Compiling {len(tools)} tools"
    yield Row(what, "cargo check of the result", time["times 1"], time["check"], 10)
    what, against = f"Compiling {10 * len(tools):,} tools", f"{len(tools)} tools, times ten"
    for name, costs, unit in (("time", time, "s"), ("memory", peak, "B")):
        linear = [10 * cost for cost in costs["times 1"]]
        yield Row(f"{what}, {name}", against, costs["times 10"], linear, 10 / 12, unit)
