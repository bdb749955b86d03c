"""The chance from here is 100% when failure is impossible, and only then."""

import pytest

import chancelab

NO_DEFENCE = {
    "attack_sides": 2,
    "defence_sides": 2,
    "modifier": "ammo-shortage",
    "ties": "attacker",
    "defence_dice": 1,
}


@pytest.mark.parametrize(
    ("puzzle", "other"), [("risk", {"defenders": 1}), ("risk-campaign", {"territories": [1, 1]})]
)
def test_only_a_certain_conquest_is_certain(puzzle, other):
    certain = chancelab.experiment(puzzle, attackers=30, **NO_DEFENCE)
    assert certain.exact()[certain.puzzle.headline.name].complement == 0
    assert set(certain.replay(outlook=True).outlook) == {1}
    assert 0.999999 < chancelab.experiment(puzzle, attackers=200, **other).replay(outlook=True).outlook[0] < 1
