"""Turns a drag across the bars, or a click on a row, into the text of a question."""

import math
from fractions import Fraction

from chancelab import Category, YesNo
from chancelab.model.axis import Axis
from chancelab.model.measures import Measure
from chancelab.model.profile import finest
from chancelab.parsing import number_text
from chancelab.questions import sentences
from chancelab.questions.sentences import Sentence
from chancelab_gui.drawing.plots.bars import Bars
from chancelab_gui.state.lab import Lab

_DRAG_STEPS = 5
"""The edge of a range of a continuous measure stops at so many places in each bar."""


def written(value: float) -> str:
    """A value as someone would type it: 0.3, or 1/3."""
    simple = Fraction(value).limit_denominator(10_000)
    is_simple = abs(simple - value) <= 1e-12 * max(abs(value), 1e-3)
    return number_text(simple) if is_simple and abs(value) < 1e15 else f"{value:.14g}"


def range_text(measure: Measure, low: float, high: float, outside: bool = False) -> str:
    """That the measure is from `low` to `high`, or else `outside` that. Nothing if it leaves no doubt."""
    if isinstance(measure, YesNo | Category):
        count = len(measure.names) if isinstance(measure, Category) else 2
        return _named(measure, [value for value in range(count) if (low <= value <= high) != outside], count)
    if math.isinf(low) == math.isinf(high) is True or low > high:
        return ""
    if math.isinf(low) or math.isinf(high):
        relation, end = (sentences.AT_MOST, high) if math.isinf(low) else (sentences.AT_LEAST, low)
        return Sentence(measure, relation, written(end)).text
    if low == high:
        return Sentence(measure, sentences.OTHER if outside else sentences.EXACTLY, written(low)).text
    return Sentence(
        measure, sentences.OUTSIDE if outside else sentences.BETWEEN, written(low), written(high)
    ).text


def _named(measure: Measure, values: list[int], count: int) -> str:
    if not 0 < len(values) < count:
        return ""
    if not isinstance(measure, Category):
        return Sentence(measure, sentences.YES if values[0] else sentences.NO).text
    if len(values) == count - 1 > 1:
        return Sentence(measure, sentences.OTHER, measure.names[min({*range(count)} - {*values})]).text
    return " or ".join(Sentence(measure, sentences.EXACTLY, measure.names[value]).text for value in values)


def dragged_text(
    measure: Measure, bars: Bars, tallied: Axis, left: float, right: float, outside: bool
) -> str:
    """`left` and `right` are in the bars' x. Each goes to the nearest edge that the tally has."""
    axis, part = bars.axis, finest(tallied).width
    grid = axis.step or part * max(1, round(axis.width / _DRAG_STEPS / part))

    def edge(x: float) -> float:
        value = bars.value_at(min(max(x, 0.5), axis.bars + 0.5))
        return x if math.isinf(x) else axis.edge + grid * round((value - axis.edge) / grid)

    return range_text(measure, edge(left) + axis.step / 2, edge(right) - axis.step / 2, outside)


def slot_text(measure: Measure, axis: Axis, slot: int) -> str:
    """That the measure is in one slot."""
    low = axis.low + (slot - 1) * axis.width
    if axis.step:
        return range_text(
            measure,
            low if slot else -math.inf,
            math.inf if slot > axis.bars else low + axis.width - axis.step,
        )
    if slot == 0 or slot > axis.bars:
        return Sentence(
            measure, sentences.MORE if slot else sentences.LESS, written(low if slot else axis.low)
        ).text
    name = Sentence(measure, sentences.AVERAGE).text
    return f"{written(low)} <= {name} {'<=' if slot == axis.bars else '<'} {written(low + axis.width)}"


def ask(lab: Lab, text: str, dragging: bool = False) -> None:
    """Make `text` the headline, and show the measure that it is about. Raises `QuestionError`."""
    shown = [each.name for each in lab.asked.rules.asked.added if each.name in (lab.measure, *lab.view.table)]
    trying = lab.experiment.ask(text, *shown)
    asked = trying.rules.asked
    first = asked.leading[0]
    about = asked.ranged(first)[0] or first
    if about == first and isinstance(trying.headline, YesNo):
        about = (
            "" if lab.measure in shown else lab.view.measure
        )  # Two bars would say no more than the headline.
    others = [name for name in shown if name in (about, *lab.view.table)]
    is_usual = first == lab.puzzle.headline.name and not others
    lab.ask(*([] if is_usual else [text, *others]), dragging=dragging, measure=about)
