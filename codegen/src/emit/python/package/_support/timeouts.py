"""Answers a call at its timeout, whatever the handler is waiting for."""

from __future__ import annotations

import asyncio
import functools
import inspect
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, ParamSpec, TypeVar

import anyio

from ..errors import ToolError

P = ParamSpec("P")
T = TypeVar("T")

logger = logging.getLogger(__name__.partition(".")[0])

# The event loop holds only weak references to its tasks.
_abandoned: set[asyncio.Task[Any]] = set()


def blocking(handler: Callable[P, T]) -> Callable[P, Coroutine[Any, Any, T]]:
    """Makes a handler of a plain function, which runs in a worker thread.

    Other calls go on meanwhile. At a timeout or a cancellation the function runs on to
    its end, and its result is dropped.
    """

    @functools.wraps(handler)
    async def in_thread(*args: P.args, **kwargs: P.kwargs) -> T:
        call = functools.partial(handler, *args, **kwargs)
        return await anyio.to_thread.run_sync(call, abandon_on_cancel=True)

    return in_thread


def is_async(handler: Callable[..., Any]) -> bool:
    """Whether it is an `async def`, perhaps under a decorator or in an object."""
    forms = handler, inspect.unwrap(handler), type(handler).__call__
    return any(map(inspect.iscoroutinefunction, forms))


async def awaited(handler: Callable[..., Any], *args: Any) -> Any:
    """What a handler gives. A plain function runs in a worker thread."""
    result = (handler if is_async(handler) else blocking(handler))(*args)
    while inspect.isawaitable(result):
        result = await result
    return result


async def within(seconds: float | None, work: Callable[[], Awaitable[T]]) -> T:
    """The result of `work`. If that takes longer than `seconds`, the error `timeout`."""
    if seconds is None:
        return await work()
    message = f"The call timed out after {seconds}s."
    timeout = ToolError("timeout", message, retryable=True)
    deadline = anyio.current_time() + seconds
    scope = anyio.CancelScope(deadline=deadline)

    async def run() -> T:
        with scope:
            result = await work()
            # Work that blocks the event loop is never cancelled.
            if anyio.current_time() < deadline:
                return result
        raise timeout

    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        # Under Trio no task can outlive its caller.
        return await run()

    # A task of its own, since it may wait where it cannot be cancelled, as for a thread.
    task = loop.create_task(run())
    try:
        await asyncio.wait([task], timeout=seconds)
    except asyncio.CancelledError:
        scope.cancel()
        _abandon(task)
        with anyio.move_on_at(deadline, shield=True):
            await asyncio.wait([task])
        raise
    if task.done():
        return task.result()
    _abandon(task)
    raise timeout


def _abandon(task: asyncio.Task[Any]) -> None:
    _abandoned.add(task)
    task.add_done_callback(_forget)


def _forget(task: asyncio.Task[Any]) -> None:
    _abandoned.remove(task)
    error = None if task.cancelled() else task.exception()
    if error and not isinstance(error, ToolError):
        logger.error("a handler failed after its call had ended", exc_info=error)
