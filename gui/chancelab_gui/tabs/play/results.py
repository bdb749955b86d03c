"""Estimate, interval and exact value, side by side."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtGui import QMouseEvent, QResizeEvent

from chancelab import Estimate, Run, wording
from chancelab.model.agreement import WRONG, disagreements, warning
from chancelab.model.measures import is_averaged, mean_label
from chancelab_gui.drawing.kit import Box, Canvas, Scale, clamp
from chancelab_gui.state.lab import Lab
from chancelab_gui.state.session import Session
from chancelab_gui.state.situation import Situation
from chancelab_gui.state.stagger import Stagger
from chancelab_gui.tabs.play import marks
from chancelab_gui.widgets.basics import set_tip
from chancelab_gui.widgets.surface import Surface

HIDDEN = "?"
_ROW = (15, 25)
_GAUGE = 54
_NOTE_LINE = 17


class Line(NamedTuple):
    """One measure in words. `remark` adds to the exact value, or says why there is none."""

    measure: str
    label: str
    estimate: str
    interval: str
    exact: str
    remark: str = ""
    reach: str = ""
    """The interval in short, for a narrow table."""
    wrong: tuple[tuple[str, str], ...] = ()
    """The label of every measure whose simulation and exact answer disagree, and how. All lines have it."""
    note: str = ""
    """What a reader should know of the exact value, or why there is none."""


def result_lines(lab: Lab | Situation, run: Run | None) -> list[Line]:
    """The headline first."""
    lines, labels = [], lab.statement.labels
    found = disagreements(run, lab.solution.expected) if run and not lab.hidden else {}
    wrong = tuple((labels[name], found[name]) for name in labels if name in found)
    for measure in [
        lab.asked.headline,
        *(m for m in lab.asked.measures if is_averaged(m) and m is not lab.asked.headline),
    ]:
        name, label = measure.name, mean_label(measure, labels[measure.name])
        if lab.hidden:
            lines.append(Line(name, label, HIDDEN, "", HIDDEN))
            continue
        estimate, exact = run.measures.get(name) if run else None, lab.solution.exact.get(name)
        simulated = (
            (wording.estimate_text(estimate), wording.interval_text(estimate)) if estimate else ("–", "–")
        )
        simulated = ("…", "") if run and not estimate else simulated
        if lab.exact_hidden:
            true = (HIDDEN, "")
        elif exact:
            true = (wording.exact_text(exact), exact.rarity or wording.fraction_text(exact.fraction))
            true = (true[0], "infinite") if math.isinf(exact.mean) else true
        else:
            true = ("–", lab.solution.unsolved[name]) if name in lab.solution.unsolved else ("…", "")
        note = exact.note if exact else true[1]
        reach = wording.reach_text(estimate) if estimate else "–"
        lines.append(Line(name, label, *simulated, *true, reach, wrong, note))
    return lines


def paint_headline(c: Canvas, box: Box, line: Line, guess: str = "") -> None:
    """Needs a box about 82 high."""
    theme, half = c.theme, box.w / 2 - 6
    taken = c.text(
        box.right,
        box.y + 8,
        guess and f"Our guess: {guess}",
        13,
        theme.warm,
        bold=True,
        align="right",
        room=half,
    )
    c.text(box.x, box.y + 8, line.label, 13, theme.muted, bold=True, align="left", room=box.w - taken - 8)
    ink = theme.ghost if line.estimate == "–" else theme.ink
    size = min(
        40, *(40 * half / max(c.text_width(text, 40, True), 1) for text in (line.estimate, line.exact))
    )
    c.text(box.x, box.y + 40, line.estimate, int(size), ink, bold=True, align="left")
    c.text(box.right, box.y + 40, line.exact, int(size), theme.good, bold=True, align="right")
    if line.wrong:
        _paint_warning(c, Box(box.x, box.y + 61, box.w, 20), line.wrong[0][0])
        return
    interval = line.interval if line.interval == wording.NO_SPREAD else f"95%: {line.interval}"
    simulated = "simulated" if line.interval in ("", "–") else f"simulated, {interval}"
    exact = "no exact answer" if line.exact == "–" else f"exact, {line.remark}" if line.remark else "exact"
    if c.text_width(simulated + exact, 12) > box.w - 12:
        simulated = simulated.removeprefix("simulated, ")
    taken = c.text(box.x, box.y + 70, simulated, 12, theme.muted, align="left", room=0.66 * box.w)
    c.text(box.right, box.y + 70, exact, 12, theme.muted, align="right", room=box.w - taken - 10)


def _paint_warning(c: Canvas, band: Box, label: str) -> None:
    """As much as there is room to say."""
    disagree = f"{WRONG}: simulation and exact answer disagree"
    choices = (f"{disagree} on “{label}”", disagree, f"{WRONG} with “{label}”")
    words = next((each for each in choices if c.text_width(each, 12, True) <= band.w - 10), WRONG)
    c.rect(band, c.theme.warm, radius=5)
    c.text(band.cx, band.cy, words, 12, c.theme.on_colour, bold=True, room=band.w - 10)


def _gauge_words(estimate: Estimate, exact: float) -> str:
    low, high = estimate.interval
    if low <= exact <= high:
        return "holds the exact value"
    if estimate.finished < estimate.histogram.trials:
        return "leaves out unfinished trials"
    near = abs(exact - estimate.mean) < high - low
    return "misses, as about 1 in 20 must" if near else "misses by far: run more trials"


def _column_widths(c: Canvas, heads: Sequence[str], cells: Sequence[Sequence[str]], size: int) -> list[float]:
    """Widths move in steps, so that the columns stand still while digits come and go."""
    widest = (
        max([c.text_width(head, 11), *(c.text_width(row[at], size - (at == 1)) for row in cells)])
        for at, head in enumerate(heads)
    )
    return [8 * (width // 8 + 1) + 6 for width in widest]


class Results(Surface):
    """A click on a row shows that measure in the plots."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Results")
        self.setMinimumSize(270, 90)
        self.lines: list[Line] = []
        self._tip = self._over = ""
        self._rows: list[tuple[Box, str]] = []
        Stagger(session, 1, self._refresh, self)
        for signal in (session.lab.solved, session.lab.dragged, session.lab.view_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        if self.session.lab.asking:
            return
        lines = result_lines(self.session.lab, self.session.tally.run)
        warnings = [warning(*each) for each in lines[0].wrong]
        remarks = [f"{line.label}: {line.note or line.remark}" for line in lines if line.note or line.remark]
        tip = "\n".join([*warnings, *remarks])
        if tip != self._tip:
            self._tip = tip
            set_tip(self, tip)
        self.lines, run = lines, self.session.tally.run
        self._over = ""
        given = self.session.lab.statement.given
        if run and run.rejected and run.kept and not self.session.lab.hidden:
            self._over = f"Over the {wording.plural(run.kept, 'trial')} {given or 'not set aside'}."
        elif given:
            self._over = f"Over the trials {given}."
        lab = self.session.lab
        if (
            lab.observed
            and lab.observed.measure != lab.measure
            and (ours := marks.comparison(Situation.of(self.session)))
        ):
            about = (
                ""
                if ours.about == lines[0].measure
                else f" for “{self.session.lab.statement.labels[ours.about]}”"
            )
            self._over = f"{self._over} Our class{about}: {ours.seen}. {ours.verdict}".strip()
        spoken = (
            f"{n.label}: simulated {n.estimate}, interval {n.interval}, exact {n.exact}." for n in lines
        )
        self.setAccessibleDescription(" ".join([*warnings, *spoken, self._over, self._note()]).strip())
        self.update()

    def _note(self) -> str:
        """That of the measure chosen, or of one that a longer count might solve, or else the headline's."""
        lab, headline = self.session.lab, self.lines[0]
        chosen = [line for line in self.lines if line.measure == lab.view.measure]
        wanting = [line for line in self.lines if lab.solution.may_go_on and line.exact == "–"]
        line = next((line for line in (*chosen, *wanting, headline) if line.note), headline)
        return line.note if line.note == headline.note else f"{line.label}: {line.note}"

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The numbers grow in a large window, as the stage beside them does, and shrink in a small one."""
        grown = min(self.width() / 400, self.height() / 310)
        self.zoom = clamp(max(grown, min(1, self.width() / 330, self.height() / 210)), 0.88, 1.5)

    def paint(self, c: Canvas) -> None:
        lab, theme = self.session.lab, c.theme
        box = c.area.inset(16, 12, 16, 2)
        headline, *others = self.lines
        extra = [] if lab.hidden else list(lab.solution.highlights.items())
        table = _ROW[1] * (len(others) + len(extra) + bool(others))
        note = " ".join(filter(None, [self._over, self._note()]))
        needed = _NOTE_LINE * len(c.wrap(note, box.w, 12)) if note else 0
        gap = clamp((box.h - 86 - _GAUGE - table - needed) / 4, 0, 36)  # Room to spare is shared out.
        box = box.inset(0, gap / 2, 0, 0)
        paint_headline(c, box, headline, lab.guess)
        self._rows = [(box._replace(h=82), headline.measure)]
        rest = box.inset(0, 86 + gap, 0, 0)
        if headline.wrong:
            room = rest._replace(h=min(rest.h, 52))
            if room.h >= 26:
                height = c.paragraph(room, ": ".join(headline.wrong[0]), 12, align="left", top=True)
                rest = rest.inset(0, height + 6, 0, 0)
        elif note:
            height = c.paragraph(
                rest._replace(h=clamp(rest.h, 17, needed)), note, 12, theme.muted, align="left", top=True
            )
            rest = rest.inset(0, height + 6, 0, 0)
        if rest.h - table >= _GAUGE and not (lab.hidden or headline.wrong):
            self._paint_gauge(c, rest._replace(h=_GAUGE - 8), headline.measure)
            rest = rest.inset(0, _GAUGE + gap, 0, 0)
        if (others or extra) and not lab.hidden and rest.h > _ROW[0]:
            c.line((rest.x, rest.y), (rest.right, rest.y), theme.border, 1)
            self._paint_table(c, rest.inset(0, 3 + gap / 3, 0, 0), others, extra)

    def _paint_gauge(self, c: Canvas, box: Box, measure: str) -> None:
        """The interval on a line, drawn to its own scale, with the exact value marked."""
        run, theme = self.session.tally.run, c.theme
        run = run if run and measure in run.measures else None
        exact = self.session.lab.solution.exact.get(measure)
        y = box.y + 14
        c.line((box.x + 2, y), (box.right - 2, y), theme.faint, 4)
        low, high = run[measure].interval if run else (0, 0)
        if not (run and run[measure].finished and 0 < high - low < math.inf):
            when = "once the trials differ" if run and run[measure].finished > 1 else "as trials come in"
            c.text(box.cx, y + 20, f"The 95% interval appears here {when}", 12, theme.muted, room=box.w)
            return
        if exact and math.isinf(exact.mean):
            c.text(box.cx, y + 20, "No interval can hold an infinite mean", 12, theme.muted, room=box.w)
            return
        middle = exact.mean if exact else run[measure].mean
        reach = max(1.3 * (high - low), 1.05 * abs(low - middle), 1.05 * abs(high - middle))
        along = Scale(middle - reach, middle + reach, box.x, box.right)
        c.line((along(low), y), (along(high), y), theme.tint(theme.cool, 0.4), 10)
        c.circle(along(run[measure].mean), y, 4.5, theme.cool)
        if exact:
            c.line((box.cx, y - 10), (box.cx, y + 10), theme.good, 2.5)
            words = _gauge_words(run[measure], exact.mean)
            c.text(box.cx, y + 22, f"The interval {words}", 12, theme.muted, room=box.w)

    def _paint_table(self, c: Canvas, box: Box, lines: list[Line], extra: list[tuple[str, str]]) -> None:
        theme, fitting = c.theme, int(box.h // _ROW[0])
        if len(lines) + len(extra) + bool(lines) > fitting:  # The rest can be chosen above the histogram.
            chosen = self.session.lab.view.measure
            kept = sorted(lines, key=lambda line: line.measure != chosen)[: max(fitting - 1, 0)]
            lines = [line for line in lines if line in kept]
            extra = extra[: max(fitting - len(lines) - bool(lines), 0)]
        if not (lines or extra):
            return
        pitch = max(_ROW[0], min(box.h / (len(lines) + len(extra) + bool(lines)), _ROW[1]))
        size = 13 if pitch >= 19 else 12
        heads = ("simulated", "95% interval", "exact")
        cells = [(line.estimate, line.interval, line.exact) for line in lines]
        widths = _column_widths(c, heads, cells, size)
        longest = max((c.text_width(line.label, size) for line in lines), default=0)
        if box.w - sum(widths) < longest:
            cells = [(line.estimate, line.reach, line.exact) for line in lines]
            heads = ("simulated", "95%", "exact")
            widths = _column_widths(c, heads, cells, size)
        room = box.w - sum(widths)
        label_size = size if longest <= room else 12
        rights = (box.right - widths[2] - widths[1], box.right - widths[2], box.right)
        y = box.y + pitch / 2
        if lines:
            for right, head in zip(rights, heads, strict=True):
                c.text(right, y, head, 11, theme.muted, align="right")
            y += pitch
        for line, texts in zip(lines, cells, strict=True):
            row = Box(box.x - 6, y - pitch / 2, box.w + 12, pitch)
            self._rows.append((row, line.measure))
            if line.measure == self.session.lab.view.measure:
                c.rect(row, theme.tint(theme.cool, 0.1), radius=5)
            if c.text_width(line.label, label_size) > room and pitch >= 23:
                c.paragraph(Box(box.x, row.y, room, pitch), line.label, 11, align="left", leading=1.05)
            else:
                c.text(box.x, y, line.label, label_size, align="left", room=room)
            for at, colour in enumerate((theme.ink, theme.muted, theme.good)):
                if (at, texts[at]) != (1, "–"):  # It would read as the exact value's minus sign.
                    c.text(rights[at], y, texts[at], size - (at == 1), colour, align="right")
            y += pitch
        for label, text in extra:
            taken = c.text(box.right, y, text, size, theme.good, align="right", room=box.w / 2)
            c.text(box.x, y, label, size, align="left", room=box.w - taken - 10)
            y += pitch

    def mousePressEvent(self, event: QMouseEvent) -> None:
        y = event.position().y() / self.zoom
        for box, measure in self._rows:
            if box.y <= y < box.bottom:
                self.session.lab.set_view(measure=measure)
