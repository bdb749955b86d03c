"""What a sweep is to work out: plain, picklable data."""

import itertools
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import Any, Literal, TypeAlias

from chancelab.errors import InputError, QuestionError
from chancelab.experiments import DEFAULT_SEED, Experiment
from chancelab.model.measures import YesNo, is_averaged
from chancelab.model.puzzle import Puzzle
from chancelab.model.statement import Statement, shown_settings
from chancelab.parsing import MAX_SEED, normal_name, parse_seed, parse_trials
from chancelab.questions.inquiry import Asked, Inquiry
from chancelab.questions.sentences import in_words, restated
from chancelab.runners.rules import Rules
from chancelab.sources.catalogue import find_puzzle
from chancelab.strategies.strategist import Strategist
from chancelab.sweep.labels import common_label
from chancelab.sweep.ranges import MAX_POINTS, Range, declaration, parse_range
from chancelab.wording import capitalised

DEFAULT_TRIALS = 10_000
_SEEDS_PER_SWEEP = 10_000

At: TypeAlias = tuple[int, ...]
"""A point of a sweep: an index into each range."""


@dataclass(frozen=True)
class Sweep:
    """One or two ranges over a puzzle. Make one with `Sweep.of`.

    Attributes:
        puzzle: The id of a built-in puzzle, the path of a puzzle file, or a puzzle from `define` itself.
        params: The parameters held fixed.
        measures: Those to show. Filling works out every measure in `labels`, at no extra cost,
            but under a condition only these get their exact values.
        trials: How many to simulate at each point; 0 for exact values only.
        chances: The measures that are probabilities.
        inquiry: What is asked at each point.
        fixed: `params` in words.
    """

    puzzle: str | Puzzle
    title: str
    params: Mapping[str, Any]
    ranges: tuple[Range, ...]
    measures: tuple[str, ...]
    trials: int
    seed: int
    chances: frozenset[str]
    labels: Mapping[str, str] = field(default_factory=dict)
    inquiry: Inquiry = field(default_factory=Inquiry)
    fixed: tuple[str, ...] = field(default=(), compare=False)

    @classmethod
    def of(
        cls,
        base: Experiment | Puzzle | str,
        ranges: Sequence[str] | str,
        measures: Sequence[str] | str = (),
        *,
        params: Mapping[str, object] | None = None,
        trials: int = DEFAULT_TRIALS,
        seed: int = DEFAULT_SEED,
        inquiry: Inquiry | None = None,
    ) -> "Sweep":
        """Check and lay out a sweep. Raises `InputError` with the reason if it cannot be done.

        What is not swept comes from `params`, then from `base` if that is an experiment. So does what
        is asked, unless an `inquiry` is given.
        """
        puzzle = base.puzzle if isinstance(base, Experiment) else find_puzzle(base)
        parsed = _parse_ranges(puzzle, [ranges] if isinstance(ranges, str) else ranges)
        swept = [name for each in parsed for name in each.names]
        fixed = _fixed(puzzle, base.params if isinstance(base, Experiment) else {}, params or {}, swept)
        inquiry = inquiry or (base.inquiry if isinstance(base, Experiment) else Inquiry())
        asked = _asked(puzzle, fixed, parsed, inquiry)
        given = restated(Statement("", "", _plain_labels(puzzle), {}, {}), puzzle, asked.asked).given
        sweep = cls(
            puzzle.entry.ref if puzzle.origin.lasting else puzzle,
            f"{puzzle.title}, {given}" if given else puzzle.title,
            fixed,
            parsed,
            _shown(asked, [measures] if measures and isinstance(measures, str) else measures),
            parse_trials(trials, low=0),
            parse_seed(seed),
            frozenset(measure.name for measure in asked.measures if isinstance(measure, YesNo)),
            inquiry=inquiry,
            fixed=tuple(shown_settings(puzzle.parameters, fixed)),
        )
        return replace(sweep, labels=measure_labels(puzzle, sweep))

    def __getstate__(self) -> dict[str, Any]:
        """A puzzle from `define` stays behind, so the results can be kept but not filled in elsewhere."""
        return vars(self) | {"puzzle": self.puzzle if isinstance(self.puzzle, str) else self.puzzle.entry.ref}

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.ranges))

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def kind(self) -> Literal["curve", "curves", "heatmap"]:
        """How to draw it: "curves" has one curve for each listed value of the second range."""
        if len(self.ranges) == 1:
            return "curve"
        return "curves" if self.ranges[1].listed else "heatmap"

    def points(self) -> list[At]:
        """Every point, with the last range changing fastest."""
        return list(itertools.product(*map(range, self.shape)))

    def settings(self, at: At) -> dict[str, Any]:
        """The swept parameters at a point."""
        pairs = zip(self.ranges, at, strict=True)
        return {name: each.values[index] for each, index in pairs for name in each.names}

    def experiment(self, at: At, puzzle: Puzzle | None = None) -> Experiment:
        """Raises `ParameterError` if the point's parameters conflict.

        Pass the `puzzle`, or its outline, in a process that must not run a puzzle file.
        """
        return Experiment(puzzle or find_puzzle(self.puzzle), {**self.params, **self.settings(at)}).asking(
            self.inquiry
        )

    def seed_at(self, at: At) -> int:
        """A seed of the point's own. With one seed for all, their errors would move together."""
        index = at[0] if len(at) == 1 else at[0] * self.shape[1] + at[1]
        return (self.seed * _SEEDS_PER_SWEEP + index) % (MAX_SEED + 1)


