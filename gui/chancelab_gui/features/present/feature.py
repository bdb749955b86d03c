"""Enters and leaves presentation mode, and adds the commands for teaching."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QTextEdit, QWidget

from chancelab_gui.features.lessons.feature import Lessons
from chancelab_gui.features.present.clicker import Clicker
from chancelab_gui.features.present.guess import GuessBar
from chancelab_gui.tabs.tab_list import BUILD, PLAY
from chancelab_gui.widgets.keys import held
from chancelab_gui.window.frame import Window

if TYPE_CHECKING:
    from chancelab_gui.features.present.screen import Screen

PRESENTING_KEYS = {
    "Step": "Space, Right, Down",
    "Step Back": "Left, Up",
    "Play or Pause": "Enter",
    "Show the Controls": "Tab",
    "Leave": "Esc",
}
"""The keys that mean something else while presenting, for the shortcut sheet."""

_Key = Qt.Key
_STEPS = {_Key.Key_Space: 1, _Key.Key_Right: 1, _Key.Key_Down: 1, _Key.Key_Left: -1, _Key.Key_Up: -1}
_ENTER = (_Key.Key_Return, _Key.Key_Enter)
_PAGES = (_Key.Key_PageDown, _Key.Key_PageUp)


class Presenter(QObject):
    """`screen` exists only while presenting."""

    def __init__(self, window: Window, lessons: Lessons) -> None:
        super().__init__(window)
        self._window, self._lab, self._lessons = window, window.session.lab, lessons
        self.screen: Screen | None = None
        self._state, self._pointer = window.windowState(), QPointF()
        self.clicker = Clicker(window.session, window.tabs, lessons.document, lessons.opener)
        actions = window.commands
        actions.add("present", ("Lesson", 0), "&Present", self.toggle, ("F5", "Shift+F5"))
        actions.add("forward", ("Lesson", 1), "&Forward", partial(self._click, 1), "PgDown")
        actions.add("backward", ("Lesson", 1), "&Back", partial(self._click, -1), "PgUp")
        actions.add("guess", ("Lesson", 1), "Take the Class’s &Guess", self._ask_guess, "Q")
        self.cover = actions.button("hide", "Hide the answer")
        self.button = actions.button("present", "Present")
        window.slots.header_buttons.add(self.cover)
        window.slots.header_buttons.add(self.button)
        self.guess = GuessBar(window.session)
        self.guess.setContentsMargins(14, 2, 14, 9)
        window.slots.under_results.add(self.guess)
        self.guess.follow()
        self._lab.view_changed.connect(self._follow_view)
        self.clicker.guessing.connect(self._ask_guess)
        actions["ask"].triggered.connect(self._begin_question)
        actions["formula"].triggered.connect(self._begin_formula)
        window.jumping.connect(self.leave)
        window.installEventFilter(self)

    def toggle(self) -> None:
        self.leave() if self.screen else self._lessons.opener.ask_ahead(self.enter)

    def enter(self) -> None:
        from chancelab_gui.features.present.screen import Screen

        window = self._window
        if self.screen:
            return
        self._leave_builder()
        self._state, self.screen = window.windowState(), Screen(window, self._lessons)
        window.set_cover(self.screen)
        self._lessons.lock(True)
        window.showFullScreen()
        window.windowHandle().installEventFilter(self)
        window.banner.raise_()
        self.screen.setFocus()

    def leave(self) -> None:
        window, screen = self._window, self.screen
        if screen is None:
            return
        self.screen = None
        window.windowHandle().removeEventFilter(self)
        screen.hide()
        screen.deleteLater()
        window.banner.set_zoom(1)
        window.set_cover(None)
        window.setWindowState(self._state & ~Qt.WindowState.WindowFullScreen)
        self._lessons.lock(False)
        (window.tabs.currentWidget() or window).setFocus()

    def _leave_builder(self) -> None:
        """A class is shown the experiment, and not its sentences."""
        if self._lab.view.tab == BUILD.key:
            self._lab.set_view(tab=PLAY.key)

    def _follow_view(self) -> None:
        if self.screen:
            self._leave_builder()
            focused = self._window.focusWidget()
            if focused is None or not self.screen.isAncestorOf(focused):
                self.screen.setFocus()

    def _click(self, direction: int) -> None:
        if self.screen:
            self.screen.put_away()
        else:
            self.guess.field.clearFocus()
        self.clicker.forward() if direction > 0 else self.clicker.back()

    def _begin_question(self) -> None:
        if self.screen:
            self.screen.pop_up().question.take_keys()

    def _begin_formula(self) -> None:
        if self.screen:
            self.screen.pop_up().question.take_keys(formula=True)

    def _ask_guess(self) -> None:
        if not self._lab.veiled:
            self._lab.set_hidden(True)
        if self.screen is None:
            self._lab.set_view(tab=PLAY.key)
        bar = self.screen.pop_up(guessing=True).guess if self.screen else self.guess
        bar.field.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QKeyEvent) and isinstance(watched, QWidget) and kind != QEvent.Type.KeyRelease:
            claimed = self._claims(event)
            if claimed and kind == QEvent.Type.KeyPress:
                self._press(Qt.Key(event.key()))
            if claimed:
                event.accept()
            return claimed
        if self.screen and kind == QEvent.Type.MouseMove and isinstance(event, QMouseEvent):
            # A mouse at rest is also reported when the widget under it changes.
            moved, self._pointer = event.globalPosition() - self._pointer, event.globalPosition()
            if moved.manhattanLength() > 1:
                self.screen.pop_up()
        return False

    def _claims(self, event: QKeyEvent) -> bool:
        """Whether a key must be kept from the window's shortcuts."""
        focused, key = QApplication.focusWidget(), event.key()
        if held(event):
            return False
        if self.screen is None:  # An editor keeps the page keys.
            return key in _PAGES and isinstance(focused, QPlainTextEdit | QTextEdit)
        in_control = focused is not None and focused.focusPolicy() & Qt.FocusPolicy.TabFocus
        return key in (_Key.Key_Escape, _Key.Key_Tab) or (not in_control and key in (*_STEPS, *_ENTER))

    def _press(self, key: Qt.Key) -> None:
        player, in_play = self._window.session.player, self._lab.shows_trial
        if self.screen is None:
            return
        if key == _Key.Key_Escape:
            self.leave()
        elif key == _Key.Key_Tab:
            self.screen.tab()
        elif key in _STEPS and not in_play:
            self._click(_STEPS[key])
        elif key in _STEPS:
            player.step() if _STEPS[key] > 0 else player.step_back()
        elif in_play:
            player.toggle()
