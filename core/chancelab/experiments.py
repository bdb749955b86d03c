"""An experiment: a puzzle with its parameters set, and every way to run it."""

import os
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, lru_cache
from os import PathLike
from pathlib import Path
from types import MappingProxyType, SimpleNamespace
from typing import Any, NamedTuple

from chancelab import catalogue, stream
from chancelab.axis import Axis, declared_axis, fitted_axis
from chancelab.blame import blaming
from chancelab.counting.results import Counted
from chancelab.counting.runner import MEGABYTES, SECONDS, TOLERANCE, Budget, snapshots
from chancelab.errors import RulesError, SlowRules, TooHard, unknown
from chancelab.exact import Exact, Unknown
from chancelab.files.checks import check_first_trials, check_repeatable, refuse_other_randomness
from chancelab.files.loading import has_run, is_puzzle_file, load_file
from chancelab.files.outline import is_outline, outline, without_code
from chancelab.files.recording import RecordingTrial
from chancelab.game import build_game
from chancelab.measures import Amount, YesNo
from chancelab.params import Params, fill, resolve
from chancelab.parsing import parse_seed, parse_trial, parse_trials
from chancelab.puzzle import Puzzle
from chancelab.replay import Replay, ShownTrial, play_out, record
from chancelab.results import Run
from chancelab.trial import Trial

DEFAULT_SEED = 1
NO_METHOD = "No exact method is known."

# The pilot that fits an axis. Saved counts depend on these.
_PILOT_SEED = 0x5EED
_PILOT_TRIALS = (8, 2000)
_PILOT_DRAWS = 60_000


class Statement(NamedTuple):
    """An experiment in words, with its parameters filled in. The mappings go by measure or parameter."""

    story: str
    question: str
    labels: Mapping[str, str]
    charts: Mapping[str, str]
    hints: Mapping[str, str]


