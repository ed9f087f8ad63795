"""Starts each real server on loopback, with empty storage, and with nothing that calls out."""

import os
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx2

START_SECONDS = 120
GITEA_USER = "tester"
GITEA_SETTINGS = """\
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
"""


@dataclass(frozen=True)
class Upstream:
    origin: str
    base_path: str = ""
    token: str | None = None

    @property
    def url(self) -> str:
        return self.origin + self.base_path


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def is_ready(url: str) -> bool:
    try:
        return httpx2.get(url, trust_env=False).is_success
    except httpx2.TransportError:
        return False


def in_folder(folder: str) -> dict[str, Any]:
    """Returns the options of a process that works in the folder and has none of our variables."""
    return {"cwd": folder, "env": {"HOME": folder, "PATH": os.environ["PATH"]}}


@contextmanager
def running(command: list[str], health_url: str, options: Mapping[str, Any]) -> Iterator[None]:
    log = Path(options["cwd"], "server.log")
    with (
        log.open("wb") as output,
        subprocess.Popen(command, stdout=output, stderr=output, **options) as process,
    ):
        try:
            deadline = time.monotonic() + START_SECONDS
            while not is_ready(health_url):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command[0]} did not start:\n{log.read_text()}")
                time.sleep(0.1)
            yield
        finally:
            process.kill()


@contextmanager
def alertmanager() -> Iterator[Upstream]:
    address = f"127.0.0.1:{free_port()}"
    command = [
        "prometheus-alertmanager",
        "--config.file=settings.yml",
        "--storage.path=data",
        "--cluster.listen-address=",
        f"--web.listen-address={address}",
    ]
    with TemporaryDirectory() as folder:
        settings = "{ route: { receiver: nobody }, receivers: [{ name: nobody }] }"
        Path(folder, "settings.yml").write_text(settings)
        with running(command, f"http://{address}/-/ready", in_folder(folder)):
            yield Upstream(f"http://{address}", "/api/v2")


@contextmanager
def etcd() -> Iterator[Upstream]:
    origin, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    command = [
        "etcd",
        f"--listen-client-urls={origin}",
        f"--advertise-client-urls={origin}",
        f"--listen-peer-urls={peer}",
        f"--initial-advertise-peer-urls={peer}",
        f"--initial-cluster=default={peer}",
    ]
    with TemporaryDirectory() as folder, running(command, f"{origin}/health", in_folder(folder)):
        yield Upstream(origin)


@contextmanager
def meilisearch() -> Iterator[Upstream]:
    address, key = f"127.0.0.1:{free_port()}", secrets.token_hex(16)
    command = ["meilisearch", "--no-analytics", f"--http-addr={address}", f"--master-key={key}"]
    with (
        TemporaryDirectory() as folder,
        running(command, f"http://{address}/health", in_folder(folder)),
    ):
        yield Upstream(f"http://{address}", token=key)


@contextmanager
def gitea() -> Iterator[Upstream]:
    """Starts a Gitea with one user, whose token has every scope."""
    port = free_port()
    origin = f"http://127.0.0.1:{port}"
    with TemporaryDirectory() as folder:
        options = in_folder(folder)
        settings = Path(folder, "app.ini")
        settings.write_text(GITEA_SETTINGS.format(port=port))
        # Gitea refuses to run as root, and another user may not be able to read where it is installed.
        program = shutil.copy(shutil.which("gitea") or "gitea", folder)
        if os.geteuid() == 0:
            options["user"] = "nobody"
            for path in (folder, settings):
                shutil.chown(path, "nobody")

        command = [program, "--work-path", folder, "--config", str(settings)]
        with running([*command, "web"], f"{origin}/api/healthz", options):
            command += ["admin", "user", "create", "--username", GITEA_USER]
            command += ["--email", f"{GITEA_USER}@example.com", "--random-password"]
            command += ["--must-change-password=false", "--access-token"]
            printed = subprocess.check_output(command, text=True, **options)
            [token] = (it.split()[-1] for it in printed.splitlines() if "Access token" in it)
            yield Upstream(origin, "/api/v1", token)
