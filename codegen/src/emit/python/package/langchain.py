"""The tools in LangChain, which must be installed."""

from __future__ import annotations

import asyncio
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from langchain_core.tools import BaseTool, ToolException
from pydantic import PrivateAttr

from ._support.adapting import Function
from ._support.timeouts import awaited
from ._support.tool import Tool
from .errors import ToolError

__all__ = ["as_tool"]


def as_tool(
    tool: Tool, handler: Callable[[Any], Any], *, strict: bool = False, **options: Any
) -> BaseTool:
    """A LangChain tool whose handler, plain or `async`, gets checked arguments.

    The model reads a refusal or a `ToolError`. `strict` is for a model that is bound
    with `strict=True`. Other options, such as `return_direct`, are `BaseTool`'s.
    """
    function = Function(tool, strict)
    usual: dict[str, Any] = {
        "name": tool.name,
        "description": function.description,
        "handle_tool_error": True,
    }
    adapted = _Adapted(args_schema=function.parameters, **(usual | options))
    adapted._function, adapted._handler = function, handler
    return adapted


class _Adapted(BaseTool):
    _function: Function = PrivateAttr()
    _handler: Callable[[Any], Any] = PrivateAttr()

    # With no named parameters, a field may be called `self`, `config` or `run_manager`.
    def _run(self, /, **arguments: Any) -> Any:
        with self._failures():
            returned = self._handler(self._function.read(arguments))
            if inspect.iscoroutine(returned):
                returned = asyncio.run(returned)
            return self._function.answer(returned)

    async def _arun(self, /, **arguments: Any) -> Any:
        with self._failures():
            returned = await awaited(self._handler, self._function.read(arguments))
            return self._function.answer(returned)

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except ToolError as error:
            raise ToolException(self._function.failure(error)) from error
