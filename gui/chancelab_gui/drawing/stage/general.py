"""The stage of a puzzle that has none of its own: its draws, its story so far and its measures."""

from bisect import bisect_right
from pathlib import Path

from chancelab import Category, RulesError, YesNo, wording
from chancelab.model.ending import Condition
from chancelab.model.measures import Measure
from chancelab.model.steps import Drawn
from chancelab_gui.drawing.kit import Box, Canvas, card, coin, die, ease, mark, phase, pop
from chancelab_gui.drawing.stage import general_trail
from chancelab_gui.drawing.stage.base import Moment, Stage
from chancelab_gui.drawing.stage.general_draws import paint_draw, title

_TRAIL = 40
_LANDED = 0.8
_SECONDS = {"shuffle": 2.0, "sample": 1.5, "streak": 2.0, "chance": 1.5, "weighted": 1.6, "choice": 1.6}
_MOST_MEASURES = 9
_LINE, _MOST_LINES = 18, 4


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
        self.readings = [self._reading(measure) for measure in self.declared if self.measures]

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
        return _SECONDS.get(step.kind, 1.2) if type(step) is Drawn else 1.3

    def paint(self, c: Canvas, m: Moment) -> None:
        drawn = bisect_right(self.draws, m.at)
        t = 1.0 if m.hurried or not drawn else m.progress(self.draws[drawn - 1])
        table = c.area.inset(2, 2, 2, _TRAIL + 6 if self.draws else 2)
        if self.told:
            table, story = table.columns(3, 2, gap=18)
            self._paint_story(c, story, m)
        if m.ending < 0.4:
            with c.faded(1 - phase(m.ending, 0, 0.4)):
                self._paint_table(c, table, drawn, t)
        else:
            self._paint_ending(c, table, phase(m.ending, 0.4, 1))
        if self.draws:
            foot = Box(c.area.x + 2, c.area.bottom - _TRAIL, c.area.w - 4, _TRAIL)
            c.line((foot.x, foot.y), (foot.right, foot.y), c.theme.faint, 1)
            recent = [self.steps[index] for index in self.draws[max(0, drawn - general_trail.MOST) : drawn]]
            general_trail.paint_trail(c, foot.inset(0, 4, 0, 0), recent, drawn, phase(t, _LANDED - 0.1, 1))
            if not drawn:
                c.text(foot.x, foot.cy + 2, "Each draw is kept here.", 12, c.theme.muted, align="left")

    def _paint_table(self, c: Canvas, box: Box, drawn: int, t: float) -> None:
        theme = c.theme
        if drawn:
            index = self.draws[drawn - 1]
            c.text(box.cx, box.y + 10, title(self.steps[index]), 14, theme.muted, bold=True, room=box.w)
            paint_draw(c, box.inset(0, 28, 0, 0), self.steps[index], phase(t, 0, _LANDED), index)
            return
        y = box.cy - 14
        with c.moved(box.cx + 84, y, 10):
            card(c, 0, 0, 76, "", theme.tint(theme.purple, 0.55), 0)
        coin(c, box.cx - 86, y, 32, True)
        die(c, box.cx, y, 66, 5, theme.tint(theme.cool, 0.55), angle=-8)
        words = (
            f"First draw: {title(self.steps[self.draws[0]]).lower()}"
            if self.draws
            else "This trial draws nothing."
        )
        c.text(box.cx, y + 64, words, 14, theme.muted, room=box.w)

    def _paint_story(self, c: Canvas, box: Box, m: Moment) -> None:
        """The newest words, and as many before them as fit."""
        theme = c.theme
        c.rect(box, theme.field, radius=10)
        c.text(box.x + 14, box.y + 17, "THE STORY SO FAR", 11, theme.muted, bold=True, align="left")
        page, told = box.inset(14, 32, 12, 6), bisect_right(self.told, m.at)
        if not told:
            c.text(page.x, page.y + _LINE / 2, "Nothing to tell yet.", 13, theme.muted, align="left")
        entries: list[list[str]] = []
        height = 0.0
        for index in reversed(self.told[max(0, told - 16) : told]):
            lines = c.wrap(" ".join(self.steps[index].caption(self.p).split()), page.w - 14, 13)
            if len(lines) > _MOST_LINES:
                lines = [*lines[: _MOST_LINES - 1], lines[_MOST_LINES - 1] + " …"]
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
        if len(readings) > _MOST_MEASURES:
            rest = len(readings) - _MOST_MEASURES + 1
            readings = [*readings[: _MOST_MEASURES - 1], ("Other measures", f"{rest:,} more", None)]
        across = 2 if len(readings) == 4 else min(len(readings), 3)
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
    if isinstance(error, RulesError) and error.file:
        heading = Path(error.file).name + (f", line {error.line}" if error.line else "")
        cause = wording.capitalised(error.cause)
    width = min(box.w, 560)
    box = Box.around(box.cx, box.cy, width, min(box.h, 60 + 19 * len(c.wrap(cause[:600], width - 64, 14))))
    c.rect(box, c.theme.tint(c.theme.warm, 0.1), c.theme.warm, 1, radius=12)
    mark(c, box.x + 28, box.y + 28, 11, False)
    c.text(box.x + 48, box.y + 28, heading, 16, bold=True, align="left", room=box.w - 64)
    c.paragraph(box.inset(48, 46, 16, 10), cause[:600], 14, align="left", top=True)
