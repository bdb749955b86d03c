"""The tree of the stages, with a chance on each branch and their product at each leaf."""

from itertools import groupby
from typing import NamedTuple

from PySide6.QtGui import QPainterPath

from chancelab.model.listing import Branch, Listing
from chancelab_gui.drawing.chances import chance_text
from chancelab_gui.drawing.kit import Box, Canvas, Point, blend, clamp
from chancelab_gui.drawing.outcomes.marking import Marking, product_text, way_chance
from chancelab_gui.drawing.outcomes.parts import Places, Shading, heading, scaled

MAX_LEAVES, MAX_DEPTH = 24, 8
_HEAD, _PITCH, _ROOT = 26, 21, 12
_FORK = 34
"""The width in which the branches of a stage part."""
_ROOMY = 1000


class _Node(NamedTuple):
    """`first` and `last` are the outcomes that pass through it, and `row` is its height among the leaves."""

    branch: Branch
    depth: int
    first: int
    last: int
    row: float
    parent_row: float


def fits(listing: Listing) -> bool:
    return len(listing.ways) <= MAX_LEAVES and len(listing.stages) <= MAX_DEPTH


def least_size(marking: Marking) -> tuple[float, float]:
    """About what it needs, known without the typeface."""
    return 420 + 110 * len(marking.listing.stages), _HEAD + max(200, 30 * len(marking.listing.ways))


def _nodes(listing: Listing, ways: list[int], depth: int) -> list[_Node]:
    nodes, middle = [], (ways[0] + ways[-1]) / 2
    going = (at for at in ways if listing.ways[at].branches[depth:])
    for branch, group in groupby(going, lambda at: listing.ways[at].branches[depth]):
        below = list(group)
        nodes.append(_Node(branch, depth, below[0], below[-1], (below[0] + below[-1]) / 2, middle))
        nodes += _nodes(listing, below, depth + 1)
    return nodes


def paint(c: Canvas, box: Box, marking: Marking, pointed: int | None) -> Places:
    listing, theme, places = marking.listing, c.theme, Places()
    ways, stages = listing.ways, listing.stages
    nodes = _nodes(listing, list(range(len(ways))), 0)
    at_depth = [[node.branch for node in nodes if node.depth == depth] for depth in range(len(stages))]
    chips = [max(26, *(c.text_width(b.label, 13, True) + 16 for b in branches)) for branches in at_depth]
    stems = [max(c.text_width(chance_text(b.top, b.bottom), 12) + 16 for b in each) for each in at_depth]
    grown = _ROOT + sum(chips) + sum(stems) + _FORK * len(stages)
    columns = _columns(c, marking, _ROOMY - grown)
    listed = sum(width for _, width, _ in columns)
    shading = Shading(theme, marking, pointed)
    with scaled(c, box, (grown + 16 + listed, _HEAD + _PITCH * len(ways)), 1.4, places) as room:
        pitch = min((room.h - _HEAD) / len(ways), 58)
        fork = _FORK + min((room.w - grown - 16 - listed) / len(stages), 110)
        x = room.cx - (grown + (fork - _FORK) * len(stages) + 16 + listed) / 2 + _ROOT
        top = room.cy - (pitch * len(ways) - _HEAD) / 2
        starts = [
            x + depth * fork + sum(chips[:depth]) + sum(stems[:depth]) for depth in range(len(stages) + 1)
        ]
        for depth, stage in enumerate(stages):
            width = chips[depth] + stems[depth] + fork - 8
            heading(
                c, starts[depth + 1] - chips[depth] / 2, top - 15, stage, min(width, 2 * chips[depth] + 60)
            )

        def height(row: float) -> float:
            return top + (row + 0.5) * pitch

        def emphasis(node: _Node) -> int:
            if pointed is not None and node.first <= pointed <= node.last:
                return 2
            return any(map(marking.is_favourable, ways[node.first : node.last + 1]))

        for node in sorted(nodes, key=emphasis):
            start, end = (starts[node.depth], height(node.parent_row)), starts[node.depth + 1]
            chip = Box.around(end - chips[node.depth] / 2, height(node.row), chips[node.depth], 1)
            chip = chip.inset(0, -clamp(pitch - 4, 0, 26) / 2)
            _paint_branch(c, start, fork, chip, node.branch, emphasis(node))
            if node.depth + 1 == len(ways[node.first].branches) < len(stages):
                c.line((end + 6, chip.cy), (starts[-1] + 10, chip.cy), theme.ghost, 1, dashed=True)
        c.circle(starts[0] - 3, height((len(ways) - 1) / 2), 5, theme.muted)
        x = starts[-1] + 16
        for at, way in enumerate(ways):
            places[at] = Box(x, top + at * pitch, listed, pitch).inset(0, max(0, pitch - 36) / 2)
            shading.paint(c, places[at].inset(0, 1.2), way)
        for number, (title, width, texts) in enumerate(columns, 1):
            heading(c, x + width / 2, top - 15, title, width - 8)
            for at, (way, text) in enumerate(zip(ways, texts, strict=True)):
                ink, bold = theme.ink if way.kept else theme.muted, way.kept and number == len(columns)
                c.text(x + width / 2, height(at), text, 13, ink, bold=bold, room=width - 10)
            x += width
    return places


def _columns(c: Canvas, marking: Marking, room: float) -> list[tuple[str, float, list[str]]]:
    """The title, width and texts of each column beside the leaves: the fullest that there is `room` for."""
    ways = marking.listing.ways

    def column(title: str, texts: list[str]) -> tuple[str, float, list[str]]:
        widths = [min(c.text_width(title, 12, True), 170), *(c.text_width(text, 13, True) for text in texts)]
        return title, min(max(widths), 320) + 24, texts

    name, value = (
        column("Outcome", [way.name for way in ways]),
        column(marking.label, list(map(marking.value, ways))),
    )
    product, chance = (column("Chance", list(map(text, ways))) for text in (product_text, way_chance))
    choices = [[name, product, value], [product, value], [name, chance, value]]
    choices = choices[len(marking.listing.stages) == 1 :]
    return next((each for each in choices if sum(width for _, width, _ in each) <= room), [chance, value])


def _paint_branch(c: Canvas, start: Point, fork: float, chip: Box, branch: Branch, emphasis: int) -> None:
    """It curves out to its own height and then runs level, where its chance cannot meet another's."""
    theme, (x, y), level = c.theme, start, chip.cy
    colour = (blend(theme.ghost, theme.muted, 0.3), theme.gold, theme.cool)[emphasis]
    path = QPainterPath()
    path.moveTo(x, y)
    path.cubicTo(x + 0.45 * fork, y, x + 0.45 * fork, level, x + fork, level)
    path.lineTo(chip.x, level)
    c.path(path, None, colour, (1.3, 2.1, 2.6)[emphasis])
    text, middle = chance_text(branch.top, branch.bottom), (x + fork + chip.x) / 2 - 3
    c.rect(Box.around(middle, level, c.text_width(text, 12) + 7, 13), theme.card, radius=4)
    c.text(middle, level, text, 12, theme.cool if emphasis == 2 else theme.ink)
    c.rect(chip, theme.cool if emphasis == 2 else theme.tint(theme.cool, 0.13), radius=chip.h)
    c.text(chip.cx, level, branch.label, 13, theme.on_colour if emphasis == 2 else theme.ink, bold=True)
