"""nginx, as a fast upstream and as a proxy."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from upstreams.servers import free_port

from .bench import expect
from .process import Process

# It runs as one process, so that the process's clock counts all of its work.
SETTINGS = """
daemon off;
master_process off;
pid {name}.pid;
events {{}}
http {{
    client_body_temp_path temp;
    proxy_temp_path temp;
    fastcgi_temp_path temp;
    scgi_temp_path temp;
    uwsgi_temp_path temp;
    access_log off;
    keepalive_requests 1000000000;
    keepalive_timeout 1h;
    {upstream}
    server {{ listen 127.0.0.1:{port}; {server} }}
}}
"""


@contextmanager
def start(
    folder: Path, name: str, server: str, upstream: str = ""
) -> Iterator[tuple[Process, int]]:
    port, pid = free_port(), folder / f"{name}.pid"
    settings = SETTINGS.format(name=name, port=port, server=server, upstream=upstream)
    (folder / f"{name}.conf").write_text(settings)
    pid.unlink(missing_ok=True)
    with Process("nginx", "-p", folder, "-c", f"{name}.conf", "-e", "stderr") as process:
        # It writes this file once it listens.
        while not pid.exists():
            expect(process.is_running(), True, f"{process.name} runs")
            time.sleep(0.01)
        yield process, port


@contextmanager
def files(folder: Path) -> Iterator[int]:
    """Serves the folder's files as JSON, and yields the port."""
    with start(folder, "files", "root .; default_type application/json;") as (_, port):
        yield port


@contextmanager
def proxy(folder: Path, upstream_port: int) -> Iterator[tuple[Process, int]]:
    """Passes requests to the upstream on kept connections, and yields the process and its port."""
    upstream = f"upstream api {{ server 127.0.0.1:{upstream_port}; keepalive 64; }}"
    passing = 'proxy_pass http://api; proxy_http_version 1.1; proxy_set_header Connection "";'
    with start(folder, "proxy", f"location / {{ {passing} }}", upstream) as started:
        yield started
