"""The chance of getting past each territory: exact, beside the run's own tally."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent

from chancelab.errors import TooHard
from chancelab.library.featured._risk import armies
from chancelab.library.featured.risk_campaign import passing
from chancelab.model.statistics import wilson
from chancelab.parsing import Number
from chancelab.solvers.risk.armies import counted
from chancelab.tables import Table
from chancelab.wording import percent, plural
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.kit import Box, Canvas, Graph, percent_tick
from chancelab_gui.library.featured.risk.chances import share_texts
from chancelab_gui.library.featured.risk.panel import WAITING, Panel, ZoomingView, card, noted, paint_heading
from chancelab_gui.state.session import Session
from chancelab_gui.state.situation import Situation, Work, last
from chancelab_gui.tabs.play.run_controls import RunControls
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import label, row

_ROWS, _MOST_COLUMNS = 7, 3


class Route(NamedTuple):
    """By territory: its defenders, the chances of getting past it and of not, and the trials that did.

    `exact` is empty while it is unknown, and `blank` then stands in.
    """

    held: Sequence[int]
    exact: Sequence[tuple[Number, Number]]
    passed: Sequence[int]
    trials: int
    blank: str

    @classmethod
    def of(cls, now: Situation, exact: Sequence[tuple[Number, Number]], blank: str) -> "Route":
        held = now.experiment.values.territories
        counts = now.run["taken"].histogram.counts[1:-1] if now.run else ()
        passed = [sum(counts[past:]) for past in range(1, len(held) + 1)]
        return cls(held, exact, passed, sum(counts), blank)

    def cells(self, index: int) -> tuple[str, str, str]:
        """The estimate, its reach and the exact chance."""
        simulated = share_texts(self.passed[index], self.trials) if self.trials else ("–", "")
        return *simulated, percent(*self.exact[index]) if self.exact else self.blank

    def table(self, title: str) -> Table:
        rows = []
        for index, defenders in enumerate(self.held):
            share = self.passed[index] / max(self.trials, 1)
            simulated = (share, *map(float, wilson(share, self.trials))) if self.trials else (None,) * 3
            exact = self.exact[index] if self.exact else (None, None)
            rows.append((index + 1, defenders, *exact, *simulated, self.trials))
        heads = ("Gets past", "Falls short", "Simulated", "95% low", "95% high", "Trials")
        return Table(title, ("Territory", "Defenders", *heads), rows)

    def paint(self, c: Canvas) -> None:
        count = len(self.held)
        columns = min(-(-count // _ROWS), _MOST_COLUMNS)
        rows = -(-count // columns)
        pitch = min(26, 0.62 * c.area.h / (rows + 1))
        chart, table = c.area.inset(1, 0).rows(c.area.h - pitch * (rows + 1), pitch * (rows + 1))
        self._paint_chart(c, chart)
        for number, box in enumerate(table.columns(*[1] * columns, gap=28)):
            indices = range(number * rows, min((number + 1) * rows, count))
            self._paint_rows(c, box._replace(h=pitch), indices)

    def _paint_chart(self, c: Canvas, box: Box) -> None:
        theme, count = c.theme, len(self.held)
        paint_heading(c, box.x, box.y + 8, "The chance of getting past each territory")
        c.text(box.right, box.y + 8, "bars: simulated    rings: exact", 12, theme.muted, align="right")
        graph = Graph(box.inset(0, 22, 0, 4), (0.4, count + 0.6), (0, 1), "territory", margin=42)
        graph.frame(c, whole_x=True, y_text=percent_tick)
        for number, passed in enumerate(self.passed if self.trials else (), 1):
            graph.bar(c, number, passed / self.trials, theme.tint(theme.cool, 0.65), min(1, count / 7))
        points = [(number, float(past)) for number, (past, _) in enumerate(self.exact, 1)]
        graph.curve(c, points, theme.good, 1.5, dashed=True)
        for point in points:
            c.circle(*graph(*point), 5 if count < 20 else 3.5, theme.card, theme.good, 2)

    def _paint_rows(self, c: Canvas, box: Box, indices: range) -> None:
        theme, narrow = c.theme, box.w < 400
        ends = [
            box.x + share * box.w
            for share in ((0.07, 0.27, 0.51, 0.73, 1) if narrow else (0.12, 0.32, 0.57, 0.75, 1))
        ]
        heads = ("No." if narrow else "Territory", "defenders", "simulated", "95%", "exact")
        inks = (theme.ink, theme.ink, theme.cool, theme.muted, theme.good)
        for x, head in zip(ends, heads, strict=True):
            c.text(x, box.cy, head, 11, theme.muted, align="right")
        for line, index in enumerate(indices, 1):
            y, texts = box.cy + line * box.h, (str(index + 1), f"{self.held[index]:,}", *self.cells(index))
            c.line((box.x, y - box.h / 2), (box.right, y - box.h / 2), theme.faint, 1)
            for at, (x, text, ink) in enumerate(zip(ends, texts, inks, strict=True)):
                room = x - ends[at - 1] - 4 if at else None
                c.text(x, y, text, 14 - 2 * narrow, ink, bold=at in (2, 4), align="right", room=room)


class PassingTab(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self._exact: Sequence[tuple[Number, Number]] = ()
        self.view = ZoomingView(session, "The chance of getting past each territory", (940, 440))
        # It comes first, or the keyboard would land in the field for trials when the tab opens.
        self.view.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.note = label(role="muted", wrap=True)
        self.run_controls = RunControls(session, actions)
        self.run_controls.setFixedWidth(360)
        self.setLayout(row(card((self.view, 1), row((self.note, 1), self.run_controls))))
        session.tally.changed.connect(self.refresh)

    def load(self) -> None:
        self._exact = ()
        self.ask(passing, self.session.lab.experiment.values)
        self.refresh()

    def accept(self, value: Sequence[tuple[Number, Number]]) -> None:
        self._exact = value

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    @property
    def route(self) -> Route:
        return Route.of(self.now, self._exact, "–" if self.problem else WAITING)

    def refresh(self) -> None:
        if self.isVisible():
            route = self.route
            spoken = (f"Territory {index + 1}: {route.cells(index)[2]}." for index in range(len(route.held)))
            self.view.draw(route.paint, " ".join(spoken))
            usual = "To get past a territory is to take it and all before it. Press Run to simulate."
            self.note.setText(self.problem or usual)

    def figures(self) -> list[Figure]:
        return route_figures(self.now, self.route)


def route_figures(now: Situation, route: Route) -> list[Figure]:
    p = now.experiment.values
    title = f"RISK: how far {armies(p.attackers)} {counted(p)} will get"
    note = f"{plural(route.trials, 'trial')}, seed {now.seed}" if route.trials else ""
    table = partial(route.table, title)
    figure = Figure("territories", "Territories", title, (980, 560), route.paint, table, note)
    return noted(now.experiment, [figure], "attackers", "territories", "counting")


def work_out(now: Situation, work: Work) -> list[Figure]:
    try:
        exact = last(work(passing, now.experiment.values))
    except TooHard:
        exact = ()
    return route_figures(now, Route.of(now, exact, "–"))
