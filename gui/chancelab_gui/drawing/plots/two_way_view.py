"""The two-way table on screen."""

from PySide6.QtCore import Signal

from chancelab_gui.drawing.plots.two_way import Place, TwoWayChart
from chancelab_gui.drawing.plots.two_way_data import TwoWayData
from chancelab_gui.drawing.plots.views import Plot


class TwoWayPlot(Plot[TwoWayChart]):
    picked = Signal(object, int)
    """A `Place` was clicked, or chosen by keyboard, with the trial of its dot or else 0."""

    def __init__(self) -> None:
        super().__init__(TwoWayChart(TwoWayData(), interactive=True), "Two measures")
        self._cursor: Place | None = None

    @property
    def data(self) -> TwoWayData:
        return self.chart.data

    def show_data(self, data: TwoWayData) -> None:
        chart = TwoWayChart(data, interactive=True)
        chart.cursor = self.chart.cursor
        self.show_chart(chart)

    def pick(self) -> None:
        if place := self.chart.pointed():
            self.picked.emit(place, self.chart.pointed_trial())

    def move_cursor(self, across: int, up: int) -> bool:
        """The names of the rows and of the columns are stops too."""
        if self.data.source is None:
            return False
        stops: list[list[int | None]] = [[None, *each] for each in self.chart.slots]
        moves, start = (-up if self.chart.is_table else up, across), self._cursor or (None, None)
        row, column = (
            each[((each.index(at) if at in each else 0) + move) % len(each)]
            for each, at, move in zip(stops, start, moves, strict=True)
        )
        self.chart.cursor = self._cursor = (
            (stops[0][1], None) if row is None and column is None else (row, column)
        )
        self.setAccessibleDescription(". ".join(self.data.describe(*self._cursor)))
        return True

    def show_cursor(self, shown: bool) -> None:
        self.chart.cursor = self._cursor if shown else None
