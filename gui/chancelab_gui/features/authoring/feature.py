"""The File menu's commands for puzzle files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

from chancelab import ChancelabError, Puzzle
from chancelab.disk.folders import visit_puzzle_folder
from chancelab.disk.resources import resource
from chancelab.sources.kept import SUFFIX
from chancelab_gui.features.authoring import editors
from chancelab_gui.features.authoring.building import Building
from chancelab_gui.features.authoring.file_lister import FileLister
from chancelab_gui.features.authoring.mistakes import Mistakes
from chancelab_gui.features.authoring.reloader import Reloader
from chancelab_gui.state.notices import Notice
from chancelab_gui.window.frame import Window

_PLACE = ("File", 3)


class Authoring(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self.lister = FileLister(window.session, window.sidebar.library, self)
        self.reloader = Reloader(window.session, self)
        Building(window)
        Mistakes(window.session, window, self._edit)
        add = window.commands.add
        add("new-puzzle", _PLACE, "New Pu&zzle", self._start_new, "Ctrl+Shift+N")
        add("copy-puzzle", _PLACE, "Cop&y and Edit", self._start_copy)
        add("open-puzzle", _PLACE, "Open Puzzle &File…", self._choose, "Ctrl+Shift+O")
        add("edit-puzzle", _PLACE, "Edit T&his Puzzle", self._edit_current, "F4")
        add("puzzle-folder", _PLACE, "Show My Puzzle Fol&der", self._show_folder)
        self.reloader.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self._window.commands["edit-puzzle"].setEnabled(self.reloader.file is not None)

    def _folder(self) -> Path:
        folder = visit_puzzle_folder()
        self.lister.refresh()  # This may be the first time that it can look there.
        return folder

    def _start_new(self) -> None:
        from chancelab.sources.copying import new_puzzle

        self._start(partial(new_puzzle, self._folder(), resource("template.py")))

    def _start_copy(self) -> None:
        from chancelab.sources.copying import copy_puzzle

        self._start(partial(copy_puzzle, self._session.lab.puzzle, self._folder()))

    def _start(self, write: Callable[[], Path]) -> None:
        try:
            file = write()
        except ChancelabError as error:
            self._session.notices.report(error)
            return
        self.lister.refresh()
        self._session.find_puzzle(str(file), partial(self._open, self._launch(file)))

    def _open(self, notice: Notice, puzzle: Puzzle) -> None:
        self._session.lab.open_puzzle(puzzle)
        self._session.notices.show(notice)

    def _edit_current(self) -> None:
        if self.reloader.file:
            self._edit(self.reloader.file)

    def _edit(self, file: Path) -> None:
        self._session.notices.show(self._launch(file))

    def _launch(self, file: Path) -> Notice:
        if editors.open_editor(file):
            return Notice(f"{file.name} is opening in your editor. Saving it reloads the puzzle.", brief=True)
        return _whereabouts(f"Open {file} in any text editor. Saving it reloads the puzzle.", file)

    def _choose(self) -> None:
        folder = self.reloader.file.parent if self.reloader.file else self._folder()
        dialog = QFileDialog(self._window, "Open a puzzle file", str(folder), f"Puzzles (*.py *{SUFFIX})")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(self._window.open_puzzle)
        dialog.open()

    def _show_folder(self) -> None:
        folder, notices = self._folder(), self._session.notices
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            notices.show(Notice(f"Cannot make {folder}: {(error.strerror or str(error)).lower()}.", True))
            return
        if not editors.open_folder(folder):
            notices.show(_whereabouts(f"Your puzzles are in {folder}", folder))


def _whereabouts(text: str, path: Path) -> Notice:
    return Notice(text, action=("Copy the path", partial(QGuiApplication.clipboard().setText, str(path))))
