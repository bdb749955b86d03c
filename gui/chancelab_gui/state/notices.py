"""Messages for the user."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from chancelab.errors import ChancelabError, ParameterError
from chancelab.model.labelling import with_labels
from chancelab.model.params import Parameter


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

    def show(self, notice: Notice | None) -> None:
        self.current = notice
        self.changed.emit()

    def confirm(self, text: str) -> None:
        self.show(Notice(text, brief=True))

    def report(self, error: BaseException) -> None:
        known = isinstance(error, ChancelabError)
        text = with_labels(str(error), self.parameters) if isinstance(error, ParameterError) else str(error)
        self.show(Notice(text if known else f"Something went wrong: {type(error).__name__}: {error}", True))
        self.failed.emit(error)

    def clear(self) -> None:
        self.show(None)
