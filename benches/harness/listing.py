"""What a listing costs in tokens."""

from .bench import NODE_PEERS, Bench, run
from .workload import Json, compact

# What clients put in a model's context. Most keep the rest, such as output schemas, to themselves.
MODEL_KEYS = ("name", "description", "inputSchema")


def tokens(bench: Bench, tools: list[Json]) -> int:
    file = bench.folder / "listing.json"
    file.write_bytes(compact(tools))
    return int(run("node", NODE_PEERS / "tokens.mjs", file).output)


def tokens_for_model(bench: Bench, tools: list[Json]) -> int:
    return tokens(bench, [{key: tool.get(key) for key in MODEL_KEYS} for tool in tools])
