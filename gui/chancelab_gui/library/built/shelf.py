"""All the sources side by side, with the one in use in front."""

import math

from chancelab.building.meaning import Site, Supply
from chancelab.building.telling import Teller
from chancelab_gui.drawing.kit import Box, Canvas, lerp, phase
from chancelab_gui.drawing.measuring import elided, width_of
from chancelab_gui.drawing.stage import Moment
from chancelab_gui.library.built.history import History
from chancelab_gui.library.built.looks import Looks
from chancelab_gui.library.built.sources.bag import Bag
from chancelab_gui.library.built.sources.base import SourceView, Spot
from chancelab_gui.library.built.sources.data import Numbers, Words
from chancelab_gui.library.built.sources.density import Density
from chancelab_gui.library.built.sources.spinner import Spinner
from chancelab_gui.library.built.sources.thrown import Coin, Die, Pack
from chancelab_gui.library.built.words import LINE, write

_VIEWS: dict[str, type[SourceView]] = {
    "coin": Coin,
    "die": Die,
    "spinner": Spinner,
    "bag": Bag,
    "cards": Pack,
}
_QUIET, _UNUSED = 0.8, 0.38


def _view(supply: Supply) -> type[SourceView]:
    if supply.kind == "data":
        return Numbers if supply.numeric else Words
    return _VIEWS.get(supply.kind, Density)


class Shelf:
    def __init__(self, history: History, looks: Looks) -> None:
        self._history, self._teller = history, Teller(history.plan, history.params)
        self.views = [_view(supply)(history, looks, supply) for supply in history.plan.supplies]
        self._is_titled = len(self.views) > 1 or bool(history.plan.design.sources[0].name.strip())

    def _branch(self, view: SourceView) -> Site | None:
        """The way of an "if" that leads to a source, if nothing else does."""
        is_only = len(view.sites) == 1 and view.sites[0].action.kind == "if"
        return view.sites[0] if is_only else None

    def _cells(self, box: Box) -> list[Box]:
        count = len(self.views)
        rows = max(
            range(1, 4),
            key=lambda rows: min(box.w / math.ceil(count / rows), 0.76 * box.h / rows),
        )
        columns = math.ceil(count / rows)
        rows, width = math.ceil(count / columns), box.w / columns
        extra = LINE * (self._is_titled + any(map(self._branch, self.views))) + 12 * (count > 1)
        height = min(box.h / rows, max(view.height(width) for view in self.views) + extra)
        cells = []
        for at in range(count):
            row, column = divmod(at, columns)
            left = box.cx - min(columns, count - row * columns) * width / 2
            cells.append(Box(left + column * width, box.cy + (row - rows / 2) * height, width, height))
        return cells

    def _front(self, view: SourceView, m: Moment) -> float:
        """From 0 to 1 as it comes into use."""
        steps = self._history.steps
        was, now = (float(at >= 0 and steps[at].site.supply is view.supply) for at in (m.at - 1, m.at))
        return lerp(was, now, phase(m.t, 0, 0.2)) * (1 - phase(m.ending, 0, 0.4))

    def paint(self, c: Canvas, box: Box, m: Moment) -> Spot | None:
        """Gives the spot that the latest draw sets off from."""
        spot, theme, is_alone = None, c.theme, len(self.views) == 1
        has_tags = any(map(self._branch, self.views))
        for view, cell in zip(self.views, self._cells(box), strict=True):
            front, branch, turn = 1 if is_alone else self._front(view, m), self._branch(view), view.turn(m)
            decided = self._history.decided(branch, m.at + m.t) if branch else 0
            is_chosen = bool(branch and self._history.spans[branch])
            if not is_alone:
                with c.faded(front):
                    c.rect(cell.inset(1, 1), theme.tint(theme.cool, 0.06), theme.tint(theme.cool, 0.4), 1, 10)
                cell = cell.inset(3 if cell.w < 110 else 6, 4)
            idle = lerp(_QUIET, _UNUSED, decided * (not is_chosen)) if view.sites else _UNUSED
            with c.faded(lerp(idle, 1, max(front, m.ending * (turn.at >= 0)))):
                if self._is_titled:
                    write(c, cell.cx, cell.y + 9, view.supply.title, cell.w, 13, bold=True)
                    cell = cell.inset(0, LINE + 2 * is_alone, 0, 0)
                if has_tags and cell.h >= 80:
                    if branch:
                        self._paint_tag(c, cell, branch, decided * is_chosen)
                    cell = cell.inset(0, LINE + 2, 0, 0)
                height = min(cell.h, view.height(cell.w))
                found = view.paint(c, Box.around(cell.cx, cell.cy, cell.w, height), turn)
            spot = found if turn.is_now else spot
        return spot

    def _paint_tag(self, c: Canvas, cell: Box, site: Site, lit: float) -> None:
        assert site.action.match
        theme, words = c.theme, "otherwise" if site.branch else f"if {self._teller.match(site.action.match)}"
        words = elided(words, cell.w - 14, bold=True)
        pill = Box.around(cell.cx, cell.y + 9, width_of(words, bold=True) + 14, 18)
        c.rect(pill, theme.tint(theme.cool, lerp(0.14, 1, lit)), radius=9)
        c.text(pill.cx, pill.cy, words, 12, theme.on_colour if lit > 0.5 else theme.cool, bold=True)
