"""Keeps Python's collector on the window's thread, and out of Qt's own calls.

A Qt object that is freed elsewhere can crash the program, or deadlock it: its destructor holds one of Qt's
locks and waits for the interpreter, while the window's thread does the opposite.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collecting_between_events(seconds: float = 1) -> Iterator[None]:
    from pyqtgraph.util.garbage_collector import GarbageCollector

    gc.freeze()  # Otherwise each full collection walks all of Qt's classes, and drops a frame.
    collector = GarbageCollector(seconds)
    try:
        yield
    finally:
        collector.timer.stop()
