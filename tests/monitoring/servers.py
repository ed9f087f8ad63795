"""The server under test, and what stands in for its upstream and its collector."""

import gzip
import json
import os
import re
import subprocess
import threading
import time
import urllib.request
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

# Only a test that is failing waits this long.
PATIENCE = 60
REVISION = "2025-11-25"
LOOPBACK = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def wait_for(find):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return found


def fetch(url, body=None, headers=None):
    request = urllib.request.Request(url, body, headers or {})
    with LOOPBACK.open(request, timeout=PATIENCE) as response:
        return response.read().decode()


class Process:
    """It has none of our variables but PATH."""

    def __init__(self, command, log, env):
        self.log = log
        with log.open("wb") as stderr:
            self.child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                env={"PATH": os.environ["PATH"]} | env,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.child:
            self.child.kill()

    def logged(self, pattern):
        def find():
            has_ended = self.child.poll() is not None
            found = re.search(pattern, self.log.read_text())
            assert found or not has_ended, self.log.read_text()
            return found

        return wait_for(find)[0]


class Server(Process):
    last_id = 0

    def url(self, path):
        return self.logged(rf"http://[\d.:]+{path}")

    def send(self, message):
        self.child.stdin.write(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")
        self.child.stdin.flush()

    def begin(self, method, **params):
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        return self.last_id

    def receive(self):
        return json.loads(self.child.stdout.readline())

    def ask(self, method, **params):
        self.begin(method, **params)
        return self.receive()

    def shake_hands(self):
        client = {"name": "test", "version": "1"}
        self.ask("initialize", protocolVersion=REVISION, capabilities={}, clientInfo=client)
        return self

    def call(self, name, meta=None, **arguments):
        return self.ask("tools/call", name=name, arguments=arguments, _meta=meta or {})

    def post(self, name, meta=None, headers=None, **arguments):
        params = {"name": name, "arguments": arguments, "_meta": meta or {}}
        message = {"jsonrpc": "2.0", "id": "a", "method": "tools/call", "params": params}
        headers = {"Content-Type": "application/json"} | (headers or {})
        return json.loads(fetch(self.url("/mcp"), json.dumps(message).encode(), headers))

    def stop(self):
        self.child.terminate()
        assert self.child.wait(PATIENCE) == 0


class Recorder(BaseHTTPRequestHandler):
    """Keeps each request. A path with `missing` gets 404, and one with `held` waits for `release`."""

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.path, self.headers, body))
        if "held" in self.path:
            self.server.release.wait()
        self.send_response(404 if "missing" in self.path else 200)
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_POST = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def recorder():
    with ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as server:
        server.requests, server.release = [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield server
        finally:
            server.release.set()
            server.shutdown()


def exported(collector):
    """The ResourceSpans that it has been sent."""
    for path, headers, body in list(collector.requests):
        assert (path, headers["Content-Type"]) == ("/v1/traces", "application/x-protobuf")
        plain = gzip.decompress(body) if headers["Content-Encoding"] == "gzip" else body
        yield from ExportTraceServiceRequest.FromString(plain).resource_spans
