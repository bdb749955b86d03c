"""What the odds desk exports."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from chancelab import Experiment, Params
from chancelab.errors import TooHard
from chancelab.library.featured._risk_panels import Result, desk_answers, map_window
from chancelab.solvers.risk.armies import counted, spent
from chancelab.solvers.risk.explained import Position
from chancelab.solvers.risk.paths import Path
from chancelab.solvers.risk.rule_sets import held_by
from chancelab.wording import listed
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.library.featured.risk.desk import answers
from chancelab_gui.library.featured.risk.desk.fight import Fight
from chancelab_gui.library.featured.risk.desk.odds_map import Chart
from chancelab_gui.library.featured.risk.desk.passages import Passages
from chancelab_gui.library.featured.risk.desk.policy import paint_policy, policy_table
from chancelab_gui.library.featured.risk.panel import noted
from chancelab_gui.state.situation import Situation, Work

POLICIES = {"optimal": "The best defence in this round", "threshold": "The threshold defence in this round"}


def chart_of(
    p: Params, found: Mapping[str, Any], trail: Sequence[Position], over: bool = False
) -> Chart | None:
    if "map" not in found:
        return None
    return Chart(found["map"], trail, spent(p), counted(p), over, len(held_by(p)))


def desk_figures(experiment: Experiment, found: Mapping[str, Any], chart: Chart | None) -> list[Figure]:
    """`found` has what there is of `desk_answers`, by name."""
    p, figures = experiment.values, []
    held = held_by(p)
    against = listed([f"{each:,}" for each in held]) if len(held) <= 6 else f"{len(held)} territories"
    battle = f"{p.attackers:,} {counted(p)} against {against}"
    if "odds" in found:
        (odds, passages), title = found["odds"], f"RISK: {battle}"
        needed = found.get("needed")
        paint = partial(answers.paint_summary, odds=odds, needed=needed, several=len(held) > 1)
        table = partial(answers.odds_table, title, p, odds, needed)
        figures.append(Figure("odds", "Odds", title, (720, 300), paint, table))
        if hasattr(p, "territories"):
            lines = Passages(Path.of(p), passages)
            size = (720, lines.height + 90)
            figures.append(
                Figure("odds-path", "The path", title, size, lines.paint, partial(lines.table, title))
            )
    if chart:
        title = f"RISK: the chance of {chart.subject}, in per cent, rounded down"
        figures.append(
            Figure("odds-map", "Map of the odds", title, (720, 520), chart.paint, partial(chart.table, title))
        )
    if replies := found.get("policy"):
        title = f"RISK: defending, {p.attackers:,} {counted(p)} against {held[0]:,}"
        paint = partial(paint_policy, replies=replies, sides=p.attack_sides, heading=POLICIES[p.defence])
        figures.append(
            Figure("odds-policy", "Defence", title, (600, 240), paint, partial(policy_table, title, replies))
        )
    return noted(experiment, figures, "attackers", "defenders", "territories", "counting")


def work_out(now: Situation, work: Work) -> list[Figure]:
    p = now.experiment.values
    found: dict[str, Any] = {}
    with suppress(TooHard):
        found.update(work(desk_answers, p, map_window(p), Result(p, None), ("endings",)))
    return desk_figures(now.experiment, found, chart_of(p, found, Fight(p).trail))
