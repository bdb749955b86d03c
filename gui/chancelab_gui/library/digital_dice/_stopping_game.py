"""Optimal stopping for someone who plays it. A bar shows how its candidate stands among those met."""

from chancelab.library.digital_dice.optimal_stopping import Compared
from chancelab.model.decisions import Decided
from chancelab_gui.drawing.kit import Box, Canvas, Scale, badge, clamp, ease, lerp, person, phase
from chancelab_gui.drawing.stage import Moment, Stage


def ranks_of(standings: list[int]) -> list[int]:
    order: list[int] = []
    for place, standing in enumerate(standings):
        order.insert(standing - 1, place)
    return [1 + rank for rank in sorted(range(len(order)), key=order.__getitem__)]


class StoppingGame(Stage):
    def prepare(self) -> None:
        self.standings = [step.standing for step in self.steps if isinstance(step, Compared)]
        self.met = len(self.standings)
        self.standings += [each for step in self.steps[self.met :] for each in step.standings]

    def seconds(self, index: int) -> float:
        return 0.7 if index < self.met else 1.8

    def place(self, m: Moment) -> str:
        return f"interview {min(m.at + 1, self.met):,} of {self.p.candidates:,}" if m.step else ""

    def prompt(self, decision: Decided) -> str:
        return "Whoever you pass over is gone for good."

    def _ranks(self, steps: int) -> list[int]:
        return ranks_of(self.standings if steps > self.met else self.standings[: max(steps, 0)])

    def paint(self, c: Canvas, m: Moment) -> None:
        n, box, theme = self.p.candidates, c.area.inset(6, 0), c.theme
        pitch = min(box.w / n, 110)
        x = Scale(0, n, box.cx - n * pitch / 2, box.cx + n * pitch / 2)
        figure, width, t = clamp(1.4 * pitch, 0, 0.2 * box.h), max(0.68 * pitch, 1), ease(phase(m.t, 0, 0.8))
        y = Scale(0, 1, box.bottom - figure - 8, box.y + 32)
        before, after = self._ranks(m.at), self._ranks(m.at + 1)
        is_chosen = bool(self.measures) and (m.at >= self.met or m.ending > 0)
        for at in range(n):
            is_present = at == min(m.at, self.met - 1)
            colour = (
                theme.cool if is_present else theme.tint(theme.warm, 0.45) if at < self.met else theme.ghost
            )
            if at < len(after):
                old = 1 - (before[at] - 1) / len(before) if at < len(before) else 0
                top = y(lerp(old, 1 - (after[at] - 1) / len(after), t))
                c.rect(
                    Box(x(at + 0.5) - width / 2, top, width, y.start - top), colour, radius=4 * (width > 10)
                )
                if width > 20 and y.start - top > 14:
                    ink = theme.on_colour if is_present else theme.ink
                    with c.faded(phase(m.t, 0.6, 1)):
                        c.text(
                            x(at + 0.5),
                            top + min(12, (y.start - top) / 2),
                            str(after[at]),
                            13,
                            ink,
                            bold=True,
                        )
            elif pitch > 24:
                c.rect(
                    Box(x(at + 0.5) - width / 2, y.end, width, y.start - y.end),
                    None,
                    theme.ghost,
                    1,
                    radius=4,
                )
                c.text(x(at + 0.5), y.start - 20, "?", min(24, 1.2 * pitch), theme.muted)
            if pitch > 8:
                person(
                    c,
                    x(at + 0.5),
                    y.start + 4 + figure / 2,
                    figure,
                    colour if at <= m.at or at < len(after) else theme.muted,
                )
        c.line((x.start, y.start), (x.end, y.start), theme.ghost, 1.5)
        if is_chosen and m.ending:
            success = self.measures["success"]
            words = f"{'Success' if success else 'A miss'}: rank {self.measures['chosen_rank']:,}"
            badge(
                c, x(self.met - 0.5), box.y + 14, words, theme.good if success else theme.warm, m.ending, 13
            )
        elif m.step is not None:
            words = (
                "Chosen"
                if is_chosen
                else "The best so far"
                if m.step.standing == 1
                else f"Number {m.step.standing:,} so far"
            )
            badge(
                c,
                x(min(m.at + 1, self.met) - 0.5),
                box.y + 14,
                words,
                theme.cool,
                phase(m.t, 0.5, 1),
                13,
                is_chosen,
            )
