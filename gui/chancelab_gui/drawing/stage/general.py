"""The stage of a puzzle that has none of its own: its draws, pictures, story so far and measures."""

from bisect import bisect_right
from pathlib import Path

from chancelab import Category, NoStrategy, RulesError, YesNo, wording
from chancelab.model.ending import Condition
from chancelab.model.measures import Measure
from chancelab.model.steps import Drawn
from chancelab_gui.drawing.kit import Box, Canvas, card, coin, die, ease, mark, pack, phase, pop
from chancelab_gui.drawing.stage import general_trail
from chancelab_gui.drawing.stage.base import Moment, Stage
from chancelab_gui.drawing.stage.general_draws import paint_draw, title
from chancelab_gui.drawing.stage.pictures import lettering
from chancelab_gui.drawing.stage.pictures.slots import DRAW_SHARE, Slots

_TRAIL = 40
_LANDED = 0.8
_SECONDS = {"shuffle": 2.0, "sample": 1.5, "streak": 2.0, "chance": 1.5, "weighted": 1.6, "choice": 1.6}
_MOST_MEASURES = 9
_LINE, _MOST_LINES = 18, 4
_LEAST_STORY, _NARROW = 90, 330
_PLAIN = (660.0, 190.0)
"""The least room for draws, words and a few measures, whose type is then larger in a short window."""


def general_stage(measures: tuple[Measure, ...]) -> type["GeneralStage"]:
    """The general stage, knowing the measures of one puzzle."""

    class Bound(GeneralStage):
        declared = measures

    return Bound


