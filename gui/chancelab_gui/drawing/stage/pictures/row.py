"""`Row` and `Doors`: cards that are dealt and turn over, and doors that swing open."""

import math

from PySide6.QtGui import QColor

from chancelab.model.snapshots import RowSnapshot
from chancelab_gui.drawing.kit import Box, Canvas, blend, clamp, ease, ease_out, lerp, phase, pop
from chancelab_gui.drawing.stage.pictures import lettering
from chancelab_gui.drawing.stage.pictures.base import Painter
from chancelab_gui.drawing.stage.pictures.things import paint_thing

_LABEL, _MARK = 16, 26
_BLACK = QColor("black")


class RowPainter(Painter[RowSnapshot]):
    def prepare(self) -> None:
        history = self.history
        self._doors = history[0].doors
        self._most = max(1, *(len(row.things) for row in history))
        self._above = _LABEL * any(row.labels and not row.doors for row in history)
        marks = dict.fromkeys(text for row in history for _, text in row.marks)
        self._hues = {text: 1 + index % 3 for index, text in enumerate(marks)}
        self._below = _MARK * bool(marks)
        words = (word for row in history for thing in row.things for word in thing.split())
        self._longest = max(words, key=len, default="")

    def _layout(self, c: Canvas, box: Box) -> tuple[int, float, float, float]:
        """How many go across, the width and height of each, and the room for words above and below it."""
        wordy = 0 if self._doors else min(c.text_width(self._longest, 11, True) + 10, 90)

        def sized(across: int) -> tuple[int, float, float, float]:
            pitch = box.h / math.ceil(self._most / across)
            extra = self._above + self._below if pitch >= self._above + self._below + 24 else 0
            widest, tallest = 0.88 * box.w / across, min(pitch - extra - 4, 190 if self._doors else 124)
            shape = 0.64 if self._doors else 0.72
            width = min(widest, max(shape * tallest, min(wordy, 3 * tallest)))
            return across, width, min(tallest, width / (shape - 0.08)), extra

        def worth(across: int) -> float:
            _, width, height, extra = sized(across)
            score = min(width / max(wordy / 30, 1), height) * (1.25 if across == self._most else 1)
            return score if extra == self._above + self._below else 0.6 * score

        counts = sorted({math.ceil(self._most / rows) for rows in range(1, 7)}, reverse=True)
        return sized(max(counts, key=worth))

    def paint(self, c: Canvas, box: Box, before: int, now: int, t: float) -> None:
        row, old = self.history[max(now, 0)], self.history[before] if before >= 0 else None
        across, width, height, extra = self._layout(c, box)
        down = math.ceil(self._most / across)
        pitch = min(box.w / across, 1.3 * width)
        had = len(old.things) if old else 0
        beside = lerp(had if old else len(row.things), len(row.things), ease(t)) if down == 1 else across
        top = box.cy - down * (height + extra + 4) / 2 + 2 + (self._above if extra else 0)
        shapes = [
            Box(
                box.cx + (place % across - (beside - 1) / 2) * pitch - width / 2,
                top + place // across * (height + extra + 4),
                width,
                height,
            )
            for place in range(max(had, len(row.things)))
        ]
        for place, shape in enumerate(shapes):
            if not old:
                c.rect(shape, None, c.theme.ghost, 1.2, radius=min(8, width / 7), dashed=True)
            if now < 0:
                continue
            if old and place >= len(row.things):
                with c.faded(1 - phase(t, 0, 0.4)):
                    self._paint_one(c, shape, old, old, place, 1)
                continue
            arrival = 1 if place < had else ease_out(phase(t, 0.2 if old else 0, 0.6))
            with c.faded(arrival):
                self._paint_one(c, shape, old if place < had else None, row, place, t)
                if self._above and extra and row.labels:
                    lettering.line(c, shape.cx, shape.y - 9, row.labels[place], 12, c.theme.muted, pitch - 4)
        if now >= 0:
            self._paint_marks(c, box, shapes, old.marks if old else (), row.marks, t, bool(extra))

    def _paint_one(
        self, c: Canvas, shape: Box, old: RowSnapshot | None, row: RowSnapshot, place: int, t: float
    ) -> None:
        """A thing that is exchanged in plain sight is hidden for a moment."""
        text, goal = row.things[place], place not in row.hidden
        was_seen = old is not None and place not in old.hidden
        if old and was_seen and (not goal or old.things[place] != text):
            seen = abs(1 - 2 * ease(t)) if goal else 1 - ease(t)
            text = old.things[place] if t < 0.5 or not goal else text
        else:
            seen = 1 if was_seen else ease(phase(t, 0 if old else 0.35, 1)) * goal
        if self._doors:
            _door(c, shape, row.labels[place], text, seen)
        else:
            _card(c, shape, text, seen)

    def _paint_marks(
        self,
        c: Canvas,
        box: Box,
        shapes: list[Box],
        old: tuple[tuple[int, str], ...],
        marks: tuple[tuple[int, str], ...],
        t: float,
        worded: bool,
    ) -> None:
        for group, is_leaving in ((old, True), (marks, False)):
            for place, text in group:
                stays = (place, text) in (marks if is_leaving else old)
                own = 1 - phase(t, 0, 0.3) if is_leaving else 1 if stays else phase(t, 0.3, 0.9)
                if own <= 0 or (stays and is_leaving):
                    continue
                shape, colour = shapes[place], c.theme.series(self._hues[text])
                level = [shapes[other].cx for other, _ in group if shapes[other].y == shape.y]
                left = max([box.x, *((x + shape.cx) / 2 + 1 for x in level if x < shape.cx)])
                right = min([box.right, *((x + shape.cx) / 2 - 1 for x in level if x > shape.cx)])
                with c.faded(own):
                    rim = min(3, shape.w / 16)
                    c.rect(shape.inset(-rim / 2, -rim / 2), None, colour, rim, radius=min(9, shape.w / 7))
                    if worded and text and right - left >= 24:
                        _tag(c, shape, left, right, text, colour, own)


