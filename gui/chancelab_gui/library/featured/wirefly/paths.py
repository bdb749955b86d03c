"""The Paths tab: the paths to each life N, and their terms adding up to p(L)."""

from decimal import Decimal
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPushButton

from chancelab import InputError
from chancelab.parsing import parse_whole
from chancelab.solvers.wirefly.paths import MOST_HEADS, Doubling, Paths, Sum, first_with_choice, path_sum
from chancelab.solvers.wirefly.series import Game, chance_text
from chancelab.tables import Table
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.library.featured.wirefly.path_pictures import (
    OVERLAID,
    count_text,
    doubling_parts,
    path_grid,
    staircase,
)
from chancelab_gui.state.notices import Notice
from chancelab_gui.state.session import Session
from chancelab_gui.state.situation import Situation, Work
from chancelab_gui.tabs.base import Tab
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, button, column, label, row
from chancelab_gui.widgets.field import Field
from chancelab_gui.widgets.picture import Picture, Spot, Spots, heading, picture_card, still

_SUM, _TERMS = "The terms add up", "Term by term"
_COLUMNS = ("N", "paths", "reach N", "then win", "term", "sum so far")
_ROWS = 7
_BEAT_MS = 700


def _words(found: Sum, heads: int) -> str:
    term = found.terms[heads]
    product = f"{chance_text(term.arrive)} to get there × {chance_text(term.finish)} to win"
    return f"N = {term.life}: {product} = {chance_text(term.value)}"


def paint_sum(c: Canvas, found: Sum, heads: int) -> Spots:
    terms = found.terms[: max(found.telling, heads + 2)]
    columns = staircase(c, found.game, terms, found.chance, heads)
    return {index: Spot(box, _words(found, index)) for index, box in columns.items()}


def paint_terms(c: Canvas, found: Sum, heads: int) -> Spots:
    """The rows around N. Those still to be added are grey."""
    first = max(0, min(heads - _ROWS + 3, len(found.terms) - _ROWS))
    head, *lines = c.area.rows(*[1] * (_ROWS + 1))
    weights, spots = (0.55, 1.25, 1.05, 1.05, 1.05, 1.3), {}
    for name, cell in zip(_COLUMNS, head.columns(*weights), strict=True):
        c.text(cell.right - 5, cell.cy, name, 12, c.theme.muted, align="right")
    for index, line in enumerate(lines, first):
        term, own = found.terms[index], index == heads
        if own:
            c.rect(line, c.theme.tint(c.theme.warm), radius=4)
        chances = [chance_text(value, 3) for value in (term.arrive, term.finish, term.value)]
        cells = (str(term.life), count_text(found.counts[index], 7), *chances, chance_text(term.low, 6))
        for words, cell in zip(cells, line.columns(*weights), strict=True):
            ink = c.theme.ink if index <= heads else c.theme.muted
            c.text(cell.right - 5, cell.cy, words, 13, ink, bold=own, align="right", room=cell.w - 6)
        spots[index] = Spot(line.inset(1, 0), _words(found, index))
    return spots


def _table(found: Sum) -> Table:
    """Counts go as text once a spreadsheet would round them."""
    rows = [
        (
            term.life,
            count if count < 10**15 else str(count),
            *map(_cell, (term.arrive, term.finish, term.value, term.low)),
        )
        for term, count in zip(found.terms, found.counts, strict=True)
    ]
    return Table(_TERMS, [name.capitalize().replace(" n", " N") for name in _COLUMNS], rows)


def _cell(chance: Decimal) -> float | str:
    return f"{chance:.15e}" if 0 < chance < Decimal("1e-300") else float(chance)


def _arrow(text: str, name: str, pressed: "partial[None]") -> QPushButton:
    made = button(text, pressed, "arrow", name)
    made.setAccessibleName(name)
    made.setAutoRepeat(True)
    made.setFixedWidth(28)
    return made


