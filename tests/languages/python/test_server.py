"""Servers on the generated interfaces, and the client against servers that misbehave."""

import importlib
import json
import os
import sys
import threading
import time
from pathlib import Path
from typing import Any

import anyio
import httpx2
import mcp
import pytest
import traps_tools as traps
from mcp import types
from mcp.client.streamable_http import streamable_http_client
from mcp.server import MCPServer, Server
from mcp.server.auth.middleware.auth_context import auth_context_var
from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from traps_tools.client import Client
from traps_tools.errors import InvalidArgumentsError, InvalidOutputError, ToolError
from traps_tools.server import Context, Handlers, blocking, register

pytestmark = pytest.mark.anyio

SETS = Path(os.environ["SETS"])


class Unfinished:
    """Handles any tool, by saying that it was reached."""

    def __init__(self, package: str) -> None:
        self._errors = importlib.import_module(f"{package}.errors")

    def __getattr__(self, name: str) -> Any:
        async def handle(args: object, ctx: object) -> None:
            raise self._errors.ToolError("reached", name)

        return handle


def listed(page: types.ListToolsResult) -> list[dict[str, Any]]:
    return [tool.model_dump(by_alias=True, exclude_unset=True) for tool in page.tools]


@pytest.mark.parametrize("name", ["ops", "basics", "types", "awkward", "traps"])
async def test_a_server_lists_and_refuses_what_rust_does(name: str) -> None:
    server = Server(name)
    importlib.import_module(f"{name}_tools.server").register(
        server, Unfinished(f"{name}_tools")
    )
    published = json.loads((SETS / name / "generated/tools.json").read_bytes())
    async with mcp.Client(server) as session:
        assert listed(await session.list_tools()) == published["tools"]
        for line in (SETS / name / "calls.jsonl").read_bytes().splitlines():
            call = json.loads(line)
            # The SDK carries only objects, and changes a number that is not finite.
            if (
                call["side"] == "output"
                or not call["json"].startswith("{")
                or "1e999" in call["json"]
            ):
                continue
            result = await session.call_tool(call["name"], json.loads(call["json"]))
            assert result.meta
            code = result.meta["toolspec/error"]["code"]
            assert code == ("reached" if call["ok"] else "invalid_arguments"), call
            if not call["ok"] and not call["omitted"]:
                paths = {it["path"] for it in result.meta["toolspec/issues"]}
                assert paths == {it["path"] for it in call["issues"]}, call


class Reports(Unfinished):
    async def report(self, args: traps.ReportArgs, ctx: Context) -> traps.Report:
        report = traps.Report(page=traps.Page(), price=19.99, word="héllo")
        if args.mode == "crash":
            raise OSError("the secret")
        if args.mode == "busy":
            raise ToolError("busy", "Try later.", retryable=True)
        if args.mode == "invalid":
            return report.model_copy(update={"price": 0.001})
        return report

    async def wait(self, args: traps.WaitArgs, ctx: Context) -> None:
        await anyio.sleep_forever()

    async def routed(self, args: traps.RoutedArgs, ctx: Context) -> traps.Report:
        return traps.Report(page=traps.Page(), price=19.99, word=args.region)

    async def counts(self, args: traps.Counts, ctx: Context) -> traps.Counts:
        return {key: count + 1 for key, count in args.items()}

    async def list(self, args: traps.ListArgs, ctx: Context) -> str:
        return ",".join(args.list_)


def reports() -> MCPServer[Any]:
    server: MCPServer[Any] = MCPServer("traps")
    server.add_tool(lambda: "pong", name="ping")
    handlers: Any = Reports("traps_tools")
    register(server, handlers)
    return server


async def test_tools_are_served_beside_the_servers_own() -> None:
    async with mcp.Client(reports()) as session:
        names = [tool.name for tool in (await session.list_tools()).tools]
        assert names == [*traps.TOOLS, "ping"]
        assert (await session.call_tool("ping")).content == [
            types.TextContent(text="pong")
        ]
        client = Client(session)
        assert await client.counts({"a": 1}) == {"a": 2}
        result = await client.list(traps.ListArgs(list_=["a", "b"]))
        assert result.content == [types.TextContent(text="a,b")]
        # The SDK's own check of outputs refuses both this price and this pattern.
        assert await client.report() == traps.Report(
            page=traps.Page(), price=19.99, word="héllo"
        )


@pytest.mark.parametrize(
    ("mode", "code", "retryable"),
    [
        ("busy", "busy", True),
        ("crash", "internal", False),
        ("invalid", "internal", False),
    ],
)
async def test_a_failure_has_a_code(mode: str, code: str, retryable: bool) -> None:
    async with mcp.Client(reports()) as session:
        with pytest.raises(ToolError) as error:
            await Client(session).report(traps.ReportArgs(mode=mode))
    assert (error.value.code, error.value.retryable) == (code, retryable)
    assert "secret" not in str(error.value)


