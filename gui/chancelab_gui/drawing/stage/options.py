"""The row under a played game: the options on offer, or the one that has just been taken."""

from collections.abc import Sequence
from typing import NamedTuple

from chancelab.model.decisions import Decided
from chancelab_gui.drawing.kit import Box, Canvas, clamp

ROOM = 62
_HEIGHT, _WIDEST, _MOST_SHOWN = 52, 150, 24


class Row(NamedTuple):
    """The options are on offer unless one has been `taken`."""

    who: str
    prompt: str
    options: Sequence[str]
    keys: Sequence[str] = ()
    taken: int | None = None


def keys_of(decision: Decided) -> list[str]:
    """The key for each of the first options. Where they are all digits, each is its own."""
    digits = all(len(each) == 1 and each in "0123456789" for each in decision.options)
    return list(decision.options if digits else "123456789"[: len(decision.options)])


def paint_row(c: Canvas, row: Row, zoom: float, pointed: int | None = None) -> list[Box]:
    """Along the foot of the canvas. Gives the place of each option that fits."""
    band = Box(0, 0, c.area.w / zoom - 28, _HEIGHT)
    left, top = c.area.x + 14 * zoom, c.area.bottom - ROOM * zoom
    with c.moved(left, top, scale=zoom):
        boxes = _paint(c, band, row, pointed)
    return [Box(left + zoom * x, top + zoom * y, zoom * w, zoom * h) for x, y, w, h in boxes]


def _paint(c: Canvas, band: Box, row: Row, pointed: int | None) -> list[Box]:
    theme, is_open, options = c.theme, row.taken is None, row.options[:_MOST_SHOWN]
    wanted = [
        clamp(c.text_width(each, 16, True) + (62 if row.keys else 34), 56, 2 * _WIDEST) for each in options
    ]
    wanted = [max(wanted)] * len(options) if max(wanted) <= _WIDEST else wanted
    gap = 3 if options[9:] else 8
    width = min(sum(wanted) + gap * (len(options) - 1), (0.8 if options[6:] else 0.6) * band.w)
    c.rect(band, theme.tint(theme.cool, 0.1) if is_open else theme.field, radius=12)
    inside, lift = band.inset(14, 7, 8), 9 * bool(row.prompt)
    room = inside.w - width - 12
    c.text(
        inside.x,
        inside.cy - lift,
        row.who,
        15,
        theme.ink if is_open else theme.muted,
        bold=True,
        align="left",
        room=room,
    )
    c.text(inside.x, inside.cy + lift + 1, row.prompt, 13, theme.muted, align="left", room=room)
    boxes = Box(inside.right - width, inside.y, width, inside.h).columns(*wanted, gap=gap)
    for at, (box, text) in enumerate(zip(boxes, options, strict=True)):
        if is_open:
            c.rect(box, theme.tint(theme.cool, 0.82 if at == pointed else 1), radius=9)
        else:
            c.rect(box, theme.card, theme.cool if at == row.taken else theme.border, 1 + (at == row.taken), 9)
        ink = theme.on_colour if is_open else theme.cool if at == row.taken else theme.muted
        if row.keys and box.w > 70:
            c.rect(Box.around(box.x + 17, box.cy, 18, 18), None, theme.tint(theme.cool, 0.45), 1, 4)
            c.text(box.x + 17, box.cy, row.keys[at], 12, ink)
            box = box.inset(24, 0, 0, 0)
        c.text(box.cx, box.cy, text, 16, ink, bold=True, room=box.w - 6)
    return boxes
