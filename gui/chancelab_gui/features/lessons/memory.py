"""Notes where the app is left, and brings it back there at the next launch."""

import time
from dataclasses import replace

from PySide6.QtCore import QObject, Qt

from chancelab import lessons, wording
from chancelab.lessons import Lesson, Slide
from chancelab_gui.features.lessons.feature import Lessons
from chancelab_gui.features.lessons.place import KEY, Place
from chancelab_gui.features.lessons.recovery import Recovery
from chancelab_gui.state.notices import Notice
from chancelab_gui.state.tally import LiveTally
from chancelab_gui.window.frame import Window

LONGEST_REFILL = 10.0
"""Seconds. A tally that would take longer is refilled only on request."""

_SURELY_QUICK = 1_000_000


class _Pace(QObject):
    """Watches the tally fill, to tell how long it would take again."""

    def __init__(self, tally: LiveTally, parent: QObject) -> None:
        super().__init__(parent)
        self._tally, self._fastest, self._seconds = tally, 0.0, 0.0
        self._running_at: float | None = None
        tally.changed.connect(self._watch)

    def is_quick(self, trials: int) -> bool:
        """The time taken misleads for a run that was paced, and the rate for one that was very short."""
        if not self._tally.trials:
            return trials <= _SURELY_QUICK
        took_little = trials <= self._tally.trials and self._seconds <= LONGEST_REFILL
        return took_little or trials <= self._fastest * LONGEST_REFILL

    def _watch(self) -> None:
        tally, now = self._tally, time.monotonic()
        if not tally.trials:
            self._fastest = self._seconds = 0.0
        elif self._running_at is not None:
            self._seconds += now - self._running_at
        self._fastest = max(self._fastest, tally.rate)
        self._running_at = now if tally.running else None


class Memory(QObject):
    def __init__(self, window: Window, feature: Lessons) -> None:
        super().__init__(window)
        self._window, self._session, self._lessons = window, window.session, feature
        self._pace = _Pace(self._session.tally, self)
        self._recovery = Recovery(window, feature)
        self._recovery.noted.connect(self._note)

    def restore_geometry(self, place: Place) -> None:
        window = self._window
        if not place.geometry.isEmpty() and window.restoreGeometry(place.geometry):
            window.setWindowState(window.windowState() & ~Qt.WindowState.WindowFullScreen)

    def restore_lesson(self, place: Place, resuming: bool) -> None:
        """Unsaved work always comes back. A saved lesson does only when `resuming`."""
        if not self._recovery.recover() and resuming and (source := place.source()):
            self._lessons.document.open(source, place.index)

    def restore_experiment(self, slide: Slide, refills_quickly: bool) -> None:
        opener = self._lessons.opener
        opener.allow(slide.puzzle)  # It was on show, so the user had opened it or agreed to it.
        if refills_quickly or not slide.trials:
            opener.show(slide)
            return
        words = (
            f"You left {wording.plural(slide.trials, 'trial')} in the tally. They take a while to run again."
        )
        offer = Notice(words, action=("Refill the tally", lambda: opener.show(slide)))
        opener.show(replace(slide, trials=0), lambda: self._session.notices.show(offer))

    def close(self) -> None:
        self._recovery.close()
        self._note()

    def _note(self) -> None:
        document, slide = self._lessons.document, self._session.capture()
        has_no_file = document.is_open and not document.path and not document.modified
        self._session.settings.set(
            KEY,
            {
                "experiment": lessons.dumps(Lesson(slides=(slide,))),
                "refills_quickly": self._pace.is_quick(slide.trials),
                "geometry": bytes(self._window.saveGeometry().toBase64().data()).decode(),
                "path": str(document.path or ""),
                "lesson": lessons.dumps(document.lesson) if has_no_file else "",
                "index": document.index,
            },
        )
