"""Calls over HTTP, on connections that are kept open."""

import re
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from io import BufferedReader
from pathlib import Path

from .bench import Bench, expect, ours, peer
from .process import Process
from .table import Row
from .workload import HANDSHAKE_REVISION, TINY, Call

CONNECTIONS = 16
SERVE = ("serve", "--http", "127.0.0.1:0")
HEAD = (
    "POST /mcp HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nContent-Type: application/json\r\n"
    "Accept: application/json, text/event-stream\r\nMCP-Protocol-Version: {revision}\r\n"
    "Content-Length: %d\r\n\r\n%s"
)


class Connections:
    """Plain sockets, because a library's client could not keep these servers busy."""

    def __init__(self, stack: ExitStack, server: str, port: int) -> None:
        self._server = server
        self._sockets = [
            stack.enter_context(socket.create_connection(("127.0.0.1", port)))
            for _ in range(CONNECTIONS)
        ]
        self._readers = [stack.enter_context(it.makefile("rb")) for it in self._sockets]

    def exchange(self, count: int, request: Callable[[int], bytes]) -> list[bytes]:
        """Each connection sends its next request as soon as its last is answered."""
        bodies = []
        for number in range(count + CONNECTIONS):
            connection = number % CONNECTIONS
            if number >= CONNECTIONS:
                bodies.append(self._receive(self._readers[connection]))
            if number < count:
                self._sockets[connection].sendall(request(number))
        return bodies

    def _receive(self, reader: BufferedReader) -> bytes:
        expect(reader.readline(), b"HTTP/1.1 200 OK\r\n", self._server)
        length = 0
        while header := reader.readline().strip().lower():
            if header.startswith(b"content-length:"):
                length = int(header.split(b":")[1])
        return reader.read(length)


class Client:
    """Starts an MCP server, and makes one call again and again."""

    def __init__(
        self, stack: ExitStack, log: Path, *command: str | Path, call: Call = TINY
    ) -> None:
        stderr = stack.enter_context(log.open("wb"))
        stack.callback(log.unlink)
        self._server = stack.enter_context(Process(*command, stderr=stderr))
        while not (logged := re.search(r"http://127\.0\.0\.1:(\d+)/mcp", log.read_text())):
            expect(self._server.is_running(), True, f"{self._server.name} runs: {log.read_text()}")
            time.sleep(0.01)
        port = int(logged[1])
        self._call = call
        self._template = HEAD.format(port=port, revision=HANDSHAKE_REVISION).encode()
        self._connections = Connections(stack, self._server.name, port)

    def cpu_for(self, count: int) -> float:
        return self._time(self._server.cpu, count)

    def wall_for(self, count: int) -> float:
        return self._time(time.perf_counter, count)

    def _time(self, clock: Callable[[], float], count: int) -> float:
        before = clock()
        answers = self._connections.exchange(count, self._request)
        spent = clock() - before
        self._call.check(answers, range(count), self._server.name)
        return spent

    def _request(self, number: int) -> bytes:
        body = self._call.request(number)
        return self._template % (len(body), body)


def measure(bench: Bench) -> Iterator[Row]:
    toolspec, rmcp = bench.build(ours("toolspec-server")), bench.build(peer("rmcp-http"))
    with ExitStack() as stack:
        log = bench.folder / "toolspec.log"
        clients = {
            "toolspec": Client(stack, log, toolspec, *SERVE),
            "rmcp": Client(stack, log.with_stem("rmcp"), rmcp),
        }
        cpu = bench.interleave(15, {name: bench.pace(it.cpu_for) for name, it in clients.items()})
    yield Row(f"HTTP call, {TINY.size}", "rmcp, hand-written", cpu["toolspec"], cpu["rmcp"], 1)
