"""The draws so far, in miniature, along the foot of the general stage."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from chancelab.model.steps import Drawn
from chancelab_gui.drawing.kit import Box, Canvas, coin, die, ease, pop
from chancelab_gui.drawing.stage.general_choice import choice_text
from chancelab_gui.drawing.stage.general_draws import playing_card
from chancelab_gui.drawing.stage.general_parts import item_text

MOST = 32
"""More draws than the widest trail holds."""

_SIZE, _GAP = 26, 8
_WIDEST, _WIDEST_PIECE = 200, 120


def paint_trail(c: Canvas, box: Box, recent: Sequence[Drawn], total: int, arrival: float) -> None:
    """`recent` are the last of `total` draws. The newest comes in as `arrival` goes to 1."""
    if recent and arrival <= 0:
        recent, total, arrival = recent[:-1], total - 1, 1
    widths = [_width(c, draw, box.w) + _GAP for draw in recent]
    first, room = 0, box.w + _GAP
    if total > len(recent) or sum(widths) > room:
        room -= c.text_width(f"{total:,} earlier", 12) + _GAP
        while sum(widths[first:]) > room and first < len(recent) - 1:
            first += 1
        if widths[-1] <= room:
            c.text(box.x, box.cy, f"{total - len(recent) + first:,} earlier", 12, c.theme.muted, align="left")
        x = box.right + _GAP - sum(widths[first:]) + (1 - ease(arrival)) * widths[-1]
    else:
        x = box.x
    for index in range(first, len(recent)):
        newest, width = index == len(recent) - 1, widths[index] - _GAP
        with c.moved(min(x + width / 2, box.right - width / 2), box.cy, scale=pop(arrival) if newest else 1):
            _paint(c, recent[index], width, box.w)
        x += widths[index]


def _pieces(c: Canvas, draw: Drawn, room: float) -> tuple[Sequence[object], str]:
    """All the dice or cards if they fit. Else the first of them, and words for the rest."""
    if draw.kind == "die":
        return (draw.result,), ""
    count = draw.arguments[0 if draw.kind == "dice" else -1]
    ends = list(accumulate(_piece_width(c, draw, piece) + 2 for piece in draw.result[: int(room / 20)]))
    if not count or (len(ends) == count and ends[-1] + 4 <= room):
        return draw.result, "" if count else "none"
    shown = max(1, bisect_right(ends, min(room - 60, _WIDEST)))
    return draw.result[:shown], f"+{count - shown:,}"


def _words(draw: Drawn) -> str:
    if draw.kind == "chance":
        return "Yes" if draw.result else "No"
    if draw.kind == "roll":
        return f"{draw.arguments[0]:,} dice"
    if draw.kind == "choice":
        return choice_text(draw.result)
    return item_text(draw.result) + (" in a row" if draw.kind == "streak" else "")


def _piece_width(c: Canvas, draw: Drawn, piece: object) -> float:
    if draw.kind in ("die", "dice") and draw.arguments[-1] < 100:
        return _SIZE
    return min(max(20, 1.15 * c.text_width(item_text(piece), 12, True) + 6), _WIDEST_PIECE)


def _width(c: Canvas, draw: Drawn, room: float) -> float:
    if draw.kind == "coin":
        return _SIZE
    if draw.kind in ("die", "dice", "shuffle", "sample"):
        pieces, rest = _pieces(c, draw, room)
        return sum(_piece_width(c, draw, piece) + 2 for piece in pieces) + (c.text_width(rest, 12) + 4)
    return min(max(_SIZE, c.text_width(_words(draw), 13, True) + 14), _WIDEST)


def _paint(c: Canvas, draw: Drawn, width: float, room: float) -> None:
    theme = c.theme
    if draw.kind == "coin":
        coin(c, 0, 0, _SIZE / 2, draw.result)
    elif draw.kind in ("die", "dice", "shuffle", "sample"):
        (pieces, rest), x = _pieces(c, draw, room), -width / 2
        for piece in pieces:
            shape = Box(x, -_SIZE / 2, _piece_width(c, draw, piece), _SIZE)
            if draw.kind in ("shuffle", "sample"):
                playing_card(c, shape, item_text(piece))
            elif draw.arguments[-1] < 100 and isinstance(piece, int):
                die(c, shape.cx, 0, _SIZE, piece, theme.cool, draw.arguments[-1])
            else:
                c.rect(shape, theme.cool, radius=6)
                c.text(shape.cx, 0, item_text(piece), 12, theme.on_colour, bold=True, room=shape.w - 4)
            x += shape.w + 2
        c.text(x + 2, 0, rest, 12, theme.muted, align="left")
    else:
        colour = theme.gold if draw.kind == "streak" else theme.warm if draw.result is True else theme.cool
        colour = theme.purple if draw.kind == "choice" else colour
        c.rect(Box.around(0, 0, width, _SIZE), theme.tint(colour, 0.2), radius=8)
        c.text(0, 0, _words(draw), 13, bold=True, room=width - 8)
