"""Long replays leave steps out, in a built-in puzzle and in its copy alike."""

import pytest

import chancelab
from chancelab.library.digital_dice.branching import Fathered, Grown
from chancelab.model import stream
from chancelab.model.steps import Shown
from chancelab.runners.replay import shown
from chancelab.sources.copying import copy_puzzle

LONG = {
    "coin-game": {"heads_prob": 0.1},
    "umbrella": {"home_umbrellas": 20, "office_umbrellas": 20, "rain_prob": 0.05},
    "branching": {"p_none": 0.1, "generations": 5},
}


def replay(puzzle):
    return chancelab.experiment(puzzle, **LONG[puzzle]).replay(seed=1, trial=1)


def test_the_coin_game_shows_three_matching_rounds_in_a_row_and_counts_the_rest():
    told, trial = replay("coin-game"), chancelab.Trial(stream.trial_state(1, 1))
    expected, matched = [], 0
    for number in range(1, told.measures["rounds"] + 1):
        if len({trial.chance(0.1) for _ in range(3)}) == 1:
            matched += 1
            if matched <= 3:
                expected.append((number, 0))
        else:
            expected.append((number, max(0, matched - 3)))
            matched = 0
    assert any(unseen for _, unseen in expected)
    assert [(step.round, step.unseen) for step in told.steps] == expected


def test_steps_that_do_not_fit_are_abridged_before_they_are_counted(monkeypatch):
    whole = replay("coin-game")
    monkeypatch.setattr(shown, "MAX_STEPS", 5)
    cut = replay("coin-game")
    assert (cut.steps, cut.skipped) == (whole.steps[:5], len(whole.steps) - 5)


def test_after_2000_walks_every_25th_is_shown_and_so_is_the_soaking():
    told = replay("umbrella")
    last = told.measures["dry_walks"] + 1
    assert last > 2100
    assert [step.number for step in told.steps] == [*range(1, 2000), *range(2000, last, 25), last]


def test_only_a_small_generation_is_followed_man_by_man():
    steps = replay("branching").steps
    sizes = [1, *(step.males for step in steps if isinstance(step, Grown))][:-1]
    assert max(sizes) > 32
    followed = [step.men for step in steps if isinstance(step, Fathered)]
    assert followed == [size for size in sizes if size <= 32 for _ in range(size)]


@pytest.mark.parametrize("puzzle", LONG)
def test_a_copy_leaves_out_the_same_steps(puzzle, tmp_path):
    told = replay(puzzle)
    copy = chancelab.experiment(copy_puzzle(chancelab.puzzles()[puzzle], tmp_path), **LONG[puzzle])
    words = [step.text for step in copy.replay(seed=1, trial=1).steps if isinstance(step, Shown)]
    assert words == [step.caption(told.params) for step in told.steps]
