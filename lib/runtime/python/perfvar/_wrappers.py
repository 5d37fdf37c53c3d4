# SPDX-License-Identifier: MIT
"""Wraps each kind of function in one of the same kind that times it.

A generator or a coroutine is timed only while it runs. Between two
resumptions the thread does other work, which may include other calls of the
same function, and the next resumption may be in another thread.
"""

import inspect
import sys
import types
from typing import Any, AsyncGenerator, Callable, Generator

Function = Callable[..., Any]
Mark = Callable[[int], None]


def wrap(function: Function, begin: Mark, end: Mark, region: int) -> Function:
    """Return a function that calls begin and end around the given one."""

    def plain(*args: Any, **kwargs: Any) -> Any:
        begin(region)
        try:
            return function(*args, **kwargs)
        finally:
            end(region)

    def drive(steps: Any) -> Generator[Any, Any, Any]:
        """Do what "yield from steps" does, with a call for each step."""
        resume, value = steps.send, None
        while True:
            begin(region)
            try:
                produced = [resume(value)]
            except StopIteration as stop:
                return stop.value
            finally:
                end(region)
                value = None
            # No reference is kept, so that the consumer can free the value.
            try:
                resume, value = steps.send, (yield produced.pop())
            except BaseException as error:
                resume, value = steps.throw, error

    @types.coroutine
    def awaited(steps: Any) -> Generator[Any, Any, Any]:
        return (yield from drive(steps))

    def generator(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        return (yield from drive(function(*args, **kwargs)))

    async def coroutine(*args: Any, **kwargs: Any) -> Any:
        return await awaited(function(*args, **kwargs))

    async def async_generator(*args: Any,
                              **kwargs: Any) -> AsyncGenerator[Any, Any]:
        items = function(*args, **kwargs)
        step = _first_step(items)
        while True:
            try:
                produced = [await awaited(step)]
            except StopAsyncIteration:
                return
            try:
                step = items.asend((yield produced.pop()))
            except BaseException as error:
                step = items.athrow(error)

    if inspect.iscoroutinefunction(function):
        return coroutine
    if inspect.isasyncgenfunction(function):
        return async_generator
    if not inspect.isgeneratorfunction(function):
        return plain
    flags = getattr(getattr(function, "__code__", None), "co_flags", 0)
    if flags & inspect.CO_ITERABLE_COROUTINE:
        return types.coroutine(generator)
    return generator


def _first_step(items: AsyncGenerator[Any, Any]) -> Any:
    """Start an asynchronous generator without telling the event loop.

    The loop would otherwise close both it and its wrapper, at the same time.
    """
    hooks = sys.get_asyncgen_hooks()
    sys.set_asyncgen_hooks(firstiter=None, finalizer=lambda _: None)
    try:
        return items.asend(None)
    finally:
        sys.set_asyncgen_hooks(*hooks)
