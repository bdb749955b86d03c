"""A lesson as plain, frozen data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from chancelab.building.storing import is_built_ref
from chancelab.errors import InputError
from chancelab.experiments import DEFAULT_SEED, Experiment, experiment
from chancelab.lessons.novelty import uses_new
from chancelab.model.puzzle import ONLY_HERE
from chancelab.observed.results import Observed
from chancelab.questions.inquiry import Inquiry
from chancelab.sources.catalogue import is_first_id
from chancelab.sources.puzzle_files import is_puzzle_file
from chancelab.sweep import DEFAULT_TRIALS

FORMAT = 2
"""The newest that can be read. A lesson is written in the oldest format that holds it."""
MAX_BYTES = 1_000_000
MAX_EXPERIMENTS = 500
COUNT_VIEWS = ("grid", "tree", "list", "states", "bars")
TABLE_VIEWS = ("counts", "shares", "thousand", "scatter")
SIDES = {"first": (0,), "second": (1,), "both": (0, 1)}
MAX_GAME = 10**11


@dataclass(frozen=True)
class View:
    """What is on show.

    Attributes:
        tab: "play", "game", "strategy", "explain", "sweep", "count", "rules", or one of the puzzle's own.
        measure: The histogram's measure, or nothing for the puzzle's usual one.
        page: The step of Explain, from 1.
        sweep: Ranges as on the command line.
        count: One of `COUNT_VIEWS`, or nothing for the one that suits the experiment best.
        counts, dots, normal, percentiles: Whether the histogram has trials in place of shares, a dot for
            each trial, a normal curve, and marks for the spread.
        bar_width: In the measure's units, or 0 for its usual bars.
        zoom: The lowest and highest value in sight, or nothing for all.
        table: The measures of the rows and the columns of a two-way table, or nothing.
        table_as: One of `TABLE_VIEWS`.
        table_exact: Whether that table has the exact chances in place of the trials.
        game, choices: The number of the game being played, or 0 for a fresh one, and the choices so far.
        sides: Which of two players are people: one of `SIDES`.
        strategy: What the Strategy tab shows, such as "across=total".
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
    counts: bool = False
    dots: bool = False
    normal: bool = False
    percentiles: bool = False
    bar_width: float = 0.0
    zoom: tuple[float, ...] = ()
    table: tuple[str, ...] = ()
    table_as: str = "counts"
    table_exact: bool = False
    game: int = 0
    choices: tuple[str, ...] = ()
    sides: str = "first"
    strategy: tuple[str, ...] = ()

    @property
    def format(self) -> int:
        first = {name: getattr(self, name) for name in _FIRST_VIEW}
        return 1 if self == View(**first) and self.tab not in ("game", "strategy") else 2


_FIRST_VIEW = ("tab", "measure", "log", "cumulative", "page", "sweep", "sweep_measures", "sweep_trials")


@dataclass(frozen=True)
class Pin:
    """A result of a slide's puzzle, kept as a ghost in its plots. The fields are as in `Slide`."""

    params: Mapping[str, Any] = field(default_factory=dict, hash=False)
    seed: int = DEFAULT_SEED
    trials: int = 0
    ask: tuple[str, ...] = ()
    given: str = ""

    @property
    def inquiry(self) -> Inquiry:
        return Inquiry(self.ask, self.given)


@dataclass(frozen=True)
class Slide:
    """One experiment of a lesson, with all it takes to show it again.

    Attributes:
        puzzle: The id of a built-in puzzle, the path of a puzzle file, or the ref of a built experiment.
        params: As TOML holds them. Those of a puzzle file are unchecked until `experiment` is called.
        trials: How many are in the tally.
        step: A position of the trial's `Replay`, or None for its end.
        hidden: Whether the answer is hidden.
        ask, given: The user's questions, the headline first, and condition.
        exact_hidden: Whether the exact answer alone is hidden.
        observed: The class's results.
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
    ask: tuple[str, ...] = ()
    given: str = ""
    exact_hidden: bool = False
    observed: Observed | None = None

    @classmethod
    def of(cls, experiment: Experiment, **fields: Any) -> "Slide":
        """Keeps every parameter, so that a later change of default cannot change the lesson."""
        if not experiment.puzzle.origin.lasting:
            raise InputError(ONLY_HERE)
        asked: dict[str, Any] = {"ask": experiment.inquiry.questions, "given": experiment.inquiry.given}
        return cls(experiment.puzzle.entry.ref, experiment.plain_params(), **asked | fields)

    @property
    def inquiry(self) -> Inquiry:
        return Inquiry(self.ask, self.given)

    @property
    def veiled(self) -> bool:
        """Whether the exact answer is hidden, with the rest or alone."""
        return self.hidden or self.exact_hidden

    @property
    def is_file(self) -> bool:
        """Whether `experiment` would run a puzzle file, to which the user must agree first."""
        return is_puzzle_file(self.puzzle)

    @property
    def is_built(self) -> bool:
        """Whether `puzzle` holds a whole built experiment."""
        return is_built_ref(self.puzzle)

    @property
    def format(self) -> int:
        """The oldest format that holds it."""
        is_new = self.pinned or self.inquiry or self.exact_hidden or self.observed
        if is_new or self.is_built or not (self.is_file or is_first_id(self.puzzle)):
            return 2
        return 2 if uses_new(self.puzzle, self.params, self.view.sweep) else self.view.format

    def experiment(self) -> Experiment:
        return experiment(self.puzzle, **self.params).asking(self.inquiry)


@dataclass(frozen=True)
class Lesson:
    title: str = ""
    slides: tuple[Slide, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "slides", tuple(self.slides))
