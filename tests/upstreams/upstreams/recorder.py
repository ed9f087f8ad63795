"""A server on loopback that keeps the requests that it gets."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug import Request, Response
from werkzeug.serving import make_server

TOKEN_PATH = "/oauth-token"
# Any error would do: a client checks a success against the tool's output.
STATUS = 418


@contextmanager
def recorder() -> Iterator[tuple[str, list[Request]]]:
    """Yields its URL and its requests. At TOKEN_PATH it gives an OAuth token and keeps nothing."""
    requests: list[Request] = []

    @Request.application
    def answer(request: Request) -> Response:
        request.get_data()
        if request.path == TOKEN_PATH:
            token = '{"access_token": "fetched-token", "token_type": "Bearer"}'
            return Response(token, content_type="application/json")
        requests.append(request)
        return Response(status=STATUS)

    server = make_server("127.0.0.1", 0, answer, threaded=True)
    threading.Thread(target=server.serve_forever).start()
    try:
        yield f"http://127.0.0.1:{server.port}", requests
    finally:
        server.shutdown()
