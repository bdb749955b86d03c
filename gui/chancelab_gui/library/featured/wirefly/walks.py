"""The Walks tab: a heat map of where replayed trials go, and where they win."""

import math
from functools import partial

from chancelab.library.featured._wirefly_replays import WALK_SECONDS, WALKS, Cell, Walks, map_walks
from chancelab.tables import Table
from chancelab.wording import percent, plural
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.kit import Box, Canvas, Graph, badge, clamp, translucent
from chancelab_gui.library.featured.wirefly.stage import X_LABEL
from chancelab_gui.state.session import Session
from chancelab_gui.state.situation import Situation, Work, last
from chancelab_gui.tabs.base import Tab
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import label, row
from chancelab_gui.widgets.picture import Picture, Spot, Spots, heading, picture_card, still

_TITLE = "Where walks go, and where they win"


def source(walks: Walks) -> str:
    return f"Replays of the first {plural(walks.trials, 'trial')} of seed {walks.seed}"


def _extent(walks: Walks, cell: Cell) -> tuple[int, int, int, int]:
    """The lowest and highest life in a cell, and the fewest and most wireflies."""
    (column, level), (wide, tall), game = cell, walks.cell, walks.game
    lives = game.life_after(column * wide), game.life_after((column + 1) * wide - 1)
    return *lives, level * tall, (level + 1) * tall - 1


def _words(walks: Walks, cell: Cell) -> str:
    low, high, fewest, most = _extent(walks, cell)
    life = f"Life {low:,}" + (f" to {high:,}" if high > low else "")
    army = (f"{fewest:,} to " if most > fewest else "") + plural(most, "wirefly", "wireflies")
    visits, wins = walks.visits[cell], walks.wins.get(cell, 0)
    share = percent(visits / walks.trials, decimals=1)
    won = f", and {wins:,} won here" if wins else ""
    counts = f"{plural(visits, 'walk')} came here ({share}){won}"
    return f"{life}, {army}: {counts}. Click for trial {walks.examples[cell]:,}."


def paint_walks(c: Canvas, walks: Walks) -> Spots:
    theme, game, (wide, tall) = c.theme, walks.game, walks.cell
    _, last, _, top = _extent(walks, (walks.size[0] - 1, walks.size[1] - 1))
    left, right = game.life - game.gain / 2, last + game.gain / 2
    graph = Graph(c.area.inset(0, 24, 0, 0), (left, right), (-0.5, top + 0.5), X_LABEL, "wireflies", 32)
    graph.frame(c, whole_x=True, whole_y=True)
    w, h = wide * game.gain * graph.x.unit, tall * graph.y.unit
    if game.edge > 0:
        ends = [graph(x, x / game.edge) for x in (left, right)]
        with c.clipped(graph.plot):
            corners = [(graph.plot.right, min(ends[1][1], 0)), (graph.plot.x, min(ends[0][1], 0))]
            c.polygon([*ends, *corners], translucent(theme.good, 0.1))
            c.line(ends[0], ends[1], theme.good, 2)
    spots = {}
    for cell, visits in sorted(walks.visits.items()):
        box = Box(graph.plot.x + cell[0] * w, graph.plot.bottom - (cell[1] + 1) * h, w, h)
        wins, heat = walks.wins.get(cell, 0), _heat(visits, walks)
        inner = box.inset(0.8, 0.8)
        if wins:
            c.rect(inner, theme.good, theme.ink, 1.5, radius=min(w, h) / 2)
        else:
            c.rect(inner, theme.tint(theme.cool, heat), radius=2)
        words = f"{wins or visits:,}"
        if h >= 13 and c.text_width(words, 12, bool(wins)) <= w - 3 and (wins or w >= 36):
            ink = theme.on_colour if wins or heat > 0.68 else theme.ink
            c.text(box.cx, box.cy, words, 12, ink, bold=bool(wins))
        spots[cell] = Spot(box, _words(walks, cell))
    if len(walks.visits) == 1 and not walks.won:
        words = (
            "Every trial gives up before its first flip"
            if game.edge > 0
            else "No streak can win, so no coin is flipped"
        )
        badge(c, graph.plot.cx, graph.plot.cy, words, theme.warm, solid=False)
    _key(c, walks)
    return spots


