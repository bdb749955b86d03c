"""The Help menu: the shortcut sheet, and what Chancelab is made from."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QLayout, QMainWindow, QScrollArea, QWidget

from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, button, column, label, row

Sections = Mapping[str, Mapping[str, str]]
"""Heading → command → its keys."""

_COLUMNS = 4
_CREDITS = {
    "Puzzles": "The Digital Dice puzzles are after Paul J. Nahin’s book of that name. The duel is after the "
    "blog post “Dice Problem, Part 1”, and Wirefly Hive after a post on that card from Magic: The Gathering. "
    "The RISK puzzles follow Jason Osborne (2003) and Aaron Clauset (2003). Each puzzle names its source "
    "above its tabs. The games’ names belong to their owners.",
    "Software": "Python, Qt through PySide6 (LGPL), pyqtgraph, NumPy, Numba, ziamath, Pygments, Pillow, "
    "Click, Rich, platformdirs and tomli-w.",
    "Type and colour": "The typeface is Inter, under the SIL Open Font License. The hues are Okabe and "
    "Ito’s, chosen to be told apart by colour-blind eyes.",
}


def add_help(window: QMainWindow, actions: Actions, more: Sections) -> None:
    """`more` lists keys that belong to no command of the menus."""

    def show_sheet() -> None:
        ShortcutSheet(window, {**shortcuts(actions), **more}).open()

    actions.add("shortcuts", ("Help", 1), "&Keyboard Shortcuts", show_sheet, ("F1", "?"))
    actions.add("about", ("Help", 9), "&About Chancelab", partial(_show_about, window))


def _keys(action: QAction) -> str:
    """Leaves out the Find key, which few keyboards have."""
    names = (keys.toString(QKeySequence.SequenceFormat.NativeText) for keys in action.shortcuts())
    return ", ".join(name for name in names if name != "Find")


def shortcuts(actions: Actions) -> Sections:
    sections = {
        name: {
            action.iconText().rstrip("…"): _keys(action) for action in menu.actions() if action.shortcuts()
        }
        for name, menu in actions.menus.items()
    }
    return {name: commands for name, commands in sections.items() if commands}


class _Sheet(QDialog):
    def __init__(self, window: QWidget, title: str, body: QWidget | QLayout) -> None:
        super().__init__(window)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        close = button("Close", self.accept, "primary")
        close.setDefault(True)
        self.setLayout(
            column(label(title, "title"), (body, 1), row(STRETCH, close), gap=10, margins=(22, 16))
        )
        close.setFocus()


class ShortcutSheet(_Sheet):
    def __init__(self, window: QWidget, sections: Sections) -> None:
        columns = [column(gap=3) for _ in range(_COLUMNS)]
        for heading, commands in sorted(sections.items(), key=lambda section: -len(section[1])):
            shortest = min(columns, key=lambda each: each.count())
            shortest.addWidget(label(heading.upper(), "section"))
            for command, keys in commands.items():
                shortest.addLayout(row(label(command), STRETCH, label(keys, "key"), gap=10))
            shortest.addSpacing(12)
        for each in columns:
            each.addStretch(1)
        page = QWidget()
        page.setLayout(row(*columns, gap=26))
        scroller = QScrollArea(widgetResizable=True)
        scroller.setAccessibleName("Keyboard shortcuts")
        scroller.setWidget(page)
        super().__init__(window, "Keyboard shortcuts", scroller)
        page.ensurePolished()
        room = window.screen().availableSize()
        wanted = page.sizeHint()
        self.resize(
            min(wanted.width() + 60, room.width() - 20), min(wanted.height() + 120, room.height() - 60)
        )


def _show_about(window: QWidget) -> None:
    from importlib.metadata import PackageNotFoundError, version

    try:
        title = f"Chancelab {version('chancelab')}"
    except PackageNotFoundError:  # It is being run from a checkout.
        title = "Chancelab"
    body = column(
        label("Watch one trial, run millions, and compare with the exact answer.", wrap=True), gap=4
    )
    for heading, words in _CREDITS.items():
        body.addLayout(column(8, label(heading.upper(), "section"), label(words, wrap=True), gap=3))
    about = _Sheet(window, title, body)
    about.resize(520, about.heightForWidth(520))
    about.open()
