"""The Digits tab: proven digits of p(L), with a table and a plot against L."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QGuiApplication

from chancelab.solvers.wirefly.digits import MAX_DIGITS, SECONDS, Proofs, Proven, listed_lives, proofs
from chancelab.solvers.wirefly.series import Game
from chancelab.tables import Table
from chancelab.wording import plural
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.kit import Box, Canvas, Graph
from chancelab_gui.state.session import Session
from chancelab_gui.state.situation import Situation, Work, last
from chancelab_gui.tabs.base import Tab
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import Picker, button, column, label, row
from chancelab_gui.widgets.picture import Picture, Spot, Spots, heading, picture_card, still

_TABLE, _PLOT = "Proven digits by life", "The chance against life"
_BLOCK = 10
_MORE = "..."  # A single "…" is how the canvas marks text that did not fit.
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _written(proven: Proven) -> str:
    lead, digits, power = proven.parts()
    return f"{lead}{digits}{'' if proven.exact else _MORE}{power}"


def paint_digits(c: Canvas, proven: Proven) -> None:
    """In blocks of ten, as large as fits, with the count so far at the end of each line."""
    lead, digits, power = proven.parts()
    if not digits:
        c.text(c.area.cx, c.area.cy, f"p({proven.life}) = {lead}{power}", 44, c.theme.good, bold=True)
        return
    times = f" × 10{power[1:].translate(_RAISED)}" if power else ""
    start = f"p({proven.life}) = {lead}{digits[:_BLOCK]}{_MORE}{times}"
    c.text(c.area.x, c.area.y + 16, start, 24, c.theme.good, bold=True, align="left", room=c.area.w)
    c.text(c.area.x, c.area.y + 44, "The digits after the point:", 12, c.theme.muted, align="left")
    blocks = [digits[start : start + _BLOCK] for start in range(0, len(digits), _BLOCK)]
    body = c.area.inset(0, 56, 40, 0)

    def size_for(across: int) -> float:
        return min(30, body.w / across / 7.2, body.h / math.ceil(len(blocks) / across) / 1.3)

    across = max((2, 4, 5, 6, 8, 10), key=size_for)
    size, lines = int(size_for(across)), math.ceil(len(blocks) / across)
    pitch = min(body.h / lines, 1.9 * size)
    for index, block in enumerate(blocks):
        line, place = divmod(index, across)
        y = body.y + (line + 0.5) * pitch
        c.text(body.x + place * body.w / across, y, block, size, align="left")
        if place == 0:
            count = min(len(digits), (line + 1) * across * _BLOCK)
            c.text(c.area.right, y, f"{count:,}", min(11, size), c.theme.muted, align="right")


def paint_table(c: Canvas, rows: Sequence[Proven], game: Game) -> Spots:
    head, *lines = c.area.rows(*[1] * (len(listed_lives(game)) + 1))
    size, spots = min(14, max(11, head.h - 3)), {}
    c.text(head.x + 40, head.cy, "life L", 12, c.theme.muted, align="right")
    c.text(head.x + 64, head.cy, "p(L), cut off and not rounded", 12, c.theme.muted, align="left")
    for proven, box in zip(rows, lines, strict=False):
        own = proven.life == game.life
        if own:
            c.rect(box, c.theme.tint(c.theme.good), radius=4)
        c.text(box.x + 40, box.cy, str(proven.life), size, bold=own, align="right")
        words = _written(proven) + (" exactly" if proven.exact else "")
        c.text(box.x + 64, box.cy, words, size, bold=own, align="left", room=box.w - 68)
        spots[proven.life] = Spot(box.inset(1, 0), f"p({proven.life}) = {words}")
    return spots


def paint_plot(c: Canvas, rows: Sequence[Proven], game: Game, log: bool) -> Spots:
    """On a log scale, a chance of 0 has no point."""
    heights = {r: float(r.low.log10() if log else r.low) for r in rows if r.low or not log}
    span = (min(-1, math.floor(min(heights.values(), default=0))), 0) if log else (0, 1)
    graph = Graph(c.area, (0, listed_lives(game)[-1]), span, "the opponent's life, L", "p(L)", 44)
    if log:
        graph.frame(c, whole_x=True, whole_y=True, y_text=lambda power: f"1e{power:.0f}" if power else "1")
    else:
        graph.frame(c, whole_x=True)
    graph.curve(c, [(proven.life, height) for proven, height in heights.items()], c.theme.good)
    spots = {}
    for proven, height in heights.items():
        x, y = graph(proven.life, height)
        if proven.life == game.life:
            c.circle(x, y, 7, c.theme.card, c.theme.ink, 1.8)
        c.circle(x, y, 3.5, c.theme.good)
        spots[proven.life] = Spot(Box.around(x, y, 18, 18), f"p({proven.life}) = {_written(proven)}")
    return spots


def _table(title: str, rows: Sequence[Proven]) -> Table:
    cells = [(row.life, str(row), "all" if row.exact else len(row.digits)) for row in rows]
    return Table(title, ("Life", "Chance of winning", "Significant digits proven"), cells)


class DigitsTab(Tab):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.found: Proofs | None = None
        self._wanted, self._busy = MAX_DIGITS, False
        self.digits = Picture(session, "Proven digits")
        self.table = Picture(session, _TABLE)
        self.plot = Picture(session, _PLOT, "Click a point, or a row above, to play from that life.")
        self.status = label(role="muted", wrap=True)
        self.length = Picker(
            "How many digits",
            self._ask_for,
            {str(n): f"{n:,} digits" for n in (50, 100, 250, 500, MAX_DIGITS)},
        )
        self.length.select(str(self._wanted))
        self.copy = button("Copy", self._copy, tip="Copy every proven digit")
        left = picture_card(
            heading("The chance of winning"), self.digits, self.length, self.copy, foot=self.status
        )
        plot = picture_card(heading(_PLOT), self.plot, actions.button("log", "Log", "small"))
        right = column((picture_card(heading(_TABLE), self.table), 4), (plot, 3), gap=14)
        self.setLayout(row((left, 3), (right, 2), gap=14))
        for picture in (self.table, self.plot):
            picture.picked.connect(self._play_from)
        session.lab.view_changed.connect(self._refresh)

    @property
    def _game(self) -> Game:
        return Game.of(self.session.lab.experiment.values)

    def load(self) -> None:
        self.found, self._busy = None, True
        self.session.lanes["tab"].request(
            proofs, self._game, self._wanted, on_value=self._accept, on_error=self._fail, on_done=self._finish
        )

    def leave(self) -> None:
        if self._busy:
            self._busy = False
            self.session.lanes.cancel("tab")
            self.invalidate()

    def _ask_for(self, digits: str) -> None:
        self._wanted = int(digits)
        self.load()

    def _play_from(self, life: int) -> None:
        self.session.lab.change(life=life)

    def _accept(self, found: Proofs) -> None:
        self.found = found
        self._refresh()

    def _finish(self) -> None:
        self._busy = False
        self._refresh()

    def _fail(self, error: Exception) -> None:
        self._finish()
        self.session.notices.report(error)

    def _refresh(self) -> None:
        if not (self.found and self.isVisible()):
            return
        (own, rows), game = self.found, self._game
        self.digits.show_picture(partial(paint_digits, proven=own))
        self.digits.setAccessibleDescription(str(own))
        self.table.show_picture(partial(paint_table, rows=rows, game=game))
        self.plot.show_picture(partial(paint_plot, rows=rows, game=game, log=self.session.lab.view.log))
        words = f"{plural(len(own.digits), 'significant digit')} proven"
        if settled := game.settled():
            words = f"This is exact. {settled[1]}"
        elif self._busy:
            words += " so far…"
        elif len(own.digits) < self._wanted:
            words += f": all that {SECONDS:g} seconds allow for this coin and these cards."
        else:
            words += ": a lower and an upper bound agree on every one."
        self.status.setText(words)

    def _copy(self) -> None:
        if self.found:
            QGuiApplication.clipboard().setText(str(self.found.own))
            self.session.notices.confirm(f"Copied {plural(len(self.found.own.digits), 'digit')}.")

    def figures(self) -> list[Figure]:
        return digit_figures(self.now, self.found) if self.found else []


def digit_figures(now: Situation, found: Proofs) -> list[Figure]:
    (own, rows), game = found, Game.of(now.experiment.values)
    title, table = f"Proven digits of p({own.life})", partial(_table, _TABLE, rows)
    plot = still(partial(paint_plot, rows=rows, game=game, log=now.view.log))
    digits = partial(paint_digits, proven=own)
    return [
        Figure("digits", "Proven digits", title, (640, 460), digits, partial(_table, title, [own])),
        Figure(
            "digits-table",
            _TABLE,
            _TABLE,
            (420, 440),
            still(partial(paint_table, rows=rows, game=game)),
            table,
        ),
        Figure("digits-plot", _PLOT, _PLOT, (720, 400), plot, table),
    ]


def work_out(now: Situation, work: Work) -> list[Figure]:
    return digit_figures(now, last(work(proofs, Game.of(now.experiment.values), MAX_DIGITS)))
