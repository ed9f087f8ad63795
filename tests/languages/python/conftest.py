"""The tests import the generated packages as installed, which `run` sees to."""

import pytest


@pytest.fixture
def anyio_backend() -> str:
    return "asyncio"
