"""Loads what may soon be wanted, a little at a time, so that no search, tab or puzzle stalls a frame."""

import importlib
from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer

from chancelab.sources import catalogue
from chancelab_gui.library import exhibit_of
from chancelab_gui.tabs.tab_list import COUNT, EXPLAIN, RULES, SWEEP

_FIRST_MS, _BETWEEN_MS = 300, 30


def warm_up(owner: QObject) -> None:
    loads, timer = _loads(), QTimer(owner, singleShot=True)

    def take_one() -> None:
        if next(loads, None) is not None:
            timer.start(_BETWEEN_MS)

    timer.timeout.connect(take_one)
    timer.start(_FIRST_MS)


def _loads() -> Iterator[object]:
    for module in ("PySide6.QtSvg", *(tab.build.module for tab in (EXPLAIN, SWEEP, COUNT, RULES))):
        yield importlib.import_module(module)
    for key in catalogue.entries():
        yield catalogue.built_in(key)
    for key in catalogue.entries():
        yield (exhibit := exhibit_of(catalogue.built_in(key)))
        for tab in exhibit.tabs:
            yield importlib.import_module(tab.build.module)
