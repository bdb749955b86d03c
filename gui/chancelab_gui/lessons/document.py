"""The open lesson, with its history of edits."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from chancelab import InputError, catalogue
from chancelab.lessons import MAX_EXPERIMENTS, Lesson, Slide


class _Version(NamedTuple):
    """The lesson on one side of an edit."""

    edit: str
    lesson: Lesson
    place: int


def slide_name(slide: Slide) -> str:
    """Its title on one line, or else its puzzle's."""
    if slide.title.strip():
        return " ".join(slide.title.split())[:200]
    return Path(slide.puzzle).name if slide.is_file else catalogue.entries()[slide.puzzle].title


class Document(QObject):
    """`index` is the current experiment, or −1. A lesson with no `path` has yet to be saved somewhere."""

    changed = Signal()
    opened = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.lesson = self._saved = Lesson()
        self.is_open, self.index = False, -1
        self.path: Path | None = None
        self._past: list[_Version] = []
        self._future: list[_Version] = []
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

    @property
    def undoable(self) -> str:
        """The name of the edit that `undo` would take back, or nothing."""
        return self._past[-1].edit if self._past else ""

    @property
    def redoable(self) -> str:
        return self._future[-1].edit if self._future else ""

    def open(
        self, lesson: Lesson | None, path: Path | None = None, index: int = 0, unsaved: bool = False
    ) -> None:
        """None closes the lesson."""
        self.is_open, self.lesson, self.path = lesson is not None, lesson or Lesson(), path
        self._saved = Lesson() if unsaved else self.lesson
        self._past, self._future = [], []
        self.select(index)
        self.opened.emit()

    def mark_saved(self, path: Path) -> None:
        self.path, self._saved = path, self.lesson
        self.select(self.index)

    def select(self, index: int) -> None:
        self.index, self._typing = min(max(index, 0), len(self.slides) - 1), False
        self.changed.emit()

    def add(self, slide: Slide) -> None:
        """Put an experiment after the current one. With no lesson open, start one."""
        if len(self.slides) >= MAX_EXPERIMENTS:
            raise InputError(f"A lesson may have {MAX_EXPERIMENTS} experiments at most.")
        if not self.is_open:
            self.open(Lesson())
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
            typing = self._typing
            self._replace("Notes", replace(self.current, notes=notes))
            if typing:
                self._past.pop()
            self._typing = True

    def retitle(self, title: str) -> None:
        self._edit("Title", replace(self.lesson, title=title.strip()), self.index)

    def move(self, start: int, end: int) -> None:
        slides = list(self.slides)
        if 0 <= start < len(slides) and 0 <= end < len(slides):
            slides.insert(end, slides.pop(start))
            self._edit("Move", replace(self.lesson, slides=tuple(slides)), end)

    def remove(self) -> None:
        if self.current:
            slides = (*self.slides[: self.index], *self.slides[self.index + 1 :])
            self._edit("Remove", replace(self.lesson, slides=slides), self.index)

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def _replace(self, edit: str, slide: Slide) -> None:
        slides = (*self.slides[: self.index], slide, *self.slides[self.index + 1 :])
        self._edit(edit, replace(self.lesson, slides=slides), self.index)

    def _edit(self, edit: str, lesson: Lesson, index: int) -> None:
        if lesson != self.lesson:
            self._past.append(_Version(edit, self.lesson, self.index))
            self._future.clear()
            self.lesson = lesson
        self.select(index)

    def _travel(self, source: list[_Version], sink: list[_Version]) -> None:
        if source:
            version = source.pop()
            sink.append(_Version(version.edit, self.lesson, self.index))
            self.lesson = version.lesson
            self.select(version.place)
