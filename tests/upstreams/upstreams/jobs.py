"""Work that a user would give each server. Tools are named by their operations' ids."""

import asyncio
import base64
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import httpx2

from . import servers
from .client import Session
from .servers import GITEA_USER, Upstream


@dataclass(frozen=True)
class Job:
    start_server: Callable[[], AbstractContextManager[Upstream]]
    run: Callable[[Session, Upstream], Awaitable[None]]
    # The variable of the imported specs that takes the token, and what goes before the token.
    token_variable: str = "API_TOKEN"
    token_prefix: str = ""

    def variables(self, upstream: Upstream) -> dict[str, str]:
        return {self.token_variable: self.token_prefix + upstream.token} if upstream.token else {}


def encode(data: bytes) -> str:
    return base64.b64encode(data).decode()


def listed(result: Any) -> Any:
    """Returns the list that the API sent, which an import wraps in an object."""
    return result if isinstance(result, list) else result["items"]


async def silence_an_alert(api: Session, _: Upstream) -> None:
    now = datetime.now(UTC)
    ids = {}
    for service in ("checkout", "search & find"):
        created = await api.call(
            "postSilences",
            matchers=[{"name": "service", "value": service, "isRegex": False}],
            startsAt=now.isoformat(),
            endsAt=(now + timedelta(hours=1)).isoformat(),
            createdBy="tester",
            comment="Planned work",
        )
        ids[service] = created["silenceID"]

    [found] = listed(await api.call("getSilences", filter=['service="search & find"']))
    assert (found["id"], found["status"]["state"]) == (ids["search & find"], "active"), found

    await api.call("deleteSilence", silenceID=found["id"])
    expired = await api.call("getSilence", silenceID=found["id"])
    assert expired["status"]["state"] == "expired", expired


async def store_a_key(api: Session, _: Upstream) -> None:
    key, value = encode(b"/config/colour"), encode("grün".encode())
    await api.call("Put", key=key, value=value)
    read = await api.call("Range", key=key)
    assert [(it["key"], it["value"]) for it in read["kvs"]] == [(key, value)], read


async def index_and_search(api: Session, _: Upstream) -> None:
    books = [{"id": 1, "title": "Moby-Dick"}, {"id": 2, "title": "Les Misérables"}]
    await api.call("indexes.documents.create", indexUid="books", body=books)
    async with asyncio.timeout(60):
        while (await api.call("tasks.list"))["results"][0]["status"] in ("enqueued", "processing"):
            await asyncio.sleep(0.1)
    found = await api.call("indexes.documents.search", indexUid="books", q="miserables")
    assert found["hits"] == books[1:], found


async def report_with_an_upload(api: Session, gitea: Upstream) -> None:
    created = await api.call("createCurrentUserRepo", name="shop", auto_init=True)
    assert created["full_name"] == f"{GITEA_USER}/shop", created
    repo = {"owner": GITEA_USER, "repo": "shop"}

    path, content = "docs/read me.md", encode(b"# Shop\n")
    await api.call("repoCreateFile", **repo, filepath=path, content=content)
    read = await api.call("repoGetContents", **repo, filepath=path)
    assert (read["path"], read["content"]) == (path, content), read

    issue = await api.call(
        "issueCreateIssue", **repo, title="Totals are wrong", body="See the log."
    )
    assert (issue["number"], issue["body"]) == (1, "See the log."), issue

    every_byte = bytes(range(256))
    attachment = await api.call(
        "issueCreateIssueAttachment",
        **repo,
        index=1,
        name="crash.log",
        attachment=encode(every_byte),
    )
    stored = httpx2.get(f"{gitea.origin}/attachments/{attachment['uuid']}", trust_env=False)
    assert stored.content == every_byte, "the upload arrives changed"


JOBS = {
    "alertmanager": Job(servers.alertmanager, silence_an_alert),
    "etcd": Job(servers.etcd, store_a_key),
    "meilisearch": Job(servers.meilisearch, index_and_search),
    "gitea": Job(servers.gitea, report_with_an_upload, "API_AUTHORIZATION_HEADER_TOKEN", "token "),
}
