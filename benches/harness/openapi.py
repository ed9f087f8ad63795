"""A large OpenAPI document: importing it, serving it, and what its listing costs."""

import json
import re
import shutil
import subprocess
import tarfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import perf_counter

from upstreams import documents

from . import listing
from .bench import FROM_OPENAPI, TARGET, Bench, expect, run
from .stdio import Server
from .table import Row
from .workload import Json, compact

GITHUB_PACKAGE = "@octokit/openapi@24.0.0"
# No tool is called, and no server is given a host other than this one.
NOWHERE = "http://127.0.0.1:1"
FASTMCP_LOADS = "FastMCP loading them"
IMPORTING, SERVING = "Importing", "Serving"


@dataclass(frozen=True)
class Usage:
    """The seconds that a program took, and its peak memory."""

    time: float
    memory: int


def github() -> Path:
    """GitHub's REST description. Only this file is unpacked, as the package holds many others."""
    folder = TARGET / "tools" / GITHUB_PACKAGE.replace("/", "-")
    member = "package/generated/api.github.com.json"
    if not (folder / member).is_file():
        folder.mkdir(parents=True, exist_ok=True)
        packed = run("npm", "pack", "--silent", "--pack-destination", folder, GITHUB_PACKAGE)
        with tarfile.open(folder / packed.output.strip()) as archive:
            archive.extract(member, folder, filter="data")
    return folder / member


def copies(document: Json, count: int) -> Json:
    """The document with that many copies of each operation and component, which share nothing."""
    paths: Json = {}
    components: dict[str, Json] = {kind: {} for kind in document["components"]}
    text = compact({key: document[key] for key in ("paths", "components")}).decode()
    for prefix in (f"c{number}-" for number in range(count)):
        names = r'"#/components/\w+/|"operationId":"|"tags":\["'
        copy = json.loads(re.sub(names, rf"\g<0>{prefix}", text))
        paths |= {f"/{prefix}api{path}": item for path, item in copy["paths"].items()}
        for kind, named in copy["components"].items():
            components[kind] |= {prefix + name: it for name, it in named.items()}
    return document | {"paths": paths, "components": components}


def importing(toolspec: Path, file: Path, specs: Path) -> Usage:
    shutil.rmtree(specs, ignore_errors=True)
    command: list[str | Path] = [toolspec, "import", file, "--base-url", NOWHERE, "--out", specs]
    peak = specs.with_suffix(".peak")
    began = perf_counter()
    subprocess.run(["time", "-f%M", "-o", peak, *command], check=True, capture_output=True)
    return Usage(perf_counter() - began, int(peak.read_text()) * 1024)


def serving(toolspec: Path, specs: Path) -> tuple[Usage, list[Json]]:
    """Returns the usage from the start to the listing, and the listing's tools."""
    began = perf_counter()
    with Server(toolspec, "serve", specs) as server:
        answer = server.begin()
        usage = Usage(perf_counter() - began, server.peak_bytes())
        return usage, json.loads(answer)["result"]["tools"]


def loading(file: Path) -> tuple[Usage, list[Json]]:
    """Returns FastMCP's usage from the start to the handshake, and the tools that it then lists."""
    began = perf_counter()
    with Server(*FROM_OPENAPI, file, NOWHERE) as server:
        server.shake_hands()
        usage = Usage(perf_counter() - began, server.peak_bytes())
        return usage, json.loads(server.list_tools())["result"]["tools"]


def against_fastmcp(bench: Bench, file: Path) -> Iterator[Row]:
    toolspec, specs = bench.command(), bench.folder / "openapi-specs"
    count = len(documents.operations(documents.read(file)))
    contenders: dict[str, Callable[[], tuple[Usage, list[Json]]]] = {
        IMPORTING: lambda: (importing(toolspec, file, specs), []),
        SERVING: partial(serving, toolspec, specs),
        FASTMCP_LOADS: partial(loading, file),
    }
    samples = bench.interleave(3, contenders)
    waits = {name: [usage.time for usage, _ in it] for name, it in samples.items()}
    for step in (IMPORTING, SERVING):
        what = f"{step} {count:,} operations"
        yield Row(what, FASTMCP_LOADS, waits[step], waits[FASTMCP_LOADS], 5)

    listings = [samples[name][0][1] for name in (SERVING, FASTMCP_LOADS)]
    expect([len(it) for it in listings], [count, count], "the tools of each server")
    for what, cost in (("for a model", listing.tokens_for_model), ("in all", listing.tokens)):
        own, theirs = (cost(bench, it) for it in listings)
        yield Row(f"Tokens of {count:,} tools, {what}", "FastMCP", [own], [theirs], 1, "")


def growth(bench: Bench, file: Path) -> Iterator[Row]:
    toolspec, document = bench.command(), documents.read(file)
    count = len(documents.operations(document))

    def costs(times: int) -> dict[str, Usage]:
        specs = bench.folder / f"openapi-times-{times}"
        imported = importing(toolspec, specs.with_suffix(".json"), specs)
        served, tools = serving(toolspec, specs)
        expect(len(tools), times * count, "the tools of the copies")
        return {IMPORTING: imported, SERVING: served}

    for times in (1, 10):
        (bench.folder / f"openapi-times-{times}.json").write_bytes(compact(copies(document, times)))
    samples = bench.interleave(2, {"one": partial(costs, 1), "ten": partial(costs, 10)})
    against = f"{count:,} operations, times ten"
    for step in (IMPORTING, SERVING):
        for name, unit in (("time", "s"), ("memory", "B")):
            one, ten = ([getattr(it[step], name) for it in samples[size]] for size in samples)
            what = f"{step} {10 * count:,} operations, {name}"
            yield Row(what, against, ten, [10 * it for it in one], 10 / 12, unit)


def measure(bench: Bench) -> Iterator[Row]:
    file = documents.outside()["example-polymorphism"] if bench.brief else github()
    yield from against_fastmcp(bench, file)
    yield from growth(bench, file)
