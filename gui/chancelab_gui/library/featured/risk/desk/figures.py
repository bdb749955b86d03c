"""What the odds desk exports."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from chancelab import Experiment
from chancelab.errors import TooHard
from chancelab.library.featured._risk_panels import desk_answers, map_size
from chancelab.solvers.risk.armies import counted, reserve
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.library.featured.risk.desk import answers
from chancelab_gui.library.featured.risk.desk.fight import Fight
from chancelab_gui.library.featured.risk.desk.odds_map import Chart
from chancelab_gui.library.featured.risk.desk.policy import paint_policy, policy_table
from chancelab_gui.library.featured.risk.panel import noted
from chancelab_gui.state.situation import Situation, Work

POLICIES = {"optimal": "The best defence in this round", "threshold": "The threshold defence in this round"}


def desk_figures(experiment: Experiment, found: Mapping[str, Any], chart: Chart | None) -> list[Figure]:
    """`found` has what there is of `desk_answers`, by name."""
    p, figures = experiment.values, []
    battle = f"{p.attackers:,} {counted(p)} against {p.defenders:,}"
    if odds := found.get("odds"):
        title, needed = f"RISK: {battle}", found.get("needed")
        paint = partial(answers.paint_summary, odds=odds, needed=needed)
        figures.append(
            Figure(
                "odds",
                "Odds",
                title,
                (720, 300),
                paint,
                partial(answers.odds_table, title, p, odds, needed),
            )
        )
    if chart:
        title = "RISK: the chance of conquest, in per cent, rounded down"
        figures.append(
            Figure("odds-map", "Map of the odds", title, (720, 520), chart.paint, partial(chart.table, title))
        )
    if replies := found.get("policy"):
        title = f"RISK: defending, {battle}"
        paint = partial(paint_policy, replies=replies, sides=p.attack_sides, heading=POLICIES[p.defence])
        figures.append(
            Figure("odds-policy", "Defence", title, (600, 240), paint, partial(policy_table, title, replies))
        )
    return noted(experiment, figures, "attackers", "defenders", "counting")


def work_out(now: Situation, work: Work) -> list[Figure]:
    p = now.experiment.values
    found: dict[str, Any] = {}
    with suppress(TooHard):
        found.update(work(desk_answers, p, p, map_size(p)))
    chart = Chart(found["map"], Fight(p).trail, reserve(p), counted(p), False) if "map" in found else None
    return desk_figures(now.experiment, found, chart)
