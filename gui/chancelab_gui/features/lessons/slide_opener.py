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

_LISTED = 8


class SlideOpener(QObject):
    """While it is `quiet`, a file that has no consent yet is passed over without a question."""

    def __init__(self, window: QWidget, session: Session, document: Document) -> None:
        super().__init__(window)
        self._window, self._session, self._document = window, session, document
        # Each file that may run, and its puzzle's ref. Paths are compared as written: even looking at
        # a stranger's path can reach out to a server.
        self._allowed: dict[str, str] = {}
        self.quiet = False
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

        if slide.veiled:  # At once, as its notes would show while a file loads or a question waits.
            self._session.lab.set_hidden(slide.hidden, slide.exact_hidden)
        if not slide.is_file or slide.puzzle in self._allowed:
            run()
            return
        self._session.lanes.cancel("loader")
        refusal = Notice(f"{Path(slide.puzzle).name} was not run, so its experiment is not on show.")
        if self.quiet:
            self._session.notices.show(refusal)
        else:
            self._ask([slide.puzzle], run, lambda: self._session.notices.show(refusal))

    def ask_ahead(self, then: Callable[[], object], refused: Callable[[], object] | None = None) -> None:
        """Ask once about the lesson's puzzle files that may not run yet. By default, any answer goes on."""
        needed = dict.fromkeys(slide.puzzle for slide in self._document.slides if slide.is_file)
        files = [file for file in needed if file not in self._allowed]

        def allow_all() -> None:
            for file in files:
                self.allow(file)
            if (slide := self._document.current) and slide.puzzle in files:
                self.show(slide)
            then()

        self._ask(files, allow_all, refused or then) if files else then()

    def _ask(self, files: list[str], agreed: Callable[[], object], refused: Callable[[], object]) -> None:
        many = len(files) > 1
        listed = "\n".join(
            [*files[:_LISTED], *([f"and {len(files) - _LISTED} more"] if files[_LISTED:] else [])]
        )
        warning = (
            f"{'This lesson uses the puzzle files' if many else 'An experiment uses the puzzle file'}\n\n"
            f"{listed}\n\nA puzzle file is a Python program, and can do anything that you can do on this "
            "computer. Run it only if you trust its author."
        )
        title = f"Run {len(files)} puzzle files?" if many else f"Run {Path(files[0]).name}?"
        question = Question(
            self._window, title, warning, {"Run them" if many else "Run it": agreed, "Don’t run": None}
        )
        question.rejected.connect(refused)
        question.open()

    def _allow_current(self) -> None:
        self.allow(self._session.lab.puzzle.entry.ref)
