"""The odds desk's answers."""

import pickle
from fractions import Fraction

import pytest
from support.risk import VARIANTS, BruteForce, battle, marginal, variant_id

import chancelab
from chancelab.solvers.risk import desk


def least(target, *armies, **rules):
    return desk.least_attackers(battle(*armies, **rules).values, [target])[0]


def test_the_attackers_needed_for_80_percent():
    assert [least(0.8, 10, d).attackers for d in range(1, 11)] == [3, 5, 6, 7, 8, 9, 11, 12, 13, 14]
    assert round(desk.odds(battle(10, 7).values).conquest.value, 6) == 0.799833


def test_the_attackers_needed_include_the_reserve():
    assert least(0.8, 10, 7, stop_at=4).attackers == 15


def test_a_chance_exactly_on_the_target_is_enough():
    assert least(0.8, 1, 1, attack_sides=5, defence_sides=3, ties="attacker")[1:3] == (
        1,
        pytest.approx((0.8, 0.2)),
    )


def test_the_search_goes_on_when_the_defence_is_strong():
    rules = {"defence_sides": 12, "defence_dice": 3}
    needed = least(0.95, 10, 20, **rules).attackers
    short, enough = (battle(a, 20, **rules).exact()["conquered"].mean for a in (needed - 1, needed))
    assert needed > 60 and short < 0.95 <= enough


def test_no_number_of_attackers_may_be_enough():
    needed = least(0.5, 10, 300, rules="fortification", defence_sides=12, attack_sides=3)
    assert not needed.enough and needed.text == "over 5,000"


def test_survivors_overall_and_given_a_win():
    p = battle(7, 4, stop_at=2).values
    endings = marginal(BruteForce(p).endings(5, 4), lambda a, d, rounds: (a + 2, d))
    won = sum(chance for (a, d), chance in endings.items() if not d)
    attackers = sum(a * chance for (a, d), chance in endings.items())
    winners = sum(a * chance for (a, d), chance in endings.items() if not d)
    defenders = sum(d * chance for (a, d), chance in endings.items())
    odds = desk.odds(p)
    assert odds.conquest == (float(won), float(1 - won))
    truth = (attackers, winners / won, defenders, defenders / (1 - won))
    assert odds[1:5] == pytest.approx([float(mean) for mean in truth])


def test_no_mean_is_invented_for_a_win_that_is_impossible_or_too_rare():
    assert desk.odds(battle(5, 5, **VARIANTS[-2]).values).attackers_given_conquest is None
    assert desk.odds(battle(5, 1000, rules="fortification").values).attackers_given_conquest is None
    assert desk.odds(battle(1, 1000).values).attackers_given_conquest == 1


def test_luck_ranks_every_ending():
    p = battle(5, 3, stop_at=1).values
    endings = marginal(BruteForce(p).endings(4, 3), lambda a, d, rounds: (a + 1, d))
    worst_first = [(1, 3), (1, 2), (1, 1), (2, 0), (3, 0), (4, 0), (5, 0)]
    for rank, ending in enumerate(worst_first):
        groups = ([ending], worst_first[: rank + 1], worst_first[rank:])
        chances = [sum(endings[each] for each in group) for group in groups]
        assert desk.luck(p, *ending) == tuple((float(chance), float(1 - chance)) for chance in chances)


@pytest.mark.parametrize("ending", [(6, 2), (1, 0), (0, 2), (6, 0), (1, 4), (1, -1)])
def test_luck_refuses_what_the_battle_cannot_come_to(ending):
    with pytest.raises(chancelab.InputError, match="not how this battle can end"):
        desk.luck(battle(5, 3, stop_at=1).values, *ending)


def test_the_grid_counts_the_reserve_and_never_rounds_to_certainty():
    grid = desk.grid(battle(stop_at=3).values, 1000, 10)
    assert grid.at(10, 10).value == pytest.approx(battle(stop_at=3).exact()["conquered"].mean)
    assert grid.at(3, 1) == grid.at(1, 5) == (0, 1)
    assert grid.at(1000, 1).complement > 0


@pytest.mark.parametrize("variant", VARIANTS, ids=variant_id)
@pytest.mark.parametrize("armies", [(1, 4), (2, 2), (6, 5)])
def test_the_policy_matches_brute_force(variant, armies):
    p = battle(*armies, defence="optimal", **variant).values
    truth, replies = BruteForce(p), desk.policy(p)
    dice = {reply.attack: reply.dice for reply in replies}
    for attack in truth.attacks(min(armies[0], p.attack_dice)):
        assert dice[attack[: len(replies[0].attack)]] == truth.dice(*armies, attack)
    assert sum(reply.chance for reply in replies) == 1


def test_a_policy_in_words():
    def text(**rules):
        return desk.policy_text(desk.policy(battle(**rules).values))

    assert text() == "Throw 2 dice, whatever the attack."
    assert (
        text(defence="threshold") == "Throw 1 die if the attacker's second-highest is 4 or more; otherwise 2."
    )
    replies = [
        desk.Reply(attack, dice, 0) for attack, dice in [((3, 3), 1), ((3, 2), 1), ((3, 1), 2), ((2, 2), 2)]
    ]
    assert desk.policy_text(replies) == "Throw 1 die against 3-3 and 3-2; otherwise 2."


def test_one_defending_die_or_two():
    table = desk.one_die_or_two(chancelab.experiment("risk-round").values)
    assert [side[0].chances[0] for side in table] == [Fraction(21, 36), Fraction(161, 216)]
    assert [round(float(1 - side[2].chances[0]), 3) for side in table] == [0.660, 0.707]
    assert table.two[2].defender_share < table.one[2].defender_share
    assert table.two[2].attacker_losses == Fraction(2 * 2275 + 2611, 7776)
    assert round(100 * float(table.mean_gain), 1) == 4.7


def test_the_highlights_of_the_classic_battle():
    p = battle().values
    endings = marginal(BruteForce(p, float).endings(10, 10), lambda a, d, rounds: a)
    winners = sum(a * chance for a, chance in endings.items()) / (1 - endings[0])
    shown = desk.highlights(p)
    assert shown["Armies for 50 / 80 / 95%"] == "10 / 14 / 18"
    assert shown["Attackers left, if it falls"] == f"{winners:.3f}"


def test_the_answers_can_cross_to_another_process():
    p = battle(defence="optimal").values
    answers = [
        desk.odds(p),
        desk.least_attackers(p),
        desk.luck(p, 0, 1),
        desk.policy(p),
        desk.one_die_or_two(p),
    ]
    assert pickle.loads(pickle.dumps(answers)) == answers
    assert pickle.loads(pickle.dumps(desk.grid(p, 5, 5))).at(5, 5) == desk.grid(p, 5, 5).at(5, 5)
