"""The open lesson, and the edits to it."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from chancelab import InputError
from chancelab.building.storing import design_in
from chancelab.lessons import MAX_EXPERIMENTS, Lesson, Slide
from chancelab.sources import catalogue
from chancelab.sources.built import title_of
from chancelab_gui.features.lessons.sources import Source
from chancelab_gui.state.history import History


def slide_name(slide: Slide) -> str:
    """Its title on one line, or else its puzzle's."""
    if slide.title.strip():
        return " ".join(slide.title.split())[:200]
    if slide.is_built:
        return title_of(design_in(slide.puzzle))
    return Path(slide.puzzle).name if slide.is_file else catalogue.entries()[slide.puzzle].title


class Document(QObject):
    """`index` is the current experiment, or −1. A lesson with no `path` has yet to be saved somewhere.

    `stamp` is that of its file when it was last read or written here.
    """

    changed = Signal()
    opened = Signal()

    def __init__(self, history: History, parent: QObject) -> None:
        super().__init__(parent)
        self._history = history
        self.lesson, self.stamp = Lesson(), ""
        self._saved: Lesson | None = self.lesson
        self.is_open, self.index = False, -1
        self.path: Path | None = None
        self._typing = False

    @property
    def slides(self) -> tuple[Slide, ...]:
        return self.lesson.slides

    @property
    def current(self) -> Slide | None:
        return self.slides[self.index] if self.index >= 0 else None

    @property
    def following(self) -> Slide | None:
        return self.slides[self.index + 1] if self.index + 1 < len(self.slides) else None

    @property
    def modified(self) -> bool:
        return self.lesson != self._saved

    @property
    def name(self) -> str:
        title = " ".join(self.lesson.title.split())[:80]
        return title or (self.path.stem if self.path else "Untitled lesson")

    def open(self, source: Source | None, index: int = 0, unsaved: bool = False) -> None:
        """None closes the lesson."""
        self.is_open = source is not None
        self.lesson, self.path, _, self.stamp = source or Source(Lesson())
        self._saved = None if unsaved else self.lesson
        self._history.forget(self)
        self.select(index)
        self.opened.emit()

    def reload(self, source: Source) -> None:
        """Take the file as it now is. Undo brings back what was here."""
        self._saved, self.stamp = source.lesson, source.stamp
        self._edit("Reload", source.lesson, self.index)

    def mark_saved(self, path: Path, stamp: str) -> None:
        self.path, self.stamp, self._saved = path, stamp, self.lesson
        self.select(self.index)

    def select(self, index: int) -> None:
        self.index, self._typing = min(max(index, 0), len(self.slides) - 1), False
        self.changed.emit()

    def add(self, slide: Slide) -> None:
        """Put an experiment after the current one. With no lesson open, start one."""
        if len(self.slides) >= MAX_EXPERIMENTS:
            raise InputError(f"A lesson may have {MAX_EXPERIMENTS} experiments at most.")
        if not self.is_open:
            self.open(Source(Lesson()))
        at = self.index + 1
        self._edit("Add", replace(self.lesson, slides=(*self.slides[:at], slide, *self.slides[at:])), at)

    def update(self, state: Slide) -> None:
        """Give the current experiment another state. Its title and notes stay."""
        if self.current:
            self._replace("Update", replace(state, title=self.current.title, notes=self.current.notes))

    def rename(self, title: str) -> None:
        if self.current:
            self._replace("Rename", replace(self.current, title=title.strip()))

    def write_notes(self, notes: str) -> None:
        """A stretch of typing is one edit."""
        if self.current and notes != self.current.notes:
            self._replace("Notes", replace(self.current, notes=notes), self._typing)
            self._typing = True

    def retitle(self, title: str) -> None:
        self._edit("Title", replace(self.lesson, title=title.strip()), self.index, self._typing)
        self._typing = True

    def move(self, start: int, end: int) -> None:
        slides = list(self.slides)
        if 0 <= start < len(slides) and 0 <= end < len(slides):
            slides.insert(end, slides.pop(start))
            self._edit("Move", replace(self.lesson, slides=tuple(slides)), end)

    def remove(self) -> None:
        if self.current:
            slides = (*self.slides[: self.index], *self.slides[self.index + 1 :])
            self._edit("Remove", replace(self.lesson, slides=slides), self.index)

    def snapshot(self) -> tuple[Lesson, int]:
        return self.lesson, self.index

    def revert(self, state: tuple[Lesson, int]) -> None:
        self.lesson, index = state
        self.select(index)

    def _replace(self, edit: str, slide: Slide, ongoing: bool = False) -> None:
        slides = (*self.slides[: self.index], slide, *self.slides[self.index + 1 :])
        self._edit(edit, replace(self.lesson, slides=slides), self.index, ongoing)

    def _edit(self, edit: str, lesson: Lesson, index: int, ongoing: bool = False) -> None:
        if lesson != self.lesson:
            self._history.record(edit, self, ongoing)
            self.lesson = lesson
        self.select(index)
