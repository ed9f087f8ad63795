"""Calls over stdio: many at once, and one at a time."""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from statistics import quantiles
from time import perf_counter

from .bench import NODE_PEERS, PYTHON_PEERS, Bench, expect, ours, peer
from .process import Process
from .table import Row
from .workload import HANDSHAKE_REVISION, LARGE, TINY, Call, compact

RMCP, RMCP_README = "rmcp at its fastest", "rmcp as in its README"
TYPESCRIPT_SERVER = ("node", NODE_PEERS / "server.mjs")
CLIENT = {
    "protocolVersion": HANDSHAKE_REVISION,
    "capabilities": {},
    "clientInfo": {"name": "bench", "version": "1"},
}
INITIALIZE = compact({"jsonrpc": "2.0", "id": "a", "method": "initialize", "params": CLIENT})
INITIALIZED = compact({"jsonrpc": "2.0", "method": "notifications/initialized"})
LIST = compact({"jsonrpc": "2.0", "id": "b", "method": "tools/list"})


class Server(Process):
    calls = 0

    def begin(self) -> bytes:
        """Shakes hands, and gives the listing."""
        self.shake_hands()
        return self.list_tools()

    def shake_hands(self) -> None:
        [greeting] = self.ask(INITIALIZE + b"\n")
        expect(json.loads(greeting)["result"]["protocolVersion"], HANDSHAKE_REVISION, self.name)

    def list_tools(self) -> bytes:
        return self.ask(INITIALIZED + b"\n" + LIST + b"\n")[0]

    def _numbers(self, count: int) -> range:
        self.calls += count
        return range(self.calls - count, self.calls)

    def cpu_for(self, call: Call, in_flight: int, count: int) -> float:
        numbers, answers = self._numbers(count), []
        before = self.cpu()
        for at in range(0, count, in_flight):
            burst = numbers[at : at + in_flight]
            answers += self.ask(b"".join(map(call.request, burst)), len(burst))
        spent = self.cpu() - before
        call.check(answers, numbers, self.name)
        return spent

    def percentiles(self, call: Call, count: int) -> list[float]:
        return quantiles(self.waits(call, count), n=100)

    def waits(self, call: Call, count: int) -> list[float]:
        """The seconds that each call takes, when they are made one at a time."""
        numbers, answers, waits = self._numbers(count), [], []
        for request in map(call.request, numbers):
            began = perf_counter()
            answers += self.ask(request)
            waits.append(perf_counter() - began)
        call.check(answers, numbers, self.name)
        return waits


def measure(bench: Bench) -> Iterator[Row]:
    with ExitStack() as stack:
        servers = {
            "toolspec": stack.enter_context(Server(bench.build(ours("toolspec-server")))),
            RMCP: stack.enter_context(Server(bench.build(peer("rmcp-stdio")))),
            RMCP_README: stack.enter_context(Server(bench.build(peer("rmcp-readme")))),
            "TypeScript SDK": stack.enter_context(Server(*TYPESCRIPT_SERVER)),
            "Python SDK": stack.enter_context(Server(sys.executable, PYTHON_PEERS / "server.py")),
        }
        for server in servers.values():
            server.begin()

        for call, in_flight, goals in (
            (TINY, 64, {RMCP: 1, RMCP_README: 3, "TypeScript SDK": 3, "Python SDK": 50}),
            (LARGE, 8, {RMCP: 1, RMCP_README: 3, "TypeScript SDK": 3, "Python SDK": None}),
        ):
            paced = {
                name: bench.pace(partial(server.cpu_for, call, in_flight))
                for name, server in servers.items()
            }
            cpu = bench.interleave(15, paced)
            for name, goal in goals.items():
                yield Row(
                    f"Pipelined stdio call, {call.size}", name, cpu["toolspec"], cpu[name], goal
                )

        count = 100 if bench.brief else 5000
        pair = {it: partial(servers[it].percentiles, TINY, count) for it in ("toolspec", RMCP)}
        waits = bench.interleave(15, pair)
        for name, percent in (("median", 50), ("p99", 99)):
            own, theirs = ([cuts[percent - 1] for cuts in waits[it]] for it in pair)
            yield Row(f"One call at a time, {name}", RMCP, own, theirs, 1)