def _heat(visits: int, walks: Walks) -> float:
    """A log scale, so that a single walk still shows."""
    return 0.1 + 0.9 * math.pow(clamp(math.log(visits) / math.log(max(walks.trials, 2))), 1.5)


def _key(c: Canvas, walks: Walks) -> None:
    theme, y = c.theme, c.area.y + 11
    x = c.area.x + c.text(c.area.x, y, "Walks through a cell: 1", 12, theme.muted, align="left") + 6
    for step in range(8):
        heat = _heat(round(walks.trials ** (step / 7)), walks)
        c.rect(Box(x + 13 * step, y - 6, 12, 12), theme.tint(theme.cool, heat), radius=2)
    x += 108 + c.text(x + 108, y, f"{walks.trials:,} (log scale)", 12, theme.muted, align="left") + 24
    c.rect(Box(x, y - 6, 22, 12), theme.good, theme.ink, 1.2, radius=6)
    beyond = walks.won - sum(walks.wins.values())
    words = f"Wins: {walks.won:,}" + (f", {beyond:,} of them off the map" if beyond else "")
    c.text(x + 28, y, words, 12, theme.muted, align="left", room=c.area.right - x - 28)


def _table(walks: Walks) -> Table:
    rows = [
        (*_extent(walks, cell), count, walks.wins.get(cell, 0))
        for cell, count in sorted(walks.visits.items())
    ]
    columns = ("Life from", "Life to", "Wireflies from", "Wireflies to", "Walks", "Wins")
    return Table(source(walks), columns, rows)


class WalksTab(Tab):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.walks: Walks | None = None
        self.source = label(role="muted")
        self.map = Picture(session, _TITLE, "Point at a cell for its counts, or click it to replay a walk.")
        self.map.picked.connect(self._replay)
        self.setLayout(row(picture_card(heading(_TITLE), self.map, self.source)))
        # This follows a change of seed as well as one of parameters.
        session.lab.experiment_changed.disconnect(self.invalidate)
        session.lab.restarted.connect(self.invalidate)

    def load(self) -> None:
        lab, self.walks = self.session.lab, None
        self.source.setText("Replaying…")
        self.map.show_picture(None)
        self.session.lanes["tab"].request(
            map_walks, lab.experiment, lab.seed, on_value=self._accept, on_error=self.session.notices.report
        )

    def leave(self) -> None:
        if not (self.walks and self.walks.done):
            self.session.lanes.cancel("tab")
            self.invalidate()

    def _accept(self, walks: Walks) -> None:
        self.walks = walks
        cut = f": all that {WALK_SECONDS:g} seconds allow" if walks.trials < WALKS else ""
        self.source.setText(source(walks) + (cut if walks.done else "…"))
        self.map.show_picture(partial(paint_walks, walks=walks))

    def _replay(self, cell: Cell) -> None:
        if self.walks and cell in self.walks.examples:
            self.session.player.show(self.walks.examples[cell])
            self.session.lab.set_view(tab="play")

    def figures(self) -> list[Figure]:
        return walk_figures(self.walks) if self.walks else []


def walk_figures(walks: Walks) -> list[Figure]:
    title = f"{_TITLE}. {source(walks)}"
    return [
        Figure(
            "walks",
            _TITLE,
            title,
            (860, 480),
            still(partial(paint_walks, walks=walks)),
            partial(_table, walks),
        )
    ]


def work_out(now: Situation, work: Work) -> list[Figure]:
    return walk_figures(last(work(map_walks, now.experiment, now.seed)))
