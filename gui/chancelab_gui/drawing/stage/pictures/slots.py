"""All the pictures of a replay: which of them stand on the stage at a moment, and where."""

from bisect import bisect_right
from collections import defaultdict
from typing import Any

from chancelab import Replay
from chancelab.model.snapshots import BoardSnapshot, GridSnapshot, RowSnapshot, ScoresSnapshot, Showing
from chancelab.model.steps import Drawn
from chancelab_gui.drawing.kit import Box, Canvas, phase
from chancelab_gui.drawing.stage.base import Moment
from chancelab_gui.drawing.stage.pictures import lettering
from chancelab_gui.drawing.stage.pictures.base import Painter
from chancelab_gui.drawing.stage.pictures.board import BoardPainter
from chancelab_gui.drawing.stage.pictures.grid import GridPainter
from chancelab_gui.drawing.stage.pictures.row import RowPainter
from chancelab_gui.drawing.stage.pictures.scores import ScoresPainter
from chancelab_gui.drawing.stage.pictures.track import TrackPainter
from chancelab_gui.drawing.stage.pictures.walk import WalkPainter

DRAW_SHARE = 0.5
"""A picture that joins a draw waits for it, which has this much of their step."""

_TITLE, _GAP = 18, 8


def _painter(history: list[Any]) -> Painter[Any]:
    match history[0]:
        case ScoresSnapshot():
            return ScoresPainter(history)
        case RowSnapshot():
            return RowPainter(history)
        case GridSnapshot():
            return GridPainter(history)
        case BoardSnapshot(folded=folded):
            return BoardPainter(history) if folded else TrackPainter(history)
    return WalkPainter(history)


class Slot:
    def __init__(self, showings: list[Showing]) -> None:
        self.positions = [showing.position for showing in showings]
        self.title = showings[0].picture.title
        self.painter = _painter([showing.picture for showing in showings])

    def entry(self, position: int) -> int:
        return bisect_right(self.positions, position) - 1

    def paint(self, c: Canvas, box: Box, m: Moment) -> None:
        if self.title:
            lettering.line(c, box.cx, box.y + 7, self.title, 13, c.theme.muted, box.w, True)
            box = box.inset(0, _TITLE, 0, 0)
        now = self.entry(m.at + 1)
        shown = self.positions[now] if now >= 0 else 0
        before = self.entry(shown - 1) if shown else now
        t = m.progress(shown - 1) if shown and not m.hurried else 1.0
        if t < 1 and type(m.step) is Drawn:
            t = phase(t, DRAW_SHARE, 1)
            if not t and before >= 0:  # Still as its own step left it.
                now, before, t = before, self.entry(self.positions[before] - 1), 1
                before = before if self.positions[now] else now
        self.painter.paint(c, box, before, now, t)


class Slots:
    def __init__(self, replay: Replay) -> None:
        showings: dict[int, list[Showing]] = defaultdict(list)
        for showing in replay.pictures:
            showings[showing.slot].append(showing)
        self._all = [Slot(each) for each in showings.values()]
        self._changes = {showing.position for showing in replay.pictures}
        self.scores = next((slot for slot in self._all if isinstance(slot.painter, ScoresPainter)), None)
        self.pictures = [slot for slot in self._all if slot is not self.scores]
        self.tall = any(slot.painter.tall for slot in self.pictures) or len(self.pictures) > 1

    def change_in(self, step: int) -> bool:
        return step + 1 in self._changes

    def seconds(self, step: int) -> float:
        """How long the changes in this step deserve."""
        changes = ((slot, slot.entry(step), slot.entry(step + 1)) for slot in self._all)
        return max(slot.painter.seconds(before, now) for slot, before, now in changes if before != now)

    def scores_height(self, width: float) -> float:
        painter = self.scores.painter if self.scores else None
        return painter.height(width) if isinstance(painter, ScoresPainter) else 0

    def paint(self, c: Canvas, box: Box, m: Moment) -> None:
        """Tall pictures stand side by side, and the others lie below them."""
        tall = [slot for slot in self.pictures if slot.painter.tall]
        flat = [slot for slot in self.pictures if not slot.painter.tall]
        bands = box.rows(*[1.8] * bool(tall), *[1] * len(flat), gap=_GAP)
        boxes = bands.pop(0).columns(*[1] * len(tall), gap=2 * _GAP) if tall else []
        for slot, own in zip(tall + flat, boxes + bands, strict=True):
            slot.paint(c, own, m)
