import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest

from servers import Server, recorder


@pytest.fixture
def upstream():
    with recorder() as server:
        yield server


@pytest.fixture
def collector():
    with recorder() as server:
        yield server


@pytest.fixture
def specs(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("shop.yaml"), tmp_path))


@pytest.fixture
def serve(tmp_path, specs, upstream):
    """Starts `toolspec serve` with some flags and variables."""
    with ExitStack() as stack:

        def start(*flags, **env):
            command = [os.environ["TOOLSPEC"], "serve", specs, "--log=info", *flags]
            env = {"SHOP_URL": upstream.url} | env
            return stack.enter_context(Server(command, tmp_path / "server.log", env))

        yield start
