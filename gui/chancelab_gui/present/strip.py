"""The controls that pop up over a presentation."""

import re
from collections.abc import Sequence

from PySide6.QtWidgets import QApplication, QFrame, QGridLayout, QLayout, QWidget

from chancelab_gui.present.guess import GuessBar
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.basics import STRETCH, column, row
from chancelab_gui.widgets.parameters import ParameterPanel
from chancelab_gui.window.actions import Actions

_ACROSS = 5


class _Parameters(ParameterPanel):
    def arrange(self, parts: Sequence[QWidget]) -> QLayout:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        for index, part in enumerate(parts):
            holder = column(part, STRETCH, gap=0, margins=(0, 0, 14, 0))
            grid.addLayout(holder, index // _ACROSS, index % _ACROSS)
        for index in range(min(max(len(parts), 3), _ACROSS)):
            grid.setColumnStretch(index, 1)
        return grid


class Strip(QFrame):
    """Built for one puzzle, one theme and one `zoom`."""

    def __init__(self, session: Session, actions: Actions, zoom: float, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.setProperty("role", "strip")
        self.setAccessibleName("Controls")
        self.parameters, self.guess = _Parameters(session.lab), GuessBar(session)
        self.guess.field.setFixedWidth(150)
        self.play, self.run = actions.button("play", "Play"), actions.button("run", "Run", "primary")
        for each in (self.play, self.run):
            each.setFixedWidth(72)
        self.play.setToolTip("Play or Pause (Enter)")
        self.reset, self.cover = actions.button("reset", "Reset"), actions.button("hide", "Hide the answer")
        self.leave = actions.button("present", "Leave")
        trials = (actions.button("next-trial", "Next trial"), 12, actions.button("add-1000", "+1,000"))
        buttons = row(self.play, *trials, self.run, self.reset, STRETCH, self.cover, self.guess, self.leave)
        self.setLayout(column(self.parameters, buttons, gap=2, margins=(16, 10)))
        self.guess.follow()
        self._enlarge(zoom)
        for signal in (session.runner.changed, session.player.changed, session.lab.view_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _enlarge(self, zoom: float) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        for widget in self.findChildren(QWidget):
            if width := round(widget.minimumWidth() * zoom):
                is_fixed = widget.minimumWidth() == widget.maximumWidth()
                widget.setFixedWidth(width) if is_fixed else widget.setMinimumWidth(width)
        for layout in self.findChildren(QLayout):
            layout.setContentsMargins(layout.contentsMargins() * zoom)
            layout.setSpacing(round(layout.spacing() * zoom))
        sheet = "QWidget { font-size: 13px; }\n" + app.styleSheet()
        # Qt draws a corner square if rounding takes its radius past half of its box.
        sheet = re.sub(r"(?<=radius: )\d+", lambda size: str(int(size[0]) - 1), sheet)
        self.setStyleSheet(re.sub(r"\b(\d+)px", lambda size: f"{int(int(size[1]) * zoom)}px", sheet))

    def _refresh(self) -> None:
        session = self._session
        self.run.setText("Pause" if session.runner.pausable else "Run")
        self.play.setText("Pause" if session.player.playing or session.player.stuck else "Play")
        self.cover.setVisible(not session.lab.hidden)
