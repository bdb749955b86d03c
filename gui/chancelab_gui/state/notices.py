"""Messages for the user."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from chancelab.errors import ChancelabError, NoStrategy, ParameterError
from chancelab.model.labelling import with_labels
from chancelab.model.params import Parameter
from chancelab.workers.sending import Outdated

_RELOADING_MS = 1500
"""A worker may find a file changed just before the window reloads it, which is nothing to complain of."""


class Notice(NamedTuple):
    """`action` is a button's label and what it does. A `brief` notice goes away by itself."""

    text: str
    is_error: bool = False
    action: tuple[str, Callable[[], object]] | None = None
    brief: bool = False


class Notices(QObject):
    """A message about one of `parameters` names it by its label."""

    changed = Signal()
    failed = Signal(object)
    """An error was reported. A listener may replace its notice with a more helpful one."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.parameters: Sequence[Parameter] = ()
        self.current: Notice | None = None
        self._notes: dict[str, list[str]] = {}
        self._told: set[str] = set()
        self._noted: Notice | None = None
        self._held, self._holding = Notice(""), QTimer(self, singleShot=True, interval=_RELOADING_MS)
        self._holding.timeout.connect(self._show_held)

    def _show_held(self) -> None:
        self.show(self._held)

    def show(self, notice: Notice | None) -> None:
        self._holding.stop()
        self.current = notice
        self.changed.emit()

    def confirm(self, text: str) -> None:
        self.show(Notice(text, brief=True))

    def report(self, error: BaseException) -> None:
        known = isinstance(error, ChancelabError)
        text = with_labels(str(error), self.parameters) if isinstance(error, ParameterError) else str(error)
        text = text if known else f"Something went wrong: {type(error).__name__}: {error}"
        if isinstance(error, Outdated):
            self._held = Notice(text, True)
            self._holding.start()
        elif not isinstance(error, NoStrategy):  # The stage and the results say so, and the game is still on.
            self.show(Notice(text, True))
        self.failed.emit(error)

    def clear(self) -> None:
        self.show(None)
        self._tell_notes()

    def note(self, source: str, notes: Iterable[object]) -> None:
        """Set what one source says about the rules. All share a notice, shown when there is news."""
        texts = list(map(str, notes))
        if texts != self._notes.get(source, []):
            self._notes[source] = texts
            self._tell_notes()

    def start_afresh(self) -> None:
        """For another experiment."""
        self._notes, self._told = {}, set()
        self.clear()

    def _tell_notes(self) -> None:
        """They wait for an error to be dismissed, and for a passing offer to pass."""
        texts = dict.fromkeys(text for source in sorted(self._notes) for text in self._notes[source])
        shown = self.current
        is_taken = shown and (shown.is_error or (shown.brief and shown.action))
        if (shown and shown is self._noted) or (texts.keys() - self._told and not is_taken):
            self._told.update(texts)
            self._noted = Notice("\n\n".join(texts)) if texts else None
            self.show(self._noted)
