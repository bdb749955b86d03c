"""The odds desk: what a player wants to know about a battle, as plain data.

`p` is the parameters of a `risk` experiment. `odds`, `passages`, `least_attackers` and `survey` also take
those of a `risk-campaign`, which is a path. Every count of attackers is made as `p.attackers` is.
Whatever solves a battle may raise `TooHard`.
"""

from chancelab.solvers.risk.desk.chance import Chance
from chancelab.solvers.risk.desk.defending import (
    OneOrTwo,
    Reply,
    Throw,
    attack_text,
    one_die_or_two,
    policy,
    policy_text,
)
from chancelab.solvers.risk.desk.judging import (
    Judgement,
    Luck,
    endings,
    goes_on,
    judge,
    luck,
    luck_among,
    margin_of,
    read_result,
)
from chancelab.solvers.risk.desk.outlook import (
    TARGETS,
    Grid,
    Needed,
    Odds,
    Passage,
    grid,
    highlights,
    least_attackers,
    mean_text,
    odds,
    outcome_words,
    passages,
    reaches,
    survey,
)

__all__ = [
    "TARGETS",
    "Chance",
    "Grid",
    "Judgement",
    "Luck",
    "Needed",
    "Odds",
    "OneOrTwo",
    "Passage",
    "Reply",
    "Throw",
    "attack_text",
    "endings",
    "goes_on",
    "grid",
    "highlights",
    "judge",
    "least_attackers",
    "luck",
    "luck_among",
    "margin_of",
    "mean_text",
    "odds",
    "one_die_or_two",
    "outcome_words",
    "passages",
    "policy",
    "policy_text",
    "reaches",
    "read_result",
    "survey",
]
