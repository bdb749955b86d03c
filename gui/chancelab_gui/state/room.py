"""Whether the window is so small that its parts must close ranks."""

from PySide6.QtCore import QObject, Signal

SMALLEST = (1010, 540)
"""Fits a screen of 1024×600, with a title bar."""
_NARROW, _SHORT = 1200, 680


class Room(QObject):
    changed = Signal()
    narrow = short = crowded = False

    def set_crowded(self, crowded: bool) -> None:
        """Whether the story must make way for the question bar."""
        if crowded != self.crowded:
            self.crowded = crowded
            self.changed.emit()

    def measure(self, width: int, height: int) -> None:
        if (width < _NARROW, height < _SHORT) != (self.narrow, self.short):
            self.narrow, self.short = width < _NARROW, height < _SHORT
            self.changed.emit()

    @property
    def gap(self) -> int:
        """Between cards."""
        return 8 if self.narrow or self.short else 14
