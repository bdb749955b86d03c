"""Hears of changes to files and folders, however an editor saves."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

_QUIET_MS = 60


class Watch(QObject):
    """`stirred` comes once for each burst of changes. Call `cover` again then: files come and go."""

    stirred = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._watcher = QFileSystemWatcher(self)
        self._timer = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._timer.timeout.connect(self.stirred)
        self._watcher.fileChanged.connect(self._stir)
        self._watcher.directoryChanged.connect(self._stir)

    def cover(self, paths: Iterable[Path]) -> None:
        """Watch these paths alone. For one that does not exist, watch the nearest folder that does."""
        wanted = {str(found) for path in paths if (found := _nearest(path))}
        watched = {*self._watcher.files(), *self._watcher.directories()}
        if watched - wanted:
            self._watcher.removePaths(sorted(watched - wanted))
        if wanted - watched:
            self._watcher.addPaths(sorted(wanted - watched))

    def _stir(self, path: str) -> None:
        if path in self._watcher.files():
            self._watcher.removePath(path)  # The watch may have followed the old file to its backup.
        if not self._timer.isActive():
            self._timer.start()


def _nearest(path: Path) -> Path | None:
    try:
        return next((each for each in (path, *path.parents) if each.exists()), None)
    except (OSError, ValueError):
        return None
