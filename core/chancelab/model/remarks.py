"""Remarks on lines of the rules that work, but may not do what their author meant."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import NamedTuple

SOURCE = "__puzzle_source__"
"""The global under which a user's file keeps the text that it was run from."""

CELLS = "__puzzle_cells__"
"""For functions from several cells, a global with each cell's text by its name. Their lines are counted in
those, and `SOURCE` has only the functions themselves."""


class Remark(NamedTuple):
    cause: str
    file: str
    line: int


_listeners: ContextVar[tuple[list[Remark], ...]] = ContextVar("listeners", default=())


def remark(cause: str) -> None:
    """Tell whoever listens in this thread, naming the line of a puzzle file that is being run, if any is."""
    if not (listeners := _listeners.get()):
        return
    frame: FrameType | None = sys._getframe(1)
    while frame and SOURCE not in frame.f_globals:
        frame = frame.f_back
    if frame:
        made = Remark(cause, frame.f_code.co_filename, frame.f_lineno)
        for heard in listeners:
            if made not in heard:
                heard.append(made)


@contextmanager
def listening() -> Iterator[list[Remark]]:
    """Yields a list that gathers the distinct remarks made inside the block."""
    heard: list[Remark] = []
    before = _listeners.set((*_listeners.get(), heard))
    try:
        yield heard
    finally:
        _listeners.reset(before)
