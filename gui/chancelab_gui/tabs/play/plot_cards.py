"""The two live plots, each in a card with its controls."""

from PySide6.QtWidgets import QFrame, QSizePolicy

from chancelab_gui.drawing.plots.bars import Column
from chancelab_gui.drawing.plots.views import ConvergencePlot, HistogramPlot
from chancelab_gui.state.session import Session
from chancelab_gui.state.situation import Situation
from chancelab_gui.state.stagger import Stagger
from chancelab_gui.tabs.play import charts, examples
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, Picker, column, label, literal, menu_button, row


class HistogramCard(QFrame):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, lab = session, session.lab
        self.setProperty("role", "card")
        self.plot = HistogramPlot()
        self.plot.picked.connect(self._replay_from)
        self.measure = Picker("Measure in the histogram", lambda name: lab.set_view(measure=name))
        self.measure.setProperty("role", "heading")
        self.measure.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.show_me, self.menu = menu_button("Show me", "small", "Replay a trial of a certain kind")
        self.menu.aboutToShow.connect(self._fill_menu)
        keys = ("log", "cumulative", "pin")
        self._toggles = [actions.button(key, key.capitalize(), "small") for key in keys]
        self._folded, folded_menu = menu_button("View", "small", "Log scale, cumulative bars and the pin")
        folded_menu.addActions([actions[key] for key in keys])
        toggles = (*self._toggles, self._folded)
        self._head = row((self.measure, 100), STRETCH, *toggles, self.show_me, gap=5, margins=(10, 0, 12, 0))
        self.setLayout(column(self._head, (self.plot, 1), gap=0, margins=(2, 8, 2, 6)))
        Stagger(session, 2, self._grow, self)
        session.room.changed.connect(self._fit)
        self._fit()
        for signal in (lab.solved, lab.view_changed, session.player.changed):
            signal.connect(self._refresh)
        session.appearance.changed.connect(self._dress)
        self._dress()
        self._refresh()

    def _dress(self) -> None:
        self.plot.set_look(self._session.appearance.theme, self.plot.zoom)

    def _fit(self) -> None:
        self._folded.setVisible(self._session.room.narrow)
        for toggle in self._toggles:
            toggle.setVisible(not self._session.room.narrow)

    def _refresh(self) -> None:
        lab = self._session.lab
        self.measure.offer(lab.statement.charts)
        self.measure.select(lab.measure)
        self.measure.ensurePolished()
        self.measure.setMaximumWidth(
            self.measure.fontMetrics().horizontalAdvance(self.measure.currentText()) + 40
        )
        self._grow()

    def _grow(self) -> None:
        self.plot.show_data(
            charts.live_histogram_data(self._session), not self._session.appearance.reduced_motion
        )

    def _replay_from(self, picked: Column) -> None:
        if not picked.examples:
            self._session.notices.confirm("No trial has landed there yet.")
        examples.show_another(self._session, picked.examples)

    def _fill_menu(self) -> None:
        self.menu.clear()
        for text, trials in examples.offers(self._session):
            action = self.menu.addAction(literal(text if trials else f"{text} (none yet)"))
            action.setEnabled(bool(trials))
            action.triggered.connect(
                lambda _=False, trials=trials: examples.show_another(self._session, trials)
            )


class ConvergenceCard(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setProperty("role", "card")
        self.plot, self.title = ConvergencePlot(), label(role="heading")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        head = row(self.title, margins=(16, 5, 12, 4))
        self.setLayout(column(head, (self.plot, 1), gap=0, margins=(2, 8, 2, 6)))
        Stagger(session, 3, self._refresh, self)
        for signal in (session.lab.solved, session.lab.view_changed):
            signal.connect(self._refresh)
        session.appearance.changed.connect(self._dress)
        self._dress()
        self._refresh()

    def _dress(self) -> None:
        self.plot.set_look(self._session.appearance.theme, self.plot.zoom)

    def _refresh(self) -> None:
        self.title.setText(charts.convergence_title(self._session))
        self.plot.show_data(charts.convergence_data(Situation.of(self._session)))
