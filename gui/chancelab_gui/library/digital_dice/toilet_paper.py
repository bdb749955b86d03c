"""Two rolls on the cubicle wall and their visitors, beside the path that the two sizes trace."""

import math
from itertools import accumulate

from PySide6.QtGui import QColor

from chancelab.library.digital_dice.toilet_paper import leftover_curve
from chancelab.wording import number, plural
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_factor, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    Point,
    badge,
    between,
    ease,
    lerp,
    percent_tick,
    phase,
    pop,
    token,
    walker,
)
from chancelab_gui.drawing.kit.charts import curve_chart, distribution_chart
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.state.exhibit import Exhibit

_PULLED, _TORN = 0.35, 0.62


def _paper(c: Canvas) -> QColor:
    """White in either theme."""
    return max(c.theme.card, c.theme.ink, key=QColor.lightness)


def roll(c: Canvas, x: float, y: float, full: float, share: float, hanging: float) -> Box:
    """A roll seen at a slant, whose end has an area in proportion to what is left. Gives its last sheet."""
    theme, core, length = c.theme, 0.3 * full, 1.25 * full
    radius = math.sqrt(lerp(core**2, full**2, share))
    paper = _paper(c)
    tube, near, far = theme.tint(theme.gold, 0.6), x + length / 2, x - length / 2
    c.line((far - 0.75 * full, y), (near, y), theme.muted, 5)
    c.rect(Box.around(far - 0.75 * full, y, 7, 26), theme.muted, radius=3)
    body = Box(far - 0.55 * radius, y - radius, length + 0.55 * radius, 2 * radius)
    with c.moved(far, y, 90, squash=0.55):
        c.circle(0, 0, radius, paper if share else tube, theme.muted)
    c.rect(body._replace(x=far, w=length), paper if share else tube)
    for edge in (body.y, body.bottom):
        c.line((far, edge), (near, edge), theme.muted, 1.3)
    sheet = Box(far - 0.55 * radius, y, length, full + 8 + hanging)
    if share:
        c.rect(sheet, paper)
        c.polyline(
            [(sheet.x, y), (sheet.x, sheet.bottom), (sheet.right, sheet.bottom), (sheet.right, y)],
            theme.muted,
            1.3,
        )
        tear = sheet.bottom - 24
        c.line((sheet.x + 3, tear), (sheet.right - 3, tear), theme.muted, 1, dashed=True)
    with c.moved(near, y, 90, squash=0.55):
        c.circle(0, 0, radius, paper, theme.muted)
        c.circle(0, 0, (radius + core) / 2, None, theme.tint(theme.muted, 0.5), 0.8)
        c.circle(0, 0, core, tube, theme.muted)
        c.circle(0, 0, 0.6 * core, theme.muted)
    return Box(sheet.x, sheet.bottom - 24, length, 24)


