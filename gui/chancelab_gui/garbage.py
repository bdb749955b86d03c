"""Python collects garbage on whichever thread happens to allocate, and Qt's objects must die on their own."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_SECONDS = 0.5


@contextmanager
def collecting_on_this_thread() -> Iterator[None]:
    """Meanwhile only Qt's event loop collects, never a thread that is reading a worker's answers."""
    from pyqtgraph.util.garbage_collector import GarbageCollector

    collector = GarbageCollector(_SECONDS)
    try:
        yield
    finally:
        collector.timer.stop()
        gc.enable()
