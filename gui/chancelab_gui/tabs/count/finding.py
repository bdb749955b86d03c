"""What a worker finds for the pictures that show how a count comes about. Importing this loads no Qt."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from chancelab import Experiment, RulesError
from chancelab.errors import NotCountable
from chancelab.model.diagram import Route
from chancelab.model.listing import Listing
from chancelab.runners.count.listing import list_outcomes
from chancelab_gui.drawing.chain.layout import Layout, lay_out


class Found(NamedTuple):
    """Either is None unless it is small. `chain` is the one behind `measure`."""

    measure: str
    listing: Listing | None = None
    chain: Layout | None = None


@lru_cache(maxsize=16)
def find(experiment: Experiment, measure: str) -> Found:
    """A mistake in the rules is left for the count to report."""
    with suppress(RulesError, NotCountable):
        listing, diagram = _listing(experiment), experiment.diagram(measure)
        return Found(measure, listing, diagram and lay_out(diagram))
    return Found(measure)


@lru_cache(maxsize=2)
def _listing(experiment: Experiment) -> Listing | None:
    return list_outcomes(experiment.rules)


def follow(experiment: Experiment, measure: str, seed: int, trial: int) -> Route:
    with suppress(RulesError):
        return experiment.route(measure, seed, trial)
    return ()
