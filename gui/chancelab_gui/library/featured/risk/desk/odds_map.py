"""The chance of conquest for every battle up to some size, as a heat map that can be clicked."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from chancelab.library.featured._risk_panels import OddsMap
from chancelab.solvers.risk.explained import Position
from chancelab.solvers.risk.rule_sets import held_by
from chancelab.tables import Table
from chancelab.wording import percent, rarity
from chancelab_gui.drawing.kit import Box, Canvas, Graph, Point, clamp, percent_tick, translucent
from chancelab_gui.drawing.kit.heat import heat_ink, heat_key, heat_map
from chancelab_gui.library.featured.risk.panel import WAITING, ZoomingView, paint_heading
from chancelab_gui.state.session import Session

_MOVES = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Down: (0, -1), Qt.Key.Key_Up: (0, 1)}
PICKS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class Chart(NamedTuple):
    """`trail` ends at the battle to mark, unless that is `over`. An attack needs more than the `reserve`.

    On a path, the defenders are those of the first territory, and the chance is that of taking all `ahead`.
    """

    odds: OddsMap
    trail: Sequence[Position]
    reserve: int
    counted: str
    over: bool
    ahead: int = 1

    @property
    def subject(self) -> str:
        return "conquest" if self.ahead == 1 else f"taking all {self.ahead}"

    def graph(self, area: Box) -> Graph:
        across, up = ((axis[0] - axis.step / 2, axis[-1] + axis.step / 2) for axis in self.odds[:2])
        return Graph(area.inset(0, 0, 46, 0), across, up, margin=44 if up[1] < 1000 else 56)

    def nearest(self, attackers: float, defenders: float) -> Position:
        """The battle on the map that is closest to these armies."""
        across, up = (
            axis[int(clamp(round((armies - axis.start) / axis.step), 0, len(axis) - 1))]
            for axis, armies in zip(self.odds[:2], (attackers, defenders), strict=True)
        )
        return across, up

    def words(self, battle: Position) -> str:
        if battle[0] <= self.reserve:
            return f"{battle[0]:,} against {battle[1]:,}: no army is free to attack"
        chance = self.odds.grid.at(self.odds.attackers.index(battle[0]), self.odds.defenders.index(battle[1]))
        return ", ".join(
            filter(None, [f"{battle[0]:,} against {battle[1]:,}: {percent(*chance)}", rarity(*chance)])
        )

    def table(self, title: str) -> Table:
        rows = [
            (attackers, defenders, *self.odds.grid.at(x, y))
            for x, attackers in enumerate(self.odds.attackers)
            for y, defenders in enumerate(self.odds.defenders)
            if attackers > self.reserve
        ]
        return Table(title, (f"Attackers {self.counted}", "Defenders", "Falls", "Holds"), rows)

    def paint(self, c: Canvas, area: Box | None = None, cursor: Position | None = None) -> None:
        area, theme = (area or c.area).inset(0, 0, 0, 18), c.theme
        graph, (across, up, grid) = self.graph(area), self.odds
        plot, shares = graph.plot, np.where(np.array(across)[:, None] > self.reserve, grid.conquest, np.nan)
        c.rect(plot, theme.faint)
        heat_map(c, plot, shares)
        heat_key(c, Box(plot.right + 10, plot.y, 50, plot.h), 0, 1, percent_tick)
        here = self.trail[-1] if self.trail else (0, 0)
        for value in _labelled(across, here[0], plot.w / (c.text_width(f"{across[-1]:,}", 12, True) + 9)):
            ink = theme.warm if value == here[0] else theme.muted
            c.text(graph.x(value), plot.bottom + 11, f"{value:,}", 12, ink, bold=value == here[0])
        for value in _labelled(up, here[1], plot.h / 15):
            ink = theme.cool if value == here[1] else theme.muted
            c.text(plot.x - 5, graph.y(value), f"{value:,}", 12, ink, bold=value == here[1], align="right")
        c.text(plot.cx, plot.bottom + 29, f"attackers {self.counted}", 12, theme.warm, bold=True)
        with c.moved(area.x + 6, plot.cy, -90):
            c.text(
                0, 0, "defenders" if self.ahead == 1 else "defenders of the first", 12, theme.cool, bold=True
            )
        cell = (plot.w / len(across), plot.h / len(up))
        size = max(9, min(13, 0.62 * cell[0], 0.8 * cell[1]))
        for x, y in np.argwhere(~np.isnan(shares)).tolist():
            # Rounded down, so that a chance just short of 80% does not seem to reach it.
            whole = min(int(100 * shares[x, y] + 1e-9), 99 if grid.failure[x, y] else 100)
            ink = translucent(heat_ink(shares[x, y]), 1 if 0 < whole < 99 else 0.62)
            c.text(*graph(across[x], up[y]), str(whole), size, ink)
        with c.clipped(plot.inset(-4, -4)):
            for battle in self.trail[:-1]:
                if battle[0] in across and battle[1] in up:
                    _ring(c, graph(*battle), cell, 1)
            for battle in () if self.over else self.trail[-1:]:
                _ring(c, graph(*battle), cell, 2.5, warm=True)
            if cursor:
                _ring(c, graph(*cursor), cell, 1.8)


def _labelled(axis: range, chosen: int, room: float) -> range:
    """No more values than there is `room` for, with the `chosen` one among them."""
    stride = math.ceil(len(axis) / max(room, 1))
    return axis[axis.index(chosen) % stride if chosen in axis else 0 :: stride]


def _ring(c: Canvas, centre: Point, cell: Point, width: float, warm: bool = False) -> None:
    """Dark on light, so that it shows on every colour of the map."""
    box = Box.around(*centre, max(cell[0] + width, 4 * width), max(cell[1] + width, 4 * width))
    c.rect(box, None, heat_ink(0), width + 1.6, 3)
    c.rect(box, None, c.theme.warm if warm else heat_ink(1), width, 3)


class MapView(ZoomingView):
    picked = Signal(int, int)

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Map of the chance of conquest", (440, 330))
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.chart: Chart | None = None
        self.pointed: Position | None = None
        self._blank = WAITING

    def show_chart(self, chart: Chart | None, blank: str) -> None:
        """Its numbers take a while to paint, so it is painted again only if it has changed."""
        old = self.chart
        is_same = old[1:] == chart[1:] and old.odds is chart.odds if old and chart else old is chart
        if not is_same or blank != self._blank:
            self.chart, self._blank = chart, blank
            self._point(self.pointed)

    def _room(self) -> Box:
        return Box(0, 34, self.width() / self.zoom, self.height() / self.zoom - 34)

    def _graph(self, chart: Chart) -> Graph:
        return chart.graph(self._room().inset(0, 0, 0, 18))

    def place(self, battle: Position) -> Point:
        """Where a battle is drawn, in pixels."""
        assert self.chart
        x, y = self._graph(self.chart)(*battle)
        return x * self.zoom, y * self.zoom

    def paint(self, c: Canvas) -> None:
        subject = self.chart.subject if self.chart else "conquest"
        paint_heading(c, 1, 8, f"Chance of {subject}, in per cent, rounded down", c.area.w - 2)
        if self.chart is None:
            c.paragraph(self._room(), self._blank, 13, c.theme.muted)
            return
        words = self.accessibleDescription() or "Rings mark this battle. Click another to open it."
        ink = c.theme.ink if self.pointed else c.theme.muted
        c.text(1, 27, words, 13, ink, bold=bool(self.pointed), align="left", room=c.area.w - 2)
        self.chart.paint(c, self._room(), self.pointed)

    def _point(self, armies: Point | None) -> None:
        self.pointed = self.chart.nearest(*armies) if self.chart and armies else None
        self.setAccessibleDescription(self.chart.words(self.pointed) if self.chart and self.pointed else "")
        self.update()

    def _pick(self) -> None:
        if self.chart and self.pointed and self.pointed[0] > self.chart.reserve:
            self.picked.emit(*self.pointed)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.chart is None:
            return
        graph = self._graph(self.chart)
        across = (event.position().x() / self.zoom - graph.plot.x) / graph.plot.w
        up = (graph.plot.bottom - event.position().y() / self.zoom) / graph.plot.h
        x, y = (
            axis.low + share * (axis.high - axis.low) for axis, share in ((graph.x, across), (graph.y, up))
        )
        self._point((x, y) if 0 <= across <= 1 and 0 <= up <= 1 else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._pick()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            self._point(None)
        elif event.type() == QEvent.Type.FocusIn:
            self._point(self._start())
        return super().event(event)

    def _start(self) -> Position:
        p = self.session.lab.experiment.values
        return self.pointed or (p.attackers, held_by(p)[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.chart and (move := _MOVES.get(Qt.Key(event.key()))):
            (attackers, defenders), (across, up, _) = self._start(), self.chart.odds
            self._point((attackers + move[0] * across.step, defenders + move[1] * up.step))
        elif event.key() in PICKS:
            self._pick()
        else:
            super().keyPressEvent(event)
