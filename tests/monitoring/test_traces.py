import os
import socket
import subprocess

import pytest
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status

from servers import PATIENCE, REVISION, Server, exported, wait_for

TRACE, PARENT = "0123456789abcdef0123456789abcdef", "1122334455667788"
OTHER_TRACE = "fedcba9876543210fedcba9876543210"
META = {"traceparent": f"00-{TRACE}-{PARENT}-01", "tracestate": "vendor=1"}


@pytest.fixture
def exporting(collector):
    return {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.url, "OTEL_BSP_SCHEDULE_DELAY": "20"}


def attributes(owner):
    return {it.key: getattr(it.value, it.value.WhichOneof("value")) for it in owner.attributes}


def spans(collector):
    return [span for it in exported(collector) for scope in it.scope_spans for span in scope.spans]


def span(collector, name):
    [found] = wait_for(lambda: [it for it in spans(collector) if it.name == name])
    return found


def traceparent(span):
    return f"00-{span.trace_id.hex()}-{span.span_id.hex()}-01"


def test_a_call_continues_the_trace_and_passes_it_to_its_service(
    serve, exporting, collector, upstream
):
    serve(**exporting).shake_hands().call("fetch_item", META, id="private-argument")

    call, request = span(collector, "tools/call get_item"), span(collector, "GET")
    assert (call.trace_id.hex(), call.parent_span_id.hex()) == (TRACE, PARENT)
    assert (call.kind, call.status.code) == (Span.SPAN_KIND_SERVER, Status.STATUS_CODE_UNSET)
    assert attributes(call) == {
        "mcp.method.name": "tools/call",
        "mcp.protocol.version": REVISION,
        "jsonrpc.request.id": "2",
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": "get_item",
        "network.transport": "pipe",
    }
    assert (request.kind, request.parent_span_id) == (Span.SPAN_KIND_CLIENT, call.span_id)
    assert attributes(request) == {
        "http.request.method": "GET",
        "http.response.status_code": 200,
        "server.address": "127.0.0.1",
        "server.port": upstream.server_port,
    }
    [(_, headers, _)] = upstream.requests
    assert (headers["traceparent"], headers["tracestate"]) == (traceparent(request), "vendor=1")

    resource = attributes(next(exported(collector)).resource)
    assert (resource["service.name"], resource["service.version"]) == ("shop", "1.2.3")


@pytest.mark.parametrize(
    ("propagators", "propagates"), [("none", False), ("b3", False), ("baggage, tracecontext", True)]
)
def test_only_the_w3c_propagator_takes_and_passes_a_trace(
    serve, exporting, collector, upstream, propagators, propagates
):
    server = serve(**exporting, OTEL_PROPAGATORS=propagators).shake_hands()
    server.call("get_item", META, id="a")
    assert (span(collector, "tools/call get_item").trace_id.hex() == TRACE) == propagates
    assert ("traceparent" in upstream.requests[0][1]) == propagates
    server.stop()
    assert ("only tracecontext is supported" in server.log.read_text()) == (propagators == "b3")


def test_a_program_gets_the_trace_in_its_variables(serve, exporting, collector):
    answer = serve(**exporting).shake_hands().call("show_trace", META)
    program = span(collector, "printenv")
    assert answer["result"]["content"][0]["text"].split() == [traceparent(program), "vendor=1"]
    assert attributes(program) == {"process.executable.name": "printenv", "process.exit.code": 0}


def test_a_header_that_the_spec_writes_is_kept(serve, exporting, upstream):
    serve(**exporting).shake_hands().call("own_trace", META)
    [(_, headers, _)] = upstream.requests
    assert headers.get_all("traceparent") == ["written-in-the-spec"]
    assert "tracestate" not in headers


def test_a_failure_has_its_type_and_no_argument(serve, exporting, collector):
    server = serve(**exporting).shake_hands()
    server.call("get_item", id="missing-private")
    server.call("show_trace", private="private")
    server.call("private")

    def failure(name):
        found = span(collector, name)
        keys = ("error.type", "toolspec.error.code", "rpc.response.status_code")
        return (found.status.code == Status.STATUS_CODE_ERROR, *map(attributes(found).get, keys))

    assert failure("GET") == (True, "404", None, None)
    assert failure("tools/call get_item") == (True, "tool_error", "not_found", None)
    assert failure("tools/call show_trace") == (True, "tool_error", "invalid_arguments", None)
    assert failure("tools/call") == (False, None, "unknown_tool", "-32602")
    assert not any(b"private" in body for _, _, body in collector.requests)


def test_a_service_whose_url_is_secret_has_no_address(serve, exporting, collector, specs):
    specs.write_text(specs.read_text().replace("The API.", "The API., secret: true"))
    serve(**exporting).shake_hands().call("get_item", id="a")
    assert "server.address" not in attributes(span(collector, "GET"))


def test_prompts_resources_and_listings_have_spans(serve, exporting, collector):
    server = serve(**exporting).shake_hands()
    server.ask("tools/list", _meta=META)
    server.ask("prompts/get", name="welcome")
    assert span(collector, "tools/list").parent_span_id.hex() == PARENT
    assert attributes(span(collector, "initialize"))["mcp.protocol.version"] == REVISION
    prompt, nested = span(collector, "prompts/get welcome"), span(collector, "resources/read")
    assert attributes(prompt)["gen_ai.prompt.name"] == "welcome"
    assert (nested.kind, nested.parent_span_id) == (Span.SPAN_KIND_INTERNAL, prompt.span_id)

    collector.requests.clear()
    server.ask("resources/read", uri="docs://guide")
    assert attributes(span(collector, "resources/read"))["mcp.resource.uri"] == "docs://guide"


