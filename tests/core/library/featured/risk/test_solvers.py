"""The RISK solvers against brute force, icepool and published values."""

from decimal import Decimal
from fractions import Fraction

import icepool
import pytest
from support.risk import DEFENCES, VARIANTS, BruteForce, battle, marginal, variant_id
from support.truth import possible

import chancelab
from chancelab import wording
from chancelab.library.featured import risk_campaign
from chancelab.solvers.risk import desk, dice

variants = pytest.mark.parametrize("variant", VARIANTS, ids=variant_id)
defences = pytest.mark.parametrize("defence", DEFENCES)


def test_the_classic_table():
    table = {(a, d): dice.counts(dice.Ruleset(), a, d) for a in (1, 2, 3) for d in (1, 2)}
    assert table == {
        (1, 1): [21, 15],
        (2, 1): [91, 125],
        (3, 1): [441, 855],
        (1, 2): [161, 55],
        (2, 2): [581, 420, 295],
        (3, 2): [2275, 2611, 2890],
    }


@variants
def test_formula_and_counting_agree(variant):
    rules = dice.Ruleset.of(battle(**variant).values)
    for size in [(a, d) for a in (1, 2, 3, 4) for d in (1, 2)]:
        assert dice.by_formula(rules, *size) == dice.by_counting(rules, *size)


def test_the_formula_refuses_a_third_defending_die():
    with pytest.raises(chancelab.InputError, match="one or two"):
        dice.by_formula(dice.Ruleset(), 3, 3)


@variants
def test_one_throw_matches_brute_force(variant):
    throw = chancelab.experiment("risk-round", **variant)
    a, d = throw.values.attack_dice, throw.values.defence_dice
    moves = BruteForce(battle(**variant).values).moves(a, d)
    assert possible(throw.exact()["attacker_losses"]) == marginal(moves, lambda left, _: a - left)
    assert possible(throw.exact()["defender_losses"]) == marginal(moves, lambda _, left: d - left)


@variants
@defences
def test_a_battle_matches_brute_force_to_the_last_digit(variant, defence):
    experiment = battle(9, 6, stop_at=2, defence=defence, **variant)
    answers, endings = experiment.exact(), BruteForce(experiment.values).endings(7, 6)
    for name, measure in {
        "conquered": lambda a, d, rounds: int(d == 0),
        "attackers_left": lambda a, d, rounds: a + 2,
        "defenders_left": lambda a, d, rounds: d,
        "margin": lambda a, d, rounds: -d or a + 2,
    }.items():
        assert possible(answers[name]) == marginal(endings, measure), name
    lengths = marginal(endings, lambda a, d, rounds: rounds)
    assert answers["rounds"].fraction == sum(rounds * chance for rounds, chance in lengths.items())
    assert possible(answers["rounds"]) == pytest.approx({n: float(c) for n, c in lengths.items()}, rel=1e-12)


@variants
@defences
def test_the_grid_matches_brute_force(variant, defence):
    p = battle(defence=defence, **variant).values
    grid, truth = desk.grid(p, 8, 7), BruteForce(p)
    for a in range(1, 9):
        for d in range(1, 8):
            failure = truth.failure(a, d)
            assert grid.at(a, d) == pytest.approx((float(1 - failure), float(failure)), rel=1e-12, abs=0)


def test_a_battle_too_large_for_fractions_matches_icepool():
    def kills(attack, defence):
        return sum(a > d for a, d in zip(attack[::-1], defence[::-1], strict=False))

    pool = icepool.d6.pool
    table = {(a, d): icepool.map(kills, pool(a), pool(d)) for a in (1, 2, 3) for d in (1, 2)}

    def throw(a, d):
        size = min(a, 3), min(d, 2)
        return table[size].map(lambda killed: (a - min(size) + killed, d - killed)) if a and d else (a, d)

    margins = icepool.Die([(30, 25)]).map(throw, star=True, repeat=55).map(lambda a, d: a - d, star=True)
    truth = {margin: float(margins.probability(margin)) for margin in margins}
    assert battle(30, 25).exact()["margin"].distribution == pytest.approx(truth, rel=1e-12, abs=0)


