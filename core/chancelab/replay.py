"""The replay runner: plays one trial in plain Python and keeps its steps."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Rational
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from chancelab import wording
from chancelab.blame import blaming
from chancelab.exact import TINY
from chancelab.files.loading import printing
from chancelab.game import is_named_tuple, read_outcome
from chancelab.measures import Category, YesNo
from chancelab.params import Params, fill
from chancelab.steps import plain
from chancelab.trial import DRAW_CAP, Trial, Unfinished

if TYPE_CHECKING:
    from chancelab.experiments import Experiment

MAX_STEPS = 200_000


class ShownTrial(Trial):
    """A trial that keeps the first `MAX_STEPS` steps shown."""

    showing = True

    def __init__(self, state: int, cap: int = DRAW_CAP) -> None:
        super().__init__(state, cap)
        self.steps: list[Any] = []
        self.skipped = 0

    def show(self, step: object) -> None:
        if len(self.steps) < MAX_STEPS:
            self.steps.append(step)
        else:
            self.skipped += 1

    def own_steps(self) -> tuple[Any, ...]:
        """The steps as the rules gave them."""
        return tuple(self.steps)

    def spread(self, chances: Sequence[float]) -> tuple[float, ...]:
        """The chances before and after each of `own_steps`, as one for each position."""
        return tuple(chances)


@dataclass(frozen=True)
class Replay:
    """One trial. Position 0 is before its first step, and `len(steps) + 1` announces the result.

    Attributes:
        trial: Its number, or 0 for a play that belongs to no run, such as flips typed in.
        measures: Name → value; empty if the trial is unfinished.
        skipped: How many steps beyond `MAX_STEPS` were played but not kept.
        outlook: The exact chance of the headline event at each position, if asked for and known.
    """

    seed: int
    trial: int
    params: Params
    steps: tuple[Any, ...]
    measures: Mapping[str, Any]
    opening: str
    verdict: str
    skipped: int = 0
    outlook: tuple[float, ...] = ()

    @property
    def unfinished(self) -> bool:
        return not self.measures

    @property
    def end(self) -> int:
        """The last position."""
        return len(self.steps) + 1

    def caption(self, position: int) -> str:
        """What happened on the way to `position`, in plain words."""
        if position <= 0:
            return self.opening
        return self.verdict if position >= self.end else step_caption(self.steps[position - 1], self.params)


def step_caption(step: Any, params: Params) -> str:
    """A step's own `caption(params)`, or else the step as text."""
    if callable(getattr(step, "caption", None)):
        return str(step.caption(params))
    if is_named_tuple(step):
        fields = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in step._asdict().items())
        return f"{type(step).__name__}: {fields}" if fields else type(step).__name__
    return str(step)


def play_out(
    experiment: "Experiment", trial: Trial, number: int | None = None, game: Any = None
) -> dict[str, Any]:
    """The measures of one play on `trial`, or none if it passes the cap on draws."""
    puzzle, game = experiment.puzzle, experiment.game if game is None else game
    heard = printing.set(isinstance(trial, ShownTrial))
    try:
        outcome = puzzle.play(trial, game)
        # A bare `except:` in the rules can swallow `Unfinished`.
        return read_outcome(puzzle, outcome) if trial._draws <= trial._cap else {}
    except Unfinished:
        return {}
    except BaseException:
        with blaming(puzzle.file, number):
            raise
    finally:
        printing.reset(heard)


def record(experiment: "Experiment", trial: ShownTrial, seed: int, number: int, outlook: bool) -> Replay:
    """Play the rules on `trial` and keep all that a stage needs."""
    puzzle, params = experiment.puzzle, experiment.values
    measures = play_out(experiment, trial, number or None)
    steps = tuple(trial.steps)
    with blaming(puzzle.file, number or None):
        opening = fill(puzzle.opening, params) or "The trial is ready to begin."
        verdict = _verdict(experiment, measures)
        chances: tuple[float, ...] = ()
        if outlook and puzzle.outlook:
            chances = trial.spread(list(map(_chance, puzzle.outlook(params, trial.own_steps()))))
    if trial.skipped:
        verdict = f"{wording.plural(trial.skipped, 'more step')} follow, not shown. {verdict}"
    if chances:
        result = float(measures.get(puzzle.headline.name, chances[-1]))
        chances = (*chances[:-1], result if math.isclose(chances[-1], result) else chances[-1], result)
    measures = {name: plain(value) for name, value in measures.items()}
    return Replay(
        seed, number, params, steps, measures, plain(opening), plain(verdict), trial.skipped, chances
    )


def _chance(value: Any) -> float:
    """Only a whole number or a `Fraction` vouches for certainty. A float may have been rounded up to 1."""
    if isinstance(value, Rational) and value in (0, 1):
        return float(value)
    return min(float(value) or (TINY if value else 0.0), math.nextafter(1, 0))


def _verdict(experiment: "Experiment", measures: Mapping[str, Any]) -> str:
    puzzle = experiment.puzzle
    if not measures:
        return f"Unfinished: this trial passed the cap of {puzzle.draw_cap:,} draws."
    if puzzle.verdict:
        return puzzle.verdict(experiment.values, SimpleNamespace(**measures))
    parts = []
    for measure in puzzle.measures:
        value = measures[measure.name]
        if isinstance(measure, YesNo):
            shown = (measure.yes if value else measure.no).lower()
        else:
            shown = measure.names[value] if isinstance(measure, Category) else wording.number(value, 4)
        parts.append(f"{experiment.label(measure.name)}: {shown}.")
    return " ".join(parts)