def test_meta_comes_before_the_http_header(serve, exporting, collector):
    server = serve("--http=0", **exporting)
    header = {"traceparent": f"00-{OTHER_TRACE}-{PARENT}-01"}
    server.post("get_item", META, header, id="a")
    server.post("own_trace", None, header)

    both, alone = span(collector, "tools/call get_item"), span(collector, "tools/call own_trace")
    assert (both.trace_id.hex(), [it.trace_id.hex() for it in both.links]) == (TRACE, [OTHER_TRACE])
    assert (alone.trace_id.hex(), list(alone.links)) == (OTHER_TRACE, [])
    told = attributes(both)
    assert (told["network.transport"], told["client.address"]) == ("tcp", "127.0.0.1")


def test_a_handler_calls_a_tool_and_gets_its_own_trace_headers(tmp_path, exporting, collector):
    with Server([os.environ["EMBEDDING_SERVER"]], tmp_path / "server.log", exporting) as server:
        answer = server.shake_hands().call("release", META | {"relay": True})
        outer, inner = span(collector, "tools/call release"), span(collector, "execute_tool accept")
    assert (inner.kind, inner.parent_span_id) == (Span.SPAN_KIND_INTERNAL, outer.span_id)
    assert answer["result"]["content"][-1]["text"] == traceparent(outer)


def test_a_malformed_context_is_ignored(serve, exporting, upstream):
    server = serve(**exporting).shake_hands()
    for parent in (7, "00-ab", f"00-{TRACE}-{'0' * 16}-01", f"00-{TRACE}-{PARENT}-01\r\nX: y"):
        server.call("get_item", {"traceparent": parent}, id="a")
        assert TRACE not in upstream.requests.pop()[1]["traceparent"]
    for state in (None, "a=b\r\nX: y", "a=\0", "a=" + "b" * 600):
        server.call("get_item", META | {"tracestate": state}, id="a")
        headers = upstream.requests.pop()[1]
        assert TRACE in headers["traceparent"]
        assert "tracestate" not in headers


def test_a_trace_that_is_not_sampled_is_passed_on_and_not_exported(
    serve, exporting, collector, upstream
):
    server = serve(**exporting).shake_hands()
    server.call("get_item", {"traceparent": f"00-{TRACE}-{PARENT}-00"}, id="a")
    server.ask("ping")
    span(collector, "ping")
    assert [it.name for it in spans(collector)] == ["initialize", "ping"]
    assert upstream.requests[0][1]["traceparent"].split("-")[1::2] == [TRACE, "00"]


def test_one_call_is_exported_before_the_command_ends(specs, collector, upstream):
    env = {
        "SHOP_URL": upstream.url,
        "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": f"{collector.url}/v1/traces",
        "OTEL_EXPORTER_OTLP_HEADERS": "x-key=a%20b",
        "OTEL_EXPORTER_OTLP_COMPRESSION": "gzip",
        "OTEL_SERVICE_NAME": "other-name",
        "OTEL_RESOURCE_ATTRIBUTES": "team=web%2C%20apps,service.name=overridden",
        "OTEL_BSP_SCHEDULE_DELAY": "600000",
    }
    command = [os.environ["TOOLSPEC"], "call", "--specs", specs, "own_trace"]
    subprocess.run(command, env=env, check=True, timeout=PATIENCE)
    span(collector, "tools/call own_trace")
    [(_, headers, _)] = collector.requests
    assert (headers["x-key"], headers["Content-Encoding"]) == ("a b", "gzip")
    resource = attributes(next(exported(collector)).resource)
    assert (resource["service.name"], resource["team"]) == ("other-name", "web, apps")


@pytest.mark.parametrize(
    ("name", "value", "logged"),
    [
        ("OTEL_SDK_DISABLED", "TRUE", ""),
        ("OTEL_TRACES_EXPORTER", "none", ""),
        ("OTEL_TRACES_EXPORTER", "console", "only otlp is supported"),
        ("OTEL_EXPORTER_OTLP_ENDPOINT", "", ""),
        ("OTEL_EXPORTER_OTLP_ENDPOINT", "not a URL", "OTEL_EXPORTER_OTLP_ENDPOINT"),
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc", "gRPC is not supported"),
    ],
)
def test_with_traces_off_calls_work_and_nothing_leaves(
    serve, exporting, collector, upstream, name, value, logged
):
    server = serve(**exporting | {name: value}).shake_hands()
    assert not server.call("get_item", META, id="a")["result"]["isError"]
    server.stop()
    assert collector.requests == []
    assert "traceparent" not in upstream.requests[0][1]
    errors = [line for line in server.log.read_text().splitlines() if "ERROR" in line]
    assert [logged in line for line in errors] == ([True] if logged else [])


def test_calls_are_answered_while_a_collector_hangs_and_its_queue_is_full(
    serve, exporting, collector
):
    hanging = {
        "OTEL_EXPORTER_OTLP_ENDPOINT": f"{collector.url}/held",
        "OTEL_EXPORTER_OTLP_TIMEOUT": "600000",
        "OTEL_BSP_MAX_QUEUE_SIZE": "8",
    }
    server = serve(**exporting | hanging).shake_hands()
    wait_for(lambda: collector.requests)
    for _ in range(50):
        assert not server.call("get_item", id="a")["result"]["isError"]
    server.logged("SpanDroppingStarted")
    server.stop()
    assert len(collector.requests) == 1


def test_a_collector_that_is_down_is_logged(serve, exporting):
    # It is bound and does not listen, so connections are refused.
    with socket.socket() as down:
        down.bind(("127.0.0.1", 0))
        endpoint = {"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{down.getsockname()[1]}"}
        server = serve(**exporting | endpoint).shake_hands()
        server.logged("ExportError")
        assert not server.call("get_item", id="a")["result"]["isError"]
