"""A seed's first trials one by one, for a reader who has no rules to run."""

from collections.abc import Iterator
from typing import NamedTuple

from chancelab.experiments import Experiment
from chancelab.model import stream
from chancelab.model.ending import Played
from chancelab.model.results import Run
from chancelab.model.trial import Trial
from chancelab.runners.simulate.plain import PlainKernel
from chancelab.runners.simulate.tally import Tally

_DRAWS, _MOST_DRAWS, _WANTED = 600_000, 2_500_000, 1000
"""After so many draws the trials stop at the next round number, but they go further to reach those wanted.

No clock decides, so the result never varies.
"""

_REPORTS = 50


class Sample(NamedTuple):
    """`run` is the tally of `trials`."""

    trials: list[Played]
    run: Run


def sample(experiment: Experiment, seed: int, most: int) -> Iterator[Sample | float]:
    """The share done, now and then, and at last up to `most` trials. Nothing is compiled."""
    rules = experiment.rules
    experiment.check_rules(seed)
    tally, kernel = Tally(rules.measures, rules.axes, seed), PlainKernel(rules, seed)
    batch, trials, draws = tally.new_batch(), list[Played](), 0
    for number in range(1, most + 1):
        trial = Trial(stream.trial_state(seed, number), rules.puzzle.draw_cap)
        played = rules.play(trial, number)
        kernel.record(played, number, batch)
        trials.append(played._replace(measures=dict(played.measures)))
        draws += trial._draws
        if draws > (_DRAWS if number >= _WANTED else _MOST_DRAWS) and len(str(number).rstrip("0")) == 1:
            break
        if number % _REPORTS == 0:
            yield min(1.0, max(number / most, min(draws / _DRAWS, number / _WANTED), draws / _MOST_DRAWS))
    tally.add(batch, len(trials))
    yield Sample(trials, tally.snapshot())
