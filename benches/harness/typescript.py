"""The generated TypeScript package, beside the same shapes as a person writes them in Zod."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from shutil import copytree

from . import corpus
from .arguments import cpu_for, prove_checks
from .bench import NODE_PEERS, TOOLSPEC, Bench, expect, run
from .process import Process
from .table import Row
from .workload import LARGE, MEDIUM, TINY, Json

PLAIN, COMPILED = "Zod by hand", "Zod by hand, compiled"
GOAL = 1 / 1.5
SWITCH = "toolspec: 1\ngenerate: { typescript: { package: tools } }\n"
TIMED_IMPORT = """
const began = performance.now();
const { TOOLS } = await import(process.argv[1]);
console.log(Object.keys(TOOLS).length, (performance.now() - began) / 1000);
"""
TSC = ["tsc", "--strict", "--skipLibCheck", "--module", "nodenext", "--ignoreConfig"]
METHODS = {
    "minLength": "min",
    "maxLength": "max",
    "minimum": "min",
    "maximum": "max",
    "minItems": "min",
    "maxItems": "max",
    "description": "describe",
}


def package(name: str, specs: Path) -> Path:
    """The folder of the package for these specs, where Node finds Zod."""
    folder = NODE_PEERS / name
    copytree(specs, folder / "specs", dirs_exist_ok=True)
    corpus.write(folder / "specs/typescript.yaml", SWITCH)
    run(TOOLSPEC, "build", folder / "specs", "--out", folder / "generated")
    return folder / "generated/typescript"


def zod(schema: Json) -> str:
    """The usual Zod for a schema. It leaves out what Zod has no method for."""
    members, kind = schema.get("anyOf") or schema.get("oneOf"), schema.get("type")
    if isinstance(kind, list):
        members = [{"type": it} for it in kind]
    if "properties" in schema:
        fields = (
            f"{json.dumps(name)}: {zod(it)}{presence(it, name in schema.get('required', ()))}"
            for name, it in schema["properties"].items()
        )
        code = f"z.object({{ {', '.join(fields)} }})"
    elif members:
        code = f"z.union([{', '.join(map(zod, members))}])"
    elif "enum" in schema:
        code = f"z.{'enum' if kind == 'string' else 'literal'}({json.dumps(schema['enum'])})"
    elif kind == "array":
        code = f"z.array({zod(schema.get('items', {}))})"
    elif kind == "object":
        code = "z.record(z.string(), z.unknown())"
    else:
        code = f"z.{'int' if kind == 'integer' else kind or 'unknown'}()"
    has_bounds = code.startswith(("z.string", "z.number", "z.int", "z.array"))
    keywords = (it for it in METHODS if it in schema and (has_bounds or it == "description"))
    return code + "".join(f".{METHODS[it]}({json.dumps(schema[it])})" for it in keywords)


def presence(schema: Json, is_required: bool) -> str:
    if is_required:
        return ""
    return f".default({json.dumps(schema['default'])})" if "default" in schema else ".optional()"


def by_hand(tools: list[Json]) -> Path:
    """The folder of a package with the tools in Zod, built as a library is."""
    folder = NODE_PEERS / "by-hand"
    entries = "".join(
        f"  {it['name']}: {{ description: {json.dumps(it['description'])}, "
        f"input: {zod(it['inputSchema'])} }},\n"
        for it in tools
    )
    source = f'import * as z from "zod";\nexport const TOOLS = {{\n{entries}}};\n'
    corpus.write(folder / "package.json", '{ "type": "module" }\n')
    corpus.write(folder / "src/index.ts", source)
    run(*TSC, "--declaration", "--outDir", folder, folder / "src/index.ts")
    return folder


def parsing(bench: Bench) -> Iterator[Row]:
    ours = package("bench", Path("benches/rust/toolspec/specs")) / "index.js"
    contenders: dict[str, str | Path] = {"toolspec": ours, PLAIN: "plain", COMPILED: "compiled"}
    with ExitStack() as stack:
        checkers = {
            name: stack.enter_context(Process("node", NODE_PEERS / "parse.mjs", it))
            for name, it in contenders.items()
        }
        for call in (TINY, MEDIUM, LARGE):
            for name, checker in checkers.items():
                prove_checks(name, checker, call)
            paced = {name: bench.pace(partial(cpu_for, it, call)) for name, it in checkers.items()}
            cpu = bench.interleave(15, paced)
            for name, goal in ((PLAIN, GOAL), (COMPILED, None)):
                what = f"TypeScript `safeParse`, {call.size}"
                yield Row(what, name, cpu["toolspec"], cpu[name], goal)


def importing(folder: Path, tools: int) -> float:
    command = ["node", "--input-type=module", "--eval", TIMED_IMPORT]
    count, seconds = run(*command, folder / "index.js").output.split()
    expect(int(count), tools, folder)
    return float(seconds)


def type_checking(folder: Path) -> float:
    return run(*TSC, "--noEmit", folder / "user.ts").cpu


def measure(bench: Bench) -> Iterator[Row]:
    yield from parsing(bench)
    tools = corpus.github(bench)
    ours = package("github", corpus.project(bench, "typescript", tools) / "specs")
    folders = {"toolspec": ours, PLAIN: by_hand(tools)}
    uses = (
        f"export const {it['name']}: object = {{ ...TOOLS.{it['name']}.input.parse(null) }};\n"
        for it in tools
    )
    user = 'import { TOOLS } from "./index.js";\n' + "".join(uses)
    for folder in folders.values():
        corpus.write(folder / "user.ts", user)
    for what, rounds, sample in (
        ("TypeScript import", 21, partial(importing, tools=len(tools))),
        ("`tsc` on a user", 7, type_checking),
    ):
        times = bench.interleave(rounds, {it: partial(sample, folders[it]) for it in folders})
        yield Row(f"{what}, {len(tools)} tools", PLAIN, times["toolspec"], times[PLAIN], GOAL)
