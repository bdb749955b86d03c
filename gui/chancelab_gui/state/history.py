"""What Undo and Redo travel through: edits of the lesson and changes to what is on show, in one order."""

from typing import Any, NamedTuple, Protocol

from PySide6.QtCore import QObject, Signal

_DEPTH = 200


class Keeper(Protocol):
    """Something whose state can be taken and put back."""

    def snapshot(self) -> Any: ...

    def revert(self, state: Any) -> None: ...


class _Version(NamedTuple):
    """A keeper's state on one side of an edit."""

    edit: str
    keeper: Keeper
    state: Any


class History(QObject):
    changed = Signal()
    travelled = Signal(str)
    """The edit of this name has been undone or redone."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._past: list[_Version] = []
        self._future: list[_Version] = []

    @property
    def undoable(self) -> str:
        """The name of the edit that `undo` would take back, or nothing."""
        return self._past[-1].edit if self._past else ""

    @property
    def redoable(self) -> str:
        return self._future[-1].edit if self._future else ""

    def record(self, edit: str, keeper: Keeper, ongoing: bool = False) -> None:
        """Call before an edit. One that is `ongoing`, as typing is, joins the last if that has its name."""
        if not (ongoing and edit == self.undoable and not self._future):
            self._past = [*self._past[1 - _DEPTH :], _Version(edit, keeper, keeper.snapshot())]
        self._future.clear()
        self.changed.emit()

    def forget(self, keeper: Keeper) -> None:
        for versions in (self._past, self._future):
            versions[:] = [version for version in versions if version.keeper is not keeper]
        self.changed.emit()

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def _travel(self, source: list[_Version], sink: list[_Version]) -> None:
        if source:
            edit, keeper, state = source.pop()
            sink.append(_Version(edit, keeper, keeper.snapshot()))
            keeper.revert(state)
            self.changed.emit()
            self.travelled.emit(edit)
