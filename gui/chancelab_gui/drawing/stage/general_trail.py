"""The draws so far, in miniature, along the foot of the general stage."""

from collections.abc import Sequence

from chancelab.model.steps import Drawn
from chancelab_gui.drawing.kit import Box, Canvas, coin, die, ease, pop
from chancelab_gui.drawing.stage.general_choice import choice_text
from chancelab_gui.drawing.stage.general_draws import playing_card
from chancelab_gui.drawing.stage.general_parts import item_text

MOST = 32
"""More draws than the widest trail holds."""

_SIZE, _GAP, _FEW = 26, 8, 4
_COUNTER, _WIDEST = 96, 200


def paint_trail(c: Canvas, box: Box, recent: Sequence[Drawn], total: int, arrival: float) -> None:
    """`recent` are the last of `total` draws. The newest comes in as `arrival` goes to 1."""
    widths = [_width(c, draw) + _GAP for draw in recent]
    first, room = 0, box.w + _GAP
    if total > len(recent) or sum(widths) > room:
        while sum(widths[first:]) > room - _COUNTER:
            first += 1
        earlier = total - len(recent) + first
        c.text(box.x, box.cy, f"{earlier:,} earlier", 12, c.theme.muted, align="left", room=_COUNTER - 8)
        x = box.right + _GAP - sum(widths[first:]) + (1 - ease(arrival)) * widths[-1]
    else:
        x = box.x
    for index in range(first, len(recent)):
        newest, width = index == len(recent) - 1, widths[index] - _GAP
        if not newest or arrival > 0:
            with c.moved(
                min(x + width / 2, box.right - width / 2), box.cy, scale=pop(arrival) if newest else 1
            ):
                _paint(c, recent[index], width)
        x += widths[index]


def _pieces(draw: Drawn) -> tuple[Sequence[object], str]:
    """The first few dice or cards, and words for the rest."""
    if draw.kind == "die":
        return (draw.result,), ""
    more = draw.arguments[0 if draw.kind == "dice" else -1] - _FEW
    return draw.result[:_FEW], f"+{more:,}" if more > 0 else "" if draw.result else "none"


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
    return min(max(20, 1.15 * c.text_width(item_text(piece), 12, True) + 6), 72)


def _width(c: Canvas, draw: Drawn) -> float:
    if draw.kind == "coin":
        return _SIZE
    if draw.kind in ("die", "dice", "shuffle", "sample"):
        pieces, rest = _pieces(draw)
        return sum(_piece_width(c, draw, piece) + 2 for piece in pieces) + (c.text_width(rest, 12) + 4)
    return min(max(_SIZE, c.text_width(_words(draw), 13, True) + 14), _WIDEST)


def _paint(c: Canvas, draw: Drawn, width: float) -> None:
    theme = c.theme
    if draw.kind == "coin":
        coin(c, 0, 0, _SIZE / 2, draw.result)
    elif draw.kind in ("die", "dice", "shuffle", "sample"):
        (pieces, rest), x = _pieces(draw), -width / 2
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
