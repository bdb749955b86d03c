"""The main window. It only wires parts together, and names no puzzle."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QCloseEvent, QIcon, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QWidget

from chancelab_gui.assets import resource
from chancelab_gui.authoring.feature import Authoring
from chancelab_gui.export.menus import ExportMenus
from chancelab_gui.gallery.opener import GalleryOpener
from chancelab_gui.lessons.feature import Lessons
from chancelab_gui.library import SHORTCUTS, Shortcut
from chancelab_gui.play.tab import PlayTab
from chancelab_gui.present.mode import PRESENTING_KEYS, Presenter
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.banner import Banner
from chancelab_gui.widgets.basics import column, row
from chancelab_gui.widgets.style import apply_theme
from chancelab_gui.window.actions import Actions
from chancelab_gui.window.commands import Commands
from chancelab_gui.window.editing import Editing
from chancelab_gui.window.header import Header
from chancelab_gui.window.help import add_help
from chancelab_gui.window.sidebar import Sidebar
from chancelab_gui.window.tab_host import TabHost

DEFAULT_SIZE = (1440, 900)
_MOVING_KEYS = {"Next Control": "Tab", "Leave the Control": "Esc"}
_CONTROL_KEYS = {Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End}


class MainWindow(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._dress()
        self.setWindowIcon(QIcon(str(resource("icons", "chancelab.svg"))))
        self.commands = Actions(self)
        Commands(self, session, self.commands)
        self.sidebar, self.header = Sidebar(session, self.commands), Header(session)
        self.tabs = TabHost(session, self.commands)
        play = self.tabs.tab("play")
        assert isinstance(play, PlayTab)
        self.play = play
        tab_row = row(self.tabs.bar, (self.header.note, 1))
        self.page = QWidget()
        self.page.setLayout(column(self.header, tab_row, 4, (self.tabs, 1), gap=4, margins=(20, 12, 20, 16)))
        self.body = row(self.sidebar, (self.page, 1), gap=0)
        centre = QWidget()
        centre.setLayout(self.body)
        self.setCentralWidget(centre)
        self.banner = Banner(session.notices, self)
        self._add_commands()
        self.lessons = Lessons(self)
        self.presenter = Presenter(self)
        Editing(self, self.commands, self.lessons)
        add_help(self, self.commands, {"While presenting": PRESENTING_KEYS, "Controls": _MOVING_KEYS})
        self.export = ExportMenus(self)
        GalleryOpener(self, session, self.commands, self.sidebar.library)
        self.authoring = Authoring(self)
        self.sidebar.library.chosen.connect(self.open_puzzle)
        session.appearance.changed.connect(self._dress)
        session.lab.puzzle_changed.connect(self._name)
        self.lessons.document.changed.connect(self._name)
        self._name()
        self._order_controls()
        self.resize(*DEFAULT_SIZE)
        self.play.stage.setFocus()

    def open_puzzle(self, ref: str) -> None:
        self.session.find_puzzle(ref, self.session.lab.open_puzzle)

    def _add_commands(self) -> None:
        add, search = self.commands.add, self.sidebar.library.search
        add("find", ("Edit", 5), "&Find a Puzzle", search.setFocus, QKeySequence.StandardKey.Find)
        add("next-tab", ("View", 1), "&Next Tab", partial(self.tabs.cycle, 1), "Ctrl+Tab")
        add("previous-tab", ("View", 1), "Pre&vious Tab", partial(self.tabs.cycle, -1), "Ctrl+Shift+Tab")
        for each in SHORTCUTS:
            add(f"{each.puzzle}-{each.tab}", ("View", 1), each.text, partial(self._jump, each), each.keys)
        add("quit", ("File", 9), "&Quit", self.close, "Ctrl+Q")

    def _order_controls(self) -> None:
        """Features add their buttons last, but Tab should meet them where the eye does."""
        library = self.sidebar.library
        rows = ((library.search, library.tools), (self.sidebar.new_seed, self.header.buttons))
        for first, layout in rows:
            items = map(layout.itemAt, range(layout.count()))
            others = [widget for item in items if item and (widget := item.widget()) and widget is not first]
            for before, after in pairwise([first, *others]):
                QWidget.setTabOrder(before, after)

    def _jump(self, shortcut: Shortcut) -> None:
        """All of this happens at once, so that keys typed straight after it reach the tab."""
        self.presenter.leave()
        if self.session.lab.puzzle.entry.ref != shortcut.puzzle:
            self.open_puzzle(shortcut.puzzle)
        self.session.lab.set_hidden(False)  # Behind the veil, the keys would go to the window's commands.
        self.session.lab.set_view(tab=shortcut.tab)
        if focused := self.focusWidget():
            focused.clearFocus()
        if tab := self.tabs.currentWidget():
            tab.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _dress(self) -> None:
        apply_theme(self.session.appearance.theme)

    def _name(self) -> None:
        document = self.lessons.document
        name = document.name if document.is_open else self.session.lab.puzzle.title
        mark = " [*]" if document.modified else ""
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}{mark} – Chancelab")
        self.setWindowModified(document.modified)

    def event(self, event: QEvent) -> bool:
        """A control that was reached with Tab keeps the keys it needs, rather than lose them to the stage."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            focused = self.focusWidget()
            by_tab = focused and focused.hasFocus() and focused.focusPolicy() & Qt.FocusPolicy.TabFocus
            if by_tab and event.key() in _CONTROL_KEYS and not event.modifiers():
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc leaves such a control, so that Space and the arrows work the stage again."""
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif focused := self.focusWidget():
            focused.clearFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.lessons.may_close():
            event.ignore()
            return
        self.session.close()
        super().closeEvent(event)
