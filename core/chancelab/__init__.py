"""Chancelab: replay one trial of a puzzle, simulate millions, and compare with the exact answer."""

from collections.abc import Mapping

from chancelab.errors import (
    ChancelabError,
    InputError,
    NeverMet,
    NoStrategy,
    NotCountable,
    ParameterError,
    QuestionError,
    RulesError,
    RulesNote,
    SlowRules,
    TooHard,
)
from chancelab.experiments import Experiment, experiment
from chancelab.model.axis import MAX_BARS
from chancelab.model.decisions import Goal
from chancelab.model.ending import Ending
from chancelab.model.exact import Exact, Unknown
from chancelab.model.measures import Amount, Category, Count, YesNo
from chancelab.model.params import (
    Choice,
    Flag,
    Integer,
    IntegerList,
    Parameter,
    Params,
    Presets,
    Probability,
    ProbabilityList,
    Real,
)
from chancelab.model.pictures import Board, Calendar, Doors, Grid, Row, Scores, Track, Walk
from chancelab.model.puzzle import Puzzle, SweepPreset
from chancelab.model.replay import Replay
from chancelab.model.results import Estimate, Run
from chancelab.model.roll import Roll
from chancelab.model.strategy import Strategy
from chancelab.model.trial import Trial
from chancelab.parsing import Number, number_text
from chancelab.released import keep_old_paths
from chancelab.runners.count.results import Counted
from chancelab.sources.catalogue import Catalogue
from chancelab.sources.defined.puzzles import define

__all__ = [
    "MAX_BARS",
    "Amount",
    "Board",
    "Calendar",
    "Category",
    "ChancelabError",
    "Choice",
    "Count",
    "Counted",
    "Doors",
    "Ending",
    "Estimate",
    "Exact",
    "Experiment",
    "Flag",
    "Goal",
    "Grid",
    "InputError",
    "Integer",
    "IntegerList",
    "NeverMet",
    "NoStrategy",
    "NotCountable",
    "Number",
    "Parameter",
    "ParameterError",
    "Params",
    "Presets",
    "Probability",
    "ProbabilityList",
    "Puzzle",
    "QuestionError",
    "Real",
    "Replay",
    "Roll",
    "Row",
    "RulesError",
    "RulesNote",
    "Run",
    "Scores",
    "SlowRules",
    "Strategy",
    "SweepPreset",
    "TooHard",
    "Track",
    "Trial",
    "Unknown",
    "Walk",
    "YesNo",
    "define",
    "experiment",
    "number_text",
    "puzzles",
]


keep_old_paths()


def puzzles() -> Mapping[str, Puzzle]:
    """The built-in puzzles by id."""
    return Catalogue()
