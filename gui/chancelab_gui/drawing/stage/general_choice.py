"""`trial.choice` on the general stage: the items lie face up, and a light runs over them and settles."""

import math

from chancelab import wording
from chancelab.model.steps import Drawn, as_written
from chancelab_gui.drawing.kit import Box, Canvas, clamp, ease_out, lerp, pack, phase, pop
from chancelab_gui.drawing.stage.general_parts import item_text, room_for

_MOST_TILES = 54
_LOWEST, _LOWEST_WEIGHTED = 34, 54


def choice_text(item: object) -> str:
    return as_written(item) if isinstance(item, float) else item_text(item)


def paint_choice(c: Canvas, box: Box, draw: Drawn, t: float, key: int) -> None:
    size, items, chances, place = draw.arguments
    labels = [choice_text(item) for item in items]
    lowest = _LOWEST_WEIGHTED if chances else _LOWEST
    widest = max(c.text_width(label, 13, True) for label in labels)
    aspect = clamp((widest + 22) / lowest, 1.1 if chances else 1, 4.5)
    box = box.inset(6, 4)
    fitting = max(1, int((box.h - 18) / lowest) * int(box.w / lowest / aspect))
    count = min(len(items), fitting, _MOST_TILES)
    first = min(place - place % count, len(items) - count)
    table = room_for(c, box, size - count, t)
    places, cell = pack(count, table, aspect, min(104, 230 / aspect))
    laps = count * math.ceil(8 / count) if count < 16 else 0
    start = 0 if laps else place - first - 16
    lit = round(lerp(start, laps + place - first, ease_out(t))) % count
    landed = phase(t, 0.8, 1)
    tile = Box.around(0, 0, (aspect - 0.14) * cell, 0.86 * cell)
    size = max(12, min(13 * (tile.w - 14) / max(widest, 1), (0.28 if chances else 0.4) * cell))
    theme = c.theme
    for index, (x, y) in enumerate(places):
        glow = lerp(0.4, 1, landed) if index == lit else 0.08
        ink = theme.on_colour if glow > 0.7 else theme.ink
        with c.moved(x, y, scale=1 + 0.06 * pop(landed) * (index == lit)):
            rim = theme.tint(theme.purple, max(glow, 0.35))
            c.rect(tile, theme.tint(theme.purple, glow), rim, 1.2, radius=min(12, 0.18 * tile.h))
            label = labels[first + index]
            c.text(0, -0.22 * tile.h if chances else 0, label, size, ink, bold=True, room=tile.w - 10)
            if chances:
                _paint_chance(c, tile, chances[first + index], max(chances), glow > 0.7)


def _paint_chance(c: Canvas, tile: Box, chance: float, most: float, chosen: bool) -> None:
    theme = c.theme
    ink = theme.on_colour if chosen else theme.muted
    words = wording.short_percent(chance)
    c.text(0, 0.13 * tile.h, words, clamp(0.17 * tile.h, 11, 14), ink, room=tile.w - 8)
    track = Box.around(0, 0.36 * tile.h, tile.w - 18, max(3, 0.06 * tile.h))
    c.rect(track, theme.tint(theme.purple, 0.7 if chosen else 0.2), radius=track.h / 2)
    if chance:
        bar = track._replace(w=max(track.h, track.w * chance / most))
        c.rect(bar, theme.on_colour if chosen else theme.purple, radius=track.h / 2)
