"""What `--metrics` adds to the smallest call."""

import re
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from upstreams.servers import free_port

from .bench import Bench, expect, ours
from .stdio import Server
from .table import Row
from .workload import TINY

WITHOUT = "the same server, with none"
# Metrics may add 5%.
GOAL = 1 / 1.05


def counted_calls(port: int) -> list[int]:
    loopback = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with loopback.open(f"http://127.0.0.1:{port}/metrics") as response:
        text = response.read().decode()
    series = rf'^mcp_server_operation_duration_seconds_count\{{.*"{TINY.tool}".*\}} (\d+)$'
    return [int(count) for count in re.findall(series, text, re.MULTILINE)]


def one_pair(bench: Bench, program: Path, names: tuple[str, str]) -> dict[str, list[float]]:
    """Starts the two servers in the order of `names`, and gives both the same calls."""
    port, count = free_port(), 64 if bench.brief else 10_000
    flags = {"toolspec": [f"--metrics={port}"], WITHOUT: []}

    def sample(server: Server) -> float:
        return server.cpu_for(TINY, 64, count) / count

    with ExitStack() as stack:
        servers = {it: stack.enter_context(Server(program, "serve", *flags[it])) for it in names}
        for server in servers.values():
            server.begin()
            sample(server)
        cpu = bench.interleave(14, {name: partial(sample, it) for name, it in servers.items()})
        calls = servers["toolspec"].calls
        expect(counted_calls(port), [calls], "the calls that the metrics count")
    return cpu


def measure(bench: Bench) -> Iterator[Row]:
    program = bench.build(ours("toolspec-server"))
    # The difference is smaller than the noise of one round, or between two starts of one program.
    orders = [("toolspec", WITHOUT), (WITHOUT, "toolspec")] * (1 if bench.brief else 15)
    pairs = [one_pair(bench, program, names) for names in orders]
    counting, plain = ([it for cpu in pairs for it in cpu[name]] for name in ("toolspec", WITHOUT))
    yield Row(f"Stdio call with metrics, {TINY.size}", WITHOUT, counting, plain, GOAL)
