"""The numbers behind RISK's Explain pages, against every throw listed one by one."""

from itertools import accumulate, product

import pytest

import chancelab
from chancelab.solvers.risk.dice import Ruleset
from chancelab.solvers.risk.explained import battle_data, campaign_data, quick_passing, throw_data

SHIFTS = {"none": (0, 0, 0), "bunker": (1, 0, 0), "ammo-shortage": (-1, 0, 0), "fortification": (1, 1, 1)}


@pytest.mark.parametrize("ties", ["defender", "attacker"])
@pytest.mark.parametrize("modifier", SHIFTS)
def test_the_dice_agree_with_a_list_of_all_throws(modifier, ties):
    rules = {"attack_sides": 4, "defence_sides": 5, "defence_dice": 3, "modifier": modifier, "ties": ties}
    data = throw_data(chancelab.experiment("risk-round", **rules).values)
    for side, (sides, shifts) in enumerate(((4, SHIFTS["none"]), (5, SHIFTS[modifier]))):
        rolls = [sorted(roll, reverse=True) for roll in product(range(1, sides + 1), repeat=3)]
        rolls = [sorted(min(max(f + s, 1), sides) for f, s in zip(r, shifts, strict=True)) for r in rolls]
        for rank in (0, 1):
            faces = [roll[-1 - rank] for roll in rolls]
            expected = [faces.count(face) / len(faces) for face in range(1, sides + 1)]
            assert data.ranked[side][rank] == pytest.approx(expected)
    assert sum(map(sum, data.duel)) == data.table[1, 1][1]


@pytest.mark.parametrize("defence", ["most", "one", "threshold", "optimal"])
def test_the_flow_forwards_and_the_grid_backwards_reach_the_same_answer(defence):
    experiment = chancelab.experiment("risk", attackers=6, defenders=4, stop_at=2, defence=defence)
    data, exact = battle_data(experiment.values), experiment.exact()["conquered"].mean
    chain = data.chain
    assert sum(chain.visits[a, 0] for a in range(1, 5)) == pytest.approx(exact)
    assert chain.chances[4, 4] == pytest.approx((exact, 1 - exact))
    assert sum(w * chain.chances[4 - i, 4 - j][0] for (i, j), w in chain.moves.items()) == pytest.approx(
        exact
    )
    assert data.defences[defence][3] == pytest.approx(exact)


def test_the_classic_edge():
    data = battle_data(chancelab.experiment("risk").values)
    assert [rate * 7776 for rate in data.rates] == [2 * 2275 + 2611, 2611 + 2 * 2890]
    assert dict(data.edge[10])[1] == pytest.approx(0.5676, abs=5e-5)


@pytest.mark.parametrize("attackers", [1, 3, 20])
def test_the_survivors_add_up_to_the_chance_of_getting_past(attackers):
    experiment = chancelab.experiment("risk-campaign", attackers=attackers)
    taken = experiment.exact()["taken"].distribution
    expected = [float(past) for past in accumulate(taken.get(count, 0) for count in (4, 3, 2, 1))][::-1]
    assert [sum(heap) for heap in campaign_data(experiment.values).survivors] == pytest.approx(expected)
    assert quick_passing(Ruleset(), attackers, (3, 4, 1, 10)) == pytest.approx(expected)


def test_a_large_campaign_has_no_quick_answer():
    assert quick_passing(Ruleset(), 1000, (1000,) * 42) == ()
