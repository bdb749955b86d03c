"""Attackers counted on the territory, and the words that go with a battle."""

import re

import pytest
from support.risk import VARIANTS, BruteForce, battle, marginal

import chancelab
from chancelab.library.featured._risk import Paired
from chancelab.solvers.risk import desk, explained


def standing(attackers, defenders, **rules):
    return battle(attackers, defenders, counting="territory", **rules)


@pytest.mark.parametrize(("stop_at", "idle"), [(0, 1), (1, 1), (3, 3)])
def test_every_count_includes_the_army_that_stays(stop_at, idle):
    experiment = standing(7, 4, stop_at=stop_at)
    truth = BruteForce(battle().values).endings(7 - idle, 4)
    left = marginal(truth, lambda a, d, rounds: a + idle)
    margins = marginal(truth, lambda a, d, rounds: -d or a + idle)
    assert experiment.exact()["attackers_left"].distribution == pytest.approx(left)
    assert experiment.exact()["margin"].distribution == pytest.approx(margins)
    assert desk.odds(experiment.values).attackers_left == pytest.approx(
        experiment.exact()["attackers_left"].mean
    )
    assert desk.luck(experiment.values, idle, 4).exactly.value == pytest.approx(margins[-4])


def test_ten_against_ten_either_way():
    assert [round(each.exact()["conquered"].mean, 4) for each in (battle(), standing(10, 10))] == [
        0.5676,
        0.4799,
    ]
    assert desk.highlights(standing(10, 10).values)["Armies for 50 / 80 / 95%"] == "11 / 15 / 19"


@pytest.mark.parametrize("puzzle", ["risk", "risk-campaign"])
def test_the_same_dice_fall_however_the_armies_are_counted(puzzle):
    fighting = chancelab.experiment(puzzle, attackers=15)
    territory = chancelab.experiment(puzzle, attackers=16, counting="territory")
    assert fighting.exact()["conquered"].mean == territory.exact()["conquered"].mean
    for trial in range(1, 20):
        one, other = fighting.replay(3, trial), territory.replay(3, trial)
        assert one.steps == other.steps and other.caption(0).startswith("16 attackers")
        if puzzle == "risk":
            assert other.measures["attackers_left"] == one.measures["attackers_left"] + 1
        else:
            assert "16 armies against 3" in other.caption(1)
    assert territory.statement.story.startswith("16 armies on the territory")
    assert territory.statement.hints["attackers"].startswith("15 can fight")


@pytest.mark.parametrize("puzzle", ["risk", "risk-campaign"])
def test_one_army_on_the_territory_cannot_attack(puzzle):
    with pytest.raises(chancelab.ParameterError, match="attackers must be at least 2"):
        chancelab.experiment(puzzle, attackers=1, counting="territory")


def test_explain_compares_defences_as_the_player_counts():
    curve = explained.battle_data(standing(10, 10).values).defences["most"]
    assert curve[0] == 0 and round(curve[9], 4) == 0.4799


def test_no_caption_puts_the_numbers_of_two_sentences_or_pairs_side_by_side():
    for variant in VARIANTS:
        for trial in range(1, 6):
            replay = battle(**variant).replay(1, trial)
            for caption in (step.caption(replay.params) for step in replay.steps if isinstance(step, Paired)):
                assert not re.search(r"\d\W+\d+ (beats|loses)", caption), caption


def test_the_story_fits_the_header():
    assert len(battle().statement.story) < 150
