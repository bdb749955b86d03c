"""Works a sweep out, as a stream of small picklable updates."""

import math
import time
from collections import deque
from collections.abc import Generator, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from chancelab.errors import InputError, TooHard
from chancelab.experiments import Experiment
from chancelab.model.agreement import Expected, disagreement
from chancelab.model.axis import Axis, declared_axis
from chancelab.model.exact import Exact, Unknown
from chancelab.model.measures import Amount
from chancelab.model.notes import Note, distinct
from chancelab.model.puzzle import Puzzle
from chancelab.model.results import Run
from chancelab.runners.conditions import all_set_aside
from chancelab.runners.count.survey import GLANCE, THOROUGH, Effort, survey
from chancelab.sources.catalogue import find_puzzle
from chancelab.sweep.plan import At, Sweep, measure_labels

_LONGEST_FRACTION_BITS = 1000
_COMPILING_SECONDS = 12
_WELL_OFF = 5
_ONE_BAR = Axis(0, 1, 1, 1)


class Sample(NamedTuple):
    """An `Estimate` without its histogram."""

    finished: int
    mean: float
    stderr: float
    interval: tuple[float, float]
    is_chance: bool


class Solved(NamedTuple):
    """A point's exact values, and the reason for each measure that has none."""

    at: At
    exact: Mapping[str, Exact]
    unsolved: Mapping[str, str]


class Sampled(NamedTuple):
    """A point's estimates so far. A slow point sends several of these.

    The last has, in `wrong`, each measure that disagrees with its exact value beyond any chance, and how.
    It also has the `notes` about a user's rules.
    """

    at: At
    trials: int
    unfinished: int
    estimates: Mapping[str, Sample]
    wrong: tuple[tuple[str, str], ...] = ()
    rejected: int = 0
    notes: tuple[Note, ...] = ()


class Gap(NamedTuple):
    """A point that cannot be played."""

    at: At
    reason: str


class Worded(NamedTuple):
    """The measures' labels, for a sweep that was planned from an outline and so lacks some."""

    labels: Mapping[str, str]


Update: TypeAlias = Worded | Solved | Sampled | Gap


class _StillRunning(Exception):
    pass


def fill(sweep: Sweep, threads: int | None = None) -> Generator[Update, None, None]:
    """The exact values of all points, which need no compiler, and then their estimates.

    An update comes after each solve, and ten times a second while compiling or simulating.
    Rules that are stuck send none, so that whoever waits can tell. Closing the generator cancels the rest.
    """
    puzzle = find_puzzle(sweep.puzzle)
    playable: dict[At, Mapping[str, Exact]] = {}
    if (labels := measure_labels(puzzle, sweep)) != sweep.labels:
        yield Worded({name: labels.get(name, label) for name, label in sweep.labels.items()})
    for at in coarse_to_fine(sweep):
        update = _solve(sweep, puzzle, at)
        if isinstance(update, Solved):
            playable[at] = update.exact
        yield update
    for at in playable if sweep.trials else ():
        try:
            if is_first := at == next(iter(playable)):
                sweep.experiment(at, puzzle).check_rules(sweep.seed_at(at))
            yield from _simulate(sweep, puzzle, at, threads, playable[at], THOROUGH if is_first else GLANCE)
        except (InputError, TooHard) as error:
            yield Gap(at, str(error))


def coarse_to_fine(sweep: Sweep) -> list[At]:
    """The ends first, then ever finer grids, so that the whole shape shows early."""

    def spacing(at: At) -> float:
        return min(
            math.inf if each.listed or index in (0, len(each) - 1) else index & -index
            for each, index in zip(sweep.ranges, at, strict=True)
        )

    return sorted(sweep.points(), key=spacing, reverse=True)


def _solve(sweep: Sweep, puzzle: Puzzle, at: At) -> Solved | Gap:
    try:
        experiment = sweep.experiment(at, puzzle)
        answers = deque(
            experiment.answering(sweep.measures if sweep.inquiry.given else sweep.labels), maxlen=1
        )[0]
    except (InputError, TooHard) as error:
        return Gap(at, str(error))
    return Solved(
        at,
        {name: _small(answer) for name, answer in answers.items() if isinstance(answer, Exact)},
        {name: answer.reason for name, answer in answers.items() if isinstance(answer, Unknown)},
    )


def _small(exact: Exact) -> Exact:
    if exact.fraction and exact.fraction.denominator.bit_length() > _LONGEST_FRACTION_BITS:
        return Exact(exact.mean, complement=exact.complement, note=exact.note)
    return exact.summary()


def _simulate(
    sweep: Sweep, puzzle: Puzzle, at: At, threads: int | None, exact: Mapping[str, Exact], effort: Effort
) -> Iterator[Sampled]:
    from chancelab.runners.simulate.simulation import Simulation

    def give_way(_: int) -> None:
        raise _StillRunning

    experiment = sweep.experiment(at, puzzle)
    axes = _axes_without_pilot(experiment)
    with Simulation(experiment.rules, sweep.seed_at(at), threads, history=False, axes=axes) as simulation:
        simulation.run_to(sweep.trials)
        told, compiled_by = 0, time.monotonic() + _COMPILING_SECONDS
        while True:
            try:
                run = simulation.wait(give_way)
                break
            except _StillRunning:
                so_far = simulation.status().run
            if so_far.trials > told if so_far is not None else time.monotonic() < compiled_by:
                update = _sampled(sweep, at, so_far)
                told = update.trials
                yield update
    notes = distinct([*survey(experiment.rules, effort), *all_set_aside(experiment.rules, run)])
    wrong = tuple(_wrong(experiment, replace(run, notes=notes), exact))
    yield _sampled(sweep, at, run)._replace(wrong=wrong, notes=notes)


def _wrong(experiment: Experiment, run: Run, exact: Mapping[str, Exact]) -> Iterator[tuple[str, str]]:
    """Only a mean that is well off is worth solving the point again for, with its distribution."""
    for name, answer in exact.items():
        estimate = run[name]
        if estimate.is_chance:
            expected = Expected.of(Exact.chance(answer.mean, answer.complement), estimate.histogram.axis)
        elif abs(estimate.mean - answer.mean) > _WELL_OFF * estimate.stderr + 1e-9 * abs(answer.mean):
            expected = experiment.expected(name, estimate.histogram.axis)
        else:
            continue
        if how := disagreement(estimate, expected.given_notes(run.notes)):
            yield name, how


def _axes_without_pilot(experiment: Experiment) -> dict[str, Axis]:
    return {
        m.name: _ONE_BAR if isinstance(m, Amount) else declared_axis(m, experiment.values) or _ONE_BAR
        for m in experiment.measures
    }


def _sampled(sweep: Sweep, at: At, run: Run | None) -> Sampled:
    if run is None:
        return Sampled(at, 0, 0, {})
    estimates = {
        name: Sample(each.finished, each.mean, each.stderr, each.interval, each.is_chance)
        for name, each in run.items()
        if name in sweep.labels and each.finished
    }
    return Sampled(at, run.trials, run.unfinished, estimates, rejected=run.rejected)