class ToiletPaperStage(Stage):
    poster = Poster(0.4)

    def prepare(self) -> None:
        self.path: list[Point] = [(self.p.sheets,) * 2, *((step.left, step.right) for step in self.steps)]
        self.bigs = [0, *accumulate(step.big for step in self.steps)]

    def seconds(self, index: int) -> float:
        return 1.4

    def place(self, m: Moment) -> str:
        return f"visitor {m.at + 1:,}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        width = min(c.area.h + 18, 0.44 * c.area.w)
        moved = m.t if m.hurried else ease(phase(m.t, _PULLED, _TORN))
        here = between(self.path[max(m.at, 0)], self.path[m.at + 1], moved)
        self._cubicle(c, m, c.area.inset(0, 1, width + 14, 1), here)
        self._walk(c, m, Box(c.area.right - width, 0, width, c.area.h), here)

    def _cubicle(self, c: Canvas, m: Moment, box: Box, here: Point) -> None:
        theme = c.theme
        c.rect(box, theme.tint(theme.sky, 0.14), radius=10)
        for x in range(40, int(box.w) - 8, 40):
            c.line((x, box.y), (x, box.bottom), theme.card, 1)
        for y in range(40, int(box.h) - 8, 40):
            c.line((box.x, y), (box.right, y), theme.card, 1)
        full = min(0.18 * box.h, 0.125 * box.w)
        sheets = []
        for side, half in enumerate(box.columns(1, 1)):
            used = m.step is not None and m.step.roll == side and not m.hurried
            pulled = 24 * ease(phase(m.t, _PULLED, _TORN)) if used and m.t < _TORN else 0
            sheets.append(roll(c, half.cx + 6, box.y + 40 + full, full, here[side] / self.p.sheets, pulled))
            c.text(half.cx, box.y + 20, plural(round(here[side]), "sheet"), 18, bold=True)
        for big in (True, False):
            self._chooser(c, m, box, big, sheets)
        if self.measures:
            words = f"{self.measures['leftover']:,} left over"
            badge(c, box.cx, box.bottom - 52, words, theme.good, m.ending, 15)

    def _chooser(self, c: Canvas, m: Moment, box: Box, big: bool, sheets: list[Box]) -> None:
        """One figure stands for all visitors of a kind, and walks over to fetch each sheet."""
        colour, size = (c.theme.cool, 0.28 * box.h) if big else (c.theme.warm, 0.22 * box.h)
        home, feet = box.cx + (-0.36 if big else 0.36) * box.w, box.bottom - 26
        served = m.at + (m.t >= _TORN)
        visits = self.bigs[served] if big else served - self.bigs[served]
        words, edge = plural(visits, "big-chooser" if big else "little-chooser"), box.inset(12, 0)
        x = edge.x if big else edge.right
        c.text(x, box.bottom - 13, words, 13, colour, bold=True, align="left" if big else "right")
        if m.step is None or m.step.big != big or m.hurried:
            walker(c, home, feet - size / 2, size, colour)
            return
        sheet, back = sheets[m.step.roll], ease(phase(m.t, _TORN, 1))
        away = ease(phase(m.t, 0, _PULLED)) - back
        x = lerp(home, sheet.cx + (-1 if big else 1) * (sheet.w / 2 + 10), away)
        walker(c, x, feet - size / 2, size, colour, 4 * away)
        if m.t >= _TORN:
            caught = ease(phase(m.t, _TORN, _TORN + 0.15))
            place = between((sheet.cx, sheet.cy + 24), (x + 0.28 * size, feet - 0.4 * size), caught)
            with c.moved(*place, -20 * caught, 1 - 0.55 * caught):
                c.rect(Box.around(0, 0, sheet.w, sheet.h), _paper(c), c.theme.muted)

    def _walk(self, c: Canvas, m: Moment, box: Box, here: Point) -> None:
        sheets, side = self.p.sheets, min(box.w - 64, box.h - 46)
        frame = Box.around(box.cx, box.cy, side + 64, side + 46)
        graph = Graph(frame, (0, sheets), (0, sheets), "left roll", "right roll", 32)
        graph.frame(c, whole_x=True, whole_y=True, grid=True)
        c.line(graph(0, 0), graph(sheets, sheets), c.theme.ghost, 1.5, dashed=True)
        c.polyline([graph(0, sheets), graph(0, 0), graph(sheets, 0)], c.theme.good, 2.5)
        trail = [*self.path[: max(m.at, 0) + 1 : 1 + sheets // 80], self.path[max(m.at, 0)], here]
        c.polyline([graph(*point) for point in trail], c.theme.cool, 2)
        token(c, *graph(*here), 6 + 2 * pop(m.ending), c.theme.good if m.ending else c.theme.cool)


def explain(facts: Facts) -> list[Page]:
    p, leftover = facts.p, facts.exact["leftover"]
    big, little = tex_factor(p.big_prob), tex_factor(1 - p.big_prob)
    here = (float(p.big_prob), leftover.mean)
    curve = dict(facts.data)

    def bars(c: Canvas) -> None:
        distribution_chart(c, c.area, leftover, "sheets left over")

    return [
        Page(
            "Work back from an empty roll",
            "Let M(m, n) be the mean left over when the larger roll has m sheets and the smaller n. The next "
            "visitor shortens one or the other, so M is an average of two smaller cases.\n\n"
            "With the smaller roll empty, M(m, 0) = m. With equal rolls the choice makes no difference, so "
            "M(n, n) = M(n, n − 1). Filling in a table from there gives the answer.",
            [
                rf"M(m, n) = {big} \, M(m - 1, n) + {little} \, M(m, n - 1)",
                rf"M({p.sheets}, {p.sheets}) {tex_result(leftover.fraction or leftover.mean)}",
            ],
            bars,
        ),
        Page(
            "A tipping point at one half",
            "Big-choosers pull the rolls together, and little-choosers drive them apart. If big-choosers are "
            "the majority, the rolls stay close and run out almost together, however long they are. If not, "
            "the gap grows steadily, and a fixed share of a roll survives.\n\n"
            f"With a share p of 40%, 50% and 60%, these rolls leave {number(curve[0.4], 3)}, "
            f"{number(curve[0.5], 3)} and {number(curve[0.6], 3)} sheets. For long rolls of N sheets:",
            [
                r"M \approx \frac{1 - 2p}{1 - p} N \quad (p < 0.5) \qquad "
                r"M \approx \frac{p}{2p - 1} \quad (p > 0.5)",
                r"M \approx 2 \sqrt{N / \pi} \quad (p = 0.5)",
            ],
            lambda c: curve_chart(
                c,
                sorted([*facts.data, here]),
                here,
                ("share of big-choosers", "mean sheets left over"),
                1.05 * p.sheets,
                x_text=percent_tick,
            ),
        ),
    ]


EXHIBIT = Exhibit(ToiletPaperStage, explain, leftover_curve)
