"""Jobs for the tests of worker processes, which must be able to import them."""

import itertools
import sys
import threading
import time
import traceback


def count_for_ever():
    for number in itertools.count():
        yield number
        time.sleep(0.01)


def spin_for_ever():
    yield 0
    while True:
        pass


def threads_in_the_rules():
    """The names of this worker's threads that are inside a kernel just now."""
    names = {thread.ident: thread.name for thread in threading.enumerate()}
    inside = (
        ident
        for ident, frame in sys._current_frames().items()
        if any(f.f_code.co_name == "_play_claim" for f, _ in traceback.walk_stack(frame))
    )
    return [names[ident] for ident in inside]


def import_when_told(folder, module):
    """As on a slow disk. It then imports the same again and again, which is no progress."""
    time.sleep(0.2)
    (folder / "waiting").touch()
    while not (folder / "told").exists():
        time.sleep(0.01)
    while True:
        __import__(module)
        del sys.modules[module]
        time.sleep(0.01)