def _tag(c: Canvas, shape: Box, left: float, right: float, text: str, colour: QColor, t: float) -> None:
    width = min(c.text_width(text, 12, True) + 16, right - left)
    x, y = clamp(shape.cx, left + width / 2, right - width / 2), shape.bottom + 16
    c.polygon([(shape.cx - 5, y - 8), (shape.cx, y - 14), (shape.cx + 5, y - 8)], colour)
    with c.moved(x, y, scale=0.7 + 0.3 * pop(t)):
        c.rect(Box.around(0, 0, width, 19), colour, radius=8)
        lettering.line(c, 0, 0, text, 12, c.theme.on_colour, width - 5, True)


def _card(c: Canvas, box: Box, text: str, seen: float) -> None:
    theme, turn = c.theme, math.cos(math.pi * seen)
    width, shape, radius = max(abs(turn), 0.03), Box.around(0, 0, box.w, box.h), min(8, box.w / 7)
    with c.moved(box.cx, box.cy - 0.05 * box.h * (1 - abs(turn)), scale=width, squash=1 / width):
        if turn > 0:
            edge = min(6, box.w / 8)
            c.rect(shape, theme.cool, theme.cool, 1.5, radius=radius)
            c.rect(shape.inset(edge, edge), None, theme.tint(theme.cool, 0.4), 1.2, radius=radius / 2)
            reach = 0.16 * min(box.w, box.h)
            diamond = [(0, -1.4 * reach), (reach, 0), (0, 1.4 * reach), (-reach, 0)]
            c.polygon(diamond, theme.tint(theme.cool, 0.4))
        else:
            c.rect(shape, theme.tint(theme.cool, 0.07), theme.tint(theme.cool, 0.6), 1.5, radius=radius)
            paint_thing(c, shape.inset(0.07 * box.w, 0.06 * box.h), text)


def _door(c: Canvas, box: Box, label: str, text: str, seen: float) -> None:
    theme, edge = c.theme, max(1.5, 0.045 * box.w)
    c.rect(box, theme.ghost, radius=min(8, box.w / 7))
    room = box.inset(edge, edge)
    if seen > 0:
        c.rect(room, theme.tint(theme.gold, 0.16), radius=edge)
        inside = room.inset(0.17 * room.w, 0.2 * room.h, 0.04 * room.w, 0.04 * room.h)
        with c.faded(phase(seen, 0.1, 0.6)):
            paint_thing(c, inside, text)
            if room.h >= 44:
                size = min(0.11 * room.h + 3, 16)
                lettering.line(c, inside.cx, room.y + 0.12 * room.h, label, size, theme.muted, inside.w, True)
    angle = 0.46 * math.pi * seen
    share, swell = math.cos(angle), 0.035 * room.h * math.sin(angle)
    x, colour = room.x + share * room.w, blend(theme.cool, _BLACK, 0.25 * seen)
    leaf = [(room.x, room.y), (x, room.y - swell), (x, room.bottom + swell), (room.x, room.bottom)]
    c.polygon(leaf, colour, colour, 1)
    with c.faded(1 - phase(seen, 0.5, 0.9)), c.moved(room.x, room.y, scale=share, squash=1 / share):
        w, h, groove = room.w, room.h, blend(theme.cool, theme.on_colour, 0.3)
        plate = Box(0.14 * w, 0.09 * h, 0.72 * w, 0.38 * h)
        for panel in (plate, Box(0.14 * w, 0.62 * h, 0.72 * w, 0.29 * h)):
            c.rect(panel, None, groove, min(1.5, w / 30), radius=edge)
        c.circle(0.86 * w, 0.545 * h, max(1.5, 0.045 * w), theme.gold)
        with c.faded(1 - phase(seen, 0.2, 0.5)):
            lettering.block(c, plate.inset(1, 0), label, max(0.62 * plate.h, 10), theme.on_colour)
