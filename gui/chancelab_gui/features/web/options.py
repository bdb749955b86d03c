"""What goes into a web page, and the limits on it. Importing this loads no Qt."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from chancelab import Choice, Experiment, InputError, Integer, Puzzle
from chancelab.lessons import Slide
from chancelab.model.labelling import as_typed
from chancelab.model.params import Numeric
from chancelab.parsing import normal_name, parse_number
from chancelab.sweep.ranges import declaration, declarations, parse_range

MAX_BYTES = 20_000_000
MAX_VALUES = 6
MAX_TAKES = 60
"""A *take* is one experiment at one value of the parameter that the reader may change."""


class Detail(NamedTuple):
    """How much is recorded of a take.

    Attributes:
        trials: The results of so many can be added one by one.
        watched: So many first trials can be watched, beside the first of each bar.
        marks, bytes: All of these together take about so many shapes and words to draw, and so much room.
    """

    trials: int = 10_000
    watched: int = 10
    marks: int = 550_000
    bytes: int = 1_050_000


class PageOptions(NamedTuple):
    """`vary` is a range as for a sweep, such as "p=10%,20%,30%", or nothing."""

    theme: str = "light"
    notes: bool = False
    vary: str = ""
    detail: Detail = Detail()


class Variants(NamedTuple):
    """A slide at each value that the reader can choose. The one at `chosen` is the slide itself."""

    title: str
    labels: tuple[str, ...]
    slides: tuple[Slide, ...]
    chosen: int = 0


def suggested_values(experiment: Experiment, name: str) -> str:
    """For a number: half of it, itself and double, as far as those are allowed."""
    parameter = declaration(experiment.puzzle, name)
    if not isinstance(parameter, Numeric):
        return ", ".join(list(parameter.options)[:MAX_VALUES]) if isinstance(parameter, Choice) else "no, yes"
    value, allowed = experiment.params[name], []
    half = value // 2 if isinstance(parameter, Integer) else value / 2
    for each in dict.fromkeys(
        [value, half, 2 * value, value + 1, (value + parse_number(parameter.high)) / 2]
    ):
        with suppress(InputError):
            allowed.append(experiment.changed(**{name: each}).params[name])
    return ", ".join(as_typed(parameter, each) for each in sorted(allowed[:3]))


def has_parameter(puzzle: Puzzle, vary: str) -> bool:
    name = normal_name(vary.partition("=")[0].split(",")[0])
    return any(normal_name(each.name) == name for each in declarations(puzzle))


def variants(slide: Slide, puzzle: Puzzle, vary: str) -> Variants:
    """Raises `InputError` if the values do not suit the puzzle."""
    if not vary:
        return Variants("", ("",), (slide,))
    values, own = parse_range(puzzle, vary), Experiment(puzzle, slide.params)
    if len(values) > MAX_VALUES:
        raise InputError(
            f"A web page can offer {MAX_VALUES} values at most, and {values.text} has {len(values):,}."
        )
    offered = [own.changed(**dict.fromkeys(values.names, value)) for value in values.values]
    labelled = dict(zip(offered, values.labels, strict=True))
    if own not in labelled:
        labelled = {own: ""} | labelled
    if values.numeric:
        labelled = dict.fromkeys(sorted(labelled, key=lambda each: each.params[values.names[0]]), "")
    labels = tuple(label or _label(each, values.names) for each, label in labelled.items())
    # Another value makes other trials, to which a saved step, game or class's results do not belong.
    fresh = replace(slide, step=0, observed=None, view=replace(slide.view, game=0, choices=(), zoom=()))
    slides = (slide if each == own else replace(fresh, params=each.plain_params()) for each in labelled)
    return Variants(values.title, labels, tuple(slides), list(labelled).index(own))


def _label(experiment: Experiment, names: tuple[str, ...]) -> str:
    if not all(isinstance(declaration(experiment.puzzle, name), Numeric) for name in names):
        return "As saved"
    texts = (as_typed(experiment.puzzle.parameter(name), experiment.params[name]) for name in names)
    return " and ".join(dict.fromkeys(texts))


def check_takes(takes: int, options: PageOptions) -> None:
    if takes > MAX_TAKES:
        counted = " counting each value of the parameter as one," * bool(options.vary)
        raise InputError(
            f"A web page can hold {MAX_TAKES} experiments at most,{counted} and this one has {takes:,}. "
            + _leave_out(options, several=True)
        )


def too_large(options: PageOptions, done: int, slides: int) -> InputError:
    """`done` experiments had been recorded whole."""
    fitting = f"The first {done:,} of its {slides:,} experiments would fit. " * (done > 0)
    return InputError(
        f"A web page may take {MAX_BYTES // 10**6} MB at most, and this one would be larger. {fitting}"
        + _leave_out(options, slides > 1)
    )


def _leave_out(options: PageOptions, several: bool) -> str:
    ways = ["offer fewer values of the parameter"] * bool(options.vary)
    ways += ["split the lesson into several pages"] * several
    return f"To make it fit, {', or '.join(ways or ['choose parameters that make its trials shorter'])}."
