"""The cards of the Play tab."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QGridLayout, QWidget

from chancelab import NoStrategy
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.base import Tab
from chancelab_gui.tabs.play.flight import Flight
from chancelab_gui.tabs.play.plot_cards import ConvergenceCard, HistogramCard
from chancelab_gui.tabs.play.question_bar import QuestionBar
from chancelab_gui.tabs.play.results import Results
from chancelab_gui.tabs.play.run_controls import RunControls
from chancelab_gui.tabs.play.stage_tool import StageTool
from chancelab_gui.tabs.play.stage_view import StageView
from chancelab_gui.tabs.play.table_card import TableCard
from chancelab_gui.tabs.play.transport import Transport
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, Item, button, column, frame, row
from chancelab_gui.widgets.slot import Slot

_AFTER_DRAG_MS = 100


class PlayTab(Tab):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.stage, self.transport = StageView(session), Transport(session, actions)
        self.results, self.run_controls = Results(session), RunControls(session, actions)
        self.histogram, self.convergence = HistogramCard(session, actions), ConvergenceCard(session, actions)
        grid = self._grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        self.go_on = button("Count for longer", self._count, "link", "Go on, with a larger budget")
        self.under_results = Slot(column(row(self.go_on, STRETCH, margins=(18, 0, 0, 0)), gap=0))
        cards: list[tuple[QWidget, Item, QWidget]] = [
            (self.stage, 0, self.transport),
            (self.results, self.under_results.layout, self.run_controls),
        ]
        for place, (top, between, foot) in enumerate(cards):
            picture = column((top, 1), margins=(3, 3, 3, 0))
            grid.addWidget(
                frame("card", column((picture, 1), between, frame("rule"), foot, gap=0)),
                0,
                2 * place,
                1,
                2 - place,
            )
        self.stage_tool = StageTool(session, self.stage)  # Its room comes from the histogram.
        self.transport.menu.addAction(self.stage_tool.action)
        self.question = QuestionBar(session, actions)
        self.question.setProperty("role", "card")
        self.question.dismissed.connect(self._end_question)
        self.table: TableCard | None = None
        self._wants_question = False
        self._after_drag = QTimer(self, singleShot=True, interval=_AFTER_DRAG_MS)
        self._after_drag.timeout.connect(self._arrange)
        grid.addWidget(self.question, 1, 0, 1, 3)
        self._left, self._has_table = column(self.stage_tool, (self.histogram, 1), gap=10), False
        grid.addLayout(self._left, 2, 0, 1, 2)
        grid.addWidget(self.convergence, 2, 2)
        for place, stretch in enumerate((22, 4, 14)):
            grid.setColumnStretch(place, stretch)
        grid.setRowStretch(0, 13)
        grid.setRowStretch(2, 10)
        self.flight = Flight(session, self.stage, self.histogram.plot, self)
        self.setFocusProxy(self.stage)
        session.room.changed.connect(self._fit)
        self._fit()
        for signal in (session.lab.solved, session.lab.view_changed, session.player.changed):
            signal.connect(self._offer_count)
        self._offer_count()
        session.lab.view_changed.connect(self._arrange)
        actions["ask"].triggered.connect(self._begin_question)
        actions["formula"].triggered.connect(self._begin_formula)

    def _begin_question(self, _: bool = False, formula: bool = False) -> None:
        if self.isVisible():
            self._wants_question = True
            self._arrange()
            self.question.take_keys(formula)

    def _end_question(self) -> None:
        self._wants_question = False
        self._arrange()

    def _begin_formula(self) -> None:
        self._begin_question(formula=True)

    def _arrange(self) -> None:
        """In a short window the question bar waits until it is wanted. The bars never move during a drag."""
        lab = self.session.lab
        is_shown = not self.session.room.short or self._wants_question or bool(lab.asked.inquiry)
        if is_shown and self.question.isHidden() and self.isVisible() and QGuiApplication.mouseButtons():
            self._after_drag.start()
        else:
            self.question.dismiss.setVisible(self.session.room.short and not lab.asked.inquiry)
            self.question.setVisible(is_shown)
            self.histogram.ask.setVisible(not is_shown)
            self.session.room.set_crowded(self.session.room.short and is_shown)
        if lab.pair and self.table is None:
            self.table = TableCard(self.session, self.commands)
            self._grid.addWidget(self.table, 2, 1, 1, 2)
            QWidget.setTabOrder(self.histogram.plot, self.table.rows)
        if self.table and self._has_table != bool(lab.pair):  # It takes some of the histogram's room.
            self._has_table = bool(lab.pair)
            self._grid.removeItem(self._left)
            self._left.setParent(None)
            self._grid.addLayout(self._left, 2, 0, 1, 2 - self._has_table)
            self.convergence.setVisible(not self._has_table)
            self.table.setVisible(self._has_table)

    def _offer_count(self) -> None:
        lab = self.session.lab
        self.go_on.setText("Search for longer" if self._lacks_strategy else "Count for longer")
        self.go_on.setVisible(lab.solution.may_go_on and not lab.veiled)

    def _count(self) -> None:
        self.session.lab.set_view(tab="strategy" if self._lacks_strategy else "count")

    @property
    def _lacks_strategy(self) -> bool:
        return isinstance(self.session.player.problem, NoStrategy)

    def _fit(self) -> None:
        self._grid.setHorizontalSpacing(self.session.room.gap)
        self._grid.setVerticalSpacing(min(self.session.room.gap, 10))
        self._arrange()

    def figures(self) -> list[Figure]:
        from chancelab_gui.tabs.play.figures import play_figures

        return play_figures(self.session)