class Experiment:
    """Immutable. `params` maps names to checked values; `values` has the same as attributes."""

    def __init__(self, puzzle: Puzzle, params: Mapping[str, object]) -> None:
        self.puzzle = puzzle
        self.params: Mapping[str, Any] = MappingProxyType(
            self._plain(resolve(puzzle.parameters, params, puzzle.presets))
        )
        self.values: Params = SimpleNamespace(**self.params)
        self._checked: dict[int, int] = {}
        if puzzle.check:
            with blaming(puzzle.file):
                puzzle.check(self.values)

    def _plain(self, data: Any) -> Any:
        """What leaves a worker must hold no class of the user's, such as an enum of names."""
        return data if self.puzzle.entry.built_in else without_code(data)

    def changed(self, /, **params: object) -> "Experiment":
        """The same puzzle with some parameters changed."""
        presets = self.puzzle.presets
        if presets and presets.name in params:
            params = presets.values(params.pop(presets.name), self.puzzle.parameters) | params
        given = {self.puzzle.parameter(name).name: value for name, value in params.items()}
        return Experiment(self.puzzle, dict(self.params) | given)

    def exact(self) -> dict[str, Exact]:
        """The true values, for the measures that have an exact method. `unsolved` explains the rest."""
        return {name: answer for name, answer in self._answers.items() if isinstance(answer, Exact)}

    def unsolved(self) -> dict[str, str]:
        """Why `exact` leaves out each measure that it does."""
        return {name: answer.reason for name, answer in self._answers.items() if isinstance(answer, Unknown)}

    def replay(self, seed: int = DEFAULT_SEED, trial: int = 1, *, outlook: bool = False) -> Replay:
        """One trial with its steps; with `outlook`, also the exact chance from each position."""
        seed, trial = parse_seed(seed), parse_trial(trial)
        state, cap = stream.trial_state(seed, trial), self.puzzle.draw_cap
        if self.puzzle.entry.built_in:
            return record(self, ShownTrial(state, cap), seed, trial, outlook)
        shown = RecordingTrial(state, cap, self.values, keep_own=outlook and bool(self.puzzle.outlook))
        replay = record(self, shown, seed, trial, outlook)
        if not replay.unfinished:
            check_repeatable(self, seed, trial, shown)
        return replay

    def outcome(self, seed: int, trial: int) -> dict[str, Any]:
        """The measures of one trial without its steps; none if it is unfinished."""
        return play_out(self, Trial(stream.trial_state(seed, trial), self.puzzle.draw_cap), trial)

    def simulate(
        self,
        trials: int,
        seed: int = DEFAULT_SEED,
        threads: int | None = None,
        *,
        history: bool = False,
        progress: Callable[[int], object] | None = None,
    ) -> Run:
        """Tally trials 1 to `trials`, by default on all cores but one.

        `history` keeps the points of the convergence plot. `progress` is called now and then with the
        trials done, and may raise to cancel. Rules that do not compile give a `SlowRules` warning.
        """
        from chancelab.engine.simulation import Simulation

        trials = parse_trials(trials, low=0)
        # On this thread, where Ctrl-C can end an endless loop.
        self.check_rules(parse_seed(seed))
        with Simulation(self, seed, threads, history=history) as simulation:
            simulation.wait(progress)
            if note := simulation.status().note:
                warnings.warn(note, SlowRules, stacklevel=2)
            simulation.run_to(trials)
            return simulation.wait(progress)

    def count(
        self, seconds: float = SECONDS, megabytes: float = MEGABYTES, tolerance: float = TOLERANCE
    ) -> Counted:
        """Play the rules through every outcome of every draw, for exact fractions or proven bounds.

        Stops early at the budget of time or memory, or once the unresolved probability is within
        `tolerance`. Raises `NotCountable` if the rules draw a continuous number.
        """
        return deque(self.counting(seconds, megabytes, tolerance), maxlen=1)[0]

    def counting(
        self, seconds: float = SECONDS, megabytes: float = MEGABYTES, tolerance: float = TOLERANCE
    ) -> Iterator[Counted]:
        """As `count`, but yields a small snapshot about ten times a second before the result."""
        return snapshots(self, Budget.parse(seconds, megabytes, tolerance))

    def check_rules(self, seed: int = DEFAULT_SEED) -> int:
        """Raise `RulesError` if a user's rules do not go the same way each time in their first trials.

        Gives the number of trials checked. It stops at a trial that fails, which is for a run to report.
        """
        if seed not in self._checked:
            self._checked[seed] = 0 if self.puzzle.entry.built_in else check_first_trials(self, seed)
        return self._checked[seed]

    @cached_property
    def statement(self) -> Statement:
        puzzle, values = self.puzzle, self.values
        with blaming(puzzle.file):
            labels = {
                m.name: fill(m.label, values) or m.name.replace("_", " ").capitalize()
                for m in puzzle.measures
            }
            charts = {m.name: fill(m.chart, values) or labels[m.name] for m in puzzle.measures}
            hints = {p.name: fill(p.hint, values) for p in puzzle.parameters}
            words = fill(puzzle.story, values), fill(puzzle.question, values), labels, charts, hints
            return Statement(*self._plain(words))

    def label(self, measure: str) -> str:
        return self.statement.labels[measure]

    def plain_params(self) -> dict[str, Any]:
        """The parameters for JSON or TOML."""
        return {p.name: p.plain(self.params[p.name]) for p in self.puzzle.parameters}

    @cached_property
    def game(self) -> Any:
        """What the rules receive."""
        if not self.puzzle.entry.built_in:
            refuse_other_randomness(self.puzzle)
        with blaming(self.puzzle.file):
            return build_game(self.puzzle, self.values)

    @cached_property
    def axes(self) -> dict[str, Axis]:
        """The bars of each measure's histogram."""
        axes = {}
        for measure in self.puzzle.measures:
            with blaming(self.puzzle.file):
                axis = declared_axis(measure, self.values)
                if axis is None:
                    assert isinstance(measure, Amount)
                    axis = fitted_axis(
                        measure, self.values, [outcome[measure.name] for outcome in self._pilot]
                    )
            axes[measure.name] = self._plain(axis)
        return axes

    @cached_property
    def _pilot(self) -> list[dict[str, Any]]:
        outcomes, draws = [], 0
        fewest, most = _PILOT_TRIALS
        for number in range(1, most + 1):
            trial = Trial(stream.trial_state(_PILOT_SEED, number), self.puzzle.draw_cap)
            try:
                outcomes.append(play_out(self, trial))
            except RulesError:
                outcomes.append({})  # The run itself reports this, at a trial that can be replayed.
            draws += trial._draws
            if draws > _PILOT_DRAWS * (1 if number >= fewest else fewest):
                break
        return [outcome for outcome in outcomes if outcome]

    @cached_property
    def _answers(self) -> dict[str, Exact | Unknown]:
        puzzle = self.puzzle
        names = [measure.name for measure in puzzle.measures]
        answers: dict[str, Exact | Unknown] = dict.fromkeys(names, Unknown(NO_METHOD))
        try:
            with blaming(puzzle.file):
                for name, answer in (puzzle.solve(self.values) if puzzle.solve else {}).items():
                    if name not in names:
                        raise RulesError(
                            f"solve gives an answer for no measure. {unknown('measure', name, names)}"
                        )
                    if not isinstance(answer, Exact | Unknown):
                        answer = (
                            Exact.chance(answer) if isinstance(puzzle.measure(name), YesNo) else Exact(answer)
                        )
                    answers[name] = answer
        except TooHard as error:
            return dict.fromkeys(names, Unknown(str(error)))
        return answers

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Experiment) and self.puzzle is other.puzzle and self.params == other.params

    def __hash__(self) -> int:
        return hash((self.puzzle.id, *self.params.values()))

    def __reduce__(self) -> tuple[Any, ...]:
        params = tuple(self.params.items())
        if self.puzzle.entry.built_in or is_outline(self.puzzle):
            return _restore, (self.puzzle.entry.ref, params)
        return _returned, (outline(self.puzzle), params, os.getpid())

    def __repr__(self) -> str:
        given = "".join(f", {name}={value!r}" for name, value in self.plain_params().items())
        return f"experiment({self.puzzle.entry.ref!r}{given})"


