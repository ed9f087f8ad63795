"""What a user waits for: a rebuild after an edit, and a clean build."""

import itertools
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from . import corpus, macros
from .bench import MANIFEST, Bench, Program, expect, ours, peer, run
from .stdio import Server
from .table import Row

RMCP = "rmcp's macros"
NO_HTTP = "-p bench-toolspec --no-default-features"
# The crates behind the features that are off by default.
HTTP_CRATES = {"hyper", "prometheus"}
OPTIONAL_CRATES = HTTP_CRATES | {"jsonschema", "jsonwebtoken", "opentelemetry", "reqwest", "rustls"}


def editor(bench: Bench, program: Program, folder: Path, file: str) -> Callable[[], float]:
    """Gives a sampler that changes the first `maximum` in the file, and times the rebuild."""
    text, bounds = (folder / file).read_text(), itertools.count(12_345)

    def rebuild() -> float:
        bound = next(bounds)
        (folder / file).write_text(
            re.sub(r"(maximum: |max = )100\b", rf"\g<1>{bound}", text, count=1)
        )
        wait = bench.cargo("build", program, folder).wall
        with Server(binary) as server:
            expect(b'"maximum":%d' % bound in server.begin(), True, f"{server.name} lists the edit")
        return wait

    binary = bench.build(program, folder, release=False)
    return rebuild


def edit_loop(bench: Bench) -> Iterator[Row]:
    tools = corpus.github(bench)
    folder = corpus.project(bench, "edit", tools)
    corpus.write(folder / "rmcp.rs", macros.source(tools))
    editors = {
        "toolspec": editor(bench, ours("imported-toolspec"), folder, "specs/tools.yaml"),
        RMCP: editor(bench, peer("imported-rmcp"), folder, "rmcp.rs"),
    }
    waits = bench.interleave(5, editors)
    yield Row(f"Rebuild after an edit, {len(tools)} tools", RMCP, waits["toolspec"], waits[RMCP], 1)


def from_nothing(bench: Bench, program: Program) -> float:
    with TemporaryDirectory(dir=bench.folder) as target:
        return bench.cargo("build --release", program, target=Path(target)).cpu


def clean_builds(bench: Bench, what: str, selection: str, rmcp_feature: str) -> Row:
    programs = {
        "toolspec": Program("toolspec-server", selection),
        RMCP: Program("rmcp-stdio", f"-p bench-peers --features {rmcp_feature}"),
    }
    builds = {name: partial(from_nothing, bench, it) for name, it in programs.items()}
    cpu = bench.interleave(2, builds)
    return Row(what, RMCP, cpu["toolspec"], cpu[RMCP], 1 / 1.5)


def optional_crates(selection: str) -> set[str]:
    tree = run(
        "cargo", "tree", "-q", "--manifest-path", MANIFEST, *selection.split(), "--prefix=none"
    )
    return OPTIONAL_CRATES & {line.split()[0] for line in tree.output.splitlines()}


def with_http(bench: Bench) -> Iterator[Row]:
    expect(optional_crates("-p bench-toolspec"), HTTP_CRATES, "an HTTP server's optional crates")
    yield clean_builds(bench, "Clean release build with HTTP, CPU", "-p bench-toolspec", "http")


def stdio_only(bench: Bench) -> Iterator[Row]:
    expect(optional_crates(NO_HTTP), set(), "a stdio server's optional crates")
    yield clean_builds(bench, "Clean release build, CPU", NO_HTTP, "stdio")
