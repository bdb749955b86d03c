"""The four cards of the Play tab."""

from PySide6.QtWidgets import QGridLayout, QWidget

from chancelab_gui.drawing.figure import Figure
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.base import Tab
from chancelab_gui.tabs.play.flight import Flight
from chancelab_gui.tabs.play.plot_cards import ConvergenceCard, HistogramCard
from chancelab_gui.tabs.play.results import Results
from chancelab_gui.tabs.play.run_controls import RunControls
from chancelab_gui.tabs.play.stage_tool import StageTool
from chancelab_gui.tabs.play.stage_view import StageView
from chancelab_gui.tabs.play.transport import Transport
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, Item, button, column, frame, row
from chancelab_gui.widgets.slot import Slot


class PlayTab(Tab):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.stage, self.transport = StageView(session), Transport(session, actions)
        self.results, self.run_controls = Results(session), RunControls(session, actions)
        self.histogram, self.convergence = HistogramCard(session, actions), ConvergenceCard(session)
        grid = self._grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        self.go_on = button("Count for longer", self._count, "link", "Go on counting, in the Count tab")
        self.under_results = Slot(column(row(self.go_on, STRETCH, margins=(18, 0, 0, 0)), gap=0))
        cards: list[tuple[QWidget, Item, QWidget]] = [
            (self.stage, 0, self.transport),
            (self.results, self.under_results.layout, self.run_controls),
        ]
        for place, (top, between, foot) in enumerate(cards):
            picture = column((top, 1), margins=(3, 3, 3, 0))
            grid.addWidget(frame("card", column((picture, 1), between, frame("rule"), foot, gap=0)), 0, place)
        self.stage_tool = StageTool(session, self.stage)  # Its room comes from the histogram.
        self.transport.menu.addAction(self.stage_tool.action)
        grid.addLayout(column(self.stage_tool, (self.histogram, 1), gap=10), 1, 0)
        grid.addWidget(self.convergence, 1, 1)
        grid.setColumnStretch(0, 13)
        grid.setColumnStretch(1, 7)
        grid.setRowStretch(0, 7)
        grid.setRowStretch(1, 5)
        self.flight = Flight(session, self.stage, self.histogram.plot, self)
        self.setFocusProxy(self.stage)
        session.room.changed.connect(self._fit)
        self._fit()
        for signal in (session.lab.solved, session.lab.view_changed):
            signal.connect(self._offer_count)
        self._offer_count()

    def _offer_count(self) -> None:
        lab = self.session.lab
        self.go_on.setVisible(lab.solution.may_go_on and not lab.hidden)

    def _count(self) -> None:
        self.session.lab.set_view(tab="count")

    def _fit(self) -> None:
        self._grid.setSpacing(self.session.room.gap)

    def figures(self) -> list[Figure]:
        from chancelab_gui.tabs.play.figures import play_figures

        return play_figures(self.session)
