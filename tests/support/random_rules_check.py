"""Checks that replay, simulation and counting agree on random rules, and cuts down any that they do not."""

import math
import warnings
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

import chancelab
from chancelab.errors import RulesError
from chancelab.model.ending import Ending
from chancelab.runners.simulate import tally
from chancelab.runners.simulate.compiler import CompiledKernel
from chancelab.runners.simulate.plain import PlainKernel
from support.random_rules import file_text
from support.random_rules_oracle import TooMany, enumerated

SEED = 1
TRIALS = 24
UNCOMPILED = "does not compile"


class Result(NamedTuple):
    """How one trial went. A failure has a `line`, unless compiled rules left it for Python to find."""

    ending: Ending
    values: tuple = ()
    line: int | None = None

    def matches(self, truth):
        same = self.ending is truth.ending and self.line in (None, truth.line)
        return same and all(
            math.isclose(*pair, rel_tol=1e-12) for pair in zip(self.values, truth.values, strict=True)
        )


class Find(NamedTuple):
    kind: str
    detail: str
    shape: tuple
    constants: dict

    def __str__(self):
        head = f'"""Random rules of seed {self.shape.seed}: {self.kind}\n\n{self.detail}\n"""\n\n'
        return head + file_text([self.shape], **self.constants)


def replayed(experiment, number):
    try:
        replay = experiment.replay(SEED, number)
    except RulesError as error:
        return Result(Ending.FAILED, line=error.line)
    return Result(replay.ending, tuple(replay.measures.values()))


def simulated(kernel, blank, number):
    batch = blank.new_batch()
    try:
        kernel.run(number, 1, np.zeros(1, np.uint8), batch)
    except Exception as error:
        return Result(Ending.FAILED, line=error.line if isinstance(error, RulesError) else None)
    if not blank.is_sound(batch):
        return Result(Ending.FAILED)
    if batch.counts[tally.UNFINISHED] or batch.counts[tally.SET_ASIDE]:
        return Result(Ending.UNFINISHED if batch.counts[tally.UNFINISHED] else Ending.SET_ASIDE)
    cells, (n, x) = (
        batch.counts[: tally.CELLS].nonzero()[0],
        batch.sums[tally.LOWEST :: tally.FIELDS].tolist(),
    )
    return Result(Ending.FINISHED, (int(cells[0]) + tally.LOWEST_CELL if len(cells) else n, x))


def trial_by_trial(experiment, kernel, truth):
    blank = tally.Tally(experiment.puzzle.measures, experiment.axes, SEED)
    for number, expected in enumerate(truth, 1):
        if not (found := simulated(kernel, blank, number)).matches(expected):
            return f"Trial {number} of seed {SEED} replays as {expected}, and is simulated as {found}."
    return ""


def whole_run(experiment, truth):
    """A run stops at the first trial that fails, and otherwise tallies the same trials."""
    failures = [(number, each.line) for number, each in enumerate(truth, 1) if each.ending is Ending.FAILED]
    values = [each.values[0] for each in truth if each.ending is Ending.FINISHED]
    try:
        found = experiment.simulate(len(truth), SEED, threads=1)["n"]
    except RulesError as error:
        # The checks before a run look further ahead than these few trials.
        later = not failures and (not values or (error.trial or 0) > len(truth))
        return "" if later or [(error.trial, error.line)] == failures[:1] else f"The run stops with: {error}"
    if failures:
        return f"The run goes past the failure at (trial, line) {failures[0]}."
    same = found.finished == len(values) and math.isclose(
        found.mean * len(values) if values else 0, sum(values)
    )
    return "" if same else f"The run has {found.finished} trials with a mean of {found.mean}, not {values}."


def counting(experiment):
    """Raises `TooMany` for rules that cannot be listed."""
    chances, lines = enumerated(experiment.rules)
    try:
        counted = experiment.count(tolerance=0)
    except RulesError as error:
        return "" if error.line in lines or not (lines or chances) else f"Counting stops with: {error}"
    if lines:
        return f"Counting goes past a failure on one of the lines {lines}."
    truth = defaultdict(int)
    for (n, _), chance in chances.items():
        truth[n] += chance
    found = counted["n"].distribution
    if found.keys() != truth.keys() or not all(math.isclose(found[n], truth[n]) for n in truth):
        return f"Counting gives {found}, and listing every way gives {dict(truth)}."
    terms = [x * float(chance) for (_, x), chance in chances.items()]
    mean = sum(float(x * chance) for x, chance in counted["x"].distribution.items())
    same = abs(mean - sum(terms)) <= 1e-9 * sum(map(abs, terms)) + 1e-12
    return "" if same else f"Counting gives x a mean of {mean}, and listing every way gives {sum(terms)}."


class Checker:
    """Each shape is tried with up to `variants` settings of its constants. `totals` counts what was done."""

    def __init__(self, folder, variants):
        self._folder, self._variants, self._files = Path(folder), variants, 0
        self.totals = Counter()

    def check(self, shapes, compiled=True):
        """The finds among these shapes, at most one of each kind for a shape."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return list(self._check(shapes, compiled))

    def smallest(self, find):
        """The same kind of find, without the statements that it does not need."""
        totals, self.totals = self.totals, Counter()
        for statement in find.shape.statements:
            if rest := tuple(each for each in find.shape.statements if each != statement):
                again = self.check([find.shape._replace(statements=rest)], find.kind != "counting")
                find = next((each for each in again if each.kind == find.kind), find)
        self.totals = totals
        return find

    def _check(self, shapes, compiled):
        self._files += 1
        path = self._folder / f"random_{self._files}.py"
        path.write_text(file_text(shapes), encoding="utf-8")
        base = chancelab.experiment(path)
        try:
            if compiled:
                CompiledKernel(base.rules, SEED)
        except Exception as error:
            if len(shapes) > 1:
                yield from self._check(shapes[: len(shapes) // 2], compiled)
                yield from self._check(shapes[len(shapes) // 2 :], compiled)
                return
            yield Find(UNCOMPILED, " ".join(str(error).split())[:400].replace("\\", "/"), shapes[0], {})
            compiled = False
        for which, shape in enumerate(shapes):
            yield from self._compare(base.changed(which=which), shape, compiled)

    def _compare(self, base, shape, compiled):
        how, finds, listable = "compiled" if compiled else "only in plain Python", {}, True
        self.totals[f"shapes {how}"] += 1
        for variant, constants in enumerate(shape.constants(self._variants)):
            experiment = base.changed(**constants)
            truth = [replayed(experiment, number) for number in range(1, TRIALS + 1)]
            kernel = (CompiledKernel if compiled else PlainKernel)(experiment.rules, SEED)
            details = {"simulation": trial_by_trial(experiment, kernel, truth)}
            if compiled and variant == 0:
                details["run"] = whole_run(experiment, truth)
            if listable and variant < 2:
                listable = False
                with suppress(TooMany):
                    details["counting"], listable = counting(experiment), True
                    self.totals["programs counted"] += 1
            self.totals.update([f"programs {how}", *(f"trials {each.ending}" for each in truth)])
            for kind, detail in details.items():
                if detail:
                    finds.setdefault(kind, Find(kind, detail, shape, constants))
        return finds.values()
