"""The web page's place in the File menu. The rest of the package loads when first used."""

from PySide6.QtCore import QObject

from chancelab_gui.features.export.feature import PLACE, Exporting
from chancelab_gui.features.lessons.feature import Lessons
from chancelab_gui.window.frame import Window


class WebPages(QObject):
    def __init__(self, window: Window, lessons: Lessons, exporting: Exporting) -> None:
        super().__init__(window)
        self._window, self._lessons, self._exporting = window, lessons, exporting
        window.commands.add("export-page", PLACE, "Export as &Web Page…", self._open_dialog, "Ctrl+Shift+E")

    def _open_dialog(self) -> None:
        from chancelab_gui.features.web.dialog import PageDialog

        PageDialog(self._window, self._lessons, self._exporting.exporter).open()
