"""Export's place in the File menu and the header. The rest of the package loads when first used."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QMenu

from chancelab_gui.widgets.basics import literal
from chancelab_gui.window.frame import Window

if TYPE_CHECKING:
    from chancelab_gui.features.export.exporter import Exporter
    from chancelab_gui.features.export.options import Options
    from chancelab_gui.features.export.subjects import Subject

PLACE, _QUICK_PLACE = ("File", 5), ("File", 6)
_TABLE_FORMS = {".tsv": "For a &Spreadsheet", ".md": "As &Markdown", ".tex": "As &LaTeX"}


class Exporting(QObject):
    """Each submenu lists what can be exported when it opens."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, actions = window, window.commands
        actions.add("export", PLACE, "&Export…", self._open_dialog, "Ctrl+E")
        self.button = actions.button("export", "Export…")
        window.slots.header_buttons.add(self.button)
        self.save, self.copy = self._submenu("Save as &PNG"), self._submenu("Copy as P&icture")
        self.tables, self.command = self._submenu("Copy &Table"), self._submenu("Copy as Co&mmand")
        self._list(self.save, ".png", lambda *job: self.exporter.ask_and_save(window, *job))
        self._list(self.copy, ".png", lambda *job: self.exporter.copy(window, *job))
        self._list(self.command, ".png", lambda *job: self.exporter.copy_command(*job))
        for suffix, text in _TABLE_FORMS.items():
            self._list(self.tables.addMenu(text), suffix, lambda *job: self.exporter.copy(window, *job))

    @cached_property
    def exporter(self) -> "Exporter":
        from chancelab_gui.features.export.exporter import Exporter

        self._window.installEventFilter(self)
        return Exporter(self._window)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and not event.spontaneous():
            self.exporter.task.cancel()
        return False

    def _open_dialog(self) -> None:
        from chancelab_gui.features.export.dialog import ExportDialog

        ExportDialog(self._window, self.exporter).open()

    def _submenu(self, title: str) -> QMenu:
        menu = QMenu(title, self._window)
        self._window.commands.insert(_QUICK_PLACE, menu.menuAction())
        return menu

    def _list(self, menu: QMenu, suffix: str, act: Callable[["Subject", "Options"], object]) -> None:
        menu.aboutToShow.connect(partial(self._fill, menu, suffix, act))
        menu.addAction("Nothing just now").setEnabled(False)  # Some desktops will not open an empty menu.

    def _fill(self, menu: QMenu, suffix: str, act: Callable[["Subject", "Options"], object]) -> None:
        from chancelab_gui.features.export.options import Options
        from chancelab_gui.features.export.subjects import subjects

        def choose(listed: "Subject") -> None:
            view = listed.figure.view  # A run may have moved on since the menu opened.
            subject = next((each for each in subjects(self._window) if each.figure.view == view), listed)
            act(subject, Options(suffix, look=self._window.session.appearance.theme.name))

        menu.clear()
        for subject in subjects(self._window):
            if suffix in subject.suffixes:
                action = menu.addAction(literal(subject.figure.name))
                action.triggered.connect(lambda _=False, subject=subject: choose(subject))
        if menu.isEmpty():
            hidden = self._window.session.lab.hidden
            menu.addAction("The answer is hidden" if hidden else "Nothing just now").setEnabled(False)
