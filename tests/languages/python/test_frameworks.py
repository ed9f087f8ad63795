"""Each framework, driven by a scripted model or client."""

import json
from collections.abc import AsyncIterator, Sequence
from types import SimpleNamespace
from typing import Annotated, Any

import agents
import fastmcp
import ops_tools as ops
import outdated_tools as outdated
import pydantic_ai
import pytest
import traps_tools as traps
import types_tools as types
from fastapi import FastAPI, Query
from fastapi.testclient import TestClient
from fastmcp.server.middleware import Middleware
from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.utils.function_calling import convert_to_openai_tool
from openai.types.responses import (
    ResponseFunctionToolCall,
    ResponseOutputMessage,
    ResponseOutputText,
)
from ops_tools import fastapi as ops_fastapi
from ops_tools import langchain, openai_agents
from ops_tools.errors import ToolError
from ops_tools.server import register
from outdated_tools.server import register as register_outdated
from pydantic_ai import messages
from pydantic_ai.models.function import AgentInfo, FunctionModel
from traps_tools import langchain as traps_langchain
from traps_tools import openai_agents as traps_agents
from types_tools import fastapi as types_fastapi
from types_tools import langchain as types_langchain

pytestmark = pytest.mark.anyio

SEARCH = ops.TOOLS["search_logs"]
PUBLISHED = SEARCH.definition["inputSchema"]
BAD: list[dict[str, Any]] = [
    {"limit": 201},
    {"limit": "5"},
    {"txet": "a"},
    {"text": None},
]
GOOD = {"text": "disk", "level": "warn"}
READ = ops.SearchLogsArgs(text="disk", level="warn", limit=20)
STRICT = dict.fromkeys(PUBLISHED["properties"]) | GOOD
FOUND = ops.SearchLogsOutput(entries=[], skipped=[])
FOUND_TEXT = '{"entries":[],"skipped":[]}'
REFUSAL = "Invalid arguments for search_logs:\n- $.limit: must be at most 200, got 201"


class Logs:
    def __init__(self) -> None:
        self.calls: list[Any] = []

    def search_logs(
        self, args: ops.SearchLogsArgs, ctx: Any = None
    ) -> ops.SearchLogsOutput:
        if args.cursor == "busy":
            raise ToolError("busy", "Try later.")
        self.calls.append(args)
        return FOUND


async def test_pydantic_ai() -> None:
    logs, script, shown = Logs(), [*BAD, GOOD], []

    def model(_: Any, info: AgentInfo) -> messages.ModelResponse:
        shown.append(info.function_tools[0].parameters_json_schema)
        if not script:
            return messages.ModelResponse([messages.TextPart("done")])
        call = messages.ToolCallPart("search_logs", json.dumps(script.pop(0)))
        return messages.ModelResponse([call])

    agent = pydantic_ai.Agent(FunctionModel(model))

    @agent.tool_plain(retries=len(BAD))
    def search_logs(args: ops.SearchLogsArgs) -> ops.SearchLogsOutput:
        return logs.search_logs(args)

    parts = [it for each in (await agent.run("go")).all_messages() for it in each.parts]
    assert shown[0] == PUBLISHED | {"title": "SearchLogsArgs"}
    assert logs.calls == [READ]
    answers = [it for it in parts if isinstance(it, messages.ToolReturnPart)]
    assert [it.outcome for it in answers] == ["retried"] * 4 + ["success"]
    assert "must be at most 200" in answers[0].model_response_str()
    assert answers[-1].model_response_str() == FOUND_TEXT


async def run_langchain(
    tool: Any, calls: Sequence[Any], **options: Any
) -> tuple[Any, list[ToolMessage]]:
    """What the model was shown, and the answers that it read."""
    shown = []

    class Scripted(GenericFakeChatModel):
        def bind_tools(self, tools: Any, **_: Any) -> Any:
            shown.append(convert_to_openai_tool(tools[0], **options)["function"])
            return self

    script = [
        AIMessage("", tool_calls=[{"name": tool.name, "args": it, "id": str(at)}])
        for at, it in enumerate(calls)
    ]
    agent = create_agent(Scripted(messages=iter([*script, AIMessage("done")])), [tool])
    state = await agent.ainvoke({"messages": [{"role": "user", "content": "go"}]})
    return shown[0], [it for it in state["messages"] if isinstance(it, ToolMessage)]


async def test_langchain() -> None:
    logs = Logs()
    tool = langchain.as_tool(SEARCH, logs.search_logs)
    shown, answers = await run_langchain(tool, [*BAD, {"cursor": "busy"}, GOOD])
    assert shown["parameters"] == PUBLISHED
    assert shown["description"] == SEARCH.definition["description"]
    assert logs.calls == [READ]
    assert [it.status for it in answers] == ["error"] * 5 + ["success"]
    texts = [answers[at].content for at in (0, -2, -1)]
    assert texts == [REFUSAL, "Try later.", FOUND_TEXT]