@pytest.mark.parametrize(("armies", "chance"), [(3, 0.470), (5, 0.506), (10, 0.568)])
def test_osbornes_values(armies, chance):
    assert round(battle(armies, armies).exact()["conquered"].mean, 3) == chance


def test_modified_dice_are_sorted_again():
    assert round(battle(rules="ammo-shortage").exact()["conquered"].mean, 6) == 0.863345


def test_a_near_certainty_keeps_its_chance_of_failing():
    assert wording.scientific(battle(200, 50).exact()["conquered"].complement) == "2.7e-22"


@pytest.mark.parametrize(
    ("experiment", "text"),
    [
        (battle(1000, 1), ">99.9999%"),
        (battle(1, 1000), "<1e-298%"),
        (battle(1000, 1, **VARIANTS[-1]), "100%"),
        (battle(1000, 1, **VARIANTS[-2]), "0%"),
        (chancelab.experiment("risk-campaign", attackers=1000, territories=[1, 1]), ">99.9999%"),
        (chancelab.experiment("risk-campaign", attackers=2, territories=[1000, 1000]), "<1e-298%"),
        (chancelab.experiment("risk-campaign", attackers=2, territories=[1000, 1, 1]), "0%"),
    ],
)
def test_only_what_is_certain_reads_as_certain(experiment, text):
    assert wording.exact_text(experiment.exact()["conquered"]) == text


def test_optimal_defence_finds_no_false_ties_near_certainty():
    assert round(battle(300, 100, defence="optimal").exact()["rounds"].mean, 1) == 120.5


def test_optimal_defence_still_chooses_where_floats_underflow():
    experiment = battle(1000, 4, defence="optimal", ties="attacker")
    truth = BruteForce(experiment.values, lambda f: Decimal(f.numerator) / f.denominator)
    rounds = {}
    for position in [(a, d) for a in range(1, 1001) for d in range(1, 5)]:
        truth.failure(*position)
        rounds[position] = 1 + sum(c * rounds.get(after, 0) for after, c in truth.moves(*position).items())
    assert truth.failure(1000, 4) < Decimal("1e-350")
    replies = desk.policy(experiment.values)
    assert [reply.dice for reply in replies] == [truth.dice(1000, 4, (*r.attack, 1)) for r in replies]
    assert {reply.dice for reply in replies} == {1, 2}
    assert experiment.exact()["rounds"].mean == pytest.approx(float(rounds[1000, 4]), rel=1e-12)


def test_optimal_defence_out_of_reach_is_refused():
    experiment = battle(1000, 1000, defence="optimal", attack_dice=4, defence_dice=4, attack_sides=12)
    assert not experiment.exact()
    assert "fewer or smaller dice" in experiment.unsolved()["conquered"]
    with pytest.raises(chancelab.TooHard, match="1,000 against 1,000"):
        experiment.replay()


def test_the_rounds_of_a_large_battle_have_a_distribution_unless_it_is_too_slow():
    rounds = battle(1000, 1000).exact()["rounds"]
    assert sum(n * chance for n, chance in rounds.distribution.items()) == pytest.approx(rounds.mean)
    assert battle(1000, 1000, defence="threshold").exact()["rounds"].distribution is None


@defences
@pytest.mark.parametrize(("attackers", "stop_at"), [(8, 0), (8, 3), (2, 0), (4, 3)])
def test_a_campaign_matches_brute_force(defence, attackers, stop_at):
    campaign = chancelab.experiment(
        "risk-campaign", attackers=attackers, territories=[2, 1, 3], stop_at=stop_at, defence=defence
    )
    taken = BruteForce(campaign.values).taken(attackers, (2, 1, 3))
    assert possible(campaign.exact()["taken"]) == taken
    past = [sum(chance for count, chance in taken.items() if count > territory) for territory in range(3)]
    assert risk_campaign.passing(campaign.values) == [(chance, 1 - chance) for chance in past]


def test_the_last_army_can_take_a_territory_but_not_move_on():
    def taken(*territories):
        return possible(
            chancelab.experiment("risk-campaign", attackers=1, territories=territories).exact()["taken"]
        )

    assert taken(1) == taken(1, 1) == {0: Fraction(21, 36), 1: Fraction(15, 36)}
