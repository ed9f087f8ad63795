"""The nulls of OpenAI's strict mode, which Python must read as Rust does."""

import importlib
import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from pydantic import ValidationError
from replay import seen

SETS = Path(os.environ["SETS"])


def doubles(value: Any) -> Any:
    """Rust rounds a `number` that Python keeps whole."""
    return json.loads(json.dumps(seen(value)), parse_int=float)


def field_names(schema: Any) -> Iterator[str]:
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
    for part in schema.values() if isinstance(schema, dict) else schema:
        if isinstance(part, dict | list):
            yield from field_names(part)


def with_a_null(value: Any, keys: list[str]) -> Iterator[Any]:
    """`value` with a null under one of these keys, in one of its objects."""
    if isinstance(value, dict):
        yield from (value | {key: None} for key in keys)
        for key, part in value.items():
            yield from (value | {key: it} for it in with_a_null(part, keys))
    elif isinstance(value, list) and value:
        yield from ([it, *value[1:]] for it in with_a_null(value[0], keys))


@pytest.mark.parametrize("name", ["ops", "types", "awkward", "traps"])
def test_nulls_are_dropped_where_rust_drops_them(name: str) -> None:
    tools = importlib.import_module(f"{name}_tools").TOOLS
    calls = []
    for line in (SETS / name / "calls.jsonl").read_bytes().splitlines():
        call = json.loads(line)
        if call["ok"] and call["side"] == "input" and len(call["json"]) < 200:
            schema = tools[call["name"]].definition["inputSchema"]
            values = with_a_null(
                json.loads(call["json"]), sorted({*field_names(schema)})
            )
            calls += [{"name": call["name"], "arguments": it} for it in values]
    calls = calls[:: len(calls) // 1500 + 1]
    command = ["toolspec", "validate", "--client", "openai-strict"]
    text = "".join(f"{json.dumps(call)}\n" for call in calls).encode()
    rust = subprocess.run(
        command, input=text, capture_output=True, cwd=SETS / name, check=False
    )
    mended = 0
    for call, line in zip(calls, rust.stdout.splitlines(), strict=True):
        tool, answer = tools[call["name"]], json.loads(line)
        arguments = tool.drop_nulls(call["arguments"])
        try:
            value = tool.read_input(arguments)
        except ValidationError:
            assert not answer["ok"], call
        else:
            assert answer["ok"] and doubles(value) == doubles(answer["arguments"]), call
            mended += arguments != call["arguments"]
    assert mended > 10
