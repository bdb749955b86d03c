"""What an explanation is written from, worked out away from the window."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from chancelab.experiments import Experiment
from chancelab.model.exact import Exact
from chancelab.model.params import Params


class Facts(NamedTuple):
    """`exact` has distributions but no `cdf`. `data` is what the puzzle's `explain_data(p)` gave.

    That is a top-level function of the core library that returns plain data. Anything
    that takes more than a few milliseconds belongs there.
    """

    p: Params
    exact: Mapping[str, Exact]
    data: Any = None


def gather_facts(experiment: Experiment, extra: Callable[[Params], Any] | None) -> Facts:
    exact = {}
    for name, answer in experiment.solved().items():
        mean = answer.mean if answer.fraction is None else answer.fraction
        exact[name] = Exact(mean, answer.distribution, complement=answer.complement)
    return Facts(experiment.values, exact, extra(experiment.values) if extra else None)
