"""Long work as a generator that yields the share done, so that the window stays alive and can cancel it."""

import ctypes
import sys
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from typing import Any, TypeVar

T = TypeVar("T")
Steps = Generator[float | None, None, T]
"""Yields None when it has nothing to do until a worker or a thread answers."""

_BRIEF_SECONDS = 0.004


def within(steps: Steps[T], start: float, end: float) -> Steps[T]:
    """`steps` as one part of a longer task. The share never goes back."""
    done = 0.0
    with closing(steps):
        while True:
            try:
                share = next(steps)
            except StopIteration as finished:
                result: T = finished.value
                return result
            done = max(done, share or 0)
            yield None if share is None else min(start + (end - start) * done, end)


def carried_out(steps: Steps[T], between: Callable[[float | None], object] = str) -> T:
    """Their result. If they wait for a worker, `between` must let its answers through."""
    with closing(steps):
        while True:
            try:
                share = next(steps)
            except StopIteration as finished:
                result: T = finished.value
                return result
            between(share)


def start(function: Callable[..., T], *args: Any) -> Future[T]:
    """Call a function on a thread of its own. It must not paint, and should mostly run outside Python."""
    pool = ThreadPoolExecutor(1, "chancelab-export")
    future = pool.submit(function, *args)
    pool.shutdown(wait=False)
    return future


def awaiting(future: Future[T]) -> Steps[T]:
    """Cancelling this leaves the thread to finish by itself."""
    while not wait([future], _BRIEF_SECONDS).done:
        yield None
    return future.result()


def give_back_memory() -> None:
    """The GNU C library keeps the room that freed pictures took, and keeps more with each export."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        start(trim, ctypes.c_size_t(0))
