"""All that a histogram shows, with no drawing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from chancelab_gui.drawing.plots.bars import Bars

Ink = Literal["ink", "muted", "good", "purple", "warm"]


class Words(NamedTuple):
    text: str
    ink: Ink = "ink"


class Spread(NamedTuple):
    """`percentiles` go by percent. Whatever is not known is None or left out."""

    mean: float
    sd: float | None
    percentiles: Mapping[int, float]


@dataclass(frozen=True)
class HistogramData:
    """Attributes:
    marked: The slot and the name of the trial on the stage.
    hint: Fills an empty plot.
    counts: Whether the heights are given in trials.
    zoom: The lowest and highest value in sight.
    ranges: The values that the question asks about, from each first number up to the second.
    answer: Its answer, in lines. The first is large.
    ours: The class's count in each slot.
    normal: The mean and the SD of a curve to lay over the bars.
    boxes: The simulated and the exact spread, to mark above the bars.
    foot: Lines of small print, each in runs of words. The last runs go first where there is no room.
    kept: What the trials in the bars are, if some were set aside, such as "given “No tie”".
    only_exact: Whether no trials are to come, so that the bars themselves stand for the exact chances.
    """

    bars: Bars | None = None
    x_label: str = ""
    log: bool = False
    cumulative: bool = False
    marked: tuple[int, str] | None = None
    ghost: Bars | None = None
    ghost_label: str = ""
    hint: str = ""
    counts: bool = False
    zoom: tuple[float, ...] = ()
    ranges: tuple[tuple[float, float], ...] = ()
    answer: tuple[Words, ...] = ()
    ours: tuple[int, ...] = ()
    guesses: tuple[float, ...] = ()
    normal: tuple[float, float] | None = None
    boxes: tuple[Spread | None, Spread | None] = (None, None)
    foot: tuple[tuple[tuple[Words, ...], ...], ...] = ()
    kept: str = ""
    marked_trial: int = 0
    only_exact: bool = False
