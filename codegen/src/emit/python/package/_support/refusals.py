"""What a model reads when its arguments are refused."""

from __future__ import annotations

from ..errors import Issue
from .faults import STOPPED
from .values import cut, visible

_MAX_ISSUES = 20
_MAX_BYTES = 3700
_PATH_LENGTH = 240
_MESSAGE_LENGTH = 600


def refusal_text(tool: str, issues: list[Issue]) -> tuple[str, int]:
    """Text of under 4 KB, and how many of the issues it lists."""
    text, count = f"Invalid arguments for {tool}:", 0
    for issue in issues[:_MAX_ISSUES]:
        path = cut(visible(issue.path), _PATH_LENGTH)
        longer = f"{text}\n- {path}: {cut(visible(issue.message), _MESSAGE_LENGTH)}"
        if len(longer.encode()) > _MAX_BYTES:
            break
        text, count = longer, count + 1
    if more := len(issues) - count:
        least = "at least " * any(it.code == STOPPED.type for it in issues)
        more -= bool(least)
        text += f"\n- and {least}{more} more problem{'s' * (more != 1)}"
    return text, count
