"""Chancelab: replay one trial of a puzzle, simulate millions, and compare with the exact answer."""

from collections.abc import Mapping

from chancelab.catalogue import Catalogue
from chancelab.counting.results import Counted
from chancelab.errors import (
    ChancelabError,
    InputError,
    NotCountable,
    ParameterError,
    RulesError,
    SlowRules,
    TooHard,
)
from chancelab.exact import Exact, Unknown
from chancelab.experiments import Experiment, experiment
from chancelab.measures import Amount, Category, Count, YesNo
from chancelab.params import (
    Choice,
    Flag,
    Integer,
    IntegerList,
    Params,
    Presets,
    Probability,
    ProbabilityList,
    Real,
)
from chancelab.puzzle import Puzzle, SweepPreset
from chancelab.replay import Replay
from chancelab.results import Estimate, Run
from chancelab.roll import Roll
from chancelab.trial import Trial

__all__ = [
    "Amount",
    "Category",
    "ChancelabError",
    "Choice",
    "Count",
    "Counted",
    "Estimate",
    "Exact",
    "Experiment",
    "Flag",
    "InputError",
    "Integer",
    "IntegerList",
    "NotCountable",
    "ParameterError",
    "Params",
    "Presets",
    "Probability",
    "ProbabilityList",
    "Puzzle",
    "Real",
    "Replay",
    "Roll",
    "RulesError",
    "Run",
    "SlowRules",
    "SweepPreset",
    "TooHard",
    "Trial",
    "Unknown",
    "YesNo",
    "experiment",
    "puzzles",
]


def puzzles() -> Mapping[str, Puzzle]:
    """The built-in puzzles by id."""
    return Catalogue()
