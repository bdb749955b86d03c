"""Paths on the grid, and the series that they add up to."""

from collections.abc import Sequence
from decimal import Decimal

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPen, QPolygonF

from chancelab.solvers.wirefly.paths import Doubling, Path, Paths, path_chance, path_counts, path_flips
from chancelab.solvers.wirefly.series import Game, Term, chance_text
from chancelab.wording import scientific
from chancelab_gui.drawing.kit import Box, Canvas, Graph, Point, badge, legend, on_circle, token, translucent
from chancelab_gui.drawing.kit.canvas import Align
from chancelab_gui.library.featured.wirefly.stage import X_LABEL, lethal_zone

_DASHES: tuple[list[float], ...] = ([], [3, 2], [0.1, 2], [6, 2, 0.1, 2], [9, 3], [3, 2, 0.1, 2, 0.1, 2])
OVERLAID = len(_DASHES)


def count_text(count: int, digits: int = 12) -> str:
    return f"{count:,}" if count < 10**digits else f"≈ {scientific(count, 3)}"


def flips_text(path: Path, room: int = 30) -> str:
    flips = path_flips(path) or "no flips"
    return flips if len(flips) <= room else f"{flips[: room // 2]}…{flips[-room // 2 + 1 :]}"


def walk_graph(c: Canvas, box: Box, game: Game, heads: int, tallest: int) -> Graph:
    """A grid with its lethal line, for walks of so many `heads` and streaks up to `tallest`."""
    left = game.life - game.gain if game.life > 3 * game.gain else 0
    line = game.needed(heads) if game.edge > 0 else 0
    top = max(line if line <= 2 * tallest + 8 else 0, tallest, 3) + 0.6
    graph = Graph(box, (left, game.life_after(heads + 1)), (0, top), X_LABEL, "wireflies", 28)
    graph.frame(c, whole_x=True, whole_y=True, grid=True)
    lethal_zone(c, graph, game.edge)
    if game.edge > 0 and left / game.edge >= top:
        words = f"lethal at {game.needed():,} wireflies or more ↑"
        badge(c, graph.plot.cx, graph.plot.y + 12, words, c.theme.good, size=12, solid=False)
    return graph


def corners(game: Game, path: Path) -> list[Point]:
    points: list[Point] = [(game.life, 0)]
    for streak in path:
        life = points[-1][0]
        points += [(life, streak), (life + streak * game.gain, 0)]
    return points


def draw_walk(c: Canvas, graph: Graph, game: Game, path: Path) -> None:
    """As on the stage: heads solid and tails dashed."""
    points = [graph(*point) for point in corners(game, path)]
    thin = min(1.0, graph.x.unit * game.gain / 12 + 0.3)
    for foot, peak, landing in zip(points[::2], points[1::2], points[2::2], strict=False):
        c.line(peak, landing, c.theme.warm, 2 * thin, dashed=True)
        c.line(foot, peak, c.theme.cool, 3.5 * thin)
    c.dots(points, 3 * thin, c.theme.ink)


def draw_finish(c: Canvas, graph: Graph, game: Game, heads: int) -> None:
    """The winning streak from the foot of the last column."""
    if game.edge > 0 and game.life:
        life, army = game.life_after(heads), game.needed(heads)
        c.arrow(graph(life, 0), graph(life, min(army, graph.y.high)), c.theme.good, 3)
        if army > graph.y.high:
            words = f"on up to {army:,}"
            x = graph.x(life) + (8 if heads == 0 else -8)
            align: Align = "left" if heads == 0 else "right"
            c.text(x, graph.plot.y + 40, words, 12, c.theme.good, bold=True, align=align)