class PathsTab(Tab):
    """`paths` are those to the chosen N. `number` is the one on show, unless they are overlaid."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.found: Sum | None = None
        self.paths: Paths | None = None
        self.number = 0
        self.title = heading()
        self.grid, self.terms = Picture(session, "Paths on the grid"), Picture(session, _TERMS)
        self.sum = Picture(session, _SUM, "Click a bar, or a row below, to see its paths.")
        self.end = Field("The life N at which the paths end", self._enter_end, self._complain)
        self.which = Field("The number of the path", self._enter_number, self._complain)
        self.end.setFixedWidth(48)
        self.which.setMinimumWidth(64)
        self.which.setMaximumWidth(96)
        self.nearer, self.further = (
            _arrow(t, n, partial(self._move_end, s))
            for t, n, s in (("−", "Smaller N", -1), ("+", "Larger N", 1))
        )
        self.previous, self.next = (
            _arrow(t, n, partial(self._move_path, s))
            for t, n, s in (("‹", "Previous path", -1), ("›", "Next path", 1))
        )
        self.overlay = button("Overlay", self._refresh, tip=f"Show up to {OVERLAID} paths at once")
        self.overlay.setCheckable(True)
        self.overlay.setChecked(True)
        self.add_up = button("", self._toggle_adding, "small", "Add the terms one at a time")
        self._timer = QTimer(self, interval=_BEAT_MS)
        self._timer.timeout.connect(self._add_one)
        ends = (label("N"), self.nearer, self.end, self.further)
        controls = row(
            *ends,
            STRETCH,
            label("Path"),
            self.previous,
            self.which,
            self.next,
            STRETCH,
            self.overlay,
            margins=(0, 6, 0, 0),
        )
        right = column(
            (picture_card(heading(_SUM), self.sum, self.add_up), 4),
            (picture_card(heading(_TERMS), self.terms), 3),
            gap=14,
        )
        self.setLayout(row((picture_card(self.title, self.grid, foot=controls), 6), (right, 5), gap=14))
        for picture in (self.sum, self.terms):
            picture.picked.connect(self._pick)
        self.which.setPlaceholderText("number")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._move_path(1 if key == Qt.Key.Key_Right else -1)
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._move_end(1 if key == Qt.Key.Key_Up else -1)
        else:
            super().keyPressEvent(event)

    def load(self) -> None:
        self._stop()
        self.found = self.paths = None
        game = Game.of(self.session.lab.experiment.values)
        self.session.lanes["tab"].request(
            path_sum, game, on_value=self._accept, on_error=self.session.notices.report
        )

    def leave(self) -> None:
        self._stop()
        if self.found is None:
            self.session.lanes.cancel("tab")
            self.invalidate()

    def _accept(self, found: Sum) -> None:
        self.found = found
        self._go(first_with_choice(found.counts))

    def _go(self, heads: int) -> None:
        if self.found:
            self.paths, self.number = Paths(self.found.game, min(max(heads, 0), MOST_HEADS)), 0
            self._refresh()

    def _pick(self, heads: int) -> None:
        self._stop()
        self._go(heads)

    def _move_end(self, step: int) -> None:
        if self.paths:
            self._pick(self.paths.heads + step)

    def _enter_end(self, text: str) -> None:
        if self.found:
            game = self.found.game
            heads, spare = divmod(
                parse_whole(text, "N", game.life, game.life_after(MOST_HEADS)) - game.life, game.gain
            )
            if spare:
                raise InputError(
                    f"N must be {game.life} plus a multiple of {game.gain}, the life gained per wirefly."
                )
            self._pick(heads)

    def _move_path(self, step: int) -> None:
        if self.paths and self.paths.count:
            first = self.overlay.isChecked() and step > 0
            self._show_path((self.number + (0 if first else step)) % self.paths.count)

    def _enter_number(self, text: str) -> None:
        if self.paths and self.paths.count and text.strip():
            self._show_path(parse_whole(text, "The path's number", 1, self.paths.count) - 1)

    def _show_path(self, number: int) -> None:
        self._stop()
        self.number = number
        self.overlay.setChecked(False)
        self._refresh()

    def _complain(self, problem: str) -> None:
        self.session.notices.show(Notice(problem, True) if problem else None)

    def _toggle_adding(self) -> None:
        if self._timer.isActive():
            self._stop()
        elif self.found:
            self._timer.start()
            self.add_up.setText("Stop")
            self._go(0)

    def _add_one(self) -> None:
        if self.found and self.paths:
            self._go(self.paths.heads + 1)
            if self.paths.heads >= self.found.telling - 1:
                self._stop()

    def _stop(self) -> None:
        self._timer.stop()
        self.add_up.setText("Add them up")

    @property
    def _shown(self) -> int | None:
        return None if self.overlay.isChecked() else self.number

    def _refresh(self) -> None:
        if not (self.found and self.paths is not None):
            return
        found, paths = self.found, self.paths
        end = found.game.life_after(paths.heads)
        self.title.setText(_title(found, paths, self._shown))
        self.grid.show_picture(partial(path_grid, paths=paths, number=self._shown, doubling=True))
        step = Doubling.at(found.game, paths.heads)
        equation = " ".join(filter(None, doubling_parts(found.game, step))) if step else ""
        self.grid.setAccessibleDescription(f"{self.title.text()}. {equation}".strip())
        self.sum.show_picture(partial(paint_sum, found=found, heads=paths.heads))
        self.terms.show_picture(partial(paint_terms, found=found, heads=paths.heads))
        self.end.show_value(str(end))
        self.which.show_value("" if self._shown is None or not paths.count else f"{self.number + 1:,}")
        self.nearer.setEnabled(paths.heads > 0)
        self.further.setEnabled(paths.heads < MOST_HEADS)
        for control in (self.previous, self.which, self.next):
            control.setEnabled(paths.count > 0)

    def figures(self) -> list[Figure]:
        return (
            path_figures(self.found, self.paths, self._shown) if self.found and self.paths is not None else []
        )


def _title(found: Sum, paths: Paths, number: int | None) -> str:
    end, count = found.game.life_after(paths.heads), count_text(paths.count)
    count = count if count.startswith("≈") else f"= {count}"
    words = f"a({found.game.life}, {end}) {count} {'path' if paths.count == 1 else 'paths'}"
    return words + (f", {OVERLAID} of them shown" if number is None and paths.count > OVERLAID else "")


def path_figures(found: Sum, paths: Paths, number: int | None) -> list[Figure]:
    """`number` is the path on show, or None for an overlay."""
    table = partial(_table, found)
    grid = partial(path_grid, paths=paths, number=number, doubling=True)
    return [
        Figure("paths", "Paths on the grid", _title(found, paths, number), (620, 480), grid, table),
        Figure(
            "paths-sum",
            _SUM,
            _SUM,
            (720, 400),
            still(partial(paint_sum, found=found, heads=paths.heads)),
            table,
        ),
    ]


def work_out(now: Situation, work: Work) -> list[Figure]:
    (found,) = work(path_sum, Game.of(now.experiment.values))
    return path_figures(found, Paths(found.game, min(first_with_choice(found.counts), MOST_HEADS)), None)