class GeneralStage(Stage):
    declared: tuple[Measure, ...] = ()

    def prepare(self) -> None:
        self.draws = [index for index, step in enumerate(self.steps) if type(step) is Drawn]
        self.told = [index for index, step in enumerate(self.steps) if type(step) is not Drawn]
        self.readings = [
            self._reading(measure)
            for measure in self.declared
            if self.measures and measure.name in self.replay.labels
        ]
        self.slots = Slots(self.replay)
        if not (self.slots.pictures or self.slots.scores) and len(self.declared) <= 4:
            self.smallest = _PLAIN

    def _reading(self, measure: Measure) -> tuple[str, str, bool | None]:
        """A measure's label, its value in words, and whether it is a yes or a no."""
        value = self.measures[measure.name]
        label = self.replay.labels[measure.name]
        if isinstance(measure, YesNo):
            return label, measure.yes if value else measure.no, bool(value)
        return (
            label,
            measure.names[value] if isinstance(measure, Category) else wording.number(value, 4),
            None,
        )

    def seconds(self, index: int) -> float:
        step = self.steps[index]
        moving = self.slots.seconds(index) if self.slots.change_in(index) else 0
        return _SECONDS.get(step.kind, 1.2) + moving if type(step) is Drawn else max(1.3, moving)

    def paint(self, c: Canvas, m: Moment) -> None:
        drawn = bisect_right(self.draws, m.at)
        t = 1.0 if m.hurried or not drawn else m.progress(self.draws[drawn - 1])
        if drawn and self.slots.change_in(self.draws[drawn - 1]):
            t = phase(t, 0, DRAW_SHARE)
        foot = Box(c.area.x + 2, c.area.bottom - _TRAIL, c.area.w - 4, _TRAIL)
        table = c.area.inset(2, 2, 2, _TRAIL + 6 if self.draws else 2)
        if self.slots.pictures:
            table, side = self._paint_pictures(c, table, m)
            foot = foot._replace(x=side.x, w=side.w) if self.slots.tall else foot
        elif self.told or self.slots.scores:
            table, side = table.columns(3, 2, gap=18)
            self._paint_notes(c, side, m)
        if m.ending < 0.4:
            with c.faded(1 - phase(m.ending, 0, 0.4)):
                if self.slots.pictures and self.told and not self.draws:
                    self._paint_story(c, table, m)
                else:
                    self._paint_table(c, table, m, drawn, t)
        else:
            self._paint_ending(c, table, phase(m.ending, 0.4, 1))
        if self.draws:
            c.line((foot.x, foot.y), (foot.right, foot.y), c.theme.faint, 1)
            recent = [self.steps[index] for index in self.draws[max(0, drawn - general_trail.MOST) : drawn]]
            general_trail.paint_trail(c, foot.inset(0, 4, 0, 0), recent, drawn, phase(t, _LANDED - 0.1, 1))
            if not drawn:
                c.text(foot.x, foot.cy + 2, "Each draw is kept here.", 12, c.theme.muted, align="left")

    def _paint_pictures(self, c: Canvas, room: Box, m: Moment) -> tuple[Box, Box]:
        """They take most of the stage. Gives what is left for the draws, and the column that it is in."""
        slots = self.slots
        main, side = room.columns(2, 1, gap=20)
        main = main._replace(h=c.area.h - 4) if slots.tall else main
        c.line((side.x - 10, main.y), (side.x - 10, main.bottom), c.theme.faint, 1)
        table = side
        if slots.scores and (height := slots.scores_height(side.w)) < 0.3 * side.h:
            slots.scores.paint(c, side._replace(h=height), m)
            table = side.inset(0, height + 6, 0, 0)
        elif slots.scores:
            height = min(slots.scores_height(main.w), 0.36 * main.h)
            slots.scores.paint(c, main._replace(h=height), m)
            main = main.inset(0, height + 8, 0, 0)
        # A mistake or a condition needs the width that the pictures have.
        gone = phase(m.ending, 0, 0.4) if self.replay.failure or self.replay.unmet else 0
        if gone < 1:
            with c.faded(1 - gone):
                slots.paint(c, main, m)
        return main._replace(h=room.bottom - main.y) if gone == 1 else table, side

    def _paint_notes(self, c: Canvas, box: Box, m: Moment) -> None:
        """The scores, and the story if there is still room for it."""
        if scores := self.slots.scores:
            height = self.slots.scores_height(box.w)
            if not self.told or box.h - height < _LEAST_STORY:
                scores.paint(c, box, m)
                return
            scores.paint(c, box._replace(h=height), m)
            box = box.inset(0, height + 6, 0, 0)
        self._paint_story(c, box, m)

    def _paint_table(self, c: Canvas, box: Box, m: Moment, drawn: int, t: float) -> None:
        theme = c.theme
        if drawn:
            index = self.draws[drawn - 1]
            size = 14 if box.w > _NARROW else 12
            lettering.line(c, box.cx, box.y + 10, title(self.steps[index]), size, theme.muted, box.w, True)
            paint_draw(c, box.inset(0, 28, 0, 0), self.steps[index], phase(t, 0, _LANDED), index)
            return
        if self.replay.match:
            self._paint_seen(c, box, m)
            return
        scale = min(1, box.w / _NARROW)
        with c.moved(box.cx, box.cy - 14, scale=scale):
            with c.moved(84, 0, 10):
                card(c, 0, 0, 76, "", theme.tint(theme.purple, 0.55), 0)
            coin(c, -86, 0, 32, True)
            die(c, 0, 0, 66, 5, theme.tint(theme.cool, 0.55), angle=-8)
        y, first = box.cy - 14 + 64 * scale, title(self.steps[self.draws[0]]).lower() if self.draws else ""
        lines = [f"First draw: {first}" if first else "This trial draws nothing."]
        if c.text_width(lines[0], 14) > box.w:
            lines = ["First draw:", first]
        for row, words in enumerate(lines):
            lettering.line(c, box.cx, y + 17 * row, words, 14 if scale == 1 else 13, theme.muted, box.w)

    def _paint_seen(self, c: Canvas, box: Box, m: Moment) -> None:
        """Where a game has no draw to show: what the player sees at the next decision."""
        decision = next((each for each in self.replay.decisions if each.position > m.at), None)
        if not (decision and decision.seen):
            card(c, box.cx, box.cy - 12, min(110, 0.6 * box.h), "?", c.theme.tint(c.theme.cool, 0.7))
            words = "You have nothing to go on yet." if decision else ""
            lettering.line(c, box.cx, box.cy + min(62, 0.3 * box.h + 8), words, 14, c.theme.muted, box.w)
            return
        seen = decision.seen[:_MOST_MEASURES]
        centres, height = pack(len(seen), box, 1.7, 110)
        for (x, y), (name, value) in zip(centres, seen, strict=True):
            _paint_reading(c, Box.around(x, y, 1.7 * height - 8, height - 8), name, value, None)

    def _paint_story(self, c: Canvas, box: Box, m: Moment) -> None:
        """The newest words, and as many before them as fit."""
        theme = c.theme
        c.rect(box, theme.field, radius=10)
        c.text(box.x + 14, box.y + 17, "THE STORY SO FAR", 11, theme.muted, bold=True, align="left")
        page, told = box.inset(14, 32, 12, 6), bisect_right(self.told, m.at)
        if not told:
            c.text(page.x, page.y + _LINE / 2, "Nothing to tell yet.", 13, theme.muted, align="left")
        entries: list[list[str]] = []
        height, most = 0.0, min(_MOST_LINES, int(page.h / _LINE))
        for index in reversed(self.told[max(0, told - 16) : told]):
            lines = c.wrap(" ".join(self.steps[index].caption(self.p).split()), page.w - 14, 13)
            if len(lines) > most:
                lines = [*lines[: most - 1], lines[most - 1] + " …"]
            if height + _LINE * len(lines) > page.h:
                break
            entries.insert(0, lines)
            height += _LINE * len(lines) + 6
        arrival = 1 if m.hurried or not told else ease(phase(m.progress(self.told[told - 1]), 0, 0.6))
        y = page.y + _LINE / 2
        for number, lines in enumerate(entries, 1):
            newest = number == len(entries)
            x = page.x + (8 * (1 - arrival) if newest else 0)
            with c.faded(arrival if newest else 1):
                c.circle(x + 3, y, 3, theme.warm if newest else theme.ghost)
                for line in lines:
                    ink = theme.ink if newest else theme.muted
                    c.text(x + 14, y, line, 13, ink, align="left", room=page.w - 14)
                    y += _LINE
            y += 6

    def _paint_ending(self, c: Canvas, box: Box, t: float) -> None:
        if failure := self.replay.failure:
            with c.faded(t):
                paint_problem(c, box.inset(0, 4), failure)
            return
        if unmet := self.replay.unmet:
            with c.faded(t), c.moved(box.cx, box.cy, scale=0.8 + 0.2 * pop(t)):
                _paint_unmet(c, Box.around(0, 0, box.w - 8, box.h - 8), unmet)
            return
        readings = self.readings or [("The trial passed its cap on draws", "Unfinished", None)]
        stacked = min(3, int(box.h / 56))
        most = _MOST_MEASURES if box.w > _NARROW else 2 * stacked
        if len(readings) > most:
            readings = [*readings[: most - 1], ("Other measures", f"{len(readings) - most + 1:,} more", None)]
        across = 2 if len(readings) == 4 else min(len(readings), 3)
        across = across if box.w > _NARROW else 1 + (len(readings) > stacked)
        down = -(-len(readings) // across)
        width, height = min((box.w + 8) / across, 300), min(box.h / down, 136)
        for index, reading in enumerate(readings):
            row, column = divmod(index, across)
            beside = min(across, len(readings) - row * across)
            x, y = box.cx + (column - (beside - 1) / 2) * width, box.cy + (row - (down - 1) / 2) * height
            with c.faded(t), c.moved(x, y, scale=0.8 + 0.2 * pop(t)):
                _paint_reading(c, Box.around(0, 0, width - 8, height - 8), *reading)


def _paint_reading(c: Canvas, box: Box, label: str, value: str, yes: bool | None) -> None:
    theme = c.theme
    c.rect(box, theme.tint(theme.cool if yes is None else theme.good if yes else theme.warm, 0.12), radius=12)
    top, foot = box.inset(8, 5).rows(2, 3)
    c.paragraph(top, label[:120], 14 if box.h > 70 else 12, theme.muted, bold=True, leading=1.2)
    size = min(40, 0.62 * foot.h)
    beside = 0 if yes is None else 0.95 * size
    width = c.text(foot.cx + beside / 2, foot.cy - 2, value[:80], size, bold=True, room=foot.w - beside)
    if yes is not None:
        mark(c, foot.cx - width / 2 - 0.1 * size, foot.cy - 2, 0.36 * size, yes)


def _paint_unmet(c: Canvas, room: Box, unmet: Condition) -> None:
    theme = c.theme
    width = min(room.w, max(320, c.text_width(unmet.text, 18, True) + 64), 600)
    lines = len(c.wrap(unmet.text, width - 56, 18, True))
    box = Box.around(room.cx, room.cy, width, min(room.h, 104 + 25 * lines))
    c.rect(box, theme.tint(theme.muted, 0.08), theme.ghost, 1.2, radius=12, dashed=True)
    c.text(box.cx, box.y + 27, "Set aside", 24, bold=True)
    why = f"Line {unmet.line} asks for this, and it is not so:"
    c.text(box.cx, box.y + 56, why, 13, theme.muted, room=box.w - 24)
    code = box.inset(16, 74, 16, 14)
    c.rect(code, theme.card, radius=8)
    c.paragraph(code.inset(12, 2), unmet.text, 18, theme.warm, bold=True)


def paint_problem(c: Canvas, box: Box, error: Exception) -> None:
    """A card with the place and the cause of a mistake."""
    heading, cause = "The trial cannot be played", str(error)
    if isinstance(error, NoStrategy):
        heading, cause = "A trial needs the best strategy", f"{cause} Open the tab “Your turn”."
    if isinstance(error, RulesError) and error.file:
        heading = Path(error.file).name + (f", line {error.line}" if error.line else "")
        cause = wording.capitalised(error.cause)
    width = min(box.w, 560)
    box = Box.around(box.cx, box.cy, width, min(box.h, 60 + 19 * len(c.wrap(cause[:600], width - 64, 14))))
    c.rect(box, c.theme.tint(c.theme.warm, 0.1), c.theme.warm, 1, radius=12)
    mark(c, box.x + 28, box.y + 28, 11, False)
    c.text(box.x + 48, box.y + 28, heading, 16, bold=True, align="left", room=box.w - 64)
    c.paragraph(box.inset(48, 46, 16, 10), cause[:600], 14, align="left", top=True)
