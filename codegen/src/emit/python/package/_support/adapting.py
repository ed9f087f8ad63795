"""What the adapters for agent frameworks share."""

from __future__ import annotations

import json
from typing import Any

from pydantic import ValidationError

from ..errors import InvalidArgumentsError, ToolError, issues
from .refusals import refusal_text
from .tool import Tool
from .values import Wired, plain


class Function:
    """A tool as a model API has it."""

    def __init__(self, tool: Tool, strict: bool) -> None:
        definition = tool.strict_definition if strict else tool.definition
        self.is_strict: bool = definition.get("strict", False)
        """False too for an input that the strict mode cannot take."""
        if strict and not self.is_strict:
            definition = tool.definition
        self.description: str = definition.get("description", "")
        self.parameters: dict[str, Any] = definition["inputSchema"]
        self._tool, self._drops_nulls = tool, strict

    def read(self, arguments: Any) -> Any:
        """What the handler takes. Raises `InvalidArgumentsError`."""
        if self._drops_nulls:
            arguments = self._tool.drop_nulls(arguments)
        try:
            return self._tool.read_input(arguments)
        except ValidationError as error:
            raise InvalidArgumentsError(issues(error)) from None

    def answer(self, returned: Any) -> Any:
        """An output as JSON text. Anything else is left to the framework."""
        is_map = isinstance(returned, dict) and self._tool.output is not None
        if not (is_map or isinstance(returned, Wired)):
            return returned
        return json.dumps(plain(returned), ensure_ascii=False, separators=(",", ":"))

    def failure(self, error: ToolError) -> str:
        """What the model reads of an error."""
        if isinstance(error, InvalidArgumentsError) and error.issues:
            return refusal_text(self._tool.name, error.issues)[0]
        return error.message
