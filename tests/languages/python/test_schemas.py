"""`model_json_schema()` beside the published schemas."""

import importlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import jsonschema  # type: ignore[import-untyped, unused-ignore]
import ops_tools as ops
import pytest
import regex  # type: ignore[import-untyped, unused-ignore]
from pydantic import BaseModel, Field

SETS = Path(os.environ["SETS"])
NAMES = ["ops", "basics", "types", "awkward", "outdated", "traps"]

NOTES = "description", "examples", "default", "deprecated", "x-"
LIMITS = "min", "max", "exclusive", "multipleOf", "pattern", "format", "uniqueItems"
PARTS = "items", "additionalProperties", "propertyNames"


def keywords(root: Any, schema: Any, path: tuple[Any, ...]) -> Iterator[Any]:
    """The notes and limits on each place in a value, however the schema is laid out."""
    if not isinstance(schema, dict) or len(path) > 3:
        return
    own = dict(schema)
    while own.get("$ref", "").startswith("#"):
        target = root
        for step in own.pop("$ref").split("/")[1:]:
            target = target[step]
        own = (target if isinstance(target, dict) else {}) | own
    for keyword, value in own.items():
        if keyword in ("allOf", "anyOf", "oneOf"):
            for member in value:
                yield from keywords(root, member, path)
        elif keyword in ("properties", "prefixItems"):
            for step, part in (
                value.items() if keyword == "properties" else enumerate(value)
            ):
                yield from keywords(root, part, (*path, step))
        elif keyword in PARTS and value is False:
            yield path, keyword, "false"
        elif keyword in PARTS and "prefixItems" not in own:
            yield from keywords(root, value, (*path, keyword))
        elif keyword == "required":
            yield from ((path, keyword, key) for key in value)
        elif keyword.startswith(NOTES + LIMITS) and keyword != "patternProperties":
            exact = json.loads(json.dumps(value), parse_int=float)
            yield path, keyword, json.dumps(exact, sort_keys=True)


def schemas(name: str) -> dict[tuple[str, str], tuple[Any, Any]]:
    """Pydantic's schema and the published one, for each side of each tool."""
    return {
        (tool.name, side): (model.model_json_schema(), tool.definition[f"{side}Schema"])
        for tool in importlib.import_module(f"{name}_tools").TOOLS.values()
        for side in ("input", "output")
        if (model := getattr(tool, side))
    }


@pytest.mark.parametrize("name", NAMES)
def test_every_note_and_limit_is_in_its_place(name: str) -> None:
    for place, (ours, published) in schemas(name).items():
        assert ours["type"] == "object", place
        # A tool's own deprecation is not its type's.
        published.pop("deprecated", None)
        expected = set(keywords(published, published, ()))
        assert set(keywords(ours, ours, ())) == expected, place


def pattern(_: Any, source: str, value: Any, schema: Any) -> Iterator[Any]:
    try:
        if isinstance(value, str) and not regex.search(source, value):
            yield jsonschema.ValidationError(source)
    except regex.error:
        return


@pytest.mark.parametrize("name", NAMES)
def test_a_validator_gives_one_verdict_by_both(name: str) -> None:
    validators: Any = jsonschema.validators
    validator = validators.extend(jsonschema.Draft202012Validator, {"pattern": pattern})
    both = {place: [*map(validator, it)] for place, it in schemas(name).items()}
    verdicts = set()
    for line in (SETS / name / "calls.jsonl").read_bytes().splitlines():
        call = json.loads(line)
        # This validator takes exponential time on deep values and on some long texts.
        text = call["json"]
        is_hard = text.count("{") + text.count("[") > 12 or "a" * 20 in text
        if not is_hard and not regex.search(r"\de\+?\d{3}|\d{300}", text):
            ours, published = both[call["name"], call["side"]]
            verdicts.add(verdict := published.is_valid(json.loads(text)))
            assert ours.is_valid(json.loads(text)) == verdict, call
    assert verdicts == {True, False}


def test_a_subclass_and_an_outer_model_keep_the_descriptions() -> None:
    class Tenanted(ops.SearchLogsArgs):
        """A search of one tenant's logs."""

        tenant: str = Field(description="Whose.")

    class Job(BaseModel):
        search: Tenanted

    schema = Job.model_json_schema()["$defs"]["Tenanted"]
    assert schema["description"] == "A search of one tenant's logs."
    published = ops.TOOLS["search_logs"].definition["inputSchema"]["properties"]
    tenant = {"type": "string", "description": "Whose."}
    assert schema["properties"] == published | {"tenant": tenant}


def test_an_enum_is_still_a_bare_literal() -> None:
    assert get_args(ops.Level) == ("debug", "info", "warn", "error")
