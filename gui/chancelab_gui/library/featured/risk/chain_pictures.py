"""Pictures of a battle's Markov chain, and of what follows from it."""

import math

from chancelab.solvers.risk.explained import Chain, Position
from chancelab.wording import number
from chancelab_gui.drawing.kit import Box, Canvas, Graph, Point, between, percent_tick, token, translucent
from chancelab_gui.library.featured.risk.chances import whole_percent

POLICIES = {"most": "most dice", "one": "one die", "threshold": "threshold", "optimal": "optimal"}
_FAINTEST_FLOW = 0.03


class Board:
    """Positions as cells, with attackers to the right and defenders upwards. `extra` do not fight."""

    def __init__(
        self, c: Canvas, attackers: list[int], defenders: list[int], title: str, most: Point, extra: int
    ) -> None:
        room = c.area.inset(62, 28, 8, 40)
        self.w, self.h = min(room.w / len(attackers), most[0]), min(room.h / len(defenders), most[1])
        self.box = box = Box.around(room.cx, room.cy, self.w * len(attackers), self.h * len(defenders))
        self._axes = attackers, defenders
        c.text(box.cx, box.y - 18, title, 13, c.theme.muted, room=room.w)
        for armies in attackers:
            c.text(self((armies, defenders[0]))[0], box.bottom + 11, str(armies + extra), 12, c.theme.muted)
        for armies in defenders:
            c.text(box.x - 6, self((attackers[0], armies))[1], str(armies), 12, c.theme.muted, align="right")
        c.text(box.cx, box.bottom + 30, "attackers", 13, c.theme.warm, bold=True)
        with c.moved(box.x - 24 - 7 * len(str(defenders[-1])), box.cy, -90):
            c.text(0, 0, "defenders", 13, c.theme.cool, bold=True)

    def __call__(self, position: Position) -> Point:
        column, row = (axis.index(armies) + 0.5 for axis, armies in zip(self._axes, position, strict=True))
        return self.box.x + column * self.w, self.box.bottom - row * self.h


def forward_flow(c: Canvas, chain: Chain, extra: int, retreat: int) -> None:
    attackers, defenders = (sorted({position[side] for position in chain.visits}) for side in (0, 1))
    board = Board(c, attackers, defenders, "the chance of passing through each position", (110, 90), extra)
    start, radius = (attackers[-1], defenders[-1]), min(0.37 * board.h, 25)
    c.dots((board(position) for position, chance in chain.visits.items() if not chance), 2.5, c.theme.ghost)
    crowded = len(chain.moves) > 3
    named = min(_FAINTEST_FLOW, float(sorted(chain.moves.values())[-3:][0]))
    for (source, target), flow in sorted(chain.flows.items(), key=lambda item: item[0][0] == start):
        if flow < (named if source == start else _FAINTEST_FLOW):
            continue
        ends = board(source), board(target)
        gap = (radius + 3) / math.dist(*ends)
        lost, killed = source[0] - target[0], source[1] - target[1]
        # An arrow bows round any position that it leaps over.
        bend = (1.1 * radius if lost < killed else -1.1 * radius) * (crowded and math.gcd(lost, killed) > 1)
        colour = c.theme.ink if source == start else translucent(c.theme.muted, 0.5)
        c.arrow(between(*ends, gap), between(*ends, 1 - gap), colour, 1 + 3 * min(flow, 0.6), bend)
    for position, chance in chain.visits.items():
        if position == start:
            token(c, *board(position), radius + 1, c.theme.ink)
            c.text(*board(position), "start", 13, c.theme.card, bold=True)
        elif chance:
            hue = (
                c.theme.warm if not position[1] else c.theme.muted if position[0] > retreat else c.theme.cool
            )
            c.circle(*board(position), radius, c.theme.tint(hue, 0.08 + 0.4 * chance), hue, 1.2)
            words = f"{whole_percent(chance, 1 - chance)}%"
            c.text(*board(position), words, 13, bold=True, room=2 * radius - 2)


def backward_flow(c: Canvas, chain: Chain, extra: int, retreat: int) -> None:
    board = Board(c, *chain.axes, "W, the chance of conquest, in per cent", (84, 72), extra)
    for position in ((a, d) for a in chain.axes[0] for d in chain.axes[1] if a or d):
        won, held = chain.chances[position]
        hue = c.theme.warm if won > held else c.theme.cool
        cell = Box.around(*board(position), board.w - 2, board.h - 2)
        settled = position[0] <= retreat or not position[1]
        start = position == (chain.axes[0][-1], chain.axes[1][-1])
        fill = hue if settled else c.theme.tint(hue, 0.04 + 0.46 * abs(won - held))
        c.rect(cell, fill, c.theme.ink if start else None, 2, radius=4)
        ink = c.theme.on_colour if settled else c.theme.ink
        c.text(
            cell.cx,
            cell.cy,
            whole_percent(won, held),
            15 if min(cell[2:]) > 44 else 12,
            ink,
            bold=settled or start,
        )


def _labelled_ends(c: Canvas, graph: Graph, ends: list[tuple[float, str, int]], chosen: str) -> None:
    """Each curve's name at its right-hand end, moved apart from the others."""
    y = graph.plot.y - 16
    for below, (value, name, series) in enumerate(sorted(ends, reverse=True)):
        y = min(max(graph.y(value), y + 16), graph.plot.bottom - 16 * (len(ends) - below - 1))
        c.text(graph.plot.right + 8, y, name, 13, c.theme.series(series), bold=name == chosen, align="left")


def cliff(c: Canvas, curves: dict[int, list[Point]], balance: float | None) -> None:
    reach = max(curve[-1][0] for curve in curves.values())
    box = c.area.inset(0, 26, 0, 0)
    graph = Graph(box, (0, reach), (0, 1), "attackers for each defender", "chance of conquest")
    graph.frame(c, y_text=percent_tick)
    if balance and balance < reach:
        c.line(graph(balance, 0), graph(balance, 1), c.theme.muted, 1.2, dashed=True)
        c.text(graph.x(balance) + 6, graph.plot.bottom - 12, number(balance, 3), 13, bold=True, align="left")
    for rank, (defenders, curve) in enumerate(curves.items()):
        colour, width = c.theme.series(2 - rank), 1.4 + rank
        graph.curve(c, curve, colour, width, dashed=not rank)
        x = graph.plot.x + rank * graph.plot.w / 3
        c.line((x, 12), (x + 18, 12), colour, width, dashed=not rank)
        c.text(x + 24, 12, f"{defenders} defenders", 12, c.theme.muted, align="left")


def policies(c: Canvas, curves: dict[str, list[float]], chosen: str) -> None:
    box = c.area.inset(0, 6, 66, 0)
    graph = Graph(box, (0, len(curves[chosen])), (0, 1), "armies on each side", "chance of conquest")
    graph.frame(c, whole_x=True, y_text=percent_tick)
    for series, (policy, chances) in enumerate(curves.items()):
        width = 3.2 if policy == chosen else 1.8
        graph.curve(c, list(enumerate(chances, 1)), c.theme.series(series), width, policy == "threshold")
    ends = [
        (chances[-1], POLICIES[policy], series) for series, (policy, chances) in enumerate(curves.items())
    ]
    _labelled_ends(c, graph, ends, POLICIES[chosen])
