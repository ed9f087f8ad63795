"""Replays one file of calls in each set: `replay.py CALLS SENT SET..`."""

import importlib
import json
import sys
import warnings
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import BaseModel, RootModel, ValidationError
from pydantic_core import to_json

SHOWN_FAULTS = 10


def seen(value: Any) -> Any:
    """What code that reads `value` finds in it, with defaults and without nulls."""
    if isinstance(value, RootModel):
        return seen(value.root)
    if isinstance(value, BaseModel):
        fields = type(value).model_fields.items()
        value = {
            name if it.alias is None else it.alias: getattr(value, name)
            for name, it in fields
        } | (value.model_extra or {})
    if isinstance(value, dict):
        entries = value.items()
        return {key: seen(it) for key, it in entries if not isinstance(it, Enum | None)}
    if isinstance(value, list | tuple):
        return list(map(seen, value))
    is_wide = type(value) is int and not -(2**63) <= value < 2**64
    return float(value) if is_wide else value


def parsed_first(
    package: ModuleType, model: Any, call: dict[str, Any]
) -> Iterator[str]:
    """Python's own parser lets lone surrogates through, and the model must not."""
    if "\\ud" in call["json"]:
        try:
            model.model_validate(json.loads(call["json"]))
            yield "accepted when parsed first"
        except ValidationError as error:
            errors = importlib.import_module(f"{package.__name__}.errors")
            found = [{"path": it.path, "code": it.code} for it in errors.issues(error)]
            if found != call["issues"]:
                yield f"other issues when parsed first: {found}"


def each_way(package: ModuleType, call: dict[str, Any], value: Any) -> Iterator[str]:
    """Pydantic-core and the checks in Python must each agree with `value` alone.

    `value` is `None` for a call that was refused.
    """
    support = f"{package.__name__}._support"
    native = importlib.import_module(f"{support}.native")
    reading = importlib.import_module(f"{support}.reading")
    side = getattr(package.TOOLS[call["name"]], f"_{call['side']}")
    parsed = json.loads(call["json"])
    expected = value.root if isinstance(value, RootModel) else value
    try:
        found = side._native.validate_python(parsed)
    except native.UNDECIDED:
        return
    if value is None:
        yield "accepted by pydantic-core when parsed first"
        return
    checks = reading.Reading(output=call["side"] == "output")
    checked = checks.run(side._adapter.validate_python, parsed)
    if repr(found) != repr(checked) or to_json(checked) != to_json(expected):
        yield f"read as {found!r} by pydantic-core, and as {checked!r} in Python"


def replay(package: ModuleType, call: dict[str, Any], is_sent: bool) -> Iterator[str]:
    """How Python differs from Rust. An accepted call's `json` becomes Python's."""
    model = getattr(package.TOOLS[call["name"]], call["side"])
    try:
        value = model.model_validate_json(call["json"])
    except ValidationError as error:
        issues = importlib.import_module(f"{package.__name__}.errors").issues(error)
        if call["ok"]:
            yield f"refused: {issues}"
            return
        if [issue.code for issue in issues] != ["json"]:
            yield from each_way(package, call, None)
        ours = {issue.path for issue in issues}
        theirs = {issue["path"] for issue in call["issues"]}
        # Pydantic's parser does not say where in the value the text went wrong.
        if [it["code"] for it in call["issues"]] == ["json"]:
            if [issue.code for issue in issues] != ["json"]:
                yield f"other codes: {issues}"
            yield from parsed_first(package, model, call)
        elif not (ours >= theirs if call["omitted"] else ours == theirs):
            yield f"other paths: {issues}"
        # Which keyword of a `schema:` is blamed is up to each language's library.
        elif package.__name__ != "keywords_tools" and not call["omitted"]:
            found = {(issue.path, issue.code) for issue in issues}
            blamed = {
                it["path"] for it in call["issues"] if tuple(it.values()) in found
            }
            if blamed != theirs:
                yield f"other codes: {issues}"
        return
    if not call["ok"]:
        yield "accepted"
        return
    # What another language sent is for Rust to compare.
    if not is_sent and seen(value) != seen(json.loads(call["value"])):
        yield f"read as {value!r}"
    if model.model_validate(json.loads(call["json"])) != value:
        yield "read otherwise when parsed first"
    yield from each_way(package, call, value)
    call["json"] = value.model_dump_json()


def main(calls_name: str, sent_name: str, *sets: str) -> int:
    """Gives the exit status."""
    warnings.simplefilter("error")
    count = wrong = 0
    for folder in map(Path, sets):
        # An installed package comes first.
        sys.path.append(str(folder / "generated" / "python"))
        package = importlib.import_module(f"{folder.name}_tools")
        faults = []
        with (folder / sent_name).open("w", encoding="utf-8") as sent:
            for line in (folder / calls_name).read_bytes().splitlines():
                call = json.loads(line)
                found = list(replay(package, call, calls_name.startswith("sent.")))
                faults += [f"{line.decode():.500}\n    {it:.500}" for it in found]
                if call["ok"] and not found:
                    print(json.dumps(call), file=sent)
                count += 1
        wrong += len(faults)
        for fault in faults[:SHOWN_FAULTS]:
            print(f"{folder.name}: {fault}", file=sys.stderr)
    print(f"Python replayed {count} calls of {calls_name}; {wrong} differ")
    return int(wrong > 0 or count == 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
