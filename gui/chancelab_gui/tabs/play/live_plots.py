"""The histogram and the two-way table, joined to a session, for the Play tab and for presenting."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QShowEvent

from chancelab import InputError
from chancelab_gui.drawing.plots.bars import Column
from chancelab_gui.drawing.plots.histogram_view import HistogramPlot
from chancelab_gui.drawing.plots.two_way import Place
from chancelab_gui.drawing.plots.two_way_view import TwoWayPlot
from chancelab_gui.drawing.plots.views import Plot
from chancelab_gui.state.session import Session
from chancelab_gui.state.stagger import Stagger
from chancelab_gui.tabs.play import asking, charts, examples

NONE_YET = "No trial has landed there yet."


class Dresser(QObject):
    """Keeps a plot in the session's theme."""

    def __init__(self, session: Session, plot: Plot[Any]) -> None:
        super().__init__(plot)
        self._appearance, self._plot = session.appearance, plot
        session.appearance.changed.connect(self._dress)
        self._dress()

    def _dress(self) -> None:
        self._plot.set_look(self._appearance.theme, self._plot.zoom)


class LiveHistogram(HistogramPlot):
    """One that is `titled` names its measure itself."""

    def __init__(self, session: Session, titled: bool = False) -> None:
        super().__init__()
        self._session, self._titled, lab = session, titled, session.lab
        self.picked.connect(self._replay_from)
        self.selected.connect(self._ask)
        self.zoomed.connect(self._zoom)
        Dresser(session, self)
        Stagger(session, 2, self.grow, self)
        for signal in (lab.solved, lab.dragged, lab.view_changed, session.player.changed):
            signal.connect(self.grow)
        self.grow()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.grow()

    def grow(self) -> None:
        """Behind another tab it waits, or it would slow each key on the odds desk."""
        lab = self._session.lab
        if lab.asking or (self.window().isVisible() and not self.isVisible()):
            return
        data = charts.live_histogram_data(self._session)
        if self._titled and not data.x_label:
            data = replace(data, x_label=lab.statement.charts[lab.measure])
        self.show_data(data, not self._session.appearance.reduced_motion)

    def _replay_from(self, picked: Column) -> None:
        if not picked.examples:
            self._session.notices.confirm(NONE_YET)
        examples.show_another(self._session, picked.examples)

    def _ask(self, left: float, right: float, outside: bool, dragging: bool) -> None:
        lab, bars = self._session.lab, self.data.bars
        tallied = charts.tallied_axis(self._session)
        if bars and tallied:
            text = asking.dragged_text(lab.asked.measure(lab.measure), bars, tallied, left, right, outside)
            try:
                if text and (text,) != lab.asked.inquiry.questions[:1]:
                    asking.ask(lab, text, dragging)
            except InputError as error:
                self._session.notices.report(error)

    def _zoom(self, ends: tuple[float, ...]) -> None:
        self._session.lab.set_view(zoom=ends)


class LiveTable(TwoWayPlot):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, lab = session, session.lab
        self.picked.connect(self._act)
        Dresser(session, self)
        Stagger(session, 3, self._refresh, self)
        for signal in (lab.solved, lab.view_changed, session.player.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        lab = self._session.lab
        if not lab.asking and (lab.pair or self.data.source):
            self.show_data(charts.live_table_data(self._session))

    def _act(self, place: Place, trial: int) -> None:
        """A second click on a row takes its condition off again."""
        session, lab, seen = self._session, self._session.lab, self.data.seen
        if None not in place or trial:
            trial = trial or (int(seen.examples[place]) if seen and seen.examples is not None else 0)
            session.player.show(trial) if trial else session.notices.confirm(NONE_YET)
        elif lab.pair:
            side = int(place[0] is None)
            given = asking.slot_text(
                lab.asked.measure(lab.pair[side]), self.data.axes[side], place[side] or 0
            )
            try:
                lab.ask(*lab.asked.inquiry.questions, given="" if given == lab.asked.inquiry.given else given)
            except InputError as error:
                session.notices.report(error)
