"""Real OpenAPI documents, and jobs on their real servers, through toolspec and through FastMCP."""

import asyncio
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from upstreams import documents, servers
from upstreams.client import CallFailed, connect
from upstreams.jobs import JOBS, Job
from upstreams.servers import Upstream

from . import listing
from .bench import FROM_OPENAPI, Bench, expect
from .openapi import NOWHERE

PAGE = Path("docs/openapi.md")
HEADER = (
    "| Document | OpenAPI | Operations | toolspec: tools | tokens | job "
    "| FastMCP: tools | tokens | job |\n|---|---|--:|--:|--:|---|--:|--:|---|\n"
)
TITLES = {
    "alertmanager": "Alertmanager",
    "etcd": "etcd",
    "gitea": "Gitea",
    "meilisearch": "Meilisearch",
    "qdrant": "Qdrant",
    "discord": "Discord",
}


@dataclass(frozen=True)
class Trial:
    """One document, and the job that its server is given, if it can run here."""

    bench: Bench
    file: Path
    job: Job | None

    def toolspec(self, upstream: Upstream) -> list[str]:
        with TemporaryDirectory() as folder:
            toolspec, specs = self.bench.command(), Path(folder, "specs")
            documents.import_specs(toolspec, self.file, upstream.url, specs)
            env = self.job.variables(upstream) if self.job else {}
            return asyncio.run(self._cells([toolspec, "serve", specs], env, upstream))

    def fastmcp(self, upstream: Upstream) -> list[str]:
        command: list[str | Path] = [*FROM_OPENAPI, self.file, upstream.url]
        loaded = subprocess.run(command, input=b"", capture_output=True, check=False)
        if b"ValueError: Invalid OpenAPI" in loaded.stderr:
            return ["refused", "", ""]
        expect(loaded.returncode, 0, loaded.stderr.decode())
        return asyncio.run(self._cells(command, {"TOKEN": upstream.token or ""}, upstream))

    async def _cells(
        self, command: list[str | Path], env: Mapping[str, str], upstream: Upstream
    ) -> list[str]:
        async with connect(command, env) as api:
            tools = [it.model_dump(by_alias=True, exclude_none=True) for it in api.tools]
            cells = [str(len(tools)), f"{listing.tokens_for_model(self.bench, tools):,}"]
            if not self.job:
                return [*cells, ""]
            try:
                await self.job.run(api, upstream)
            except (CallFailed, AssertionError, RuntimeError) as error:
                print(f"{self.file.name}: {error!s:.500}", file=sys.stderr)
                return [*cells, f"fails at `{api.called[-1]}`"]
            return [*cells, "done"]

    def cells(self) -> Iterator[str]:
        """Each importer gets a server of its own, which starts empty."""
        for importer in (self.toolspec, self.fastmcp):
            if self.job:
                with self.job.start_server() as upstream:
                    yield from importer(upstream)
            else:
                yield from importer(Upstream(NOWHERE))


def rows(bench: Bench, name: str) -> Iterator[list[str]]:
    """FastMCP reads only OpenAPI 3, so a 2.0 document gets a second row for its conversion."""
    if name == "gitea":
        with servers.gitea() as gitea:
            original = documents.of_gitea(gitea, bench.folder)
    else:
        original = documents.outside()[name]
    for file in dict.fromkeys([original, documents.as_openapi_3(original, bench.folder)]):
        document = documents.read(file)
        version = (document.get("swagger") or document["openapi"])[:3]
        title = TITLES[name] if file == original else f"{TITLES[name]}, converted"
        count = len(documents.operations(document))
        yield [title, version, str(count), *Trial(bench, file, JOBS.get(name)).cells()]


def markdown(bench: Bench) -> str:
    names = list(TITLES)[: 1 if bench.brief else None]
    return HEADER + "".join(f"| {' | '.join(it)} |\n" for name in names for it in rows(bench, name))


def replace(page: str, table: str) -> str:
    """The page with this table in the place of its own."""
    replaced, count = re.subn(re.escape(HEADER) + r"(\|.*\n)*", lambda _: table, page)
    expect(count, 1, f"tables of importers in {PAGE}")
    return replaced
