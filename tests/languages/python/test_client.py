"""The generated client against the Rust reference server."""

import os
import re
import subprocess
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import mcp
import ops_tools as tools
import pytest
from ops_tools.client import Client
from ops_tools.errors import CannotRunError, InvalidArgumentsError

pytestmark = pytest.mark.anyio

SERVER = "ops-server"
SETTINGS = {"OPS_ALLOW": "echo, sleep, no-such-program"}


@contextmanager
def http_server() -> Iterator[str]:
    command = [SERVER, "serve", "--http", "127.0.0.1:0"]
    environment = os.environ | SETTINGS
    with subprocess.Popen(
        command, env=environment, stderr=subprocess.PIPE, text=True
    ) as server:
        assert server.stderr
        try:
            found = (
                re.search(r"http://127[\d.:]+/mcp", line) for line in server.stderr
            )
            yield next(filter(None, found))[0]
        finally:
            server.terminate()


@pytest.fixture(params=["stdio auto", "stdio legacy", "http auto", "http legacy"])
async def client(request: pytest.FixtureRequest) -> AsyncIterator[Client]:
    transport, mode = request.param.split()
    server: AbstractContextManager[str | mcp.StdioServerParameters] = (
        http_server()
        if transport == "http"
        else nullcontext(mcp.StdioServerParameters(command=SERVER, env=SETTINGS))
    )
    with server as address:
        async with mcp.Client(address, mode=mode) as session:
            yield Client(session.session if mode == "legacy" else session)


async def test_outputs_are_typed(client: Client) -> None:
    args = tools.ExecCommandArgs(
        program="echo", args=["héllo"], backoff=tools.BackoffFixed(delay_ms=0)
    )
    run = await client.exec_command(args, timeout=30)
    assert (run.outcome, run.stdout) == (tools.OutcomeExited(code=0), "héllo\n")

    page = await client.search_logs(tools.SearchLogsArgs(level="error", limit=1))
    assert [entry.level for entry in page.entries] == ["error"]
    summary = await client.summarize_logs()
    assert summary.total == sum(summary.by_file.values()) > 0


async def test_failures_are_typed(client: Client) -> None:
    with pytest.raises(InvalidArgumentsError) as refused:
        await client.exec_command(tools.ExecCommandArgs(program="uname"))
    assert [issue.path for issue in refused.value.issues] == ["$.program"]

    with pytest.raises(CannotRunError) as failed:
        await client.exec_command(tools.ExecCommandArgs(program="no-such-program"))
    assert (failed.value.code, failed.value.retryable) == ("cannot_run", False)
    assert failed.value.data == tools.CannotRunData(
        program="no-such-program", reason="not_installed"
    )

    with pytest.raises(mcp.MCPError, match="[Tt]imed out"):
        slow = tools.ExecCommandArgs(program="sleep", args=["30"])
        await client.exec_command(slow, timeout=0.05)