async def test_a_handler_is_stopped_at_the_tools_timeout() -> None:
    async with mcp.Client(reports()) as session:
        with pytest.raises(ToolError) as error:
            await Client(session).wait()
    assert (error.value.code, error.value.retryable) == ("timeout", True)


@pytest.mark.parametrize("way", ["in a thread", "for a thread", "on the event loop"])
async def test_a_handler_that_blocks_times_out(way: str) -> None:
    answered, ended = threading.Event(), threading.Event()

    def block() -> str:
        answered.wait(30)
        ended.set()
        return "late"

    class InThread(Unfinished):
        @blocking
        def wait(self, args: traps.WaitArgs, ctx: Context) -> str:
            return block()

    class Awaiting(Unfinished):
        async def wait(self, args: traps.WaitArgs, ctx: Context) -> str:
            if way == "for a thread":
                return await anyio.to_thread.run_sync(block)
            time.sleep(0.02)  # noqa: ASYNC251
            return "late"

    server = Server("traps")
    handlers: Any = (InThread if way == "in a thread" else Awaiting)("traps_tools")
    register(server, handlers)
    async with mcp.Client(server) as session:
        with pytest.raises(ToolError) as error:
            await Client(session).wait()
        assert (error.value.code, ended.is_set()) == ("timeout", False)
        answered.set()


async def test_a_line_that_is_no_message_does_not_end_the_server() -> None:
    program = (
        "from mcp.server import MCPServer; from traps_tools.server import register;"
        "from unittest.mock import AsyncMock;"
        "server = MCPServer('traps'); register(server, AsyncMock()); server.run()"
    )
    async with await anyio.open_process([sys.executable, "-c", program]) as server:
        assert server.stdin and server.stdout
        await server.stdin.send(
            b'garbage\n\xff\n[]\n{"id":\n{"jsonrpc":"2.0","id":7,"method":"ping"}\n'
        )
        assert json.loads(await server.stdout.receive())["id"] == 7
        await server.stdin.aclose()


@pytest.mark.parametrize("is_plain", [False, True])
async def test_an_argument_is_also_sent_as_its_header(is_plain: bool) -> None:
    regions: list[str | None] = []

    async def note(request: httpx2.Request) -> None:
        if request.headers.get("Mcp-Method") == "tools/call":
            regions.append(request.headers.get("Mcp-Param-Region"))

    server = reports()
    app = httpx2.ASGITransport(server.streamable_http_app(json_response=True))
    http = httpx2.AsyncClient(transport=app, event_hooks={"request": [note]})
    transport = streamable_http_client("http://127.0.0.1:1/mcp", http_client=http)
    async with server.session_manager.run(), http, mcp.Client(transport) as session:
        client = Client(session.session if is_plain else session)
        for region in "north", "south":
            report = await client.routed(traps.RoutedArgs(region=region))
            assert report.word == region
    assert regions == [None, "north", "south"]


async def test_a_token_must_hold_the_tools_scopes() -> None:
    async def call(scopes: list[str]) -> traps.Report | str:
        token = AccessToken(token="", client_id="", scopes=scopes)
        auth_context_var.set(AuthenticatedUser(token))
        async with mcp.Client(reports()) as session:
            try:
                return await Client(session).report()
            except ToolError as error:
                return error.code
            finally:
                auth_context_var.set(None)

    assert await call(["other"]) == "insufficient_scope"
    assert isinstance(await call(["reports"]), traps.Report)


async def test_a_refusal_is_short_whatever_was_sent() -> None:
    async with mcp.Client(reports()) as session:
        result = await session.call_tool(
            "list", {"名" * 900 + str(it): 1 for it in range(500)}
        )
    assert isinstance(result.content[0], types.TextContent)
    assert len(result.content[0].text.encode()) < 4096
    assert result.content[0].text.endswith("more problems")


async def test_a_refusal_says_when_its_count_is_not_whole() -> None:
    async with mcp.Client(reports()) as session:
        result = await session.call_tool("many", {"grid": [["a"] * 10] * 500})
    assert isinstance(result.content[0], types.TextContent)
    assert result.content[0].text.endswith("and at least 980 more problems")


async def test_an_unknown_tool_is_a_protocol_error() -> None:
    server = Server("traps")
    handlers: Handlers = Unfinished("traps_tools")
    register(server, handlers)
    async with mcp.Client(server) as session:
        with pytest.raises(mcp.MCPError, match='did you mean "report"') as error:
            await session.call_tool("reprot")
    assert error.value.code == types.INVALID_PARAMS


