"""Keeps the open lesson's unsaved work in a draft, and brings back the drafts that crashes have left."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from chancelab import InputError, lessons
from chancelab_gui.features.lessons.drafts import Draft, DraftFile, claim_orphan
from chancelab_gui.features.lessons.feature import Lessons
from chancelab_gui.state.notices import Notice
from chancelab_gui.widgets.basics import STRETCH, button, frame, label, row
from chancelab_gui.window.frame import Window

DRAFT_MS = 2000
"""The longest that an edit waits to be written, however steadily more follow."""


class Recovery(QObject):
    noted = Signal()
    """The draft has been brought up to date, a moment after an edit."""

    def __init__(self, window: Window, feature: Lessons) -> None:
        super().__init__(window)
        self._window, self._lessons, self._document = window, feature, feature.document
        self._file: DraftFile | None = None
        self._has_warned = False
        self._timer = QTimer(self, singleShot=True, interval=DRAFT_MS)
        self._timer.timeout.connect(self._note_and_tell)
        self._document.changed.connect(self._follow_document)

    def recover(self) -> bool:
        """Open the newest draft that a crash has left, and offer the next. Whether one was opened."""
        tried: set[Path] = set()
        while (file := claim_orphan(tried)) is not None:
            tried.add(file.path)
            draft = file.read()
            try:
                source = draft.source()
            except InputError as error:
                words = f"{error} Its text is kept in {file.set_aside()}"
                QTimer.singleShot(0, self, partial(self._window.session.notices.show, Notice(words, True)))
                continue
            self._discard()
            self._file = file
            self._document.open(source, draft.place, unsaved=True)
            if other := claim_orphan(tried):
                other.release()
                self._offer_next()
            return True
        return False

    def note(self) -> None:
        self._timer.stop()
        document = self._document
        if not self._lessons.has_unsaved_work:
            self._discard()
            return
        self._file = self._file or DraftFile()
        try:
            self._file.write(
                Draft(
                    lessons.dumps(document.lesson), document.index, str(document.path or ""), document.stamp
                )
            )
        except InputError as error:
            if not self._has_warned:
                self._has_warned = True
                words = f"Save often: unsaved changes cannot be kept against a crash. {error}"
                self._window.session.notices.show(Notice(words, is_error=True))

    def close(self) -> None:
        """Work that is still unsaved is left for the next launch."""
        self.note()
        if self._file:
            self._file.release()

    def _discard(self) -> None:
        if self._file:
            self._file.discard()
            self._file = None

    def _note_and_tell(self) -> None:
        self.note()
        self.noted.emit()

    def _follow_document(self) -> None:
        if self._file and not self._document.modified:
            self._note_and_tell()
        elif self._document.modified and not self._timer.isActive():
            self._timer.start()

    def _offer_next(self) -> None:
        def open_it() -> None:
            bar.deleteLater()
            if self.recover():
                self._lessons.opener.go(self._document.index)

        bar = frame("notice")
        bar.setAccessibleName("Recovered work")
        opener = button("Open it", lambda: self._lessons.storage.after_saving(open_it), "small")
        later = button("Next time", bar.deleteLater, "link")
        words = label("Another unsaved lesson has been recovered.")
        bar.setLayout(row(words, 4, opener, STRETCH, 6, later, margins=(12, 1)))
        self._window.offer(bar)
