"""The command and the button that open the gallery."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from chancelab_gui.state.session import Session
from chancelab_gui.window.actions import Actions
from chancelab_gui.window.library_list import LibraryList

if TYPE_CHECKING:
    from chancelab_gui.gallery.dialog import Gallery


class GalleryOpener(QObject):
    def __init__(self, window: QWidget, session: Session, actions: Actions, library: LibraryList) -> None:
        super().__init__(window)
        self._window, self._session, self._library = window, session, library
        self._gallery: Gallery | None = None
        actions.add("gallery", ("View", 0), "G&allery of Puzzles…", self._open, "Ctrl+L")
        library.tools.insertWidget(1, actions.button("gallery", "Gallery"))

    def _open(self) -> None:
        if self._gallery is None:
            from chancelab_gui.gallery.dialog import Gallery

            self._gallery = Gallery(self._session, self._window)
            self._gallery.chosen.connect(self._library.chosen)
        self._gallery.browse(self._library.entries)
