"""Finds Qt objects that only Python's collector would free. It may do so on any thread, in any call to Qt."""

import gc
from contextlib import contextmanager

from PySide6.QtCore import QObject
from shiboken6 import isValid


@contextmanager
def keeping_garbage():
    """Inside, the collector keeps what it finds for `live_garbage`."""
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        yield
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
        gc.collect()


def live_garbage():
    """The types of the live QObjects that have become cyclic garbage since the last call."""
    assert gc.get_debug() == gc.DEBUG_SAVEALL
    gc.collect()
    found = sorted(type(each).__name__ for each in gc.garbage if isinstance(each, QObject) and isValid(each))
    gc.set_debug(0)
    gc.garbage.clear()
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    return found
