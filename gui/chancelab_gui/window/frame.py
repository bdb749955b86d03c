"""The window without its features. It names no puzzle and no feature."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QCloseEvent, QIcon, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from chancelab.disk.resources import resource
from chancelab_gui.state.room import SMALLEST, Room
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.play.tab import PlayTab
from chancelab_gui.tabs.tab_list import GAME, PLAY, TabShortcut
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.banner import Banner
from chancelab_gui.widgets.basics import column, row
from chancelab_gui.widgets.keys import held
from chancelab_gui.widgets.slot import Slot
from chancelab_gui.widgets.style import apply_theme
from chancelab_gui.window.commands import Commands
from chancelab_gui.window.editing import Editing
from chancelab_gui.window.game_keys import GameKeys
from chancelab_gui.window.header import Header
from chancelab_gui.window.question_commands import QuestionCommands
from chancelab_gui.window.sidebar import Sidebar
from chancelab_gui.window.tab_host import TabHost

DEFAULT_SIZE = (1440, 900)
_CONTROL_KEYS = {Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End}
_OUT_OF_SIGHT = -8000


def _can_hold_keys(widget: QWidget | None) -> bool:
    return widget is not None and widget.isVisibleTo(widget.window()) and widget.isEnabled()


class _Centre(QWidget):
    def __init__(self, room: Room) -> None:
        super().__init__()
        self._room = room

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._room.measure(self.width(), self.height())


class Slots(NamedTuple):
    """Where features put their widgets."""

    header_buttons: Slot
    sidebar_head: Slot
    library_tools: Slot
    library_foot: Slot
    under_results: Slot


class Window(QMainWindow):
    """Features add to it through `commands`, `slots`, `close_guards` and its public methods.

    Attributes:
        close_guards: Each may keep the window open, by returning False.
        cover: What fills the window in place of all else, if anything does.
    """

    jumping = Signal()
    """A shortcut is about to open a tab, which must then be in sight."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        session.lanes.serve_a_window()
        self.close_guards: list[Callable[[], bool]] = []
        self.cover: QWidget | None = None
        self._document: tuple[str, bool] = ("", False)
        self._dress()
        self.setWindowIcon(QIcon(str(resource("icons", "chancelab.svg"))))
        self.commands = Actions(self)
        Commands(self, session, self.commands)
        QuestionCommands(self, session, self.commands)
        GameKeys(self, session)
        self.sidebar, self.header = Sidebar(session, self.commands), Header(session)
        self.tabs = TabHost(session, self.commands)
        play = self.tabs.tab(PLAY.key)
        assert isinstance(play, PlayTab)
        self.play = play
        self._above_header = column(gap=0)
        tab_row = row(self.tabs.bar, (self.header.note, 1))
        self._page = QWidget()
        parts = (self._above_header, self.header, tab_row, 4, (self.tabs, 1))
        self._page_layout = column(*parts, gap=4)
        self._page.setLayout(self._page_layout)
        self._body = row(self.sidebar, (self._page, 1), gap=0)
        centre = _Centre(session.room)
        centre.setLayout(self._body)
        centre.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # A click anywhere else enters what was typed.
        self.setCentralWidget(centre)
        self.banner = Banner(session.notices, self)
        header_buttons = Slot(self.header.buttons, self.sidebar.new_seed)
        library = self.sidebar.library
        self.slots = Slots(header_buttons, self.sidebar.head, library.tools, library.foot, play.under_results)

        self._add_commands()
        Editing(self, self.commands, session.history)
        library.chosen.connect(self.open_puzzle)
        session.appearance.changed.connect(self._dress)
        session.lab.puzzle_changed.connect(self._name)
        session.lab.view_changed.connect(self._show_page)
        session.room.changed.connect(self._fit)
        self._fit()
        self._name()
        self.setMinimumSize(*SMALLEST)
        self.resize(*DEFAULT_SIZE)

    def open_puzzle(self, ref: str) -> None:
        self.session.find_puzzle(ref, self.session.lab.open_puzzle)

    def name_document(self, name: str, modified: bool) -> None:
        """Title the window after a document. With no name, it goes by the puzzle."""
        self._document = name, modified
        self._name()

    def offer(self, bar: QWidget) -> None:
        """Show a slim bar beside the menus, or above the header where the desktop has the menus."""
        menus = self.menuBar()
        if menus.isNativeMenuBar():
            self._above_header.addWidget(bar)
        else:
            if earlier := menus.cornerWidget():
                earlier.deleteLater()
            bar.setParent(menus)
            menus.setCornerWidget(bar)
            bar.show()

    def set_cover(self, cover: QWidget | None) -> None:
        """Fill the window with `cover`. None brings the sidebar, the menus and the page back."""
        self._body.replaceWidget(self.cover or self._page, cover or self._page)
        self.cover = cover
        if cover:
            # The page lives on beyond the edge, where its tabs work for the cover without setting its size.
            self._page.move(_OUT_OF_SIGHT, 0)
            cover.show()
        self._show_page()
        self.menuBar().setVisible(cover is None)
        self.sidebar.setVisible(cover is None)
        self.commands["find"].setEnabled(cover is None)
        for layout in (self._body, self.layout()):
            assert layout
            layout.activate()

    def add_shortcut(self, shortcut: TabShortcut) -> None:
        key = f"{shortcut.puzzle}-{shortcut.tab}"
        self.commands.add(key, ("View", 1), shortcut.text, partial(self._jump, shortcut), shortcut.keys)

    def _add_commands(self) -> None:
        add, search = self.commands.add, self.sidebar.library.search
        add("find", ("Edit", 5), "&Find a Puzzle", search.setFocus, QKeySequence.StandardKey.Find)
        add("next-tab", ("View", 1), "&Next Tab", partial(self.tabs.cycle, 1), "Ctrl+Tab")
        add("previous-tab", ("View", 1), "Pre&vious Tab", partial(self.tabs.cycle, -1), "Ctrl+Shift+Tab")
        add("quit", ("File", 9), "&Quit", self.close, "Ctrl+Q")

    def _jump(self, shortcut: TabShortcut) -> None:
        """All of this happens at once, so that keys typed straight after it reach the tab."""
        self.jumping.emit()
        if all(spec.key != shortcut.tab for spec in self.session.lab.exhibit.tabs):
            self.open_puzzle(shortcut.puzzle)
        self.session.lab.set_hidden(False)  # Behind the veil, the keys would go to the window's commands.
        self.session.lab.set_view(tab=shortcut.tab)
        if focused := self.focusWidget():
            focused.clearFocus()
        if tab := self.tabs.currentWidget():
            tab.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _show_page(self) -> None:
        """Under a cover, which draws its own stage, the Play tab would only cost time."""
        self._page.setVisible(self.cover is None or self.session.lab.view.tab not in (PLAY.key, GAME.key))

    def _fit(self) -> None:
        room = self.session.room
        side, top, bottom = 10 if room.narrow else 20, *((4, 8) if room.short else (12, 16))
        self._page_layout.setContentsMargins(side, top, side, bottom)
        self._page_layout.setSpacing(1 if room.short else 4)

    def _dress(self) -> None:
        apply_theme(self.session.appearance.theme)

    def _name(self) -> None:
        name, modified = self._document
        name = (name or self.session.lab.puzzle.title).replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}{' [*]' if modified else ''} – Chancelab")
        self.setWindowModified(modified)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate and not _can_hold_keys(self.focusWidget()):
            self._take_keys()  # Or Qt would hand them to the first control, after a dialog.
        # A control that was reached with Tab keeps the keys it needs, rather than lose them to the stage.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            focused = self.focusWidget()
            by_tab = focused and focused.hasFocus() and focused.focusPolicy() & Qt.FocusPolicy.TabFocus
            if by_tab and event.key() in _CONTROL_KEYS and not held(event):
                event.accept()
                return True
        return super().event(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Qt also calls this when the focused control goes, and its neighbour must not inherit Space."""
        if (focused := self.focusWidget()) and not _can_hold_keys(focused):
            self._take_keys()
            return True
        return super().focusNextPrevChild(forward)

    def _take_keys(self) -> None:
        (self.cover or self).setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc leaves such a control, so that Space and the arrows work the stage again."""
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif focused := self.focusWidget():
            focused.clearFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not all(guard() for guard in self.close_guards):
            event.ignore()
            return
        self.session.close()
        super().closeEvent(event)
