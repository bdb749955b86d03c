"""An experiment: a puzzle with its parameters set, and every way to run it."""

import warnings
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from types import MappingProxyType, SimpleNamespace
from typing import Any

from chancelab.answers import Answers, exact_only
from chancelab.errors import InputError, SlowRules
from chancelab.experiments.checking import Referee, notes_after
from chancelab.experiments.following import Tracker
from chancelab.experiments.results import ExactAnswers, Recall
from chancelab.model.agreement import Expected
from chancelab.model.axis import Axis
from chancelab.model.diagram import Diagram, Route
from chancelab.model.displayed import Displayed
from chancelab.model.exact import Exact, Unknown
from chancelab.model.measures import Measure
from chancelab.model.notes import Note, warn_of
from chancelab.model.params import Params, fill, resolve
from chancelab.model.plain_data import without_code
from chancelab.model.puzzle import Puzzle
from chancelab.model.replay import Replay
from chancelab.model.results import Run
from chancelab.model.statement import Statement
from chancelab.model.strategy import Progress, Strategy
from chancelab.model.two_way import TwoWay
from chancelab.parsing import parse_seed, parse_trial, parse_trials
from chancelab.questions.inquiry import Asked, Inquiry
from chancelab.questions.sentences import restated
from chancelab.runners.count.meter import MEGABYTES, SECONDS, Meter
from chancelab.runners.count.results import TOLERANCE, Counted
from chancelab.runners.count.survey import survey
from chancelab.runners.count.walk import Budget
from chancelab.runners.failures import blaming
from chancelab.runners.repeatability import check_rules
from chancelab.runners.replay.played import replay_game
from chancelab.runners.replay.retelling import replay_to_the_end, replay_trial
from chancelab.runners.rules import Rules
from chancelab.sources.catalogue import find_puzzle
from chancelab.strategies.strategist import Strategist

DEFAULT_SEED = 1
_LONG_SECONDS = 120


