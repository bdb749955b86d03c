"""Everything the user can command. Menus, buttons and the shortcut sheet all come from here."""

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QPushButton

from chancelab_gui.widgets.basics import button, set_tip
from chancelab_gui.widgets.keys import sequence

MENUS = ("&File", "&Edit", "&Trial", "&Run", "&Ask", "&Lesson", "&View", "&Help")
Keys = str | QKeySequence.StandardKey | Sequence[str]


class Actions:
    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self._actions: dict[str, QAction] = {}
        self._sections: dict[str, dict[int, QAction]] = {}
        self.menus: dict[str, QMenu] = {}
        for title in MENUS:
            self.menus[title[1:]] = window.menuBar().addMenu(title)
            self.menus[title[1:]].menuAction().setVisible(False)

    def __getitem__(self, key: str) -> QAction:
        return self._actions[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._actions)

    def add(
        self,
        key: str,
        place: tuple[str, int],
        text: str,
        slot: Callable[..., object],
        keys: Keys = (),
        checkable: bool = False,
    ) -> QAction:
        """`place` is a menu's name and a section in it. A `checkable` action's slot gets its new state."""
        action = self._actions[key] = QAction(text, self._window, checkable=checkable)
        if isinstance(keys, QKeySequence.StandardKey):
            action.setShortcuts(keys)
        else:
            action.setShortcuts([sequence(each) for each in ([keys] if isinstance(keys, str) else keys)])
        action.triggered.connect(lambda *_: slot(action.isChecked()) if checkable else slot())
        self._window.addAction(action)  # Shortcuts then work while the menu bar is hidden.
        self.insert(place, action)
        return action

    def insert(self, place: tuple[str, int], action: QAction) -> None:
        """Put an action, or a submenu's `menuAction`, at the end of a section. Sections go by number."""
        name, section = place
        menu, ends = self.menus[name], self._sections.setdefault(name, {})
        menu.menuAction().setVisible(True)
        if section not in ends:
            later = [number for number in ends if number > section]
            ends[section] = QAction(menu)
            ends[section].setSeparator(True)
            menu.insertAction(self._first_of(name, min(later)) if later else None, ends[section])  # type: ignore[arg-type]
        menu.insertAction(ends[section], action)

    def _first_of(self, name: str, section: int) -> QAction:
        entries = self.menus[name].actions()
        index = entries.index(self._sections[name][section])
        while index and not entries[index - 1].isSeparator():
            index -= 1
        return entries[index]

    def button(self, key: str, text: str, role: str = "") -> QPushButton:
        """A button that does what an action does, and follows its state."""
        action = self[key]
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        made = button(text, action.trigger, role)
        set_tip(made, action.iconText() + (f" ({shortcut})" if shortcut else ""))
        made.setAccessibleDescription(action.iconText())
        made.setCheckable(action.isCheckable())
        made.setChecked(action.isChecked())
        made.setEnabled(action.isEnabled())
        action.toggled.connect(made.setChecked)
        action.enabledChanged.connect(made.setEnabled)
        return made
