"""Everything can be reached by keyboard, and has a name that a screen reader can say."""

import re
from collections import Counter

import pytest
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QGraphicsView,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QProgressBar,
    QSlider,
    QTabBar,
    QTextEdit,
    QWidget,
)

from chancelab_gui.widgets.surface import Surface

CONTROLS = (
    *(QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QGraphicsView, QLineEdit),
    *(QPlainTextEdit, QProgressBar, QSlider, QTabBar, QTextEdit, Surface),
)


def repeated(items):
    return [item for item, count in Counter(items).items() if count > 1]


def mnemonics(actions):
    return [key.lower() for action in actions for key in re.findall("&(.)", action.text().replace("&&", ""))]


def test_no_key_does_two_things(open_window):
    window = open_window().window
    keys = [keys.toString() for action in window.findChildren(QAction) for keys in action.shortcuts()]
    assert not repeated(keys + [f"Alt+{key.upper()}" for key in mnemonics(window.menuBar().actions())])
    for menu in window.findChildren(QMenu):
        menu.aboutToShow.emit()
        assert not repeated(mnemonics(menu.actions())), menu.title()


def test_the_sheet_lists_every_shortcut_and_about_gives_credit(open_window):
    app = open_window()
    for key in ("F1", "?"):
        app.press(key)
        listed = {each for label in app.dialog.findChildren(QLabel) for each in label.text().split(", ")}
        for action in app.window.actions():
            assert action.shortcut().isEmpty() or action.shortcut().toString() in listed, action.text()
        app.dialog.reject()
    app.window.commands["about"].trigger()
    assert any("Nahin" in label.text() for label in app.dialog.findChildren(QLabel))
    app.dialog.reject()


def test_tab_follows_the_eye_and_escape_gives_the_keys_back_to_the_stage(open_window):
    app = open_window()
    window = app.window
    window.sidebar.library.search.setFocus()
    app.press("Tab")
    assert QApplication.focusWidget().text() == "Gallery"
    window.sidebar.new_seed.setFocus()
    met = []
    for _ in range(3):
        app.press("Tab")
        met.append(QApplication.focusWidget().text())
    assert met == ["Hide the answer", "Present", "Export…"]
    app.press("Right")
    assert app.player.resting_position == 0
    app.press("Esc")
    app.press("Right")
    assert app.player.resting_position == 1


def test_the_edit_menu_survives_a_field_that_has_gone(open_window):
    app = open_window()
    app.press("Ctrl+K")
    app.window.open_puzzle("duel")
    app.settle()
    for key in ("text-selectAll", "text-paste", "undo"):
        app.window.commands[key].trigger()
    assert not app.notice and app.lab.puzzle.id == "duel"


def test_the_edit_menu_acts_on_the_text_being_typed(open_window):
    app = open_window(seed=4711)
    commands, seed = app.window.commands, app.window.sidebar.seed
    assert not commands["text-copy"].isEnabled()
    app.until(app.window.isActiveWindow)
    seed.setFocus()
    for name in ("selectAll", "cut"):
        commands[f"text-{name}"].trigger()
    assert (seed.text(), QApplication.clipboard().text()) == ("", "4711")
    commands["undo"].trigger()
    assert seed.text() == "4711"
    QApplication.clipboard().clear()


def nameless(window):
    def is_part(widget):
        parent = widget.parentWidget()
        return parent and (isinstance(parent, CONTROLS) or is_part(parent))

    return [
        f"{type(widget).__name__} in {type(widget.parentWidget()).__name__}"
        for widget in window.findChildren(QWidget)
        if isinstance(widget, CONTROLS) and widget.isVisible() and not is_part(widget)
        if not (widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()))
    ]


@pytest.mark.parametrize("puzzle", ["duel", "wirefly", "risk", "risk-round"])
def test_every_control_has_a_name(open_window, puzzle):
    app = open_window(puzzle)
    app.press("Ctrl+D")
    for _ in range(app.window.tabs.bar.count()):
        assert not nameless(app.window), app.lab.view.tab
        app.window.tabs.cycle(1)
    app.press("F5")
    app.press("Q")
    QTest.qWait(0)
    assert not nameless(app.window)


def test_the_window_fits_a_small_laptop_with_a_lesson_open(open_window):
    app = open_window()
    app.window.commands["lesson-risk"].trigger()
    app.settle()
    least = app.window.minimumSizeHint()
    assert least.width() <= 1280 and least.height() <= 680
