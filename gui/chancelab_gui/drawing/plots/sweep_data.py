"""What a sweep plot shows: its curves and their names, with no drawing."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab.sweep import At, Range, Series, SweepResult

_MOST_CURVES = 24
_SHORT_TITLE = 20


class Curve(NamedTuple):
    """`second` is the curve's index in the second range, as the end of an `At`."""

    name: str
    measure: str
    second: At
    xs: NDArray[np.float64]
    series: Series
    is_chance: bool


@dataclass(frozen=True)
class SweepData:
    """`here` is the current experiment's place along the first range. `ghost` holds pinned curves."""

    result: SweepResult | None = None
    measures: tuple[str, ...] = ()
    here: float | None = None
    ghost: tuple[Curve, ...] = ()
    hint: str = ""

    @property
    def is_map(self) -> bool:
        sweep = self.result and self.result.sweep
        return bool(sweep and (sweep.kind == "heatmap" or math.prod(sweep.shape[1:]) > _MOST_CURVES // 2))

    @property
    def is_chance(self) -> bool:
        shown = self.measures[:1] if self.is_map else self.measures
        return self.result is not None and set(shown) <= self.result.sweep.chances

    @property
    def disagreements(self) -> int:
        """At how many points the simulation and the exact answer disagree beyond any chance."""
        return sum(bool(point.wrong) for point in self.result.points.values()) if self.result else 0

    def curves(self) -> list[Curve]:
        if self.result is None or self.is_map:
            return []
        sweep, curves = self.result.sweep, []
        xs = np.array(sweep.ranges[0].positions)
        for measure in self.measures:
            for second in np.ndindex(*sweep.shape[1:]):
                names = [sweep.labels[measure]] if len(self.measures) > 1 or not second else []
                names += [_curve_name(sweep.ranges[1], index) for index in second]
                series = Series(*(values[(slice(None), *second)] for values in self.result.series[measure]))
                curves.append(Curve(", ".join(names), measure, second, xs, series, measure in sweep.chances))
        return curves[:_MOST_CURVES]

    @property
    def heading(self) -> str:
        """What the names at the curves' ends leave unsaid."""
        assert self.result
        sweep = self.result.sweep
        words = [sweep.labels[self.measures[0]]] if self.is_map or len(self.measures) == 1 else []
        for each in () if self.is_map else sweep.ranges[1:]:
            if len(each) == 1 and words:
                words.append(setting_text(each, 0))
            elif not _names_its_curves(each):
                words.append(f"curves: {each.title}")
        return " · ".join(words)


def _names_its_curves(each: Range) -> bool:
    """Whether there is room for the title beside each curve. A choice's options are long already."""
    return not isinstance(each.values[0], str) and len(each.title) <= _SHORT_TITLE


def _curve_name(each: Range, index: int) -> str:
    return setting_text(each, index) if _names_its_curves(each) else each.labels[index]


def setting_text(each: Range, index: int) -> str:
    return f"{each.title}: {each.labels[index]}"