def find_puzzle(puzzle: str | PathLike[str] | Puzzle) -> Puzzle:
    """The built-in puzzle with this id, or the one in this file, which is run if its text is new."""
    if isinstance(puzzle, Puzzle):
        return puzzle
    if isinstance(puzzle, str | PathLike) and is_puzzle_file(puzzle):
        return load_file(puzzle)
    return catalogue.built_in(str(puzzle))


def experiment(puzzle: str | PathLike[str] | Puzzle, /, **params: object) -> Experiment:
    """A puzzle, given by its id or its file, with its parameters set.

    Raises `ValueError` for an unknown puzzle or a bad parameter, and `RulesError` for a mistake in a file.
    """
    return Experiment(find_puzzle(puzzle), params)


def _restore(ref: str, params: tuple[tuple[str, Any], ...]) -> Experiment:
    return _remembered(find_puzzle(ref if ref in catalogue.entries() else Path(ref)), params)


def _returned(sketch: Puzzle, params: tuple[tuple[str, Any], ...], sender: int) -> Experiment:
    """A worker runs the file. What comes back from one must not run it in a window that never has."""
    import multiprocessing

    if has_run(sketch.entry.ref) or sender == os.getppid() or multiprocessing.parent_process():
        return _restore(sketch.entry.ref, params)
    return Experiment(sketch, dict(params))


@lru_cache(maxsize=2)
def _remembered(puzzle: Puzzle, params: tuple[tuple[str, Any], ...]) -> Experiment:
    """A worker gets the same experiment again and again, and should prepare it only once."""
    return Experiment(puzzle, dict(params))
