"""Usage: python from_openapi.py DOCUMENT URL

FastMCP's server for an OpenAPI document, over stdio. It sends $TOKEN as a bearer token.
"""

import json
import logging
import os
import sys
from pathlib import Path

import httpx2
import yaml
from fastmcp import FastMCP


def main(file: Path, url: str) -> None:
    logging.disable()
    text = file.read_bytes()
    document = json.loads(text) if file.suffix == ".json" else yaml.load(text, yaml.CSafeLoader)
    token = os.environ.get("TOKEN")
    client = httpx2.AsyncClient(
        base_url=url,
        headers={"Authorization": f"Bearer {token}"} if token else {},
        # As in toolspec, each call in flight may have a connection, and may wait.
        limits=httpx2.Limits(max_connections=None),
        timeout=None,
        trust_env=False,
    )
    server = FastMCP.from_openapi(document, client=client, allow_path_slashes=True)
    # The banner would check for a newer version.
    server.run(show_banner=False)


main(Path(sys.argv[1]), sys.argv[2])
