"""Choices, large rolls and trials set aside on the general stage."""

import pytest
from support.pictures import render, text_faults
from support.puzzle_files import write_rules

import chancelab
from chancelab_gui.drawing.stage.general import general_stage
from chancelab_gui.drawing.stage.scene import Scene

SIZES = [(800, 390), (520, 280), (630, 230)]


def texts_at(tmp_path, body, position, size):
    experiment = chancelab.experiment(write_rules(tmp_path, body + "\nreturn 1"))
    scene = Scene(general_stage(experiment.puzzle.measures), experiment.replay())
    _, texts = render(lambda c: scene.paint(c, position), size)
    assert not text_faults(texts, size)
    return scene.replay, [text for text, _ in texts]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(
    "arguments",
    [
        '["rock", "paper", "scissors"]',
        '["sun", "cloud", "rain", "snow"], [6, 3, 1, 0]',
        '[(rank, suit) for rank in "A23456789TJQK" for suit in "SHDC"]',
        "range(1000)",
        "range(500), range(500)",
        "[2.5]",
    ],
)
def test_the_item_chosen_is_among_those_on_the_table(qapp, tmp_path, arguments, size):
    replay, texts = texts_at(tmp_path, f"trial.choice({arguments})", 1, size)
    item = replay.steps[0].result
    assert texts.count(" ".join(item) if isinstance(item, tuple) else str(item)) == 2  # Also in the trail.


@pytest.mark.parametrize("size", SIZES)
def test_a_thousand_sorted_dice_are_stacked_by_face(qapp, tmp_path, size):
    replay, texts = texts_at(tmp_path, "trial.show(trial.sorted_dice(1000).count(2))", 1, size)
    twos = replay.caption(2)
    assert (
        twos in texts and f", {twos} on 2 and " in replay.caption(1) and sum(replay.steps[0].result) == 1000
    )


@pytest.mark.parametrize("size", SIZES)
def test_a_trial_set_aside_shows_its_condition(qapp, tmp_path, size):
    _, texts = texts_at(tmp_path, "trial.given(trial.die() > 6)", 2, size)
    assert "Set aside" in texts and "trial.die() > 6" in texts and "Unfinished" not in texts
