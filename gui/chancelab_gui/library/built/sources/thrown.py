"""A coin that flips, a die that rolls, and a pack that turns up its top card."""

import math
from functools import cached_property

from chancelab.wording import plural
from chancelab_gui.drawing.kit import Box, Canvas, blend, ease, ease_out, noise, phase, pulse
from chancelab_gui.drawing.measuring import width_of
from chancelab_gui.library.built.key import Entry, paint_key
from chancelab_gui.library.built.looks import Look, colours
from chancelab_gui.library.built.pieces import CARD_WIDTH, paint_back, paint_piece, paint_place
from chancelab_gui.library.built.sources.base import LEAVES, SourceView, Spot, Turn
from chancelab_gui.library.built.words import LINE, write


def _paint_face(c: Canvas, look: Look, size: float) -> None:
    """About the origin, with its whole name if there is room."""
    text = look.name if width_of(look.name, 13, True) <= 0.76 * size else look.short
    room = Box.around(0, 0, size, size)
    paint_piece(c, look, room, "" if len(text) > 2 and size >= 40 else text)
    if len(text) > 2 and size >= 40:
        write(c, 0, 0, text, 0.76 * size, 0.24 * size, colours(c.theme, look.hue, look.shade)[1], bold=True)


def _paint_shadow(c: Canvas, x: float, y: float, width: float) -> None:
    with c.moved(x, y, squash=0.12):
        c.circle(0, 0, width / 2, c.theme.faint)


class Coin(SourceView):
    def height(self, width: float) -> float:
        return min(width, 200) + 2 * LINE

    def paint(self, c: Canvas, box: Box, turn: Turn) -> Spot:
        box = paint_key(c, box, self.chances(box))
        size, t = min(0.8 * box.w, 0.72 * box.h, 146), phase(turn.t, 0, LEAVES)
        y, old, new = box.cy + 0.04 * size, self.drawn(self.before(turn)), self.drawn(turn.at)
        facing = math.cos(math.pi * (4 + (old != new)) * ease_out(0.55 * t + 0.45 * t**3))
        other = next((kind for kind in self.supply.kinds if self.history.table.same(kind) != old), old)
        look = self.look(new if t == 1 else old if facing > 0 else other)
        _paint_shadow(c, box.cx, y + 0.56 * size, size * (0.8 - 0.3 * pulse(t)))
        with c.moved(box.cx, y - 0.22 * size * pulse(t), squash=max(abs(facing), 0.06)):
            edge = blend(colours(c.theme, look.hue)[0], c.theme.muted, 0.5)
            c.circle(0, 0.05 * size * (1 - abs(facing)) / max(abs(facing), 0.06), size / 2 - 0.5, edge)
            _paint_face(c, look, size)
        return Spot(box.cx, y, size)


class Die(SourceView):
    @cached_property
    def _faces(self) -> list[int]:
        return list(self.amounts)

    def height(self, width: float) -> float:
        return min(width, 190) + 2 * LINE

    def _paint_faces(self, c: Canvas, box: Box) -> Box:
        if not self.is_fair:
            return paint_key(c, box, self.chances(box))
        if not self.supply.is_range and (
            lines := self.key((Entry.of(self.look(k)) for k in self._faces), box)
        ):
            return paint_key(c, box, lines)
        if box.h < 50:
            return box
        ends = " to ".join(self.look(self._faces[end]).name for end in (0, -1))
        is_told = self.supply.is_range and width_of(ends) <= box.w
        text = ends if is_told else plural(int(self.total), "side") * (not self.supply.shares)
        write(c, box.cx, box.bottom - 8, text, box.w, 13, c.theme.muted)
        return box.inset(0, 0, 0, LINE)

    def paint(self, c: Canvas, box: Box, turn: Turn) -> Spot:
        box = self._paint_faces(c, box)
        size, t = min(0.68 * box.w, 0.66 * box.h, 128), phase(turn.t, 0, LEAVES)
        tumbling = self._faces[int(noise(turn.at + 1, int(8 * t)) * len(self._faces))]
        kind = self.drawn(turn.at) if t > 0.7 else tumbling if t > 0.12 else self.drawn(self.before(turn))
        hop = pulse(phase(t, 0, 0.65)) + 0.25 * pulse(phase(t, 0.65, 1))
        y, way = box.cy + 0.05 * size, 1 if noise(turn.at + 1) < 0.5 else -1
        _paint_shadow(c, box.cx, y + 0.58 * size, size * (1.05 - 0.3 * hop))
        with c.moved(box.cx, y - 0.14 * size * hop, way * 360 * ease(t) % 360, 1 - 0.12 * hop):
            _paint_face(c, self.look(kind), size)
        return Spot(box.cx, y, size)


class Pack(SourceView):
    def height(self, width: float) -> float:
        return min(1.2 * width, 220) + LINE

    def paint(self, c: Canvas, box: Box, turn: Turn) -> Spot:
        box = self.paint_count(c, box, turn, "cards")
        size = min(0.8 * box.h, 0.75 * box.w / CARD_WIDTH, 170)
        is_turning = turn.is_now and turn.t <= LEAVES
        is_kept = turn.is_now and self.history.steps[turn.at].site.keeps
        left = int(self.total) - len(self.gone(turn)) - is_turning
        step = size / 560

        def card(depth: float) -> Box:
            return Box.around(box.cx + (depth - 26) * step, box.cy - (depth - 26) * step, *shape)

        shape = CARD_WIDTH * size, size
        paint_place(c, "card", card(0))
        for depth in range(0, left - 1, 8):
            c.rect(card(depth), c.theme.tint(c.theme.cool, 0.55), c.theme.card, 1, 0.1 * size)
        if left > 0:
            paint_back(c, card(left - 1))
        top = card(left - (not is_turning and not is_kept))
        # A card that goes back is turned down again, while its likeness sets off.
        turned = ease(phase(turn.t, 0, 0.9 * LEAVES)) - ease(phase(turn.t, 0.65, 1))
        if is_turning or (turn.is_now and not is_kept and turn.t < 1):
            width = max(abs(math.cos(math.pi * turned)), 0.03)
            with c.moved(top.cx, top.cy - 0.06 * size * pulse(turned), scale=width, squash=1 / width):
                if turned < 0.5:
                    paint_back(c, Box.around(0, 0, *shape))
                else:
                    paint_piece(c, self.look(self.drawn(turn.at)), Box.around(0, 0, *shape), "")
        return Spot(top.cx, top.cy, size)
