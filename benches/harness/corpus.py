"""Projects made from real servers' tools."""

import json
import os
import re
from pathlib import Path

from .bench import TOOLSPEC, Bench, run
from .workload import Json, compact


def listings() -> dict[str, list[Json]]:
    """Each server's tools."""
    folder = Path(os.environ.get("TOOLSPEC_TEST_DATA", ""), "corpus")
    if not (folder / "github.json").is_file():
        raise SystemExit("error: TOOLSPEC_TEST_DATA must name a folder with corpus/github.json")
    files = sorted(folder.glob("*.json"))
    return {file.stem: json.loads(file.read_bytes())["tools"] for file in files}


def github(bench: Bench) -> list[Json]:
    return listings()["github"][: 4 if bench.brief else None]


def everything(bench: Bench) -> list[Json]:
    tools = [
        tool | {"name": f"{server}_{tool['name']}"}
        for server, tools in listings().items()
        for tool in tools
    ]
    return tools[: 4 if bench.brief else None]


def write(file: Path, text: str) -> None:
    """Leaves a file that is right alone, so that Cargo builds nothing again."""
    file.parent.mkdir(parents=True, exist_ok=True)
    if not file.exists() or file.read_text() != text:
        file.write_text(text)


def project(bench: Bench, name: str, tools: list[Json]) -> Path:
    """A folder with the tools as `specs/tools.yaml`, and their handlers as `stubs.rs`."""
    folder = bench.folder / name
    write(folder / "tools.json", compact({"tools": tools}).decode())
    run(TOOLSPEC, "import", "--force", "--out", folder, folder / "tools.json")
    # Each group chooses the packages that it measures.
    spec = re.sub(r"\ngenerate:\n(?: .*\n)+", "", (folder / "tools.yaml").read_text())
    write(folder / "specs/tools.yaml", spec)
    write(folder / "stubs.rs", run(TOOLSPEC, "stubs", folder / "specs").output)
    return folder


def renamed(spec: str, prefix: str) -> str:
    """An imported spec with a prefix to each type and tool, so that it shares nothing."""
    types, tools = spec.split("\ntools:\n")
    tools = re.sub(r"^  (?=\w)", f"  {prefix.lower()}_", tools, flags=re.MULTILINE)
    names = set(re.findall(r"^  (\w+):", types, re.MULTILINE))
    spec = f"{types}\ntools:\n{tools}"
    return re.sub(r"\w+", lambda word: prefix + word[0] if word[0] in names else word[0], spec)
