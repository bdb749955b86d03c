"""`Scores`: a tile for each, which flashes when its value changes."""

import math

from chancelab.model.snapshots import ScoresSnapshot
from chancelab_gui.drawing.kit import Box, Canvas, ease, phase, pulse
from chancelab_gui.drawing.stage.pictures import lettering
from chancelab_gui.drawing.stage.pictures.base import Painter

_NARROWEST, _HEIGHT, _GAP = 68, 54, 5


class ScoresPainter(Painter[ScoresSnapshot]):
    def prepare(self) -> None:
        self.most = max(1, *(len(scores.labels) for scores in self.history))

    def _rows(self, width: float) -> int:
        return math.ceil(self.most / max(1, int(width / _NARROWEST)))

    def height(self, width: float) -> float:
        """What it would like."""
        rows = self._rows(width)
        return rows * (_HEIGHT if rows == 1 else _HEIGHT - 10) - _GAP

    def paint(self, c: Canvas, box: Box, before: int, now: int, t: float) -> None:
        theme, scores = c.theme, self.history[max(now, 0)]
        earlier = dict(zip(*self.history[before][:2], strict=True)) if before >= 0 else {}
        down = self._rows(box.w)
        across = math.ceil(self.most / down)
        pitch = min((box.h + _GAP) / down, 92)
        for index, (label, value) in enumerate(zip(scores.labels, scores.values, strict=True)):
            row, column = divmod(index, across)
            width = (box.w + _GAP) / min(across, len(scores.labels) - row * across)
            y = box.cy + (row - down / 2) * pitch + _GAP / 2
            tile = Box(box.x + column * width, y, width - _GAP, pitch - _GAP)
            old, new = earlier.get(label, "–"), value if now >= 0 else "–"
            changed = old != new
            c.rect(tile, theme.tint(theme.cool, 0.1 + 0.2 * pulse(t) * changed), radius=9)
            name, room = 12 if tile.h > 44 else 11, tile.w - 8
            lettering.line(c, tile.cx, tile.y + 0.26 * tile.h, label, name, theme.muted, room)
            own = ease(phase(t, 0.15, 0.85)) if changed else 1
            text, shift = (old, -own) if own < 0.5 else (new, 1 - own)
            with c.faded(abs(2 * own - 1)):
                y = tile.y + (0.66 + 0.2 * shift) * tile.h
                lettering.line(c, tile.cx, y, text, min(0.46 * tile.h, 34), theme.ink, room, True)
