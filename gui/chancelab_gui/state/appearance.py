"""The theme in use, and whether things move."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from chancelab_gui.drawing.theme import THEMES, Theme, load_theme
from chancelab_gui.state.settings import Settings

SYSTEM = "system"


class Appearance(QObject):
    changed = Signal()

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self._settings = settings
        self._borrowed: Theme | None = None
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.changed)

    @property
    def choice(self) -> str:
        """A theme's name, or `SYSTEM` to follow the desktop."""
        name = self._settings.get("theme", SYSTEM)
        return name if name in THEMES else SYSTEM

    @property
    def theme(self) -> Theme:
        if self._borrowed:
            return self._borrowed
        if self.choice != SYSTEM:
            return load_theme(self.choice)
        return load_theme(
            "dark" if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
        )

    @property
    def reduced_motion(self) -> bool:
        return self._settings.get("reduced_motion", False)

    def choose(self, name: str) -> None:
        self._settings.set("theme", name)
        self.changed.emit()

    def borrow(self, theme: Theme | None) -> None:
        """Wear another theme, leaving the user's choice alone. None goes back to that choice."""
        before, self._borrowed = self.theme, theme
        if self.theme is not before:
            self.changed.emit()

    def reduce_motion(self, reduced: bool) -> None:
        self._settings.set("reduced_motion", reduced)
        self.changed.emit()
