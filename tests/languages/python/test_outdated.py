"""Old names and declared errors, in a server on the generated interfaces."""

import json
import os
import pickle
from pathlib import Path
from typing import Any

import mcp
import outdated_tools as tools
import pytest
from mcp import types
from mcp.server import Server
from outdated_tools import errors
from outdated_tools.client import Client
from outdated_tools.server import Context, register

pytestmark = pytest.mark.anyio

CALLS = Path(os.environ["CHECKOUT"]) / "tests/cases/outdated/old_names.jsonl"


class Echo:
    def __init__(self, failure: Exception | None = None) -> None:
        self.failure = failure

    async def find(self, args: Any, ctx: Context) -> Any:
        if self.failure:
            raise self.failure
        return args.model_dump_json()

    route = find


def session(handlers: Echo) -> mcp.Client:
    server = Server("outdated")
    register(server, handlers)
    return mcp.Client(server)


async def test_old_names_are_replaced_as_in_rust() -> None:
    async with session(Echo()) as client:
        listed = (await client.list_tools()).tools
        assert [tool.name for tool in listed] == ["find", "route"]
        for call in map(json.loads, CALLS.read_bytes().splitlines()):
            result = await client.call_tool(call["name"], call["arguments"])
            meta = result.meta or {}
            repairs = [
                (it["path"], it["code"]) for it in meta.get("toolspec/repairs", [])
            ]
            assert repairs == [(path, "renamed") for path in call["renamed"]], call
            if call["ok"]:
                assert isinstance(result.content[0], types.TextContent)
                assert json.loads(result.content[0].text) == call["gets"]
            else:
                assert [it["path"] for it in meta["toolspec/issues"]] == call["paths"]


async def test_outdated_names_are_logged(caplog: pytest.LogCaptureFixture) -> None:
    async with session(Echo()) as client:
        await client.call_tool("find", {"number": 1, "page": 2})
        await client.call_tool("route", {"region": "eu"})
    assert [it.message for it in caplog.records if it.name == "outdated_tools"] == [
        "find: the field 'page' is deprecated",
        'find: $.number: read the old name as "id"',
        "route is deprecated",
    ]


async def caught(raised: errors.ToolError) -> errors.ToolError:
    async with session(Echo(raised)) as client:
        with pytest.raises(errors.ToolError) as failed:
            await Client(client).find()
    return failed.value


@pytest.mark.parametrize(
    "raised",
    [
        errors.NoSuchTicketError(tools.NoSuchTicketData(id=7), "Try 8."),
        errors.BusyError(tools.Later(after=3)),
        errors.ToolError_(),
        errors.ValidationError(),
        errors.ToolError("undeclared", "It still works.", data={"a": [1]}),
        errors.ToolError("no_such_ticket", "Its data is not valid.", data={"id": 0}),
    ],
)
async def test_an_error_arrives_in_its_class(raised: errors.ToolError) -> None:
    for error in await caught(raised), pickle.loads(pickle.dumps(raised)):
        assert (type(error), vars(error)) == (type(raised), vars(raised))


async def test_data_may_gain_fields() -> None:
    newer = errors.ToolError("no_such_ticket", "No.", data={"id": 7, "since": 1})
    assert (await caught(newer)).data == tools.NoSuchTicketData(id=7, nearest=[])
