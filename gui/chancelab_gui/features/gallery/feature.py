"""The command and the button that open the gallery."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from chancelab_gui.window.frame import Window

if TYPE_CHECKING:
    from chancelab_gui.features.gallery.dialog import Gallery


class Browsing(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._session, self._library = window, window.session, window.sidebar.library
        self._gallery: Gallery | None = None
        window.commands.add("gallery", ("View", 0), "G&allery of Puzzles…", self._open, "Ctrl+L")
        window.slots.library_tools.add(window.commands.button("gallery", "Gallery"))

    def _open(self) -> None:
        if self._gallery is None:
            from chancelab_gui.features.gallery.dialog import Gallery

            self._gallery = Gallery(self._session, self._window)
            self._gallery.chosen.connect(self._library.chosen)
        self._gallery.browse(self._library.entries)