def _parse_ranges(puzzle: Puzzle, texts: Sequence[str]) -> tuple[Range, ...]:
    if not texts:
        raise InputError("A sweep needs a range, such as name=1..10, name=0..1:0.1 or name=2,3,5.")
    if len(texts) > 2:
        raise InputError(f"A sweep has one range or two, not {len(texts):,}.")
    ranges = tuple(parse_range(puzzle, text) for text in texts)
    for name in ranges[0].names:
        if any(name in other.names for other in ranges[1:]):
            raise InputError(f"{name} is swept twice.")
    if (size := math.prod(map(len, ranges))) > MAX_POINTS:
        raise InputError(
            f"This sweep has {len(ranges[0]):,} × {len(ranges[1]):,} = {size:,} points, "
            f"and may have {MAX_POINTS:,} at most. Narrow a range, or give it a larger step."
        )
    return ranges


def _fixed(
    puzzle: Puzzle, inherited: Mapping[str, Any], given: Mapping[str, object], swept: Sequence[str]
) -> dict[str, Any]:
    """Each value is checked alone, as a conflict may hold at some points and not at others."""
    chosen: dict[str, Any] = {}
    for name, value in given.items():
        parameter = declaration(puzzle, name)
        if parameter.name in swept:
            raise InputError(f"{parameter.name} cannot be both swept and fixed.")
        if parameter.name in chosen:
            raise InputError(f"{parameter.name} is given twice.")
        chosen[parameter.name] = parameter.parse(value)
    values = {p.name: p.parse(inherited.get(p.name, p.default)) for p in puzzle.parameters}
    presets = puzzle.presets
    if presets and presets.name in chosen:
        values |= presets.values(chosen.pop(presets.name), puzzle.parameters)
    if presets and presets.name in swept:
        swept = [*swept, *presets.values(next(iter(presets.sets)), puzzle.parameters)]
    return {name: value for name, value in values.items() if name not in swept} | chosen


def _asked(puzzle: Puzzle, fixed: Mapping[str, Any], ranges: Sequence[Range], inquiry: Inquiry) -> Rules:
    """The measures are the same at every point. A question is refused only if it fits neither end."""

    def at(end: int) -> Rules:
        usual = {p.name: p.parse(p.default) for p in puzzle.parameters}
        swept = {name: each.values[end] for each in ranges for name in each.names}
        values = SimpleNamespace(**usual | dict(fixed) | swept)
        return Rules(puzzle, values, Strategist(puzzle, values)).asking(Asked(puzzle, values, inquiry))

    try:
        return at(0)
    except QuestionError:
        return at(-1)


def _plain_labels(puzzle: Puzzle) -> dict[str, str]:
    """Those that hold whatever the parameters are."""
    return {
        m.name: m.label
        if isinstance(m.label, str) and m.label and "{" not in m.label
        else capitalised(m.name.replace("_", " "))
        for m in puzzle.measures
    }


def _shown(rules: Rules, names: Sequence[str]) -> tuple[str, ...]:
    measures = [rules.measure(name) for name in names or rules.asked.leading] or [rules.headline]
    for measure in measures:
        if not is_averaged(measure):
            raise InputError(f"The measure {measure.name} has no mean, so it cannot be swept.")
    return tuple(dict.fromkeys(measure.name for measure in measures))


def measure_labels(puzzle: Puzzle, sweep: Sweep) -> dict[str, str]:
    """Labels that hold at every point. The measure's name stands in where none can be made."""
    worded = []
    for at in itertools.product(*(sorted({0, count // 2, count - 1}) for count in sweep.shape)):
        with suppress(InputError):
            worded.append(sweep.experiment(at, puzzle).statement.labels)
    labels = {}
    for measure in filter(is_averaged, puzzle.measures):
        common = common_label([each[measure.name] for each in worded])
        labels[measure.name] = common or capitalised(measure.name.replace("_", " "))
    words = _plain_labels(puzzle) | labels
    added = (
        text
        for text in sweep.inquiry.questions
        if not (text.isidentifier() and normal_name(text) in map(normal_name, words))
    )
    return {text: in_words(text, puzzle, words) for text in added} | labels
