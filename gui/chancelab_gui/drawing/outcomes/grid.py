"""Two independent stages as a table, such as the 6 × 6 of two dice."""

from chancelab.model.listing import Branch, Listing
from chancelab_gui.drawing.chances import chance_text
from chancelab_gui.drawing.kit import Box, Canvas, clamp, die
from chancelab_gui.drawing.outcomes.marking import Marking, way_chance
from chancelab_gui.drawing.outcomes.parts import Places, Shading, heading, scaled

MAX_SIDE = 24
_TITLE, _WIDEST = 22, 130


def fits(listing: Listing) -> bool:
    return bool(listing.grid and all(1 < len(side) <= MAX_SIDE for side in listing.grid))


def least_size(marking: Marking) -> tuple[float, float]:
    """About what it needs, known without the typeface."""
    assert marking.listing.grid
    rows, columns = marking.listing.grid
    return 100 + 50 * len(columns), 70 + (40 if len(rows) < 12 else 28) * len(rows)


def paint(c: Canvas, box: Box, marking: Marking, pointed: int | None) -> Places:
    listing, places = marking.listing, Places()
    assert listing.grid
    (rows, columns), uneven, theme = listing.grid, not listing.is_even, c.theme
    texts = [*(marking.value(way) for way in listing.ways), *(branch.label for branch in columns)]
    small = [way_chance(way) for way in listing.ways] if uneven else []
    widest = max(
        [*(c.text_width(t, 14, True) for t in set(texts)), *(c.text_width(t, 11) for t in set(small))]
    )
    cell = clamp(widest + 16, 36, _WIDEST), 42 if uneven else 28
    labels = [*(branch.label for branch in rows), *(chance_text(b.top, b.bottom) for b in rows if uneven)]
    left = _TITLE + clamp(max(c.text_width(label, 14, True) for label in labels) + 16, 38, _WIDEST)
    top = _TITLE + (46 if uneven else 32)
    least = left + cell[0] * len(columns), top + cell[1] * len(rows)
    shading = Shading(theme, marking, pointed)
    with scaled(c, box, least, 1.6, places) as room:
        height = min((room.h - top) / len(rows), 64)
        width = min((room.w - left) / len(columns), max(1.7 * height, cell[0]))
        table = Box.around(0, room.cy + top / 2, width * len(columns), height * len(rows))
        table = table._replace(x=max(left, room.cx - table.w / 2))
        heading(c, table.cx, table.y - top + 8, listing.stages[1], table.w)
        with c.moved(table.x - left + 8, table.cy, -90):
            heading(c, 0, 0, listing.stages[0], table.h)
        for at, branch in enumerate(columns):
            head = Box(table.x + at * width, table.y - top + _TITLE - 2, width, top - _TITLE)
            _paint_head(c, head, branch, uneven, pointed is not None and pointed % len(columns) == at)
        for at, branch in enumerate(rows):
            head = Box(table.x - left + _TITLE - 2, table.y + at * height, left - _TITLE, height)
            _paint_head(c, head, branch, uneven, pointed is not None and pointed // len(columns) == at)
        for at, way in enumerate(listing.ways):
            row, column = divmod(at, len(columns))
            place = places[at] = Box(table.x + column * width, table.y + row * height, width, height)
            ink, size = shading.paint(c, place.inset(1.5, 1.5), way), 14 if way.kept else 11
            bold, lift = marking.is_favourable(way), 7 * uneven
            c.text(place.cx, place.cy - lift, marking.value(way), size, ink, bold=bold, room=width - 8)
            if uneven:
                c.text(place.cx, place.cy + 10, way_chance(way), 11, theme.muted, room=width - 8)
    return places


def _paint_head(c: Canvas, box: Box, branch: Branch, uneven: bool, lit: bool) -> None:
    theme, y = c.theme, box.cy - 7 * uneven
    if branch.stage.startswith("Di") and branch.bottom == 6 and branch.label in set("123456") and not uneven:
        die(c, box.cx, y, min(box.h - 5, 25), int(branch.label), theme.cool if lit else theme.muted)
    else:
        c.text(box.cx, y, branch.label, 14, theme.cool if lit else theme.ink, bold=True, room=box.w - 6)
    if uneven:
        c.text(box.cx, y + 17, chance_text(branch.top, branch.bottom), 11, theme.muted, room=box.w - 4)
