"""Finds, reads and imports OpenAPI documents."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import httpx2
import yaml

from .servers import Upstream

METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace")

Json = dict[str, Any]


def outside() -> dict[str, Path]:
    """Returns the documents in $TOOLSPEC_TEST_DATA/openapi by name, or none if that is not set."""
    data = os.environ.get("TOOLSPEC_TEST_DATA")
    files = sorted(Path(data, "openapi").iterdir()) if data else []
    return {file.stem: file for file in files if file.suffix in (".json", ".yaml")}


def of_gitea(gitea: Upstream, folder: Path) -> Path:
    """Saves the document that a running Gitea serves."""
    file = folder / "gitea.json"
    response = httpx2.get(f"{gitea.origin}/swagger.v1.json", trust_env=False)
    file.write_bytes(response.raise_for_status().content)
    return file


def read(file: Path) -> Json:
    text = file.read_bytes()
    document: Json = json.loads(text) if file.suffix == ".json" else yaml.safe_load(text)
    return document


def as_openapi_3(file: Path, folder: Path) -> Path:
    """Converts an OpenAPI 2.0 document with swagger2openapi, and returns any other as it is."""
    if "swagger" not in read(file):
        return file
    converted = folder / f"{file.stem}-converted.json"
    subprocess.run(["swagger2openapi", "--patch", "--outfile", converted, file], check=True)
    return converted


def operations(document: Json) -> list[tuple[str, str]]:
    """Returns the method and the path of each operation."""
    paths = document["paths"].items()
    return [(method, path) for path, item in paths for method in item if method in METHODS]


def import_specs(toolspec: Path, file: Path, url: str, specs: Path) -> str:
    """Writes specs that call this URL, with variables named API_*. Returns what was printed."""
    command = [str(toolspec), "import", str(file), "--name", "api", "--base-url", url]
    done = subprocess.run([*command, "--out", specs], capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{file.name} was not imported:\n{done.stderr}")
    return done.stdout + done.stderr