async def test_langchain_keeps_wire_names() -> None:
    sizes = []

    async def query(args: types.QueryArgs) -> str:
        sizes.append(args.page_size)
        return "done"

    tool = types_langchain.as_tool(types.TOOLS["query"], query)
    shown, answers = await run_langchain(tool, [{"page_size": 5}, {"pageSize": 6}])
    assert "pageSize" in shown["parameters"]["properties"]
    assert 'did you mean "pageSize"?' in answers[0].content
    assert sizes == [6]


@pytest.mark.parametrize("key", ["self", "config", "run_manager", "callbacks"])
def test_langchain_takes_no_key_for_its_own(key: str) -> None:
    async def echo(args: Any) -> Any:
        return args

    tool = traps_langchain.as_tool(traps.TOOLS["open"], echo)
    assert json.loads(tool.invoke({key: 1})) == {key: 1}


async def test_langchain_in_strict_mode() -> None:
    logs = Logs()
    tool = langchain.as_tool(SEARCH, logs.search_logs, strict=True)
    shown, answers = await run_langchain(tool, [STRICT | BAD[0], STRICT], strict=True)
    assert shown["parameters"] == SEARCH.strict_definition["inputSchema"]
    assert (answers[0].content, logs.calls) == (REFUSAL, [READ])


async def run_agents(
    tool: agents.FunctionTool, calls: Sequence[str]
) -> tuple[Any, list[Any]]:
    """What the model was shown, and the answers that it read."""
    script: list[Any] = [
        ResponseFunctionToolCall(
            type="function_call", name=tool.name, arguments=it, call_id=str(at)
        )
        for at, it in enumerate(calls)
    ]
    text = ResponseOutputText(type="output_text", text="done", annotations=[])
    script.append(
        ResponseOutputMessage(
            type="message", id="m", role="assistant", status="completed", content=[text]
        )
    )
    requests = []

    class Scripted(agents.Model):
        async def get_response(self, *_: Any, **request: Any) -> agents.ModelResponse:
            requests.append(request)
            return agents.ModelResponse([script.pop(0)], agents.Usage(), None)

        def stream_response(self, *_: Any, **request: Any) -> AsyncIterator[Any]:
            raise NotImplementedError

    # Traces would be sent to OpenAI.
    agents.set_trace_processors([])
    agent = agents.Agent("test", model=Scripted(), tools=[tool])
    await agents.Runner.run(
        agent, "go", run_config=agents.RunConfig(tracing_disabled=True)
    )
    last = requests[-1]
    return last["tools"][0], [it["output"] for it in last["input"] if "output" in it]


async def test_openai_agents() -> None:
    logs = Logs()
    tool = openai_agents.as_tool(SEARCH, logs.search_logs)
    calls = [*map(json.dumps, [*BAD, {"cursor": "busy"}, GOOD]), "{"]
    shown, answers = await run_agents(tool, calls)
    assert (shown.params_json_schema, shown.strict_json_schema) == (PUBLISHED, False)
    assert logs.calls == [READ]
    assert [answers[0], *answers[-3:-1]] == [REFUSAL, "Try later.", FOUND_TEXT]
    assert "not valid JSON" in answers[-1]


async def test_openai_agents_in_strict_mode() -> None:
    logs = Logs()
    tool = openai_agents.as_tool(SEARCH, logs.search_logs, strict=True)
    shown, answers = await run_agents(
        tool, [*map(json.dumps, [STRICT | BAD[0], STRICT])]
    )
    assert shown.strict_json_schema
    assert shown.params_json_schema == SEARCH.strict_definition["inputSchema"]
    assert {"type": "null"} in shown.params_json_schema["properties"]["limit"]["anyOf"]
    assert (answers, logs.calls) == ([REFUSAL, FOUND_TEXT], [READ])


def test_a_tool_that_cannot_be_strict_is_given_as_published() -> None:
    modes = {
        name: traps_agents.as_tool(tool, print, strict=True).strict_json_schema
        for name, tool in traps.TOOLS.items()
    }
    assert (modes["swapped"], modes["counts"]) == (True, False)


