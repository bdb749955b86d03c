"""The controls that pop up over a presentation."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QGridLayout, QLayout, QWidget

from chancelab_gui.features.present.guess import GuessBar
from chancelab_gui.state.exhibit import ToolSpec
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.play.question_bar import QuestionBar
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, button, column, label, literal, row
from chancelab_gui.widgets.parameters import ParameterPanel
from chancelab_gui.widgets.style import enlarge_style

_ACROSS = 5


class _Parameters(ParameterPanel):
    def arrange(self, parts: Sequence[QWidget]) -> QLayout:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        for index, control in enumerate(parts):
            holder = column(control, STRETCH, gap=0, margins=(0, 0, 14, 0))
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
        self.guess.field.setFixedWidth(190)
        self.play, self.run = actions.button("play", "Play"), actions.button("run", "Run", "primary")
        for each in (self.play, self.run):
            each.setFixedWidth(72)
        self.play.setToolTip("Play or Pause (Enter)")
        self.reset, self.cover = actions.button("reset", "Reset"), actions.button("hide", "Hide the answer")
        self.leave = actions.button("present", "Leave")
        one, thousand = actions.button("add-1", "+1"), actions.button("add-1000", "+1,000")
        trials = (actions.button("next-trial", "Next trial"), 12, one, thousand)
        spec = session.lab.exhibit.stage_tool
        upper = self._with_tool(spec) if spec else self.parameters
        self.question = QuestionBar(session, actions)
        self.guessing, self._prompt = False, label("What is your guess?", "heading")
        self._prompt.hide()
        self._upper, self._buttons = QWidget(), QWidget()
        self._upper.setLayout(column(upper, self.question, gap=2))
        self._buttons.setLayout(row(self.play, *trials, self.run, self.reset, STRETCH, self.cover))
        buttons = row(self._prompt, (self._buttons, 1000), STRETCH, self.guess, self.leave)
        self.setLayout(column(self._upper, buttons, gap=2, margins=(16, 10)))
        self.guess.follow()
        self._enlarge(zoom)
        for signal in (session.tally.changed, session.player.changed, session.lab.view_changed):
            signal.connect(self._refresh)
        self._refresh()

    def set_guessing(self, guessing: bool) -> None:
        """With nothing but the class's guess, it hides little of the question."""
        self.guessing = guessing
        self._prompt.setVisible(guessing)
        for part in (self._upper, self._buttons):
            part.setVisible(not guessing)

    def _enlarge(self, zoom: float) -> None:
        for widget in self.findChildren(QWidget):
            if width := round(widget.minimumWidth() * zoom):
                is_fixed = widget.minimumWidth() == widget.maximumWidth()
                widget.setFixedWidth(width) if is_fixed else widget.setMinimumWidth(width)
        for layout in self.findChildren(QLayout):
            layout.setContentsMargins(layout.contentsMargins() * zoom)
            layout.setSpacing(round(layout.spacing() * zoom))
        enlarge_style(self, zoom)

    def _with_tool(self, spec: ToolSpec) -> QLayout:
        """A stage tool takes the parameters' place, so that the strip hides no more of the stage."""
        self.tool = spec.build(self._session)
        self.tool.hide()
        self.tool_toggle = button(literal(spec.title))
        self.tool_toggle.setCheckable(True)
        self.tool_toggle.toggled.connect(self._show_tool)
        return row(
            (self.parameters, 1), (self.tool, 1), column(self.tool_toggle, STRETCH), margins=(0, 0, 0, 4)
        )

    def _show_tool(self, wanted: bool) -> None:
        self.tool_toggle.setFocus()
        self.parameters.setVisible(not wanted)
        self.tool.setVisible(wanted)
        if wanted:
            self.tool.setFocus()

    def _refresh(self) -> None:
        session = self._session
        self.run.setText("Pause" if session.tally.pausable else "Run")
        self.play.setText("Pause" if session.player.playing or session.player.stuck else "Play")
        self.cover.setVisible(not session.lab.veiled)
