"""The generated Python package, beside the same shapes as a person writes them in pydantic."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from shutil import copytree

from . import corpus
from .arguments import cpu_for, prove_checks
from .bench import PYTHON_PEERS, TOOLSPEC, Bench, run
from .process import Process
from .table import Row
from .workload import LARGE, MEDIUM, TINY

PLAIN = "pydantic by hand"
GOALS = {"parse": 1 / 1.5, "dump": 1 / 1.3}
SWITCH = "toolspec: 1\ngenerate: { python: { package: bench_tools } }\n"


def package(bench: Bench) -> Path:
    """The folder that holds the package for the benchmark's specs."""
    folder = bench.folder / "python"
    copytree("benches/rust/toolspec/specs", folder / "specs", dirs_exist_ok=True)
    corpus.write(folder / "specs/python.yaml", SWITCH)
    run(TOOLSPEC, "build", folder / "specs", "--out", folder / "generated")
    return folder / "generated/python"


def measure(bench: Bench) -> Iterator[Row]:
    modules = {"toolspec": (package(bench), "bench_tools"), PLAIN: (PYTHON_PEERS, "models")}
    command = sys.executable, PYTHON_PEERS / "package.py"
    for work, goal in GOALS.items():
        with ExitStack() as stack:
            workers = {
                name: stack.enter_context(Process(*command, *it, work))
                for name, it in modules.items()
            }
            for call in (TINY, MEDIUM, LARGE):
                for name, worker in workers.items():
                    prove_checks(name, worker, call)
                paced = {
                    name: bench.pace(partial(cpu_for, it, call)) for name, it in workers.items()
                }
                cpu = bench.interleave(15, paced)
                yield Row(f"Python {work}, {call.size}", PLAIN, cpu["toolspec"], cpu[PLAIN], goal)