def _styled(c: Canvas, points: Sequence[Point], marks: Sequence[Point], style: int) -> None:
    """Each style has its own dashes and its own mark as well as its colour."""
    colour = c.theme.series((0, 1, 3, 4, 2, 5)[style])
    pen = QPen(colour, 2.4, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    if _DASHES[style]:
        pen.setDashPattern(_DASHES[style])
    c.painter.setPen(pen)
    c.painter.drawPolyline(QPolygonF([QPointF(*point) for point in points]))
    sides, turn = ((16, 0.0), (4, 0.125), (3, 0.0), (4, 0.0), (3, 0.5), (5, 0.0))[style]
    for x, y in marks:
        c.polygon([on_circle(x, y, 6, turn + side / sides) for side in range(sides)], colour, c.theme.card, 1)


def doubling_parts(game: Game, step: Doubling) -> list[str]:
    """The equation in turn: the count, the doubled one, the lost one if any, and then their values."""
    counts, lost = path_counts(game, step.heads), [] if step.lost is None else [step.lost]
    mine, before, *gone = (
        f"a({game.life}, {game.life_after(n)})" for n in (step.heads, step.heads - 1, *lost)
    )
    values = " − ".join([f"2·{counts[-2]:,}", *(f"{counts[n]:,}" for n in lost)])
    worked = f"= {values} = {step.count(counts):,}" if counts[-1] < 10**5 else ""
    return [f"{mine} =", f"2·{before}", "".join(f"− {each}" for each in gone), worked]


def _equation(c: Canvas, y: float, game: Game, step: Doubling | None) -> None:
    """In the colours of the counts that it uses."""
    if step is None:
        c.text(
            c.area.cx,
            y,
            f"From N = {game.life_after(2)} on, each count follows from two before it.",
            13,
            c.theme.muted,
            room=c.area.w,
        )
        return
    parts = doubling_parts(game, step)
    widths = [c.text_width(part, 14, True) + 5 * bool(part) for part in parts]
    x = c.area.cx - sum(widths) / 2
    for part, width, ink in zip(parts, widths, (None, c.theme.cool, c.theme.warm, None), strict=True):
        c.text(x, y, part, 14, ink, bold=True, align="left")
        x += width


def _lost_streak(c: Canvas, graph: Graph, game: Game, step: Doubling) -> None:
    """The streak that would land at N, had it not won: a cross marks where it meets the line."""
    if step.lost is None:
        return
    life, army = game.life_after(step.lost), step.heads - step.lost
    foot, (x, y), landing = graph(life, 0), graph(life, army), graph(game.life_after(step.heads), 0)
    with c.clipped(graph.plot.inset(-6, -6)):
        c.polyline([foot, (x, y), landing], translucent(c.theme.warm, 0.28), 7)
        for slant in (-5, 5):
            c.line((x - 5, y - slant), (x + 5, y + slant), c.theme.warm, 2.6)
    if y > graph.plot.y + 44 and x > graph.plot.x + 84:
        c.text(x - 10, y - 8, "wins instead", 12, c.theme.warm, bold=True, align="right")


def doubling_grid(c: Canvas, game: Game, steps: Sequence[Doubling]) -> None:
    """The last of the `steps` on the grid: a path to the foot before N, and its two ways on."""
    step, theme = steps[-1], c.theme
    for line, each in enumerate(steps):
        _equation(c, c.area.y + 10 + 21 * line, game, each)
    box = c.area.inset(0, 21 * len(steps) + 28, 0, 22)
    graph = walk_graph(c, box, game, step.heads, step.heads - (step.lost or 0))
    _lost_streak(c, graph, game, step)
    start, before, end = (game.life_after(step.heads - back) for back in (2, 1, 0))
    c.polyline([graph(start, 0), graph(start, 1), graph(before, 0)], theme.muted, 2)
    for life, low, high in ((start, 1, 2), (before, 0, 1)):
        c.line(graph(life, low), graph(life, high), theme.cool, 3.5)
        c.line(graph(life, high), graph(end, 0), theme.cool, 2, dashed=True)
    c.dots([graph(before, 0), graph(end, 0)], 4, theme.ink)
    _counts(c, graph, game, step.heads, step)
    legend(
        c,
        c.area.cx,
        c.area.bottom - 10,
        [("two ways to add a head", theme.cool), ("the lost paths", theme.warm)],
        13,
    )


def path_grid(c: Canvas, paths: Paths, number: int | None, doubling: bool = False) -> None:
    """Path `number`, or else up to `OVERLAID` of them at once, with a(L, n) above each column.

    With `doubling`, the shorter recurrence for their count is shown too.
    """
    game, theme = paths.game, c.theme
    step = Doubling.at(game, paths.heads) if doubling else None
    numbers = paths.spread(OVERLAID) if number is None or not paths.count else [number]
    shown = [paths[each] for each in numbers]
    lines = -(-len(shown) // 2) if number is None else 1
    key = Box(c.area.x, c.area.bottom - 20 * max(lines, 1) - 2, c.area.w, 20)
    tallest = max(
        (max(path, default=0) for path in map(paths.__getitem__, paths.spread(OVERLAID))), default=0
    )
    tallest = max([tallest, *(max(path, default=0) for path in shown)])
    box = c.area.inset(0, 26 + 24 * doubling, 0, c.area.bottom - key.y + 2)
    graph = walk_graph(c, box, game, paths.heads, tallest)
    if doubling:
        _equation(c, c.area.y + 12, game, step)
    if step and shown:
        _lost_streak(c, graph, game, step)
    if shown:
        draw_finish(c, graph, game, paths.heads)
    else:
        c.text(key.cx, key.cy, "No path gets there: the game is over first.", 13, theme.muted)
    for style, path in enumerate(shown):
        chance = f"chance {chance_text(path_chance(game, path), 3)}"
        if number is not None:
            draw_walk(c, graph, game, path)
            c.text(key.cx, key.cy, f"{flips_text(path)} · {chance}", 13, bold=True, room=key.w)
            continue
        # Paths share stretches, so each is set a little aside.
        shift = (style - (len(shown) - 1) / 2) * min(4.0, graph.x.unit * game.gain / 8)
        points = [(graph.x(x) + shift, graph.y(y)) for x, y in corners(game, path)]
        _styled(c, points, points[1::2][:: max(1, len(path) // 12)], style)
        entry = key.columns(1, 1, gap=8)[style % 2]._replace(y=key.y + 20 * (style // 2))
        _styled(c, [(entry.x + 2, entry.cy), (entry.x + 44, entry.cy)], [(entry.x + 44, entry.cy)], style)
        words = f"{flips_text(path, 11)} · {chance.removeprefix('chance ')}"
        c.text(entry.x + 56, entry.cy, words, 12, align="left", room=entry.w - 56)
    token(c, *graph(game.life, 0), 6, theme.ink)
    _counts(c, graph, game, paths.heads, step)


def _counts(c: Canvas, graph: Graph, game: Game, most: int, step: Doubling | None) -> None:
    """a(L, n) above each column, from the last one back, as far as there is room."""
    y = graph.box.y - 8
    limit = c.area.right
    inks = ({most - 1: c.theme.cool, step.lost: c.theme.warm} if step else {}) | {most: c.theme.ink}
    start = c.area.x + c.text(c.area.x, y, "paths", 12, c.theme.muted, align="left") + 8
    for heads, count in reversed(list(enumerate(path_counts(game, most)))):
        last, words = heads == most, count_text(count)
        x, half = graph.x(game.life_after(heads)), c.text_width(words, 13, True) / 2
        x = min(x, limit - half) if last else x
        if x + half <= limit and x - half >= start:
            c.text(x, y, words, 13, inks.get(heads, c.theme.muted), bold=heads in inks)
            foot = graph.x(game.life_after(heads))
            c.line((foot, y + 9), (foot, graph.plot.y), c.theme.ghost, 1.5)
            limit = x - half - 8


def scale_of(chance: Decimal) -> tuple[Decimal, str]:
    """The unit in which to plot chances of about this size, and the axis's label."""
    if not chance or chance >= Decimal("0.01"):
        return Decimal(1), "chance"
    return Decimal(10) ** chance.adjusted(), f"chance, in units of 1e{chance.adjusted()}"


def staircase(
    c: Canvas, game: Game, terms: Sequence[Term], chance: Decimal, upto: int | None = None
) -> dict[int, Box]:
    """Each term stacked on those before it, under the line of p(L). Gives each term's column."""
    unit, name = scale_of(chance)
    top, step = float(chance / unit) or 1, terms[1].life - terms[0].life
    span = terms[0].life - step / 2, terms[-1].life + step / 2
    graph = Graph(c.area, span, (0, 1.16 * top), "life N at which the winning streak begins", name, 34)
    graph.frame(c, whole_x=True)
    columns, below, width = {}, 0.0, step * graph.x.unit
    for index, term in enumerate(terms):
        reached, x = float(term.low / unit), graph.x(term.life)
        added = upto is None or index <= upto
        bar = Box(x - 0.4 * width, graph.y(below), 0.8 * width, graph.y(0) - graph.y(below))
        c.rect(bar, c.theme.tint(c.theme.cool, 0.22) if added else c.theme.faint)
        rise = max(bar.y - graph.y(reached), 1.2 * (reached > below))
        colour = c.theme.warm if index == upto else c.theme.cool if added else c.theme.ghost
        c.rect(bar._replace(y=bar.y - rise, h=rise), colour)
        if index == upto:
            c.polygon(
                [on_circle(x, graph.y(0) - 5, 6, side / 3) for side in range(3)],
                c.theme.warm,
                c.theme.card,
                1,
            )
        columns[index], below = Box(x - width / 2, graph.plot.y, width, graph.plot.h), reached
    y = graph.y(float(chance / unit))
    c.line((graph.plot.x, y), (graph.plot.right, y), c.theme.good, 1.6, dashed=True)
    words = f"p({game.life}) {'=' if chance in (0, 1) else '≈'} {chance_text(chance)}"
    c.text(graph.plot.x + 6, y - 11, words, 13, c.theme.good, bold=True, align="left")
    return columns
