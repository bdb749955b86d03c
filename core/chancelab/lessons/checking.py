"""Checks the numbers of a view and of a class's results, and that a slide's names are those of its puzzle."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from chancelab.errors import InputError
from chancelab.experiments import Experiment
from chancelab.lessons.model import Slide
from chancelab.model.measures import Category, YesNo, expectation
from chancelab.observed.reading import MAX_GUESSES, MAX_RESULTS, MAX_VALUES
from chancelab.observed.results import Observed
from chancelab.parsing import parse_number, quoted
from chancelab.sweep import Sweep


def numbers_of(name: str, value: object) -> tuple[float, ...]:
    items = value if isinstance(value, list | tuple) else [value]
    if len(items) > MAX_VALUES:
        raise InputError(f"{name} may have {MAX_VALUES:,} numbers at most, not {len(items):,}.")
    try:
        return tuple(float(parse_number(item)) for item in items)
    except InputError as error:
        raise InputError(f"{name} must hold numbers: {error}.") from None


def parse_width(value: object) -> float:
    widths = numbers_of("The width of the bars", value)
    if len(widths) != 1 or widths[0] < 0:
        raise InputError(
            f"The width of the bars must be one number, or 0 for the usual, not {quoted(value)}."
        )
    return widths[0]


def parse_zoom(value: object) -> tuple[float, ...]:
    ends = numbers_of("zoom", value.split("..") if isinstance(value, str) else value) if value else ()
    if ends and (len(ends) != 2 or ends[0] >= ends[1]):
        raise InputError(f"zoom needs a lower and then a higher value, such as 3..12, not {quoted(value)}.")
    return ends


def observed_of(
    measure: str = "",
    values: Sequence[float] = (),
    counts: Sequence[float] | None = None,
    given: str = "",
    guesses: Sequence[float] = (),
) -> Observed:
    """Without `counts`, each of the values is one result."""
    counts = [1] * len(values) if counts is None else counts
    if not measure.strip():
        raise InputError('They name no measure. Add a line such as measure = "score_a".')
    if len(counts) != len(values):
        raise InputError(
            f"There are {len(values):,} values and {len(counts):,} counts. Each value needs one."
        )
    if wrong := [count for count in counts if count < 0 or count % 1]:
        raise InputError(f"A count must be a whole number from 0 up, not {wrong[0]:g}.")
    if sum(counts) > MAX_RESULTS or len(guesses) > MAX_GUESSES:
        raise InputError(f"There may be {MAX_RESULTS:,} results and {MAX_GUESSES} guesses at most.")
    seen = Counter[float]()
    for value, count in zip(values, counts, strict=True):
        seen[value] += int(count)
    ordered = tuple(sorted(+seen))
    return Observed(measure.strip(), ordered, tuple(seen[value] for value in ordered), given, tuple(guesses))


def fitted(slide: Slide, experiment: Experiment) -> Slide:
    """With each measure under its own name. Raises `InputError` for what does not fit the experiment."""
    view = slide.view
    if view.sweep:
        Sweep.of(experiment, view.sweep, view.sweep_measures)
    view = replace(
        view,
        measure=view.measure and experiment.measure(view.measure).name,
        sweep_measures=tuple(experiment.measure(name).name for name in view.sweep_measures),
        table=experiment.pair(view.table) or (),
    )
    return replace(slide, view=view, observed=slide.observed and fitted_results(slide.observed, experiment))


def fitted_results(observed: Observed, experiment: Experiment) -> Observed:
    measure = experiment.measure(observed.measure)
    for value in observed.values if isinstance(measure, YesNo | Category) else ():
        if measure.accept(value) is None:
            raise InputError(
                f"The class's results have {value:g}, and {measure.name} is {expectation(measure)}."
            )
    return replace(observed, measure=measure.name)
