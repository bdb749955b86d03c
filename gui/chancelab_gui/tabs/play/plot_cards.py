"""The two live plots, each in a card with its controls."""

from dataclasses import replace

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from chancelab_gui.drawing.plots.convergence import ConvergenceData
from chancelab_gui.drawing.plots.views import ConvergencePlot
from chancelab_gui.state.session import Session
from chancelab_gui.state.situation import Situation
from chancelab_gui.state.stagger import Stagger
from chancelab_gui.tabs.play import charts, examples
from chancelab_gui.tabs.play.live_plots import Dresser, LiveHistogram
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, Picker, column, label, literal, menu_button, row

_ROOMY = 560
_WAITING = "The curve follows when you let go"
_VIEW_MENU = (
    ("log", "cumulative", "counts", "dots"),
    ("percentiles", "normal", "pin", "class"),
    ("wider", "narrower", "zoom-in", "zoom-out", "usual-bars"),
)


class HistogramCard(QFrame):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, lab = session, session.lab
        self.setProperty("role", "card")
        self.plot = LiveHistogram(session)
        self.measure = Picker("Measure in the histogram", lambda name: lab.set_view(measure=name))
        self.measure.setProperty("role", "heading")
        self.measure.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.show_me, self.menu = menu_button("Show me", "small", "Replay a trial of a certain kind")
        self.menu.aboutToShow.connect(self._fill_menu)
        self._roomy = [
            actions.button("dots", "Dots", "small"),
            actions.button("class", "Class results", "small"),
        ]
        self.ask = actions.button("ask", "Ask", "small")
        self.view, self.view_menu = menu_button(
            "View", "small", "Scales, marks, the bars’ width and the zoom"
        )
        for keys in _VIEW_MENU:
            self.view_menu.addActions([actions[key] for key in keys])
            self.view_menu.addSeparator()
        buttons = (self.ask, *self._roomy, self.view, self.show_me)
        self._head = row((self.measure, 100), STRETCH, *buttons, gap=5, margins=(10, 0, 12, 0))
        self.setLayout(column(self._head, (self.plot, 1), gap=0, margins=(2, 8, 2, 6)))
        session.room.changed.connect(self._fit)
        self._fit()
        for signal in (lab.solved, lab.view_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _fit(self) -> None:
        for each in self._roomy:
            each.setVisible(not self._session.room.narrow and self.width() >= _ROOMY)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _refresh(self) -> None:
        lab = self._session.lab
        self.measure.offer(lab.statement.charts)
        self.measure.select(lab.measure)
        self.measure.ensurePolished()
        self.measure.setMaximumWidth(
            self.measure.fontMetrics().horizontalAdvance(self.measure.currentText()) + 40
        )

    def _fill_menu(self) -> None:
        self.menu.clear()
        for text, trials in examples.offers(self._session):
            action = self.menu.addAction(literal(text if trials else f"{text} (none yet)"))
            action.setEnabled(bool(trials))
            action.triggered.connect(
                lambda _=False, trials=trials: examples.show_another(self._session, trials)
            )


class ConvergenceCard(QFrame):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self.setProperty("role", "card")
        self.plot, self.title = ConvergencePlot(), label(role="heading")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.table = actions.button("table", "Two measures", "small")
        head = row((self.title, 1), self.table, margins=(16, 2, 12, 2))
        self.setLayout(column(head, (self.plot, 1), gap=0, margins=(2, 8, 2, 6)))
        Stagger(session, 3, self._refresh, self)
        session.lab.dragged.connect(self._wait)
        for signal in (session.lab.solved, session.lab.view_changed):
            signal.connect(self._refresh)
        Dresser(session, self.plot)
        self._refresh()

    def _wait(self) -> None:
        if self.plot.data.hint != _WAITING:
            self.plot.show_data(ConvergenceData(hint=_WAITING))

    def _refresh(self) -> None:
        if self._session.lab.asking or self._session.lab.pending:
            return
        self.title.setText(charts.convergence_title(self._session))
        tally, data = self._session.tally, charts.convergence_data(Situation.of(self._session))
        if tally.refilling and tally.refilled and not self._session.lab.hidden:
            data = replace(data, hint=f"Going over the trials again… {tally.refilled:.0%}")
        self.plot.show_data(data)
