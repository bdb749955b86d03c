"""The answer to a built experiment's question, under its stage."""

import math
from fractions import Fraction

from chancelab import YesNo, wording
from chancelab.building.outcomes import equal_outcomes
from chancelab.building.plan import plan_of
from chancelab.sources.built import Built
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.state.lab import Lab
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.play.results import HIDDEN, result_lines
from chancelab_gui.widgets.surface import Surface

_MOST_OUTCOMES = 10**9


def _ways(lab: Lab) -> str:
    """Such as "55 of 210 hands", where every outcome is as likely as any other."""
    origin, headline = lab.puzzle.origin, lab.asked.headline
    exact = lab.solution.exact.get(headline.name)
    if not (isinstance(origin, Built) and isinstance(headline, YesNo) and exact) or lab.asked.inquiry.given:
        return ""
    found = equal_outcomes(plan_of(origin.design), lab.experiment.values)
    if not found or exact.fraction is None or found[0] > _MOST_OUTCOMES:
        return ""
    ways: Fraction = exact.fraction * found[0]
    return f"{int(ways):,} of {wording.plural(*found)}" if ways.denominator == 1 else ""


class Answer(Surface):
    """The exact answer if there is one, and else the simulation's."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Answer")
        self.setFixedHeight(96)
        self.setMinimumWidth(150)
        self.words = "", "", ""
        self._is_exact = False
        lab = session.lab
        for signal in (lab.solved, lab.dragged, lab.view_changed, session.tally.changed):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        if not self.isVisible():
            return
        lab, run = self.session.lab, self.session.tally.run
        line = result_lines(lab, run)[0]
        kept = run.kept if run and line.estimate not in ("–", "…", HIDDEN) else 0
        simulated = f"{line.estimate} in {wording.plural(kept, 'trial')}" if kept > 1 else ""
        self._is_exact = line.exact not in ("–", HIDDEN)
        if self._is_exact:
            exact = lab.solution.exact.get(line.measure)
            fraction = (
                wording.fraction_text(exact.fraction) if exact and math.isfinite(exact.mean) else line.remark
            )
            ways = _ways(lab)
            fraction *= not ways.startswith(fraction.replace("/", " of ") + " ")
            remark = ", ".join(filter(None, ["exact", ": ".join(filter(None, [fraction, ways]))]))
            value, remark = line.exact, " · ".join(filter(None, [remark * bool(exact), simulated]))
        elif line.exact == HIDDEN:
            value, remark = line.estimate if simulated else HIDDEN, "The exact answer is hidden."
        elif simulated:
            value, remark = line.estimate, f"simulated, {line.reach} in {wording.plural(kept, 'trial')}"
        else:
            value, remark = "–", "No exact answer is in reach. Run trials to estimate it."
        self.words = lab.statement.titled(line.label), value, remark
        self.setAccessibleDescription(". ".join(self.words))
        self.update()

    def paint(self, c: Canvas) -> None:
        box, theme, (label, value, remark) = c.area.inset(18, 8, 4, 6), c.theme, self.words
        colour = theme.ghost if value in ("–", "…") else theme.good if self._is_exact else theme.ink
        c.text(box.x, box.y + 10, label, 13, theme.muted, bold=True, align="left", room=box.w)
        c.text(box.x, box.y + 42, value, 36, colour, bold=True, align="left", room=box.w)
        c.text(box.x, box.y + 73, remark, 12, theme.muted, align="left", room=box.w)
