"""Each kind of draw in motion, for the general stage. All have landed by `t` = 1."""

import math
from collections.abc import Callable, Sequence

from PySide6.QtGui import QColor

from chancelab import wording
from chancelab.model.axis import value_text
from chancelab.model.steps import Drawn
from chancelab.model.trial import NO_LIMIT
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Scale,
    badge,
    between,
    clamp,
    die,
    ease_out,
    flipping_coin,
    lerp,
    noise,
    number_line,
    pack,
    phase,
    readout,
    rolling_die,
    spinner,
    token,
)
from chancelab_gui.drawing.stage.general_choice import paint_choice
from chancelab_gui.drawing.stage.general_parts import item_text, room_for

TRIES = ("✓", "✗")
_MOST_SECTORS = 24
_MOST_TILES = 12
_MOST_TRIES = 36
_SMALLEST_CARD = 30
_LEAST_WIDTH = {"chance": 250, "weighted": 250, "streak": 250}
_LEAST_HEIGHT = 100
"""With less room than this a draw is scaled down."""


def title(draw: Drawn) -> str:
    """What is being drawn, without the result."""
    match draw.kind, draw.arguments:
        case "chance", (p,):
            return f"A chance of {wording.short_percent(p)}"
        case "die", (sides,):
            return "A die" if sides == 6 else f"A die with {wording.plural(sides, 'side')}"
        case "dice" | "roll", (count, sides):
            return wording.plural(count, "die", "dice") + (f" with {sides:,} sides" if sides != 6 else "")
        case "integer", (low, high):
            return f"A whole number from {item_text(low)} to {item_text(high)}"
        case "weighted", weights:
            return f"A weighted choice of {len(weights):,}"
        case "choice", (size, _, chances, _):
            return f"A {'weighted ' if chances else ''}choice from {wording.plural(size, 'item')}"
        case "shuffle", (size,):
            return f"A shuffle of {wording.plural(size, 'item')}"
        case "sample", (size, count):
            return f"{count:,} drawn from {wording.plural(size, 'item')}"
        case "streak", (p, limit):
            most = f", {limit:,} at most" if limit < NO_LIMIT else ""
            return f"A streak at {wording.short_percent(p)} a try{most}"
        case "uniform", (low, high):
            return f"Any number from {item_text(low)} to {item_text(high)}"
        case "normal", (mean, sd):
            return f"A bell curve: mean {item_text(mean)}, standard deviation {item_text(sd)}"
        case "exponential", (rate,):
            return f"A wait, at a rate of {item_text(rate)}"
    return "A coin"


def paint_draw(c: Canvas, box: Box, draw: Drawn, t: float, key: int) -> None:
    """Each `key` moves differently."""
    scale = min(1, box.w / _LEAST_WIDTH.get(draw.kind, 200), box.h / _LEAST_HEIGHT)
    with c.moved(box.x, box.y, scale=scale):
        room = Box(0, 0, box.w / scale, box.h / scale)
        _PAINTERS[draw.kind](Canvas(c.painter, room, c.theme, c.audit), room, draw, t, key)


def _staggered(t: float, index: int, count: int, overlap: float = 0.55) -> float:
    start = (1 - overlap) * index / (count - 1) if count > 1 else 0
    return phase(t, start, start + overlap) if count > 1 and t < 1 else t


def _coin(c: Canvas, box: Box, draw: Drawn, t: float, key: int) -> None:
    radius = min(0.3 * box.h, 58)
    flipping_coin(c, box.cx, box.cy - 4, radius, draw.result, t)
    with c.faded(phase(t, 0.8, 1)):
        c.text(box.cx, box.cy + radius + 14, "Heads" if draw.result else "Tails", 16, bold=True)


def _dice(c: Canvas, box: Box, draw: Drawn, t: float, key: int) -> None:
    faces = (draw.result,) if draw.kind == "die" else draw.result
    count = 1 if draw.kind == "die" else draw.arguments[0]
    sides = draw.arguments[-1]
    faces = faces if sides <= 6 else faces[:40]
    places, cell = pack(
        len(faces), room_for(c, box.inset(14, 0), count - len(faces), t), largest=min(0.7 * box.h, 112)
    )
    for index, (face, place) in enumerate(zip(faces, places, strict=True)):
        own = _staggered(t, index, len(faces), 0.75)
        rolling_die(c, *place, 0.8 * cell, face, c.theme.cool, own, 131 * key + index, sides)


def _stacks(c: Canvas, box: Box, draw: Drawn, t: float, key: int) -> None:
    """Too many sorted dice to lay out: a stack for each face."""
    theme, sides = c.theme, draw.arguments[1]
    pitch = min((box.w - 28) / sides, 76)
    size = min(0.8 * pitch, 34)
    has_dice = size >= 20
    floor = box.bottom - (size + 10 if has_dice else 22)
    for at, count in enumerate(draw.result):
        x, face = box.cx + (at - (sides - 1) / 2) * pitch, sides - at
        grown = ease_out(_staggered(t, at, sides, 0.7))
        tall = (floor - box.y - 20) * grown * count / max(draw.result)
        c.rect(Box(x - 0.4 * pitch, floor - tall, 0.8 * pitch, tall), theme.tint(theme.cool, 0.45), radius=3)
        if has_dice:
            c.text(x, floor - tall - 10, f"{round(grown * count):,}", 13, bold=True, room=pitch - 2)
            die(c, x, floor + 6 + size / 2, size, face, theme.cool, sides)
        elif face % (10 if sides > 50 else 5) == 0:
            c.text(x, floor + 12, str(face), 12, theme.muted)


