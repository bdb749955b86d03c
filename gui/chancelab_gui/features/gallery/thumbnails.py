"""Makes thumbnails one at a time, and only for the cards in sight."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QPixmap

from chancelab import Experiment, InputError, Replay
from chancelab.model.puzzle import Entry
from chancelab.sources import catalogue
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.drawing.theme import Theme
from chancelab_gui.features.gallery.pictures import paint_file, paint_stage, rendered
from chancelab_gui.features.gallery.replays import telling_replay
from chancelab_gui.state.session import Session

LANE = "gallery"


class Look(NamedTuple):
    """All that a thumbnail depends on, apart from its puzzle."""

    size: tuple[int, int]
    density: float
    theme: Theme


class Thumbnails(QObject):
    """`wanted` gives the puzzles in sight, most urgent first."""

    drawn = Signal(str)
    """Carries the `ref` of an entry."""

    def __init__(
        self, session: Session, wanted: Callable[[], Iterable[tuple[Entry, Look]]], parent: QObject
    ) -> None:
        super().__init__(parent)
        self._session, self._wanted = session, wanted
        self._painters: dict[str, Callable[[Canvas], None]] = {}
        self.pictures: dict[str, tuple[Look, QPixmap]] = {}
        self._turn = QTimer(self, singleShot=True, interval=0)
        self._turn.timeout.connect(self._draw_next)

    def picture(self, entry: Entry, look: Look) -> QPixmap | None:
        """The best there is so far. One of another size stands in until its turn comes."""
        had, pixmap = self.pictures.get(entry.ref, (None, None))
        if had != look:
            self._turn.start()
        return pixmap if had and had.theme is look.theme else None

    def forget(self, ref: str) -> None:
        self._painters.pop(ref, None)
        self.pictures.pop(ref, None)

    def stop(self) -> None:
        self._turn.stop()
        self._session.lanes.cancel(LANE)

    def _draw_next(self) -> None:
        for entry, look in self._wanted():
            if entry.ref in self.pictures and self.pictures[entry.ref][0] == look:
                continue
            paint = (
                self._painters.get(entry.ref) if entry.origin.trusted else partial(paint_file, entry=entry)
            )
            if paint:
                self.pictures[entry.ref] = look, rendered(paint, *look)
                self.drawn.emit(entry.ref)
                self._turn.start()
                return
            if LANE not in self._session.lanes.busy():
                self._turn.start()
                self._fetch(entry)
                return

    def _fetch(self, entry: Entry) -> None:
        # Stands in if the stage fails, so that one fault never holds up the other cards.
        self._painters[entry.ref] = partial(paint_file, entry=entry)
        try:
            puzzle = catalogue.find_puzzle(entry.ref)
        except InputError:  # A kept experiment that makes no sense says why when it is opened.
            return
        stage = self._session.lab.exhibits(puzzle).stage
        del self._painters[entry.ref]

        def accept(replay: Replay) -> None:
            self._painters[entry.ref] = partial(paint_stage, stage=stage(replay))

        def fail(error: Exception) -> None:
            self._painters[entry.ref] = partial(paint_file, entry=entry)
            self._turn.start()
            self._session.notices.report(error)

        experiment = Experiment(puzzle, stage.poster.params)
        self._session.lanes[LANE].request(
            telling_replay, experiment, on_value=accept, on_error=fail, on_done=self._turn.start
        )
