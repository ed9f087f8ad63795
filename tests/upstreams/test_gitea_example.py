"""Every tool of examples/gitea, against a real Gitea."""

import pytest

from upstreams.client import CallFailed, connect
from upstreams.jobs import encode
from upstreams.servers import GITEA_USER

pytestmark = pytest.mark.anyio


def serve(toolspec, gitea, token):
    env = {"GITEA_URL": gitea.origin, "GITEA_TOKEN": token}
    return connect([toolspec, "serve", "examples/gitea/specs"], env)


@pytest.fixture(scope="module")
async def api(toolspec, gitea):
    async with serve(toolspec, gitea, gitea.token) as session:
        yield session


@pytest.fixture
def repo(post, request):
    name = request.node.name
    post("/user/repos", name=name, description="For one test.", auto_init=True)
    return {"owner": GITEA_USER, "repo": name}


def path_of(repo):
    return "/repos/{owner}/{repo}".format(**repo)


async def test_a_repository_is_found(api, repo):
    found = await api.call("search_repositories", text="repository_is_found")
    expected = repo | {"description": "For one test.", "default_branch": "main"}
    assert found == {"repositories": [expected], "total": 1}


async def test_issues_come_in_pages(api, repo):
    for number in range(1, 6):
        await api.call("create_issue", **repo, title=f"Issue {number}")

    pages = [await api.call("list_issues", **repo, limit=2)]
    while "next_page" in pages[-1]:
        pages.append(await api.call("list_issues", **repo, limit=2, page=pages[-1]["next_page"]))
    assert [[it["number"] for it in page["issues"]] for page in pages] == [[5, 4], [3, 2], [1]]
    assert [page["total"] for page in pages] == [5, 5, 5]


async def test_issues_are_filtered_by_label(api, repo, post):
    names = ["bug", "good first issue"]
    labels = [post(f"{path_of(repo)}/labels", name=it, color="#ff0000")["id"] for it in names]
    post(f"{path_of(repo)}/issues", title="Labelled", labels=labels)
    post(f"{path_of(repo)}/issues", title="Plain")

    [found] = (await api.call("list_issues", **repo, labels=names))["issues"]
    assert (found["title"], found["labels"]) == ("Labelled", names)


async def test_an_issue_is_opened_discussed_and_closed(api, repo, gitea):
    title, body = 'Totals "drift" by 0,01 €', "{title} & {env.GITEA_TOKEN}\nstay text."
    created = await api.call("create_issue", **repo, title=title, body=body, assignees=[GITEA_USER])
    assert created == {
        "number": 1,
        "title": title,
        "state": "open",
        "author": GITEA_USER,
        "labels": [],
        "updated_at": created["updated_at"],
        "body": body,
        "url": f"{gitea.origin}/{GITEA_USER}/{repo['repo']}/issues/1",
    }

    comment = await api.call("add_comment", **repo, number=1, body="Fixed.")
    assert (comment["author"], comment["body"]) == (GITEA_USER, "Fixed.")
    assert await api.call("list_comments", **repo, number=1) == {"comments": [comment]}

    await api.call("set_issue_state", **repo, number=1, state="closed")
    assert (await api.call("get_issue", **repo, number=1))["state"] == "closed"
    assert await api.call("list_issues", **repo) == {"issues": [], "total": 0}


async def test_a_pull_request_is_read(api, repo, post):
    content = encode("Grüße\n".encode())
    post(f"{path_of(repo)}/contents/docs/a%20%231.md", content=content, new_branch="greet")
    post(f"{path_of(repo)}/pulls", title="Greet", head="greet", base="main")

    [pull] = (await api.call("list_issues", **repo, type="pulls"))["issues"]
    assert "\n+Grüße\n" in await api.call("get_pull_request_diff", **repo, number=pull["number"])
    assert await api.call("read_file", **repo, path="docs/a #1.md", ref="greet") == "Grüße\n"


async def test_a_missing_issue_is_not_found(api, repo):
    with pytest.raises(CallFailed) as failure:
        await api.call("get_issue", **repo, number=404)
    assert failure.value.code == "not_found"


async def test_a_wrong_token_is_reported_and_not_shown(toolspec, gitea):
    token = "0123456789abcdef" * 2 + "01234567"
    async with serve(toolspec, gitea, token) as api:
        with pytest.raises(CallFailed) as failure:
            await api.call("search_repositories")
    assert failure.value.code == "upstream_unauthorized"
    assert token not in str(failure.value)
