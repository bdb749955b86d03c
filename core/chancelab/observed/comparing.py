"""Chooses what the class's results are held against: the question if they can answer it, else their mean."""

from collections.abc import Mapping
from contextlib import suppress

from chancelab.errors import QuestionError
from chancelab.model.exact import Exact
from chancelab.model.law import Law
from chancelab.model.measures import Measure, YesNo
from chancelab.model.results import Run
from chancelab.observed.results import Comparison, Observed, by_count, by_values
from chancelab.questions.inquiry import Asked


def compare(
    observed: Observed,
    measure: Measure,
    asked: Asked,
    exact: Mapping[str, Exact],
    law: Law | None,
    run: Run | None,
) -> Comparison | None:
    """Against the exact law where that is known, and else against the run. None if there are no results."""
    with suppress(QuestionError):
        seen = observed.under(asked)
        if seen is None or not seen.weights.sum():
            return None
        estimates = run.measures if run else {}  # A run that is being refilled may lack a new question.
        answerable = (m for m in (*asked.added, measure) if asked.formulas[m.name].names <= {measure.name})
        if question := next((m.name for m in answerable if isinstance(m, YesNo)), ""):
            estimate = estimates.get(question)
            chance = (
                exact[question].mean
                if question in exact
                else estimate.mean
                if estimate and estimate.finished
                else None
            )
            return by_count(question, asked.formulas[question], measure.name, seen, chance, question in exact)
        if law and law.profile:
            return by_values(measure, seen, law.profile, True, law.missing)
        estimate = estimates.get(measure.name)
        return by_values(measure, seen, estimate.profile if estimate else None, sure=False)
    return None
