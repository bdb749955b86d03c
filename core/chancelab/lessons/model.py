"""A lesson as plain, frozen data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from chancelab.experiments import DEFAULT_SEED, Experiment, experiment
from chancelab.sources.catalogue import is_first_id
from chancelab.sources.puzzle_files import is_puzzle_file
from chancelab.sweep import DEFAULT_TRIALS

FORMAT = 2
"""The newest that can be read. A lesson is written in the oldest format that holds it."""
MAX_BYTES = 1_000_000
MAX_EXPERIMENTS = 500
COUNT_VIEWS = ("grid", "tree", "list", "states", "bars")


@dataclass(frozen=True)
class View:
    """What is on show.

    Attributes:
        tab: "play", "explain", "sweep", "count", "rules", or the id of one of the puzzle's own panels.
        measure: The histogram's measure, or nothing for the puzzle's usual one.
        page: The step of Explain, from 1.
        sweep: Ranges as on the command line.
        count: One of `COUNT_VIEWS`, or nothing for the one that suits the experiment best.
    """

    tab: str = "play"
    measure: str = ""
    log: bool = False
    cumulative: bool = False
    page: int = 1
    sweep: tuple[str, ...] = ()
    sweep_measures: tuple[str, ...] = ()
    sweep_trials: int = DEFAULT_TRIALS
    count: str = ""


@dataclass(frozen=True)
class Pin:
    """A result of a slide's puzzle, kept as a ghost in its plots. The fields are as in `Slide`."""

    params: Mapping[str, Any] = field(default_factory=dict, hash=False)
    seed: int = DEFAULT_SEED
    trials: int = 0


@dataclass(frozen=True)
class Slide:
    """One experiment of a lesson, with all it takes to show it again.

    Attributes:
        puzzle: The id of a built-in puzzle, or the path of a puzzle file.
        params: As TOML holds them. Those of a puzzle file are unchecked until `experiment` is called.
        trials: How many are in the tally.
        step: A position of the trial's `Replay`, or None for its end.
        hidden: Whether the answer is hidden.
    """

    puzzle: str
    params: Mapping[str, Any] = field(default_factory=dict, hash=False)
    title: str = ""
    notes: str = ""
    seed: int = DEFAULT_SEED
    trials: int = 0
    trial: int = 1
    step: int | None = None
    hidden: bool = False
    view: View = View()
    pinned: Pin | None = None

    @classmethod
    def of(cls, experiment: Experiment, **fields: Any) -> "Slide":
        """Keeps every parameter, so that a later change of default cannot change the lesson."""
        return cls(experiment.puzzle.entry.ref, experiment.plain_params(), **fields)

    @property
    def is_file(self) -> bool:
        """Whether `experiment` would run a puzzle file, to which the user must agree first."""
        return is_puzzle_file(self.puzzle)

    @property
    def format(self) -> int:
        """The oldest format that holds it."""
        return 2 if self.pinned or self.view.count or not (self.is_file or is_first_id(self.puzzle)) else 1

    def experiment(self) -> Experiment:
        return experiment(self.puzzle, **self.params)


@dataclass(frozen=True)
class Lesson:
    title: str = ""
    slides: tuple[Slide, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "slides", tuple(self.slides))