def _wheel(c: Canvas, box: Box, draw: Drawn, t: float, key: int) -> None:
    theme = c.theme
    sectors: list[tuple[float, QColor, str]]
    if draw.kind == "chance":
        p, chosen = float(draw.arguments[0]), int(not draw.result)
        sectors, words = [(p, theme.warm, "Yes"), (1 - p, theme.cool, "No")], ("Yes", "No")[chosen]
    else:
        weights, chosen, words = draw.arguments, draw.result, f"{draw.result:,}"
        if len(weights) > _MOST_SECTORS:
            before, after = float(sum(weights[:chosen])), float(sum(weights[chosen + 1 :]))
            own = float(weights[chosen]), theme.cool, words
            sectors, chosen = [(before, theme.ghost, ""), own, (after, theme.ghost, "")], 1
        else:
            sectors = [(float(weight), theme.series(at), str(at)) for at, weight in enumerate(weights)]
    total = sum(sector[0] for sector in sectors)
    share = sectors[chosen][0] / total
    rest = sum(sector[0] for sector in sectors[:chosen]) / total + share * (0.25 + 0.5 * noise(key))
    radius, landed = min(box.h / 2 - 2, box.w / 2 - 71, 92), phase(t, 0.8, 1)
    paled = [
        (weight, colour if at == chosen else theme.tint(colour, 1 - 0.5 * landed), name)
        for at, (weight, colour, name) in enumerate(sectors)
        if weight
    ]
    spinner(c, box.cx - 70, box.cy, radius, paled, (3 + rest) * ease_out(t))
    with c.faded(landed):
        readout(c, box.cx + radius + 6, box.cy, f"{wording.short_percent(share)} chance", words, room=130)


def _cards(c: Canvas, box: Box, draw: Drawn, t: float, key: int) -> None:
    labels = [item_text(item) for item in draw.result]
    widest = max((c.text_width(label, 12, True) for label in labels), default=0)
    aspect = clamp((widest + 14) / _SMALLEST_CARD, 0.76, 4) if widest > 24 else 0.76
    deck, table = Box(box.x, box.y, 62, box.h), box.inset(70, 0, 0, 0)
    labels = labels[: max(1, int((table.h - 18) / _SMALLEST_CARD) * int(table.w / _SMALLEST_CARD / aspect))]
    table = room_for(c, table, draw.arguments[-1] - len(labels), t)
    in_one_row = max(table.w / aspect / max(len(labels), 1) - 0.01, 44)
    places, cell = pack(len(labels), table, aspect, min(110, 150 / aspect, in_one_row))
    progress = [_staggered(t, index, len(labels)) for index in range(len(labels))]
    left = draw.arguments[0] - (draw.arguments[-1] if t >= 1 else sum(own > 0 for own in progress))
    c.rect(Box.around(deck.cx, deck.cy, 44, 62), None, c.theme.ghost, radius=7, dashed=True)
    for depth in range(min(left, 3)):
        playing_card(c, Box.around(deck.cx - 2 * depth, deck.cy - 2 * depth, 46, 64), "", 0)
    c.text(deck.cx, deck.cy + 46, f"{left:,} left", 12, c.theme.muted, room=deck.w + 10)
    for label, place, own in zip(labels, places, progress, strict=True):
        if own > 0:
            flown = ease_out(phase(own, 0, 0.7))
            size = lerp(46, (aspect - 0.1) * cell, flown), lerp(64, 0.9 * cell, flown)
            shape = Box.around(*between((deck.cx - 4, deck.cy - 4), place, flown), *size)
            playing_card(c, shape, label, phase(own, 0.45, 1))


def playing_card(c: Canvas, box: Box, label: str, t: float = 1) -> None:
    """A card of any shape, so that words fit on it. It turns face up as `t` goes to 1."""
    turn, colour = math.cos(math.pi * t), c.theme.purple
    width, shape = max(abs(turn), 0.03), Box.around(0, 0, box.w, box.h)
    with c.moved(box.cx, box.cy, scale=width, squash=1 / width):
        face = colour if turn > 0 else c.theme.tint(colour, 0.1)
        c.rect(shape, face, c.theme.card if turn > 0 else colour, 1.5, radius=min(7, box.h / 7))
        if turn > 0:
            c.rect(shape.inset(5, 5), None, c.theme.tint(colour, 0.4), 1, radius=3)
        else:
            c.text(0, 0, label, clamp(0.36 * box.h, 12, 36), bold=True, room=0.88 * box.w)