async def test_the_client_reads_outputs_open_and_checks_both_ways() -> None:
    answers: list[Any] = []

    async def list_tools(ctx: Context, params: object) -> types.ListToolsResult:
        definition = traps.TOOLS["report"].definition
        # The SDK's own check cannot read this field's pattern.
        del definition["outputSchema"]["properties"]["word"]
        return types.ListToolsResult(tools=[types.Tool(**definition)])

    async def call_tool(ctx: Context, params: object) -> Any:
        return answers.pop(0)

    def output(value: Any) -> types.CallToolResult:
        return types.CallToolResult(content=[], structured_content=value)

    server = Server("newer", on_list_tools=list_tools, on_call_tool=call_tool)
    async with mcp.Client(server) as session:
        await session.list_tools()
        client, expected = Client(session), traps.Report(page=traps.Page(), price=1)
        newer = output({"page": {"added": 1}, "price": 1, "added": 2})
        answers += [newer, newer]
        assert await client.report() == expected
        assert not (await session.call_tool("report")).is_error

        answers += [types.InputRequiredResult(request_state="again"), newer]
        assert await client.report() == expected

        answers.append(output({"page": {}, "price": "1"}))
        with pytest.raises(InvalidOutputError, match=r"\$\.price"):
            await client.report()

        answers.append(
            types.CallToolResult(content=[types.TextContent(text="No.")], is_error=True)
        )
        with pytest.raises(ToolError, match="No.") as failed:
            await client.report()
        assert failed.value.code == "unknown"

        args = traps.DefaultsArgs()
        args.pages.append(traps.Page())
        with pytest.raises(
            InvalidArgumentsError, match=r"\$\.pages: items must differ"
        ):
            await client.defaults(args)


async def test_a_bound_tool_needs_a_handler(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    spec = tmp_path / "a.yaml"
    spec.write_text(
        "toolspec: 1\n"
        "generate: { python: { package: bound_tools } }\n"
        "tools: { status: { command: [git, status] }, hidden: { private: true } }\n"
    )
    await anyio.run_process(["toolspec", "build", spec, "--out", tmp_path / "out"])
    monkeypatch.syspath_prepend(tmp_path / "out/python")
    module = importlib.import_module("bound_tools.server")
    server = Server("bound")
    with pytest.raises(Exception, match="status needs a handler"):
        module.register(server, object())

    module.register(server, type("Inheriting", (module.Handlers,), {})())
    async with mcp.Client(server) as session:
        assert [it.name for it in (await session.list_tools()).tools] == ["status"]
        result = await session.call_tool("status", {})
    assert result.is_error
    assert "status needs a handler" in str(result.content)


class Plain:
    """Handles two tools, with plain functions."""

    def __init__(self) -> None:
        self.threads: list[threading.Thread] = []

    def list(self, args: traps.ListArgs, ctx: Context) -> str:
        self.threads.append(threading.current_thread())
        return args.model_dump_json()

    def swapped(self, args: traps.SwappedArgs, ctx: Context) -> Any:
        return anyio.to_thread.run_sync(lambda: args.right)


async def test_the_tools_that_have_a_handler_are_served() -> None:
    server = Server("some")
    handlers: Any = Plain()
    register(server, handlers)
    async with mcp.Client(server) as session:
        assert [it["name"] for it in listed(await session.list_tools())] == [
            "list",
            "swapped",
        ]
        client = Client(session)
        assert (await client.list()).content == [types.TextContent(text="{}")]
        result = await client.swapped(traps.SwappedArgs(right="a", left=1))
        assert result.content == [types.TextContent(text="a")]
    assert handlers.threads != [threading.current_thread()]


def test_a_mistake_in_the_choice_of_tools_is_named() -> None:
    server = Server("some")
    with pytest.raises(ValueError, match='did you mean "list"'):
        register(server, Plain(), only=["lsit"])
    with pytest.raises(AttributeError, match="Plain has no method wait"):
        register(server, Plain(), only=["list", "wait"])
    with pytest.raises(AttributeError, match="object has no method"):
        register(server, object())  # type: ignore[call-overload]


async def test_a_server_for_strict_mode_lists_what_rust_does_and_reads_nulls() -> None:
    command = ["toolspec", "list", "--client", "openai-strict"]
    rust = json.loads((await anyio.run_process(command, cwd=SETS / "traps")).stdout)
    server = Server("strict")
    register(server, Plain(), only=["list"], openai_strict=True)
    async with mcp.Client(server) as session:
        expected = [it for it in rust["tools"] if it["name"] == "list"]
        assert listed(await session.list_tools()) == expected
        result = await session.call_tool(
            "list", {"str": None, "copy": None, "json": None}
        )
    assert result.content == [types.TextContent(text='{"json":null}')]
