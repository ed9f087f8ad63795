"""What every group of measurements shares: the builds, and the taking of turns."""

import os
import resource
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import TypeVar

T = TypeVar("T")

TARGET = Path(os.environ["TARGET"])
NODE_PEERS = Path(os.environ["NODE_PEERS"])
# The `toolspec` command, unoptimised.
TOOLSPEC = Path(os.environ["TOOLSPEC"])
PYTHON_PEERS = Path("benches/python")
# The command of FastMCP's server, before its document and its URL.
FROM_OPENAPI: tuple[str, Path] = (sys.executable, PYTHON_PEERS / "from_openapi.py")
MANIFEST = "benches/rust/Cargo.toml"
# A contender that hangs for this long ends the run.
PATIENCE_SECONDS = 1800


@dataclass(frozen=True)
class Program:
    """A Rust program, and what is built with it. Cargo merges the features of all that is."""

    name: str
    selection: str


def ours(name: str) -> Program:
    return Program(name, "-p bench-toolspec -p imported-toolspec")


def peer(name: str) -> Program:
    features = "bench-peers/http,bench-peers/readme"
    return Program(name, f"-p bench-peers -p imported-rmcp --features {features}")


@dataclass(frozen=True)
class Cost:
    """What a command took, in seconds, and what it printed."""

    wall: float
    cpu: float
    output: str


def run(*command: str | Path, env: Mapping[str, str] = os.environ) -> Cost:
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    began, spent = perf_counter(), cpu()
    done = subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE, text=True)
    return Cost(perf_counter() - began, cpu() - spent, done.stdout)


def expect(actual: object, expected: object, what: object) -> None:
    if actual != expected:
        raise SystemExit(f"error: {what}: expected {expected!r:.300}, got {actual!r:.300}")


@dataclass(frozen=True)
class Bench:
    """A brief one builds everything once, unoptimised and through Clippy, and measures little."""

    brief: bool

    @property
    def folder(self) -> Path:
        folder = TARGET / "benches" / ("brief" if self.brief else "full")
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def cargo(
        self, command: str, program: Program, imported: Path | None = None, target: Path = TARGET
    ) -> Cost:
        env = os.environ | {"CARGO_TARGET_DIR": str(target), "IMPORTED": str(imported)}
        if command == "check" and not self.brief:
            # So that every run checks the whole crate.
            env["CARGO_INCREMENTAL"] = "0"
        verb, *flags = command.split()
        selection = program.selection
        if self.brief:
            verb, flags, selection = "build", [], "--workspace --all-features"
            env |= {"CARGO_TARGET_DIR": str(TARGET), "RUSTC_WORKSPACE_WRAPPER": "clippy-driver"}
        flags += ["--quiet", "--manifest-path", MANIFEST]
        return run("cargo", verb, *flags, *selection.split(), "--bin", program.name, env=env)

    def build(self, program: Program, imported: Path | None = None, release: bool = True) -> Path:
        self.cargo("build --release" if release else "build", program, imported)
        return TARGET / ("release" if release and not self.brief else "debug") / program.name

    def command(self) -> Path:
        """The `toolspec` command, built as `cargo install` builds it."""
        if self.brief:
            return TOOLSPEC
        run("cargo", "build", "--quiet", "--locked", "--release", "--package", "toolspec-cli")
        return TARGET / "release" / "toolspec"

    def interleave(
        self, rounds: int, contenders: Mapping[str, Callable[[], T]]
    ) -> dict[str, list[T]]:
        """A sample of each contender in each round. Every other round runs backwards."""
        samples: dict[str, list[T]] = {name: [] for name in contenders}
        order = list(contenders)
        for _ in range(1 if self.brief else rounds):
            for name in order:
                signal.alarm(PATIENCE_SECONDS)
                samples[name].append(contenders[name]())
            order.reverse()
        signal.alarm(0)
        return samples

    def pace(self, cpu_for: Callable[[int], float]) -> Callable[[], float]:
        """Warms a contender up. Gives a sampler of its CPU seconds for one of the count."""
        count, sample_seconds = 1, 0 if self.brief else 0.05
        for _ in range(1 if self.brief else 8):
            while cpu_for(count) < sample_seconds:
                count *= 2
        return lambda: cpu_for(count) / count