def _streak(c: Canvas, box: Box, draw: Drawn, t: float, key: int) -> None:
    length = draw.result
    tries = length + (length < draw.arguments[1])
    shown = min(tries, _MOST_TRIES)
    table = room_for(c, box.inset(0, 6, 104, 0), tries - shown, t, "before these")
    places, cell = pack(shown, table, largest=76)
    for index, place in enumerate(places):
        own = clamp(t * shown - index)
        if own > 0:
            flipping_coin(c, *place, 0.42 * cell, tries - shown + index < length, own, TRIES)
    readout(c, box.right - 48, box.cy, "in a row", f"{min(length, int(t * tries)):,}", room=92)


def _integer(c: Canvas, box: Box, draw: Drawn, t: float, key: int) -> None:
    low, high = draw.arguments
    count = int(high - low) + 1
    if count > _MOST_TILES:
        _landing(c, box, draw.result, (low, high), lambda u: 0.45, t, key, whole=True)
        return
    laps = count * math.ceil(8 / count)
    lit = round((laps + draw.result - low) * ease_out(t)) % count
    places, cell = pack(count, box, largest=min(92, box.h, max(box.w / count - 0.01, 48)))
    for index, (x, y) in enumerate(places):
        fill = c.theme.tint(c.theme.cool, lerp(0.45, 1, phase(t, 0.8, 1))) if index == lit else c.theme.faint
        c.rect(Box.around(x, y, 0.86 * cell, 0.86 * cell), fill, radius=0.16 * cell)
        ink = c.theme.muted if index != lit else c.theme.on_colour if t > 0.9 else c.theme.ink
        c.text(x, y, item_text(low + index), 0.4 * cell, ink, bold=True, room=0.76 * cell)


def _uniform(c: Canvas, box: Box, draw: Drawn, t: float, key: int) -> None:
    _landing(c, box, draw.result, sorted(draw.arguments), lambda u: 0.45, t, key)


def _normal(c: Canvas, box: Box, draw: Drawn, t: float, key: int) -> None:
    mean, sd = draw.arguments
    reach = max(3.5, abs(draw.result - mean) / (sd or 1) + 0.2)
    span = mean - reach * sd, mean + reach * sd
    _landing(c, box, draw.result, span, lambda u: math.exp(-((reach * (2 * u - 1)) ** 2) / 2), t, key)


def _exponential(c: Canvas, box: Box, draw: Drawn, t: float, key: int) -> None:
    reach = max(5.0, 1.08 * draw.result * draw.arguments[0])
    _landing(c, box, draw.result, (0, reach / draw.arguments[0]), lambda u: math.exp(-reach * u), t, None)


def _landing(
    c: Canvas,
    box: Box,
    value: float,
    span: Sequence[float],
    height: Callable[[float], float],
    t: float,
    key: int | None,
    whole: bool = False,
) -> None:
    """A marker swings to `value` under a curve of `height` from 0 to 1. With no `key` it runs up."""
    low, high = map(float, span)
    theme, plot = c.theme, box.inset(26, 34, 26, 26)
    if not (math.isfinite(high - low) and high - low > max(1e-9 * abs(high), 1e-12)):
        badge(c, box.cx, box.cy, item_text(value), theme.cool, t, 26)
        return
    curve = [(plot.x + plot.w * at / 80, plot.bottom - plot.h * height(at / 80)) for at in range(81)]
    c.polygon([(plot.x, plot.bottom), *curve, (plot.right, plot.bottom)], theme.tint(theme.cool, 0.14))
    c.polyline(curve, theme.cool, 2)
    if high - low > 1e-4 * abs(high):
        number_line(c, Scale(low, high, plot.x, plot.right), plot.bottom, whole, _tick)
    goal = clamp((float(value) - low) / (high - low))
    if key is None:
        u = goal * ease_out(t)
    else:
        u = lerp(0.5 + 0.48 * math.sin(9 * t + math.tau * noise(key)), goal, ease_out(t))
    x, top = plot.x + plot.w * u, plot.bottom - plot.h * height(u) - 10
    c.line((x, plot.bottom), (x, top), theme.warm, 2)
    token(c, x, plot.bottom, 7, theme.warm)
    half = c.text_width(item_text(value), 17, True) / 2 + 12
    badge(
        c,
        clamp(x, box.x + half, box.right - half),
        top - 8,
        item_text(value),
        theme.warm,
        phase(t, 0.7, 1),
        17,
    )


def _tick(value: float) -> str:
    return value_text(value) if abs(value) < 1e7 else wording.scientific(value, 5).replace(".0000", "")


_PAINTERS: dict[str, Callable[[Canvas, Box, Drawn, float, int], None]] = {
    "coin": _coin,
    "chance": _wheel,
    "weighted": _wheel,
    "choice": paint_choice,
    "die": _dice,
    "dice": _dice,
    "roll": _stacks,
    "integer": _integer,
    "shuffle": _cards,
    "sample": _cards,
    "streak": _streak,
    "uniform": _uniform,
    "normal": _normal,
    "exponential": _exponential,
}
