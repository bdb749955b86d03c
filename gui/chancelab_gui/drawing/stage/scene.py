"""A stage with its heading and caption: what the window shows and what is exported."""

import math

from chancelab import Replay
from chancelab.model.decisions import Decided
from chancelab.wording import percent
from chancelab_gui.drawing.kit import Box, Canvas, phase
from chancelab_gui.drawing.stage import options
from chancelab_gui.drawing.stage.base import SMALLEST, Moment, Stage
from chancelab_gui.drawing.stage.timeline import Timeline

_HEADING, _CAPTION = 30, 44
_TALLER = 1.3
"""A played game has a tab to itself, and so more height."""

_REVEAL = 0.6
"""How far a step has come when its caption appears, so that words never give away a die still rolling."""


class Scene:
    def __init__(self, stage: type[Stage], replay: Replay) -> None:
        self.replay = replay
        self.stage = stage(replay)
        self.timeline = Timeline(self.stage)

    def moment(self, position: float) -> Moment:
        return Moment.of(self.replay, min(position, self.replay.end), self.timeline.hurried(position))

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
        trial = f"Trial {self.replay.trial:,}" if self.replay.trial else self.replay.title or "Entered by you"
        moment = self.moment(position)
        return " · ".join(filter(None, [trial, "result" if moment.ending else self.stage.place(moment)]))

    def chance(self, position: float) -> str:
        """The exact chance from here, if it is known and may be shown."""
        outlook, seen = self.replay.outlook, self.revealed(position)
        is_open = self.replay.unfinished and not self.replay.trial  # What was entered ran out.
        if not outlook or not self.stage.answers_shown or (seen == self.replay.end and not is_open):
            return ""
        if not self.replay.steps and not is_open:  # Its outlook is its result, which may be a giving up.
            return ""
        return f"Chance from here: {percent(outlook[seen], decimals=1)}"

    def decision(self, position: float) -> Decided | None:
        """In a played game: the one that waits there, or else the last that has been made."""
        replay = self.replay
        if replay.waiting and position >= replay.end:
            return replay.waiting
        made = (each for each in reversed(replay.decisions) if each.choice is not None)
        return next((each for each in made if each.position < position), None)

    def paint_options(self, c: Canvas, position: float, zoom: float, pointed: int | None = None) -> list[Box]:
        """The row at the foot of a played game. Gives the place of each option, if one can be chosen."""
        decision, match = self.decision(position), self.replay.match
        if not (decision and match):
            return []
        name, is_open = match.name(decision.player), decision.choice is None
        who = ("Your choice" if name == "You" else f"{name} to choose") if is_open else f"{name} chose"
        keys = (
            []
            if options.keys_of(decision) == list(decision.options) or decision.options[9:]
            else options.keys_of(decision)
        )
        row = options.Row(
            who, self.stage.prompt(decision) * is_open, decision.options, keys * is_open, decision.choice
        )
        return options.paint_row(c, row, zoom, pointed) * is_open

    def paint(self, c: Canvas, position: float, remark: str = "", zoom: float = 1) -> None:
        """Fill the canvas's area. `remark` follows the heading; `zoom` enlarges the words."""
        self.paint_trial(c, position, remark, zoom)
        self.paint_options(c, position, zoom)

    def paint_trial(self, c: Canvas, position: float, remark: str, zoom: float) -> None:
        area, theme = c.area.inset(0, 0, 0, options.ROOM * zoom * bool(self.replay.match)), c.theme
        frame = area.inset(18 * zoom, 0)
        y, size = area.y + 0.62 * _HEADING * zoom, 13 * zoom
        taken = c.text(frame.right, y, self.chance(position), size, theme.good, bold=True, align="right")
        heading = " · ".join(filter(None, [self.heading(position), remark]))
        c.text(frame.x, y, heading, size, theme.muted, align="left", room=frame.w - taken - 16)
        self.paint_picture(c, frame.inset(0, (_HEADING + 2) * zoom, 0, (_CAPTION + 2) * zoom), position)
        words = Box(frame.x, area.bottom - (_CAPTION + 2) * zoom, frame.w, _CAPTION * zoom)
        part = position % 1
        stale = part < _REVEAL and not self.stage.continuous and not self.timeline.hurried(position)
        with c.faded(1 - 0.55 * phase(part, 0, 0.2) if stale else 1):
            is_verdict = self.revealed(position) > len(self.replay.steps)
            c.paragraph(words, self.caption(position), 15 * zoom, bold=is_verdict)

    def paint_picture(self, c: Canvas, box: Box, position: float) -> None:
        """The stage alone. One that can do with less room than others is not magnified more than they are."""
        width, height = self.stage.smallest
        usual = max(1.0, min(box.w / SMALLEST[0], box.h / SMALLEST[1]))
        spare = max(1.0, min(box.w / width, box.h / height) / usual)
        widest, highest = self.stage.largest
        highest *= _TALLER if self.replay.match else 1
        with c.fitted(box, (spare * width, spare * height), (widest, highest)) as picture:
            self.stage.paint(picture, self.moment(position))
