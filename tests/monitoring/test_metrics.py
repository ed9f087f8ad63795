import json
import re
import socket
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode

import pytest
from prometheus_client.parser import text_string_to_metric_families

from servers import PATIENCE, Process, fetch, wait_for

MANUAL = Path("docs/monitoring.md").read_text()
OPERATIONS = "mcp_server_operation_duration_seconds_count"
UPSTREAMS = "toolspec_upstream_duration_seconds_count"
GET_ITEM = "gen_ai_tool_name=get_item mcp_method_name=tools/call"
SHOW_TRACE = "gen_ai_tool_name=show_trace mcp_method_name=tools/call"


def spelled(labels):
    return " ".join(f"{name}={value}" for name, value in sorted(labels.items()))


def scrape(server, name):
    families = text_string_to_metric_families(fetch(server.url("/metrics")))
    samples = (sample for family in families for sample in family.samples)
    return {spelled(sample.labels): sample.value for sample in samples if sample.name == name}


def block(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def test_prometheus_scrapes_every_metric_and_answers_the_manuals_queries(serve, tmp_path):
    server = serve("--metrics=0").shake_hands()
    server.call("get_item", id="a")
    server.call("get_item", id="missing")
    server.call("get_item", id="a", limit=51, other=1, another=2)
    server.call("fetch_item", sku="a", limit="5", verbose=True)
    server.call("show_trace")
    server.ask("tools/list")
    server.ask("prompts/get", name="welcome")

    target = server.url("/metrics").split("/")[2]
    settings = "global: { scrape_interval: 500ms }\n" + block("text")
    (tmp_path / "prometheus.yml").write_text(settings.replace("127.0.0.1:9464", target))
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = [
        "prometheus",
        f"--config.file={tmp_path}/prometheus.yml",
        f"--storage.tsdb.path={tmp_path}/data",
        f"--web.listen-address={address}",
    ]

    def query(text):
        answer = fetch(f"http://{address}/api/v1/query?{urlencode({'query': text})}")
        found = {}
        for series in json.loads(answer)["data"]["result"]:
            for added in ("__name__", "instance", "job"):
                series["metric"].pop(added, None)
            found[spelled(series["metric"])] = float(series["value"][1])
        return found

    with Process(command, tmp_path / "prometheus.log", {}) as prometheus:
        prometheus.logged("Server is ready")
        # A rate needs two samples.
        wait_for(lambda: query("sum_over_time(up[5m]) >= 2"))
        guide = "mcp_method_name=resources/read toolspec_resource_name=guide"
        welcome = "gen_ai_prompt_name=welcome mcp_method_name=prompts/get"
        expected = {
            OPERATIONS: {
                "mcp_method_name=initialize": 1,
                "mcp_method_name=tools/list": 1,
                GET_ITEM: 2,
                f"error_type=tool_error {GET_ITEM}": 2,
                f"error_type=tool_error {SHOW_TRACE}": 1,
                welcome: 1,
            },
            "toolspec_calls_in_flight": {GET_ITEM: 0, SHOW_TRACE: 0, welcome: 0, guide: 0},
            "toolspec_errors_total": {
                f"code=not_found {GET_ITEM}": 1,
                f"code=invalid_arguments {GET_ITEM}": 1,
                f"code=command_failed {SHOW_TRACE}": 1,
            },
            "toolspec_refusals_total": {
                f"code=maximum {GET_ITEM}": 1,
                f"code=additionalProperties {GET_ITEM}": 1,
            },
            "toolspec_repairs_total": {
                f"code=renamed {GET_ITEM}": 2,
                f"code=unquoted {GET_ITEM}": 1,
            },
            "toolspec_old_name_uses_total": {
                "gen_ai_tool_name=get_item kind=tool mcp_method_name=tools/call old_name=fetch_item": 1,
                "gen_ai_tool_name=get_item kind=field mcp_method_name=tools/call old_name=sku": 1,
            },
            "toolspec_deprecated_uses_total": {
                "field=verbose gen_ai_tool_name=get_item kind=field mcp_method_name=tools/call": 1,
                "gen_ai_tool_name=show_trace kind=tool mcp_method_name=tools/call": 1,
            },
            UPSTREAMS: {
                f"{GET_ITEM} service=shop status=200": 2,
                f"{GET_ITEM} service=shop status=404": 1,
                f"{SHOW_TRACE} status=1": 1,
            },
        }
        assert {name: query(name) for name in expected} == expected
        for example in block("promql").split("\n\n"):
            assert any("get_item" in labels for labels in query(example)), example

    served = re.findall(r"^# TYPE (\w+)", fetch(server.url("/metrics")), re.MULTILINE)
    assert sorted(served) == sorted(
        re.findall(r"^\| `((?:mcp|toolspec)_\w+)`", MANUAL, re.MULTILINE)
    )


def test_no_label_holds_a_callers_text(serve):
    server = serve("--metrics=0").shake_hands()
    for text in ("stranger-1", "stranger-2"):
        server.ask(text)
        server.call(text)
        server.call("get_item", **{text: text})
        server.ask("prompts/get", name=text)
        server.ask("resources/read", uri=f"docs://{text}")
        reference = {"type": "ref/prompt", "name": "welcome"}
        server.ask("completion/complete", ref=reference, argument={"name": text, "value": text})
    assert "stranger" not in fetch(server.url("/metrics"))
    assert scrape(server, OPERATIONS) == {
        "mcp_method_name=initialize": 1,
        "mcp_method_name=completion/complete": 2,
        "error_type=-32601 mcp_method_name=_OTHER": 2,
        "error_type=-32602 mcp_method_name=tools/call": 2,
        "error_type=-32602 mcp_method_name=prompts/get": 2,
        "error_type=-32002 mcp_method_name=resources/read": 2,
        f"error_type=tool_error {GET_ITEM}": 2,
    }


def test_a_call_is_in_flight_until_it_is_cancelled_or_answered(serve, upstream):
    server = serve("--metrics=0").shake_hands()
    first, _ = (server.begin("tools/call", name="get_item", arguments={"id": "held"}) for _ in "ab")
    wait_for(lambda: len(upstream.requests) == 2)
    assert scrape(server, "toolspec_calls_in_flight") == {GET_ITEM: 2}

    server.send({"method": "notifications/cancelled", "params": {"requestId": first}})
    wait_for(lambda: f"error_type=cancelled {GET_ITEM}" in scrape(server, OPERATIONS))
    assert scrape(server, "toolspec_calls_in_flight") == {GET_ITEM: 1}

    upstream.release.set()
    server.receive()
    assert scrape(server, "toolspec_calls_in_flight") == {GET_ITEM: 0}
    assert scrape(server, UPSTREAMS) == {
        f"{GET_ITEM} service=shop status=200": 1,
        f"{GET_ITEM} service=shop status=cancelled": 1,
    }


def test_counts_go_on_across_a_reload(serve, specs):
    server = serve("--metrics=0", "--watch").shake_hands()
    server.call("get_item", id="a")
    specs.write_text(specs.read_text().replace("own_trace", "renamed_tool"))
    wait_for(lambda: server.receive()["method"] == "notifications/tools/list_changed")
    server.begin("tools/call", name="get_item", arguments={"id": "a"})
    wait_for(lambda: "result" in server.receive())
    assert scrape(server, OPERATIONS)[GET_ITEM] == 2


def test_each_port_has_only_its_own_routes(serve):
    server = serve("--metrics=0", "--http=0")
    server.post("get_item", id="a")
    assert scrape(server, OPERATIONS) == {GET_ITEM: 1}
    for own, other in (("/mcp", "/metrics"), ("/metrics", "/mcp")):
        with pytest.raises(HTTPError, match="404"):
            fetch(server.url(own).replace(own, other))
    server.stop()


def test_a_port_that_is_taken_stops_the_server_from_starting(serve):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        server = serve(f"--metrics={port}")
        assert server.child.wait(PATIENCE) == 1
    assert f"cannot listen on 127.0.0.1:{port}" in server.log.read_text()