class Experiment(Displayed):
    """Immutable. `params` maps names to checked values; `values` has the same as attributes.

    `exact`, `replay`, `simulate` and `count` give a `RulesNote` warning for each note about a user's rules.
    """

    _unasked: "Experiment | None"

    def __init__(self, puzzle: Puzzle, params: Mapping[str, object]) -> None:
        self.puzzle = puzzle
        # What leaves a worker must hold no class of the user's, such as an enum of names.
        self.params: Mapping[str, Any] = MappingProxyType(
            without_code(resolve(puzzle.parameters, params, puzzle.presets))
        )
        self.values: Params = SimpleNamespace(**self.params)
        self._strategist = Strategist(puzzle, self.values)
        self.rules = Rules(puzzle, self.values, self._strategist)
        self.inquiry, self._unasked = Inquiry(), None
        if puzzle.check:
            with blaming(puzzle.file):
                puzzle.check(self.values)

    def changed(self, /, **params: object) -> "Experiment":
        """The same puzzle with some parameters changed."""
        presets = self.puzzle.presets
        if presets and presets.name in params:
            params = presets.values(params.pop(presets.name), self.puzzle.parameters) | params
        given = {self.puzzle.parameter(name).name: value for name, value in params.items()}
        return Experiment(self.puzzle, dict(self.params) | given).asking(self.inquiry)

    def ask(self, *questions: str, given: str = "") -> "Experiment":
        """The same trials, with a measure for each question, and without those that do not meet `given`.

        The first question becomes the headline. What was asked before still stands. Raises `QuestionError`.
        """
        return self.asking(self.inquiry.adding(*questions, given=given or ""))

    def asking(self, inquiry: Inquiry) -> "Experiment":
        """With this in place of whatever was asked before."""
        if inquiry == self.inquiry or not inquiry:
            return self if inquiry else self.unasked
        asked = object.__new__(Experiment)
        asked.puzzle, asked.params, asked.values = self.puzzle, self.params, self.values
        asked.rules = self.rules.asking(Asked(self.puzzle, self.values, inquiry))
        asked.inquiry, asked._unasked, asked._strategist = inquiry, self.unasked, self._strategist
        return asked

    @property
    def unasked(self) -> "Experiment":
        return self._unasked or self

    @property
    def measures(self) -> tuple[Measure, ...]:
        """The questions, and then the rest of the puzzle's own."""
        leading = dict.fromkeys(self.rules.asked.leading)
        return (*map(self.measure, leading), *(m for m in self.puzzle.measures if m.name not in leading))

    def measure(self, name: str) -> Measure:
        return self.rules.measure(name)

    @property
    def headline(self) -> Measure:
        return self.rules.headline

    def exact(self) -> ExactAnswers:
        """The solver's answers, and else those worked out from the rules. `unsolved` explains the rest."""
        warn_of(self.notes)
        answers = ExactAnswers(self.solved())
        answers.unsolved, answers.notes = self.unsolved(), self.notes
        return Recall(self).marking(answers)

    def solved(self) -> dict[str, Exact]:
        """As `exact`, without looking at the rules for notes."""
        return exact_only(self._answers.all)

    def unsolved(self) -> dict[str, str]:
        """Why `exact` leaves out each measure that it does."""
        return {name: each.reason for name, each in self._answers.all.items() if isinstance(each, Unknown)}

    def answering(self, measures: Collection[str] | None = None) -> Iterator[dict[str, Exact | Unknown]]:
        """The answers so far, after each short stretch of work, for all measures or only some."""
        return self._answers.finding(measures)

    def two_way(self, rows: str, columns: str) -> TwoWay | Unknown:
        """The exact chance of each pair of bars of two measures, or why that is not known."""
        return self._answers.two_way(self.measure(rows).name, self.measure(columns).name)

    @property
    def from_solver(self) -> frozenset[str]:
        """The measures that the puzzle's own solver answers."""
        return frozenset(exact_only(self._answers.from_solver))

    @property
    def proofs(self) -> tuple[Note, ...]:
        """Notes that working out the answers has given."""
        return self._answers.solving.notes if self._answers.solving else ()

    def disagreements(self, run: Run) -> dict[str, str]:
        """Measure → how `run` and the exact answer differ, wherever that is beyond any chance."""
        return self._referee.disagreements(run, self.solved())

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """What the first trials and a brief count show about a user's rules."""
        return self.unasked.notes if self.inquiry else survey(self.rules)

    def expected(self, measure: str, axis: Axis) -> Expected:
        """What the exact answer for a measure asks of a run that is tallied on `axis`."""
        return self._referee.expected(measure, self.solved()[measure], axis)

    @cached_property
    def _referee(self) -> Referee:
        return Referee(self.rules)

    def strategy(
        self,
        seconds: float | None = None,
        megabytes: float | None = None,
        *,
        progress: Callable[[Progress], object] | None = None,
    ) -> Strategy:
        """The best strategy, found within the fixed work of `exact` unless a budget is given.

        This experiment then plays by it. `progress` is called often, and may raise to cancel. Raises
        `NoStrategy` if the game is too big, or of a kind that cannot be solved.
        """
        deque(map(progress or str, self.searching(seconds, megabytes)), maxlen=0)
        warn_of(self._strategist.notes)
        return Recall(self.unasked).marking(self._strategist.strategy())

    def searching(self, seconds: float | None = None, megabytes: float | None = None) -> Iterator[Progress]:
        """The work of `strategy`, in short stretches."""
        if seconds is None and megabytes is None:
            return self._strategist.trying()
        budget = Budget.parse(
            _LONG_SECONDS if seconds is None else seconds, MEGABYTES if megabytes is None else megabytes, 0
        )
        return self._strategist.solving(Meter(seconds=budget.seconds, megabytes=budget.megabytes))

    def replay(
        self,
        seed: int = DEFAULT_SEED,
        trial: int = 1,
        *,
        outlook: bool = False,
        choices: Iterable[Any] | None = None,
    ) -> Replay:
        """One trial with its steps; with `outlook`, also the exact chance from each position.

        With `choices` it is a game that is played: those are made first, and then the best strategy's.
        """
        if choices is not None:
            return Recall(self).marking(
                replay_game(self.rules, parse_seed(seed), parse_trial(trial), choices)
            )
        replay = replay_trial(self.rules, parse_seed(seed), parse_trial(trial), outlook)
        warn_of(replay.notes)
        return Recall(self).marking(self.with_outlook(replay) if outlook else replay)

    def with_outlook(self, replay: Replay) -> Replay:
        """With the exact chance from each position, if the headline's is worked out from the rules."""
        return replay if self.inquiry else self._tracker.with_outlook(replay, self._answers)

    @cached_property
    def _tracker(self) -> Tracker:
        return Tracker(self.rules)

    def diagram(self, measure: str) -> Diagram | None:
        """The states and arrows behind a measure, if the rules merge into few enough to draw."""
        return self._tracker.guide.diagram(self.measure(measure).name)

    def trail(self, measure: str, seed: int = DEFAULT_SEED, trial: int = 1) -> tuple[int, ...]:
        """The state of the diagram at each position of a replay. Nothing if it cannot be followed."""
        replay = replay_to_the_end(self.rules, parse_seed(seed), parse_trial(trial))
        return self._tracker.guide.trail(self.measure(measure).name, replay)

    def route(self, measure: str, seed: int = DEFAULT_SEED, trial: int = 1) -> Route:
        """As `trail`, with every arrow taken: a step may take several, or stay in a state without one."""
        replay = replay_to_the_end(self.rules, parse_seed(seed), parse_trial(trial))
        return self._tracker.guide.route(self.measure(measure).name, replay)

    def outcome(self, seed: int, trial: int) -> dict[str, Any]:
        """The measures of one trial without its steps, as in `Replay.measures`."""
        return dict(self.rules.trial(seed, trial).measures)

    def simulate(
        self,
        trials: int,
        seed: int = DEFAULT_SEED,
        threads: int | None = None,
        *,
        history: bool = False,
        progress: Callable[[int], object] | None = None,
        two_way: Sequence[str] = (),
    ) -> Run:
        """Tally trials 1 to `trials`, by default on all cores but one.

        `history` keeps the points of the convergence plot. `progress` is called now and then with the
        trials done, and may raise to cancel. Rules that do not compile give a `SlowRules` warning.
        `two_way` names two measures to tally together, for `Run.two_way`.
        """
        from chancelab.runners.simulate.simulation import Simulation

        trials = parse_trials(trials, low=0)
        # On this thread, where Ctrl-C can end an endless loop.
        self.check_rules(parse_seed(seed))
        warn_of(self.notes)
        with Simulation(self.rules, seed, threads, history=history, pair=self.pair(two_way)) as simulation:
            simulation.wait(progress)
            if note := simulation.status().note:
                warnings.warn(note, SlowRules, stacklevel=2)
            simulation.run_to(trials)
            run = simulation.wait(progress)
        run = replace(run, notes=notes_after(self.rules, run, self.notes))
        warn_of(run.notes[len(self.notes) :])
        return Recall(self).marking(run)

    def pair(self, names: Sequence[str]) -> tuple[str, str] | None:
        """The checked names of the rows and the columns of a table, if any are given."""
        if not names:
            return None
        if isinstance(names, str) or len(names) != 2:
            raise InputError("A two-way table needs two measures: one for its rows, and one for its columns.")
        return self.measure(names[0]).name, self.measure(names[1]).name

    def count(
        self,
        seconds: float = SECONDS,
        megabytes: float = MEGABYTES,
        tolerance: float = TOLERANCE,
        *,
        measures: Iterable[str] | None = None,
    ) -> Counted:
        """Exact fractions or proven bounds from the rules alone, for all measures or only some.

        Stops early at the budget of time or memory, or once the unresolved probability is within
        `tolerance`. Raises `NotCountable` if the rules draw a continuous number, and `NeverMet` if they
        set every trial aside.
        """
        counted = deque(self.counting(seconds, megabytes, tolerance, measures=measures), maxlen=1)[0]
        warn_of(counted.notes)
        return Recall(self).marking(counted)

    def counting(
        self,
        seconds: float = SECONDS,
        megabytes: float = MEGABYTES,
        tolerance: float = TOLERANCE,
        *,
        measures: Iterable[str] | None = None,
    ) -> Iterator[Counted]:
        """As `count`, but yields a small snapshot about ten times a second before the result."""
        from chancelab.runners.count.counting import snapshots

        given = [measures] if isinstance(measures, str) else measures
        names = [self.measure(name).name for name in given] if given else None
        return snapshots(self.rules, Budget.parse(seconds, megabytes, tolerance), names)

    def check_rules(self, seed: int = DEFAULT_SEED) -> int:
        """Raise `RulesError` if a user's rules do not go the same way each time in their first trials.

        Gives the number of trials checked. It stops at a trial that fails, which is for a run to report.
        """
        return check_rules(self.rules, seed)

    @cached_property
    def statement(self) -> Statement:
        if self.inquiry:
            return restated(self.unasked.statement, self.puzzle, self.rules.asked)
        puzzle, values, labels = self.puzzle, self.values, self.rules.labels
        with blaming(puzzle.file):
            charts = {m.name: fill(m.chart, values) or labels[m.name] for m in puzzle.measures}
            hints = {p.name: fill(p.hint, values) for p in puzzle.parameters}
            words = fill(puzzle.story, values), fill(puzzle.question, values), labels, charts, hints
            return Statement(*without_code(words))

    def label(self, measure: str) -> str:
        return self.statement.labels[measure]

    def plain_params(self) -> dict[str, Any]:
        """The parameters for JSON or TOML."""
        return {p.name: p.plain(self.params[p.name]) for p in self.puzzle.parameters}

    @property
    def game(self) -> Any:
        """What the rules receive."""
        return self.rules.game

    @cached_property
    def axes(self) -> dict[str, Axis]:
        """The bars of each measure's histogram."""
        return self.rules.axes

    @property
    def _answers(self) -> Answers:
        """They start afresh once a longer search has found the strategy."""
        if (rescued := self._strategist.is_rescued) not in self._answered:
            self._answered[rescued] = Answers(self.rules, self.unasked._answers if self.inquiry else None)
        return self._answered[rescued]

    @cached_property
    def _answered(self) -> dict[bool, Answers]:
        return {}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Experiment) or self.puzzle is not other.puzzle:
            return False
        return (self.params, self.inquiry) == (other.params, other.inquiry)

    def __hash__(self) -> int:
        return hash((self.puzzle.id, *self.params.values(), self.inquiry))

    def __copy__(self) -> "Experiment":
        return self

    def __deepcopy__(self, memo: object) -> "Experiment":
        return self

    def __repr__(self) -> str:
        given = "".join(f", {name}={value!r}" for name, value in self.plain_params().items())
        asked = [
            *map(repr, self.inquiry.questions),
            *[f"given={self.inquiry.given!r}"] * bool(self.inquiry.given),
        ]
        return f"experiment({self.puzzle.entry.ref!r}{given})" + f".ask({', '.join(asked)})" * bool(asked)


def experiment(puzzle: str | PathLike[str] | Puzzle, /, **params: object) -> Experiment:
    """A puzzle, given by its id, by its file or from `define`, with its parameters set.

    Raises `ValueError` for an unknown puzzle or a bad parameter, and `RulesError` for a mistake in a file.
    """
    return Experiment(find_puzzle(puzzle), params)
