"""Opens a puzzle file again whenever it is saved."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from chancelab import ChancelabError, Puzzle
from chancelab.sources.imported_files import contents
from chancelab.sources.puzzle_files import is_puzzle_file
from chancelab.workers import jobs
from chancelab_gui.features.authoring.watching import Watch
from chancelab_gui.state.session import Session

_HALF_SAVED_MS = 500
"""How long a file may be empty or missing, between an editor's clearing it and writing it."""


class Reloader(QObject):
    """`file` is the one last asked for, even if it has failed to open, or else the one on show."""

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.file: Path | None = None
        self._seen: dict[Path, dict[Path, bytes | None]] = {}
        self._watch = Watch(self)
        self._watch.stirred.connect(self._look)
        self._grace = QTimer(self, singleShot=True, interval=_HALF_SAVED_MS)
        self._grace.timeout.connect(self._look_again)
        session.seeking.connect(self._seek)
        session.lab.puzzle_changed.connect(self._follow_lab)
        self._follow_lab()
        if session.sought:
            self._seek(session.sought)

    @property
    def _on_show(self) -> Path | None:
        return self._session.lab.puzzle.origin.file

    def _seek(self, ref: str) -> None:
        file = None
        if is_puzzle_file(ref):
            with suppress(OSError, ValueError, RuntimeError):
                file = Path(ref).expanduser().resolve()
                self._seen.pop(file, None)
        self._follow(file or self._on_show)

    def _follow_lab(self) -> None:
        self._follow(self._on_show)

    def _follow(self, file: Path | None) -> None:
        self.file = file
        files = filter(None, (self._on_show, file))
        self._seen = {each: self._seen.get(each) or contents(each) for each in files}
        self._cover()
        self.changed.emit()

    def _cover(self) -> None:
        self._watch.cover(path for file, parts in self._seen.items() for path in (file.parent, *parts))

    def _look_again(self) -> None:
        self._look(patient=False)

    def _look(self, patient: bool = True) -> None:
        self._cover()
        for file, before in list(self._seen.items()):
            now = contents(file)
            if now == before:
                continue
            if patient and any(before.get(path) and not data for path, data in now.items()):
                self._grace.start()
            else:
                self._seen[file] = now
                self._reload(file)

    def _reload(self, file: Path) -> None:
        self._follow(file)
        if file == self._on_show and not self._session.tally.compiling:
            self._session.tally.pause()
        self._session.lanes["loader"].request(jobs.load, str(file), on_value=self._show, on_error=self._fail)

    def _show(self, puzzle: Puzzle) -> None:
        session, player = self._session, self._session.player
        trial = player.trial if Path(puzzle.entry.ref) == self._on_show else 1
        try:
            session.lab.open_puzzle(puzzle)
        except ChancelabError as error:
            self._fail(error)
            return
        if trial > 1:
            player.show(trial)
        elif session.lab.view.tab == "play":
            player.play()

    def _fail(self, error: Exception) -> None:
        """What is on show stays, but its rules are no longer those of the file, so they must not go on."""
        if self.file == self._on_show:
            self._session.tally.abandon()
            self._session.watchdog.stop()
            self._session.player.set_repeating(False)
            self._session.player.seek(round(self._session.player.position))
        self._session.notices.report(error)
