"""What `--metrics` adds to the smallest call."""

import re
import urllib.request
from collections.abc import Iterator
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


def one_pair(bench: Bench, program: Path) -> dict[str, list[float]]:
    port = free_port()
    with Server(program, "serve", f"--metrics={port}") as counting, Server(program) as plain:
        paced = {}
        for name, server in (("toolspec", counting), (WITHOUT, plain)):
            server.begin()
            paced[name] = bench.pace(partial(server.cpu_for, TINY, 64))
        cpu = bench.interleave(30, paced)
        expect(counted_calls(port), [counting.calls], "the calls that the metrics count")
    return cpu


def measure(bench: Bench) -> Iterator[Row]:
    program = bench.build(ours("toolspec-server"))
    # The difference is smaller than the noise of one round, or between two starts of one program.
    pairs = [one_pair(bench, program) for _ in range(10)]
    counting, plain = ([it for cpu in pairs for it in cpu[name]] for name in ("toolspec", WITHOUT))
    yield Row(f"Stdio call with metrics, {TINY.size}", WITHOUT, counting, plain, GOAL)
