"""Bound tools: the CPU of a call, many calls that wait, and a command."""

import json
import resource
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter

from . import corpus, nginx
from .bench import FROM_OPENAPI, Bench, Program, expect, run
from .http import SERVE, Client, Connections
from .process import Process
from .stdio import Server
from .table import Row
from .workload import LARGE_ANSWER, SMALL_ANSWER, Call, Json, compact

SERVER = Program("bound-server", "-p bench-bound")
SPAWNER = Program("spawner", "-p bench-bound")
FASTMCP, BY_HAND, NGINX = "FastMCP", "a hand-written handler", "nginx, as a proxy"
WAITING_CALLS = 1000


def path_of(call: Call) -> str:
    return f"projects/{call.arguments['project']}/tickets"


def toolspec(bench: Bench, port: int) -> list[str | Path]:
    """The command of the compiled server, for an upstream on this port."""
    return ["env", f"API_URL=http://127.0.0.1:{port}", "NO_PROXY=*", bench.build(SERVER)]


def openapi_document(tool: Json) -> Json:
    """Describes the upstream with the schemas that the bound tool lists."""
    schemas = tool["inputSchema"]["properties"]
    content = {"application/json": {"schema": tool["outputSchema"]}}
    operation = {
        "operationId": tool["name"],
        "parameters": [
            {"name": name, "in": place, "required": True, "schema": schemas[name]}
            for name, place in (("project", "path"), ("state", "query"))
        ],
        "responses": {"200": {"description": "The tickets.", "content": content}},
    }
    paths = {"/projects/{project}/tickets": {"get": operation}}
    return {"openapi": "3.1.0", "info": {"title": "Tickets", "version": "1"}, "paths": paths}


def fastmcp(bench: Bench, port: int) -> list[str | Path]:
    """The command of FastMCP's server, for an upstream on this port."""
    tool = json.loads(run(*toolspec(bench, port), "list").output)["tools"][0]
    file = bench.folder / "tickets-api.json"
    file.write_bytes(compact(openapi_document(tool)))
    return [*FROM_OPENAPI, file, f"http://127.0.0.1:{port}"]


def proxy_cpu(proxy: Process, connections: Connections, call: Call, count: int) -> float:
    request = f"GET /{path_of(call)}?state=open HTTP/1.1\r\nHost: api\r\n\r\n".encode()
    before = proxy.cpu()
    answers = connections.exchange(count, lambda _: request)
    spent = proxy.cpu() - before
    expect(answers, [compact(call.output)] * count, proxy.name)
    return spent


def calls(bench: Bench, folder: Path) -> Iterator[Row]:
    with ExitStack() as stack:
        port = stack.enter_context(nginx.files(folder))
        command = toolspec(bench, port)
        bound, by_hand, python = servers = [
            stack.enter_context(Server(*it)) for it in (command, command, fastmcp(bench, port))
        ]
        for server in servers:
            server.begin()
        over_http = Client(stack, folder / "toolspec.log", *command, *SERVE, call=SMALL_ANSWER)
        proxy, proxy_port = stack.enter_context(nginx.proxy(folder, port))
        to_proxy = Connections(stack, proxy.name, proxy_port)

        for call, nginx_goal in ((SMALL_ANSWER, 1 / 3), (LARGE_ANSWER, None)):
            contenders: dict[str, Callable[[int], float]] = {
                "toolspec": partial(bound.cpu_for, call, 16),
                FASTMCP: partial(python.cpu_for, call, 16),
                BY_HAND: partial(by_hand.cpu_for, replace(call, tool="list_tickets_by_hand"), 16),
                NGINX: partial(proxy_cpu, proxy, to_proxy, call),
            }
            if call is SMALL_ANSWER:
                contenders["over HTTP"] = over_http.cpu_for
            cpu = bench.interleave(15, {name: bench.pace(it) for name, it in contenders.items()})
            for name, goal in ((FASTMCP, 50), (BY_HAND, 1 / 1.3), (NGINX, nginx_goal)):
                yield Row(f"Bound call, {call.size}", name, cpu["toolspec"], cpu[name], goal)
            if own := cpu.get("over HTTP"):
                yield Row(f"Bound call over HTTP, {call.size}", NGINX, own, cpu[NGINX], nginx_goal)


def while_waiting(command: Callable[[int], list[str | Path]], count: int) -> tuple[int, int]:
    """Returns a server's memory and threads while its upstream holds that many requests."""
    body = compact(SMALL_ANSWER.output)
    response = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"
    with ExitStack() as stack:
        upstream = stack.enter_context(socket.create_server(("127.0.0.1", 0), backlog=count))
        server = stack.enter_context(Server(*command(upstream.getsockname()[1])))
        server.begin()
        server.send(b"".join(map(SMALL_ANSWER.request, range(count))))
        held = [stack.enter_context(upstream.accept()[0]) for _ in range(count)]
        for connection in held:
            connection.recv(4096)
        used = server.resident_bytes(), server.threads()
        for connection in held:
            connection.sendall(response % (len(body), body))
        SMALL_ANSWER.check(server.receive(count), range(count), server.name)
        return used


def waiting(bench: Bench) -> Iterator[Row]:
    count = 10 if bench.brief else WAITING_CALLS
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    commands: dict[str, Callable[[int], list[str | Path]]] = {
        "toolspec": lambda port: [*toolspec(bench, port), "serve", "--max-calls", str(count)],
        FASTMCP: partial(fastmcp, bench),
    }
    samples = bench.interleave(
        3, {name: partial(while_waiting, it, count) for name, it in commands.items()}
    )
    own, theirs = ([float(memory) for memory, _ in samples[name]] for name in commands)
    threads = [float(threads) for _, threads in samples["toolspec"]]
    what = f"{WAITING_CALLS:,} calls waiting"
    yield Row(f"{what}, memory", FASTMCP, own, theirs, None, "B")
    yield Row(f"{what}, memory", "100 MB", own, [100e6] * len(own), 1, "B")
    yield Row(f"{what}, threads", "one for each call", threads, [count] * len(own), None, "")


def command(bench: Bench, file: Path) -> Row:
    count = 2 if bench.brief else 300
    call = replace(SMALL_ANSWER, tool="read_tickets", arguments={"file": str(file)})
    with Server(*toolspec(bench, 0)) as server, Process(bench.build(SPAWNER)) as spawner:
        server.begin()

        def spawn() -> float:
            began = perf_counter()
            [printed] = spawner.ask(f"{count} {file}\n".encode())
            wait = perf_counter() - began
            expect(json.loads(printed), call.output, spawner.name)
            return wait / count

        contenders = {"bound": lambda: sum(server.waits(call, count)) / count, "direct": spawn}
        waits = bench.interleave(15, contenders)
    return Row("Bound command", "spawning it directly", waits["bound"], waits["direct"], 1 / 1.2)


def measure(bench: Bench) -> Iterator[Row]:
    folder = bench.folder / "upstream"
    for call in (SMALL_ANSWER, LARGE_ANSWER):
        corpus.write(folder / path_of(call), compact(call.output).decode())
    yield from calls(bench, folder)
    yield from waiting(bench)
    yield command(bench, folder / path_of(SMALL_ANSWER))
