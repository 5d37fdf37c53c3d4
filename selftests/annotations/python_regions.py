# SPDX-License-Identifier: GPL-2.0-or-later
"""Uses the module perfvar in the scenario that the first argument names.

Each scenario checks that the program behaves as it would without regions.
"""

import asyncio
import contextlib
import inspect
import multiprocessing
import sys
import threading
import time
from typing import AsyncGenerator, Callable, Generator, List, Type

import perfvar

PAUSE_S = 0.05


def raises(kind: Type[BaseException], action: Callable[[], object]) -> bool:
    try:
        action()
    except kind:
        return True
    return False


@perfvar.region
def descend(depth: int, *, step: int = 1) -> int:
    """Recurse."""
    return descend(depth - step) + 1 if depth else 0


class Solver:
    @perfvar.region
    def solve(self) -> int:
        return 1

    @perfvar.region("static")
    @staticmethod
    def static() -> int:
        return 2


@perfvar.region("failing")
def fail() -> None:
    with perfvar.region("failing block"), contextlib.ExitStack() as stack:
        stack.enter_context(perfvar.region("failing block"))
        raise KeyError


def plain() -> None:
    assert descend(9, step=1) == 9
    assert (descend.__name__, descend.__doc__) == ("descend", "Recurse.")
    assert list(inspect.signature(descend).parameters) == ["depth", "step"]
    assert Solver().solve() + Solver().static() == 3
    assert raises(KeyError, fail)
    with perfvar.region("sleep \N{EURO SIGN}"):
        time.sleep(0.002)
    for name in "", "x" * 256, "a\0b":
        assert raises(ValueError, lambda: perfvar.region(name))
    assert raises(TypeError, lambda: perfvar.region(Solver))


def use(shared: perfvar.Region) -> None:
    for _ in range(100):
        with shared:
            time.sleep(0)


def parallel() -> None:
    perfvar.region("takes the first id")
    threads = [threading.Thread(target=use, args=[perfvar.region("threads")])
               for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    for method in "fork", "spawn":
        with multiprocessing.get_context(method).Pool(1) as pool:
            pool.apply(use, [perfvar.region(method)])


@perfvar.region
def echo(log: List[str]) -> Generator[int, int, str]:
    try:
        received = yield 1
        try:
            yield received
        except KeyError:
            yield 3
        return "done"
    finally:
        log.append("closed")


def generators() -> None:
    log: List[str] = []
    assert inspect.isgeneratorfunction(echo)
    steps = echo(log)
    assert next(steps) == 1
    time.sleep(PAUSE_S)
    assert steps.send(2) == 2 and steps.throw(KeyError()) == 3
    try:
        next(steps)
    except StopIteration as stop:
        log.append(stop.value)

    # This one starts in one thread and is closed in another.
    steps = echo(log)
    next(steps)
    closer = threading.Thread(target=steps.close)
    closer.start()
    closer.join()
    assert log == ["closed", "done", "closed"]


@perfvar.region
async def wait(seconds: float) -> float:
    await asyncio.sleep(seconds)
    return seconds


@perfvar.region
async def ticks(log: List[str]) -> AsyncGenerator[int, None]:
    try:
        for tick in range(2):
            await asyncio.sleep(PAUSE_S)
            yield tick
    finally:
        await asyncio.sleep(0)
        log.append("closed")


def coroutines() -> None:
    log: List[str] = []
    abandoned = ticks(log)

    async def main() -> None:
        both = await asyncio.gather(wait(PAUSE_S), wait(2 * PAUSE_S))
        assert list(both) == [PAUSE_S, 2 * PAUSE_S]
        task = asyncio.ensure_future(wait(60))
        await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait([task])
        assert task.cancelled()
        assert [tick async for tick in ticks(log)] == [0, 1]
        assert await abandoned.__anext__() == 0

    assert inspect.iscoroutinefunction(wait)
    assert inspect.isasyncgenfunction(ticks)
    asyncio.run(main())
    assert log == ["closed", "closed"]


if __name__ == "__main__":
    globals()[sys.argv[1]]()
