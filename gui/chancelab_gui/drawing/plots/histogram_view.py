"""The histogram on screen: its bars grow, and it can be clicked, dragged across and zoomed."""

import math

from PySide6.QtCore import QTimer, Signal

from chancelab_gui.drawing.kit import Point
from chancelab_gui.drawing.plots.histogram import HistogramChart
from chancelab_gui.drawing.plots.histogram_data import HistogramData
from chancelab_gui.drawing.plots.items import Handles
from chancelab_gui.drawing.plots.views import Plot

_FAR = 1e4


class HistogramPlot(Plot[HistogramChart]):
    picked = Signal(object)
    """A `Column` was clicked, or chosen by keyboard. For a dot, it has that trial alone as its example."""
    selected = Signal(float, float, bool, bool)
    """The x of two edges, which may be infinite; whether it is their outside; whether the drag goes on."""
    zoomed = Signal(object)
    """The lowest and highest value to show, or nothing for all."""

    def __init__(self) -> None:
        super().__init__(HistogramChart(HistogramData(), interactive=True), "Histogram")
        self._cursor = 0
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(self._ease)
        self._closed, self._outside = (True, True), False
        self.handles = Handles()
        self.handles.hide()
        self.view_box.addItem(self.handles, ignoreBounds=True)
        self.handles.sigRegionChanged.connect(self._follow_handles)
        self.handles.sigRegionChangeFinished.connect(self._drop_handles)
        self.view_box.setMouseEnabled(x=True, y=False)
        self.view_box.selected.connect(self._select)
        self.view_box.sigRangeChangedManually.connect(self._follow_view)

    @property
    def data(self) -> HistogramData:
        return self.chart.data

    def show_data(self, data: HistogramData, animate: bool = False) -> None:
        """With `animate`, bars grow to their new heights instead of jumping."""
        chart = HistogramChart(data, interactive=True)
        chart.cursor = self.chart.cursor
        is_same = data.bars == self.data.bars and not self._timer.isActive()
        growing = animate and not is_same and self.isVisible() and chart.grow_from(self.chart)
        self.show_chart(chart)
        if not self.handles.held:
            self._place_handles()
        if not growing:
            self._timer.stop()
        elif not self._timer.isActive():
            self._ease()

    def bar_top(self, slot: int) -> Point | None:
        """Where a slot's bar ends, in the widget's pixels."""
        top = self.chart.bar_top(slot)
        return top and (top[0] * self.zoom, top[1] * self.zoom)

    def _ease(self) -> None:
        self._timer.start() if self.chart.ease() else self._timer.stop()
        self.refresh()

    def _place_handles(self) -> None:
        bars, ranges = self.data.bars, self.data.ranges
        cuts = [cut for each in ranges for cut in each]
        self._outside = len(cuts) == 4 and math.isinf(cuts[0]) and math.isinf(cuts[-1])
        cuts = cuts[1:-1] if self._outside else cuts
        self.handles.setVisible(bars is not None and len(cuts) == 2)
        if bars and len(cuts) == 2:
            self._closed = math.isfinite(cuts[0]), math.isfinite(cuts[1])
            left, right = (min(max(bars.x_of_cut(cut), -_FAR), _FAR) for cut in cuts)
            self.handles.place((left, right), self._closed, slides=all(self._closed) and not self._outside)

    def _follow_handles(self, _: object = None, goes_on: bool = True) -> None:
        left, right = self.handles.getRegion()
        ends = left if self._closed[0] else -math.inf, right if self._closed[1] else math.inf
        self.selected.emit(*ends, self._outside, goes_on)

    def _drop_handles(self) -> None:
        self._follow_handles(goes_on=False)
        self._place_handles()

    def _select(self, start: float, end: float, goes_on: bool) -> None:
        """A drag takes in every bar that it touches, and all beyond if it reaches the last."""
        if bars := self.data.bars:
            left, right = bars.touched(min(start, end), max(start, end))
            self.selected.emit(left, right, False, goes_on)

    def _follow_view(self) -> None:
        self.zoomed.emit(self.chart.zoom_for(*self.view_box.viewRange()[0]))
        self.refresh()

    def pick(self) -> None:
        bars, index, dot = self.data.bars, self.chart.pointed(), self.chart.pointed_trial()
        if bars and index is not None:
            column = bars.columns[index]
            self.picked.emit(column._replace(examples=(dot,)) if dot else column)

    def move_cursor(self, across: int, up: int) -> bool:
        bars = self.data.bars
        if bars and across:
            self.chart.cursor = self._cursor = (self._cursor + across) % len(bars.columns)
            self.setAccessibleDescription(". ".join(self.chart.describe(self._cursor)))
        return bool(bars and across)

    def show_cursor(self, shown: bool) -> None:
        self.chart.cursor = self._cursor if shown else None
