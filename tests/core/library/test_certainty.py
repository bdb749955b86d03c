"""A result that is already certain reads 100%, and not just short of it."""

import pytest

import chancelab


@pytest.mark.parametrize(("puzzle", "params"), [("montmort", {"guests": 4}), ("duel", {"q": 0, "p": 0.5})])
def test_the_chance_from_here_reaches_certainty_before_the_end(puzzle, params):
    experiment = chancelab.experiment(puzzle, **params)
    outlooks = [experiment.replay(1, trial, outlook=True).outlook for trial in range(1, 60)]
    assert not [each for each in outlooks if any(0.999999 < chance < 1 for chance in each)]
    certain = [each for each in outlooks if 1 in each[:-2]]
    assert certain and all(each[-1] == 1 for each in certain)
