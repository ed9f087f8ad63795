"""The calls that every contender gets, and their right answers."""

import json
import random
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from .bench import expect

Json = dict[str, Any]

HANDSHAKE_REVISION = "2025-11-25"
WORDS = ["deploy", "timeout", "cache", "login", "retry", "index", "backup", "alert", "the", "after"]
OWNERS = ["platform", "payments", "search", "sécurité"]


def compact(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


@dataclass(frozen=True)
class Call:
    size: str
    tool: str
    arguments: Json
    output: Json
    # Arguments of the right types that break a bound.
    out_of_bounds: Json = field(default_factory=dict)

    @cached_property
    def _params(self) -> bytes:
        return compact({"name": self.tool, "arguments": self.arguments})

    def request(self, number: int) -> bytes:
        template = b'{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":%s}\n'
        return template % (number, self._params)

    def check(self, answers: list[bytes], numbers: range, server: str) -> None:
        messages = [json.loads(answer) for answer in answers]
        expect(sorted(message["id"] for message in messages), list(numbers), server)
        for message in messages:
            result = message.get("result", {})
            expect(result.get("structuredContent", message), self.output, server)
            expect(json.loads(result["content"][0]["text"]), self.output, server)


def update(size: str, least_bytes: int) -> Call:
    dice = random.Random(least_bytes)

    def words(count: int) -> str:
        return " ".join(dice.choices(WORDS, k=count))

    def ticket() -> Json:
        move = {"kind": "move", "column": dice.randrange(10), "row": dice.randrange(500)}
        comment = {"kind": "comment", "text": f'{words(6)}:\n"{words(2)}"'}
        return {
            "id": f"OPS-{dice.randrange(1, 100_000)}",
            "title": words(dice.randrange(3, 8)),
            "priority": dice.choice(["low", "normal", "high"]),
            "hours": dice.randrange(160) / 4,
            "labels": dice.sample(WORDS, dice.randrange(4)),
            "owner": {"name": dice.choice(OWNERS), "notify": dice.random() < 0.5},
            "action": dice.choice([move, comment]),
        }

    tickets: list[Json] = []
    arguments = {"project": "operations", "tickets": tickets}
    while len(compact(arguments)) < least_bytes:
        tickets.append(ticket())
    output = {"hours": sum(ticket["hours"] for ticket in tickets)}
    out_of_bounds = arguments | {"tickets": [*tickets, ticket() | {"hours": 1001}]}
    return Call(size, "update_tickets", arguments, output, out_of_bounds)


def listing(size: str, project: str, least_bytes: int) -> Call:
    """A call whose answer is at least that large."""
    tickets: list[Json] = []
    source = iter(update(size, 2 * least_bytes).arguments["tickets"])
    while len(compact(tickets)) < least_bytes:
        tickets.append({key: value for key, value in next(source).items() if key != "action"})
    return Call(size, "list_tickets", {"project": project, "state": "open"}, {"tickets": tickets})


TINY = Call(
    "40 B",
    "web_search",
    {"keyword": "rust mcp server", "limit": 20},
    {"titles": ["rust mcp server 20"]},
    {"keyword": "rust mcp server", "limit": 51},
)
MEDIUM = update("1 KB", 1000)
LARGE = update("64 KB", 64_000)
SMALL_ANSWER = listing("1 KB", "small", 1000)
LARGE_ANSWER = listing("64 KB", "large", 64_000)
