"""New, Open, Save and the recent files. Unsaved work is never dropped without asking."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from chancelab import InputError, lessons
from chancelab.lessons import Lesson, Slide
from chancelab.sources.kept import is_kept_file
from chancelab.sources.puzzle_files import is_puzzle_file
from chancelab_gui.features.lessons import sources
from chancelab_gui.features.lessons.document import Document
from chancelab_gui.features.lessons.slide_opener import SlideOpener
from chancelab_gui.features.lessons.sources import Source
from chancelab_gui.state.notices import Notice
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.question import Question

Then = Callable[[], object]

_MOST_RECENT = 9
_READ_AT_ONCE = 30_000
"""A file of more bytes than this may take longer than a frame to check, so a worker reads it."""

_LESSONS = "Lessons (*.toml)"
_OPENABLE = [
    "Lessons, figures and puzzles (*.toml *.png *.svg *.html *.py *.experiment)",
    _LESSONS,
    "All files (*)",
]


def _is_same_file(one: Path, other: Path | None) -> bool:
    with suppress(OSError):
        return other is not None and one.samefile(other)
    return False


class Storage(QObject):
    def __init__(
        self,
        window: QWidget,
        session: Session,
        document: Document,
        opener: SlideOpener,
        open_puzzle: Callable[[str], object],
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._document = window, session, document
        self._opener, self._open_puzzle = opener, open_puzzle
        self._snapshot: Lesson | None = None

    @property
    def recent(self) -> list[Path]:
        saved: list[object] = self._session.settings.get("recent", [])
        return [Path(each) for each in saved if isinstance(each, str) and "\0" not in each][:_MOST_RECENT]

    def forget_recent(self) -> None:
        self._session.settings.set("recent", [])

    def new(self) -> None:
        self.after_saving(partial(self._document.open, Source(Lesson())))

    def close(self) -> None:
        self.after_saving(partial(self._document.open, None))

    def choose(self) -> None:
        dialog = self._dialog("Open", self.open)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setNameFilters(_OPENABLE)
        dialog.open()

    def open(self, path: Path) -> None:
        """Open a lesson, an exported image or page, or a puzzle file. If it is broken, nothing changes."""
        if is_puzzle_file(str(path)) or is_kept_file(path):
            self._note_recent(path)
            self._open_puzzle(str(path))
            return

        def arrive(source: Source) -> None:
            if not source.path:
                self._note_recent(path)
            self.take(source)

        self._session.lanes.cancel("lessons")
        with suppress(OSError):
            if path.stat().st_size > _READ_AT_ONCE:
                report = self._session.notices.report
                self._session.lanes["lessons"].request(sources.read, path, on_value=arrive, on_error=report)
                return
        try:
            arrive(sources.read(path))
        except InputError as error:
            self._session.notices.report(error)

    def take(self, source: Source, first: Slide | None = None) -> None:
        """An image only puts its experiment on show. A lesson takes the place of the open one.

        `first` is shown instead of the first experiment.
        """

        def begin(fresh: Source) -> None:
            self._document.open(fresh)
            if fresh.path:
                self._note_recent(fresh.path)
            self._opener.show(first) if first else self._opener.go(0)

        def begin_as_saved() -> None:
            # The answer to the prompt may have been to save over the very file that is being opened.
            saved_over = source.path and source.path == self._document.path and not self._document.modified
            begin(
                source._replace(lesson=self._document.lesson, stamp=self._document.stamp)
                if saved_over
                else source
            )

        if source.is_image:
            self._opener.show(first or source.lesson.slides[0])
        elif self._document.modified:
            self.after_saving(begin_as_saved)
        else:
            begin(source)

    def after_saving(self, then: Then) -> None:
        """Go on at once if nothing is unsaved, else when the user has saved it or given it up."""
        if not self._document.modified:
            then()
            return
        answers: dict[str, Then | None] = {
            "Don’t save": then,
            "Cancel": None,
            "Save": lambda: self.save(then),
        }
        title = f"Save the changes to “{self._document.name}”?"
        Question(self._window, title, "They will be lost if you don’t.", answers).open()

    def save(self, then: Then | None = None) -> None:
        if self._document.path:
            self._write(self._document.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then | None = None, mark: str = "") -> None:
        document = self._document
        dialog = self._dialog("Save the lesson", partial(self._write, then=then))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilter(_LESSONS)
        dialog.setDefaultSuffix("toml")
        name = document.name if document.is_open else self._session.lab.puzzle.title
        stem = " ".join(re.findall(r"[\w'’-]+", name)) or "Lesson"
        dialog.selectFile(
            f"{document.path.stem}{mark}{document.path.suffix}" if document.path else f"{stem}.toml"
        )
        dialog.open()

    def _write(self, path: Path, then: Then | None = None) -> None:
        """A change that was made to the open file elsewhere is never overwritten unasked."""
        document, stamp = self._document, sources.stamp_of(path)
        if stamp in ("", document.stamp) or not _is_same_file(path, document.path):
            self._overwrite(path, then)
            return
        if not (document.modified or self._is_snapshot):
            with suppress(InputError):
                self._reload(sources.read(path), then)
                return

        def reload() -> None:
            try:
                self._reload(sources.read(path))
            except InputError as error:
                self._session.notices.report(error)

        def overwrite() -> None:
            is_as_asked = sources.stamp_of(path) == stamp
            self._overwrite(path, then) if is_as_asked else self._write(path, then)

        answers: dict[str, Then | None] = {
            "Overwrite it": overwrite,
            "Reload it": reload,
            "Cancel": None,
            "Save a copy…": partial(self.save_as, then, " (copy)"),
        }
        words = "Overwriting it loses that change. Reloading it takes the place of yours. A copy keeps both."
        Question(self._window, f"{path.name} has been changed elsewhere", words, answers).open()

    def _reload(self, source: Source, then: Then | None = None) -> None:
        assert self._document.path
        self._document.reload(source)
        self._session.offer_undo(f"{self._document.path.name} was changed elsewhere, and has been reloaded.")
        if then:
            then()

    @property
    def _is_snapshot(self) -> bool:
        return not self._document.slides or self._document.lesson is self._snapshot

    def _overwrite(self, path: Path, then: Then | None) -> None:
        """With an empty lesson or none, this saves what is on show, and so does each later Save."""
        document, notices, now = self._document, self._session.notices, self._session.capture()
        is_snapshot = self._is_snapshot
        lesson = Lesson(document.lesson.title, (now,)) if is_snapshot else document.lesson
        try:
            lessons.save(lesson, path)
        except InputError as error:
            notices.show(Notice(str(error), True, ("Save as…", partial(self.save_as, then))))
            return
        if is_snapshot:
            document.update(now) if document.slides else document.add(now)
            self._snapshot = document.lesson
        document.mark_saved(path.absolute(), sources.stamp_of(path))
        self._note_recent(path)
        if self._differs_from_show():
            words = f"Saved {path.name}. Experiment {document.index + 1} differs from what is on show."
            notices.show(Notice(words, action=("Update it and save", self._update_and_save)))
        else:
            notices.confirm(f"Saved {path.name}.")
        if then:
            then()

    def _differs_from_show(self) -> bool:
        slide = self._document.current
        return slide is not None and slide != self._session.capture(slide.title, slide.notes)

    def _update_and_save(self) -> None:
        self._document.update(self._session.capture())
        self.save()

    def _note_recent(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent])
        self._session.settings.set("recent", [str(each) for each in paths][:_MOST_RECENT])

    def _dialog(self, title: str, chosen: Callable[[Path], object]) -> QFileDialog:
        known = [path.parent for path in (self._document.path, *self.recent[:1]) if path]
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        folder = next(each for each in (*known, Path(documents), Path.home(), Path()) if each.is_dir())
        dialog = QFileDialog(self._window, title, str(folder))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
        return dialog
