"""Puts saved experiments on show. A puzzle file that one of them names runs only with the user's consent."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from chancelab import Experiment, InputError, Puzzle
from chancelab.lessons import Slide
from chancelab_gui.features.lessons.document import Document
from chancelab_gui.state.notices import Notice
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.question import Question


class SlideOpener(QObject):
    def __init__(self, window: QWidget, session: Session, document: Document) -> None:
        super().__init__(window)
        self._window, self._session, self._document = window, session, document
        # Each file that may run, and its puzzle's ref. Paths are compared as written: even looking at
        # a stranger's path can reach out to a server.
        self._allowed: dict[str, str] = {}
        session.lab.puzzle_changed.connect(self._allow_current)
        self._allow_current()

    @property
    def on_show(self) -> Slide | None:
        """The lesson's current experiment, unless the user has gone on to other parameters or puzzles."""
        slide, lab = self._document.current, self._session.lab
        if slide is None or self._allowed.get(slide.puzzle, slide.puzzle) != lab.puzzle.entry.ref:
            return None
        try:
            return slide if Experiment(lab.puzzle, slide.params) == lab.experiment else None
        except InputError:
            return None

    def go(self, index: int) -> None:
        """Show an experiment of the open lesson as it was saved."""
        if 0 <= index < len(self._document.slides):
            self._document.select(index)
            self.show(self._document.slides[index])

    def allow(self, file: str) -> None:
        """For a file that the user has chosen to open."""
        self._allowed.setdefault(file, file)

    def show(self, slide: Slide, then: Callable[[], object] | None = None) -> None:
        def restore(puzzle: Puzzle) -> None:
            self._allowed[slide.puzzle] = puzzle.entry.ref
            self._session.restore(slide, Experiment(puzzle, slide.params))
            if then:
                then()

        def run() -> None:
            self.allow(slide.puzzle)
            self._session.find_puzzle(slide.puzzle, restore)

        if not slide.is_file or slide.puzzle in self._allowed:
            run()
            return
        self._session.lanes.cancel("loader")
        name = Path(slide.puzzle).name
        warning = (
            f"This experiment uses the puzzle file\n\n{slide.puzzle}\n\nA puzzle file is a Python program, "
            "and can do anything that you can do on this computer. Run it only if you trust its author."
        )
        question = Question(self._window, f"Run {name}?", warning, {"Run it": run, "Don’t run": None})
        refusal = Notice(f"{name} was not run, so its experiment is not on show.")
        question.rejected.connect(lambda: self._session.notices.show(refusal))
        question.open()

    def _allow_current(self) -> None:
        self.allow(self._session.lab.puzzle.entry.ref)
