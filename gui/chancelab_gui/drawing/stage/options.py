"""The row under a played game: the options on offer, or the one that has just been taken."""

from chancelab.model.decisions import Decided, Match
from chancelab_gui.drawing.kit import Box, Canvas

HEIGHT = 52
MOST_SHOWN = 24
_GAP, _WIDEST = 8, 150


def keys_of(decision: Decided) -> list[str]:
    """The key for each of the first options. Where they are all digits, each is its own."""
    digits = all(len(each) == 1 and each in "0123456789" for each in decision.options)
    return list(decision.options if digits else "123456789"[: len(decision.options)])


def paint_options(
    c: Canvas, row: Box, match: Match, decision: Decided, prompt: str, pointed: int | None, zoom: float
) -> list[Box]:
    """Gives the place of each option that fits."""
    theme, is_open, options = c.theme, decision.choice is None, decision.options[:MOST_SHOWN]
    name = match.name(decision.player)
    who = ("Your choice" if name == "You" else f"{name} to choose") if is_open else f"{name} chose"
    keys = keys_of(decision) if is_open and len(options) < 10 and keys_of(decision) != list(options) else []
    wanted = [
        min(
            max(c.text_width(each, 16 * zoom, True) + (62 if keys else 34) * zoom, 56 * zoom),
            2 * _WIDEST * zoom,
        )
        for each in options
    ]
    wanted = [max(wanted)] * len(options) if max(wanted) <= _WIDEST * zoom else wanted
    gap = (_GAP if len(options) < 10 else 3) * zoom
    width = min(sum(wanted) + gap * (len(options) - 1), (0.6 if len(options) < 7 else 0.8) * row.w)
    c.rect(row, theme.tint(theme.cool, 0.1) if is_open else theme.field, radius=12 * zoom)
    inside = row.inset(14 * zoom, 7 * zoom, 8 * zoom)
    room, lift = inside.w - width - 12 * zoom, 9 * zoom * bool(prompt and is_open)
    c.text(
        inside.x,
        inside.cy - lift,
        who,
        15 * zoom,
        theme.ink if is_open else theme.muted,
        bold=True,
        align="left",
        room=room,
    )
    if lift:
        c.text(inside.x, inside.cy + lift + zoom, prompt, 13 * zoom, theme.muted, align="left", room=room)
    boxes = Box(inside.right - width, inside.y, width, inside.h).columns(*wanted, gap=gap)
    for at, (box, text) in enumerate(zip(boxes, options, strict=True)):
        if is_open:
            c.rect(box, theme.tint(theme.cool, 0.82 if at == pointed else 1), radius=9 * zoom)
        else:
            is_taken = at == decision.choice
            c.rect(box, theme.card, theme.cool if is_taken else theme.border, 2 if is_taken else 1, 9 * zoom)
        ink = theme.on_colour if is_open else theme.cool if at == decision.choice else theme.muted
        if keys:
            key = Box.around(box.x + 17 * zoom, box.cy, 18 * zoom, 18 * zoom)
            c.rect(key, None, theme.tint(theme.cool, 0.45), 1, 4 * zoom)
            c.text(key.cx, key.cy, keys[at], 12 * zoom, ink)
            box = box.inset(24 * zoom, 0, 0, 0)
        c.text(box.cx, box.cy, text, 16 * zoom, ink, bold=True, room=box.w - 6 * zoom)
    return boxes
