"""A stage with its heading and caption: what the window shows and what is exported."""

import math

from chancelab import Puzzle, Replay
from chancelab_gui.kit import Box, Canvas, phase
from chancelab_gui.library import stage_class
from chancelab_gui.stage.base import LARGEST, SMALLEST, Moment
from chancelab_gui.stage.timeline import Timeline

_HEADING, _CAPTION = 30, 44
_REVEAL = 0.6
"""How far a step has come when its caption appears, so that words never give away a die still rolling."""


class Scene:
    def __init__(self, puzzle: Puzzle, replay: Replay) -> None:
        self.replay = replay
        self.stage = stage_class(puzzle)(replay)
        self.timeline = Timeline(self.stage)

    def moment(self, position: float) -> Moment:
        return Moment.of(self.replay, position, self.timeline.hurried(position))

    def revealed(self, position: float) -> int:
        """The last whole position whose outcome can be seen."""
        return min(math.floor(position + 1 - _REVEAL), self.replay.end)

    def caption(self, position: float) -> str:
        return (
            "Fast-forwarding…"
            if self.timeline.hurried(position)
            else self.replay.caption(self.revealed(position))
        )

    def heading(self, position: float) -> str:
        trial = f"Trial {self.replay.trial:,}" if self.replay.trial else "Entered by you"
        moment = self.moment(position)
        return " · ".join(filter(None, [trial, "result" if moment.ending else self.stage.place(moment)]))

    def paint(self, c: Canvas, position: float, remark: str = "", zoom: float = 1) -> None:
        """Fill the canvas's area. `remark` stands opposite the heading; `zoom` enlarges the words."""
        area, theme = c.area, c.theme
        frame = area.inset(18 * zoom, 0)
        y = area.y + 0.62 * _HEADING * zoom
        taken = c.text(
            frame.x, y, self.heading(position), 13 * zoom, theme.muted, align="left", room=frame.w / 2
        )
        c.text(frame.right, y, remark, 13 * zoom, theme.muted, align="right", room=frame.w - taken - 20)
        self.paint_picture(c, frame.inset(0, (_HEADING + 2) * zoom, 0, (_CAPTION + 2) * zoom), position)
        words = Box(frame.x, area.bottom - (_CAPTION + 2) * zoom, frame.w, _CAPTION * zoom)
        part = position % 1
        fades = part and not self.stage.continuous and not self.timeline.hurried(position)
        with c.faded(max(1 - 0.55 * phase(part, 0, 0.2), 0) if fades and part < _REVEAL else 1):
            c.paragraph(
                words, self.caption(position), 15 * zoom, bold=self.revealed(position) == self.replay.end
            )

    def paint_picture(self, c: Canvas, box: Box, position: float) -> None:
        """The stage alone."""
        with c.fitted(box, SMALLEST, LARGEST) as picture:
            self.stage.paint(picture, self.moment(position))
