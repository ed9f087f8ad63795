"""Each imported operation is called, and openapi-core finds that its requests fit the document."""

import json
import re
import subprocess
from collections import defaultdict
from functools import cache

import pytest
import yaml

from known_misfits import KNOWN_MISFITS
from upstreams import documents
from upstreams.client import connect, letters_and_digits
from upstreams.recorder import TOKEN_PATH, recorder
from validator import Validator, plain_path

# Text that has a meaning in a URL or a form, unless it is escaped.
AWKWARD_TEXT = "a&b?c#d%41+e"


@cache
def route(method, path):
    """Identifies an operation, whatever its path's parameters are called."""
    return method.lower(), re.sub(r"\{[^}]*\}", "{}", plain_path(path))


def read_specs(specs):
    """Returns the names of the specs' variables, and each tool's route."""
    variables, routes = [], {}
    for file in sorted(specs.glob("*.yaml")):
        spec = yaml.load(file.read_bytes(), yaml.CBaseLoader)
        variables += spec.get("env", {})
        for name, tool in spec.get("tools", {}).items():
            http = tool["http"]
            parts = http.split(" ", 1) if isinstance(http, str) else (http["method"], http["path"])
            routes[name] = route(*parts)
    return variables, routes


def operation_of(tool, its_route, document):
    """Returns the method and the path that the tool was made of. Ids tell equal routes apart."""

    def has_id(operation):
        method, path = operation
        written = document["paths"][path][method].get("operationId", "")
        return letters_and_digits(written) == letters_and_digits(tool)

    return max((it for it in documents.operations(document) if route(*it) == its_route), key=has_id)


def value_of(variable, url):
    """Sends every request to the recorder, with every credential."""
    if "_TOKEN_URL" in variable:
        return url + TOKEN_PATH
    return url if "_URL" in variable else "a-credential"


def sampled_calls(toolspec, specs):
    """Returns each tool's first two valid vectors, which have all of its fields and the fewest.

    Their plain text is made awkward wherever the tool accepts that.
    """
    generated = specs.with_name("generated")
    subprocess.run([toolspec, "build", specs, "--out", generated], check=True, capture_output=True)
    valid = defaultdict(list)
    for line in (generated / "vectors.jsonl").read_bytes().splitlines():
        if (vector := json.loads(line))["valid"]:
            valid[vector["name"]].append(line.decode())
    plain = [line for lines in valid.values() for line in lines[:2]]
    awkward = [re.sub(r'"a"(?!:)', json.dumps(AWKWARD_TEXT), line) for line in plain]
    command = [toolspec, "validate", "--specs", specs]
    checked = subprocess.run(
        command, input="\n".join(awkward).encode(), capture_output=True, check=False
    )
    verdicts = [json.loads(line)["ok"] for line in checked.stdout.splitlines()]
    chosen = zip(plain, awkward, verdicts, strict=True)
    return [json.loads(changed if ok else line) for line, changed, ok in chosen]


@pytest.mark.anyio
@pytest.mark.parametrize("name", ["gitea", *(documents.outside() or ["the other APIs"])])
async def test_each_operation_sends_requests_that_fit(name, document, toolspec, tmp_path):
    specs = tmp_path / "specs"
    # openapi-core reads only OpenAPI 3. toolspec imports the original.
    readable = documents.read(documents.as_openapi_3(document, tmp_path))
    called, misfits = set(), defaultdict(list)
    with recorder() as (url, requests):
        documents.import_specs(toolspec, document, url, specs)
        variables, routes = read_specs(specs)
        operations = {tool: operation_of(tool, it, readable) for tool, it in routes.items()}
        assert sorted(operations.values()) == sorted(documents.operations(readable))
        calls = sampled_calls(toolspec, specs)

        validator = Validator(readable, url)
        env = {it: value_of(it, url) for it in variables}
        async with connect([toolspec, "serve", specs], env) as api:
            for call in calls:
                tool, arguments = call["name"], call["arguments"]
                result = await api.client.call_tool(tool, arguments)
                # A tool refuses a value that would leave a segment of its path empty.
                if tool in called and result.meta["toolspec/error"]["code"] == "invalid_arguments":
                    continue
                assert len(requests) == 1, (call, result.content)
                called.add(tool)
                if problems := validator.problems(*operations[tool], requests.pop(), arguments):
                    misfits[tool] += problems

    assert called == set(operations)
    known = {tool for tools in KNOWN_MISFITS.get(name, {}).values() for tool in tools}
    assert {tool: it for tool, it in misfits.items() if tool not in known} == {}
    assert known - set(misfits) == set(), "these fit now"
