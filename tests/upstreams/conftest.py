import os
from pathlib import Path

import httpx2
import pytest

from upstreams import documents, servers


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def toolspec():
    return Path(os.environ["TOOLSPEC"])


@pytest.fixture(scope="session")
def gitea():
    with servers.gitea() as upstream:
        yield upstream


@pytest.fixture(scope="session")
def post(gitea):
    """Sends a request straight to Gitea, to set up a test."""
    headers = {"Authorization": f"token {gitea.token}"}
    with httpx2.Client(base_url=gitea.url, headers=headers, trust_env=False, timeout=60) as client:
        yield lambda path, **body: client.post(path, json=body).raise_for_status().json()


@pytest.fixture
def document(name, request, tmp_path):
    """The file of the OpenAPI document that the test's `name` stands for."""
    if name == "gitea":
        return documents.of_gitea(request.getfixturevalue("gitea"), tmp_path)
    if not documents.outside():
        pytest.skip(f"the document of {name} is in $TOOLSPEC_TEST_DATA/openapi")
    return documents.outside()[name]