async def test_fastmcp() -> None:
    logs, passed = Logs(), []

    class Watching(Middleware):
        async def on_call_tool(self, context: Any, call_next: Any) -> Any:
            passed.append(context.message.name)
            return await call_next(context)

    server = fastmcp.FastMCP("ops", middleware=[Watching()])
    server.tool(lambda: "pong", name="ping")
    register(server, logs, only=["search_logs"])
    async with fastmcp.Client(server) as client:
        listed = {it.name: it for it in await client.list_tools()}
        results = [await client.call_tool_mcp("search_logs", it) for it in [*BAD, GOOD]]
    assert listed.keys() == {"ping", "search_logs"}
    shown = listed["search_logs"].model_dump(by_alias=True, exclude_none=True)
    assert {key: shown[key] for key in SEARCH.definition} == SEARCH.definition
    assert [it.is_error for it in results] == [True] * 4 + [False]
    assert (results[0].meta or {})["toolspec/issues"][0]["path"] == "$.limit"
    assert results[-1].structured_content == json.loads(FOUND_TEXT)
    assert (logs.calls, passed) == ([READ], ["search_logs"] * 5)


async def test_fastmcp_finds_old_names_under_a_namespace() -> None:
    tool = next(it for it in outdated.TOOLS.values() if it.outdated.get("renamedFrom"))
    inner, outer = fastmcp.FastMCP("inner"), fastmcp.FastMCP("outer")
    register_outdated(inner, SimpleNamespace(**{tool.name: print}), only=[tool.name])
    outer.mount(inner, namespace="n")
    async with fastmcp.Client(outer) as client:
        assert [it.name for it in await client.list_tools()] == [f"n_{tool.name}"]
        old = f"n_{tool.outdated['renamedFrom'][0]}"
        result = await client.call_tool_mcp(old, {"unknown": 1})
    assert (result.meta or {})["toolspec/repairs"][0]["code"] == "renamed"


async def test_fastmcp_with_a_model_as_a_parameter() -> None:
    logs, server = Logs(), fastmcp.FastMCP("ops")

    @server.tool
    def search(args: ops.SearchLogsArgs) -> ops.SearchLogsOutput:
        return logs.search_logs(args)

    async with fastmcp.Client(server) as client:
        [listed] = await client.list_tools()
        results = [
            await client.call_tool_mcp("search", {"args": it}) for it in [*BAD, GOOD]
        ]
    assert listed.input_schema["properties"]["args"] == PUBLISHED
    assert [it.is_error for it in results] == [True] * 4 + [False]
    assert logs.calls == [READ]


def test_fastapi_bodies() -> None:
    logs, app = Logs(), FastAPI()

    @app.post("/", response_model=ops.SearchLogsOutput)
    def search(args: ops.SearchLogsArgs) -> Any:
        logs.search_logs(args)
        row = SimpleNamespace(file="a", line=1, text="b", level=None, private=1)
        return {"entries": [row], "skipped": []}

    shown = app.openapi()["components"]["schemas"]["SearchLogsArgs"]
    assert shown == PUBLISHED | {"title": "SearchLogsArgs"}
    answers = [TestClient(app).post("/", json=it) for it in [*BAD, GOOD]]
    assert [it.status_code for it in answers] == [422] * 4 + [200]
    assert answers[0].json()["detail"][0]["loc"] == ["body", "limit"]
    assert answers[-1].json()["entries"] == [{"file": "a", "line": 1, "text": "b"}]
    assert logs.calls == [READ]


def test_fastapi_queries() -> None:
    calls: list[Any] = []
    app = FastAPI()

    @app.get("/search")
    def search(
        args: Annotated[ops.SearchLogsArgs, Query(), ops_fastapi.FromText()],
    ) -> None:
        calls.append(args.model_dump())

    @app.get("/exec")
    def run(
        args: Annotated[ops.ExecCommandArgs, Query(), ops_fastapi.FromText()],
    ) -> None:
        calls.append(args.model_dump())

    @app.get("/query")
    def query(
        args: Annotated[types.QueryArgs, Query(), types_fastapi.FromText()],
    ) -> None:
        calls.append(args.model_dump())

    shown = {
        it["name"]: it for it in app.openapi()["paths"]["/search"]["get"]["parameters"]
    }
    for key, schema in PUBLISHED["properties"].items():
        assert shown[key]["description"] == schema["description"]
    assert shown["limit"]["schema"]["maximum"] == 200
    client = TestClient(app)
    for bad in "limit=201", "limit=five", "limit=true", "txet=a":
        assert client.get(f"/search?{bad}").status_code == 422
    client.get("/search?text=5&limit=5&level=")
    client.get("/exec?program=ls&args=1&args=true&timeout_seconds=0.5")
    client.get("/query?pageSize=3")
    assert calls == [
        {"text": "5", "limit": 5},
        {"program": "ls", "args": ["1", "true"], "timeout_seconds": 0.5},
        {"pageSize": 3},
    ]
