"""Replaces the old names in a call, and finds the deprecated fields that it has."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ..errors import Issue
from .reading import MAX_DEPTH
from .values import json_path, shown

RENAMED = "renamed"

_MAX_LISTED = 100

_Part: TypeAlias = Mapping[str, Any]
_Path: TypeAlias = tuple[int | str, ...]


@dataclass
class Uses:
    """The outdated names that one call has used."""

    parts: Sequence[_Part]
    """The types of the input that lead to such a name. The first is the whole."""
    repairs: list[Issue] = field(default_factory=list)
    """The old names that were replaced."""
    deprecated: set[str] = field(default_factory=set)
    """The deprecated fields that it has."""
    conflict: Issue | None = None
    """Set if it has one field under two names."""

    def updated(self, arguments: dict[str, Any]) -> Any:
        """A copy of `arguments` in which every field has its current name."""
        return self._value([0], arguments, ()) if self.parts else arguments

    def _value(self, indices: Iterable[int | None], value: Any, path: _Path) -> Any:
        # The checks refuse a value that is nested deeper.
        if not isinstance(value, dict | list) or len(path) > MAX_DEPTH:
            return value
        parts = self._with_members(indices, value)
        parts = [
            it for it in parts if it.get("array", False) == isinstance(value, list)
        ]
        if not parts:
            return value
        if isinstance(value, list):
            return [self._inside(parts, it, (*path, at)) for at, it in enumerate(value)]
        entries = self._renamed(parts, value, path)
        for part in parts:
            self.deprecated.update(entries.keys() & part.get("deprecated", ()))
        return {
            key: self._inside(parts, it, (*path, key)) for key, it in entries.items()
        }

    def _inside(self, parts: list[_Part], value: Any, path: _Path) -> Any:
        key = str(path[-1])
        indices = (it.get("fields", {}).get(key, it.get("others")) for it in parts)
        return self._value(indices, value, path)

    def _with_members(self, indices: Iterable[int | None], value: Any) -> list[_Part]:
        """These parts, and the members that `value` may be of the unions among them."""
        entries = value if isinstance(value, dict) else {}
        pending, found = list(indices), dict[int, _Part]()
        while pending:
            if (index := pending.pop()) is None or index in found:
                continue
            part = found[index] = self.parts[index]
            sent = next(
                (entries[it] for it in part.get("tag", ()) if it in entries), None
            )
            for member in part.get("members", ()):
                if "tag" not in part or any(_equal(sent, it) for it in member["tags"]):
                    pending.append(member["part"])
        return list(found.values())

    def _renamed(
        self, parts: list[_Part], sent: dict[str, Any], path: _Path
    ) -> dict[str, Any]:
        renames = [part["renamed"] for part in parts if "renamed" in part]
        entries: dict[str, Any] = {}
        for key, value in sent.items():
            name = next((it[key] for it in renames if key in it), key)
            if name != key and (name in sent or name in entries):
                new = shown(name)
                message = (
                    f"is an old name of {new}, which was sent too; send only {new}"
                )
                issue = Issue(json_path((*path, key)), RENAMED, message)
                self.conflict, name = self.conflict or issue, key
            elif name != key and len(self.repairs) < _MAX_LISTED:
                message = f"read the old name as {shown(name)}"
                self.repairs.append(Issue(json_path((*path, key)), RENAMED, message))
            entries[name] = value
        return entries


def _equal(sent: object, tag: object) -> bool:
    return sent == tag and isinstance(sent, bool) == isinstance(tag, bool)
