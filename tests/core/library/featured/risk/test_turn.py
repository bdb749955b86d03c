"""A whole turn: retreats, combined rules, walls, paths and luck on the way, against brute force."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from support.risk import DEFENCES, VARIANTS, BruteForce, battle, marched, marginal, variant_id
from support.truth import assert_within_error, possible

import chancelab
from chancelab import wording
from chancelab.library.featured._risk import Invaded, Paired
from chancelab.solvers.risk import battle as markov
from chancelab.solvers.risk import chain, desk
from chancelab.solvers.risk.dice import Ruleset
from chancelab.solvers.risk.paths import Path
from chancelab.solvers.risk.plan import plan_for

defences = pytest.mark.parametrize("defence", DEFENCES)

OWN_RULES = "2:capital, 3:zombies+wall+bunker"
TERRITORIES = [(2, {}), (3, {"defence_dice": 3}), (3, {"rules": "zombies+wall+bunker"})]


def campaign(attackers, **rules):
    given = {"territories": [2, 3, 3], "own_rules": OWN_RULES}
    return chancelab.experiment("risk-campaign", attackers=attackers, **given | rules)


def test_a_retreat_throws_the_dice_that_a_reserve_holds_back():
    assert round(battle(10, 6, retreat_at=2).exact()["conquered"].mean, 6) == 0.800192
    assert round(battle(10, 6, stop_at=2).exact()["conquered"].mean, 4) == 0.7296


@defences
@pytest.mark.parametrize(
    "rules",
    [
        {"retreat_at": 1},
        {"retreat_at": 4, "rules": "capital"},
        {"retreat_at": 8},
        {"retreat_at": 3, "counting": "territory", "rules": "wall+zombies"},
        {"retreat_at": 4, "stop_at": 2},
        {"retreat_at": 1, "stop_at": 3},
        {"rules": "capital+wall", "attack_dice": 4, "attack_sides": 3, "defence_sides": 3},
    ],
    ids=variant_id,
)
def test_a_battle_matches_brute_force(rules, defence):
    experiment = battle(9, 6, defence=defence, **rules)
    p, answers = experiment.values, experiment.exact()
    idle, truth = max(p.stop_at, p.counting == "territory"), BruteForce(p)
    endings = truth.endings(9 - idle, 6)
    assert possible(answers["attackers_left"]) == marginal(endings, lambda a, d, _: a + idle)
    assert possible(answers["margin"]) == marginal(endings, lambda a, d, _: -d or a + idle)
    lengths = marginal(endings, lambda a, d, rounds: rounds)
    assert answers["rounds"].fraction == sum(rounds * chance for rounds, chance in lengths.items())
    assert possible(answers["rounds"]) == pytest.approx({n: float(c) for n, c in lengths.items()}, rel=1e-12)
    assert desk.odds(p).attackers_left == pytest.approx(answers["attackers_left"].mean)
    replay = experiment.replay(1, 2, outlook=True)
    chances = [float(1 - truth.failure(step.attackers, step.defenders)) for step in replay.steps]
    assert replay.outlook[1:-1] == pytest.approx(chances, rel=1e-12)
    run = experiment.simulate(5000, seed=1, threads=1)
    for name, exact in answers.items():
        assert_within_error(run[name], exact.mean)


@pytest.mark.parametrize("variant", VARIANTS, ids=variant_id)
@pytest.mark.parametrize(("defence", "retreat"), [("most", 0), ("threshold", 2), ("one", 33)])
def test_the_sweep_by_tiles_matches_the_one_by_diagonals(variant, defence, retreat):
    """Several tiles each way, and with the same zeros."""
    plan = plan_for(Ruleset.of(battle(100, retreat_at=retreat, defence=defence, **variant).values), 100, 70)
    start = np.eye(101)[100]
    for quick, slow in zip(chain.outcomes(plan, start, 70), chain._forwards(plan, start, 70)[0], strict=True):
        np.testing.assert_allclose(quick, slow, rtol=1e-12)
    prizes = np.array([np.arange(101) > 50, np.arange(101) <= 50], float)
    columns = np.array([sides for _, sides in chain.prospects(plan, prizes, 70, range(1, 71))])
    for side in (0, 1):
        slow = chain.values(plan, prizes[side], bool(side), 70)[:, 1:]
        np.testing.assert_allclose(columns[:, side].T, slow, rtol=1e-12)


@pytest.mark.parametrize("attackers", [1, 2, 32, 33, 65, 130])
@pytest.mark.parametrize("defenders", [1, 32, 33, 65, 130])
def test_any_shape_of_tiles(attackers, defenders):
    plan, start = plan_for(Ruleset(), attackers, defenders), np.eye(attackers + 1)[attackers]
    slow = chain._forwards(plan, start, defenders)[0]
    for mine, theirs in zip(chain.outcomes(plan, start, defenders), slow, strict=True):
        np.testing.assert_allclose(mine, theirs, rtol=1e-12)
    chances = markov.chances_at(Ruleset(), attackers, [defenders], [(0, attackers, defenders)])
    np.testing.assert_allclose(chances[:, 0], [slow.won.sum(), slow.stopped.sum()], rtol=1e-12)


def test_the_largest_armies():
    rules, size = Ruleset(), (5000, 300)
    slow = chain._forwards(plan_for(rules, *size), np.eye(1, 5001, 5000)[0], 300)[0]
    quick = markov.result(rules, *size)
    assert [quick.won[a] for a in range(4200, 5001)] == pytest.approx(slow.won[4200:], rel=1e-11, abs=0)
    assert len(quick.won) == 5000 and 0 < quick.failure < 1e-300
    assert wording.exact_text(battle(*size).exact()["conquered"]) == ">99.9999%"
    with pytest.raises(chancelab.TooHard, match="5,000 against 5,000"):
        desk.odds(battle(5000, 5000, defence="optimal").values)


@defences
@pytest.mark.parametrize(
    ("attackers", "rules"),
    [
        (9, {}),
        (3, {}),
        (10, {"retreat_at": 3, "counting": "territory"}),
        (20, {"stop_at": 2, "retreat_at": 4}),
    ],
)
def test_a_path_matches_brute_force(attackers, rules, defence):
    experiment = campaign(attackers, defence=defence, **rules)
    ends = marched(attackers, TERRITORIES, float, defence=defence, **rules)
    assert possible(experiment.exact()["taken"]) == pytest.approx(marginal(ends, lambda taken, a, d: taken))
    for count, passage in enumerate(desk.passages(experiment.values), 1):
        so_far = marched(attackers, TERRITORIES[:count], float, defence=defence, **rules)
        won = {a: chance for (taken, a, _), chance in so_far.items() if taken == count}
        assert passage.past == pytest.approx((sum(won.values()), 1 - sum(won.values())))
        assert passage.attackers_given_past == pytest.approx(np.average([*won], weights=[*won.values()]))
    odds = desk.odds(experiment.values)
    means = [sum(end[side] * chance for end, chance in ends.items()) for side in (1, 2)]
    assert [odds.attackers_left, odds.defenders_left] == pytest.approx(means)
    assert experiment.replay(1, 1, outlook=True).outlook[0] == pytest.approx(odds.conquest.value)
    assert_within_error(
        experiment.simulate(5000, seed=1, threads=1)["taken"], experiment.exact()["taken"].mean
    )


@pytest.mark.parametrize("rules", [{}, {"retreat_at": 5, "counting": "territory", "defence": "optimal"}])
def test_the_fewest_attackers_for_a_path(rules):
    for needed in desk.least_attackers(campaign(9, **rules).values):
        short, enough = (campaign(needed.attackers - k, **rules).exact()["conquered"].mean for k in (1, 0))
        assert short < needed.target <= enough == pytest.approx(needed.chance.value)


def test_each_territory_is_fought_for_and_told_under_its_own_rules():
    dice, captions = {0: set(), 1: set(), 2: set()}, set()
    for trial in range(1, 30):
        replay = campaign(30).replay(1, trial)
        for position, step in enumerate(replay.steps, 1):
            if isinstance(step, Invaded):
                territory = step.territory
            elif isinstance(step, Paired):
                dice[territory].add(len(step.defence))
            captions.add((territory, replay.caption(position)))
    assert [max(each) for each in dice.values()] == [2, 3, 3]
    assert {place for place, words in captions if "goes to the attacker" in words} == {2}
    assert {place for place, words in captions if "goes to the defender" in words} == {0, 1}
    assert {place for place, words in captions if "(capital)" in words} == {1}


def test_rule_sets_combine():
    assert battle(rules="capital+zombies") == battle(defence_dice=3, ties="attacker")
    assert battle(rules="Zombies defending + CAPITAL") == battle(rules="capital+zombies")
    assert battle(rules="wall").exact()["conquered"].mean == battle(rules="capital").exact()["conquered"].mean
    assert battle(rules="capital+wall").replay().steps == battle(defence_dice=4).replay().steps


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"rules": "bunker+fortification"}, "cannot be combined"),
        ({"rules": "capital+"}, "several joined by"),
        ({"retreat_at": 9}, "below attackers"),
        ({"defence_dice": 4}, "A wall adds a die"),
        ({"own_rules": "4:capital"}, "has only 3"),
        ({"own_rules": "capital"}, "has no colon"),
        ({"own_rules": "0:capital"}, "from 1 to 42"),
        ({"own_rules": "1:moat"}, "not 'moat'"),
        ({"own_rules": "1:zombies-attacking"}, "no rule of one territory"),
        ({"own_rules": "1:bunker, 1:fortification"}, "cannot be combined"),
        ({"own_rules": 3}, "own_rules must be"),
        ({"territories": [5000] * 9}, "42,000 armies in all"),
    ],
)
def test_bad_rules_are_named(rules, cause):
    with pytest.raises(chancelab.ParameterError, match=cause):
        campaign(9, **rules)


def test_a_path_as_it_is_typed():
    path = Path((3, 1000, 1), ("", "capital", "zombies-defending+wall"))
    assert (
        Path.read("3 1000C 1wz")
        == Path.read("3; 1,000:capital; 1:wall+zombies")
        == Path.read(str(path))
        == path
    )
    assert [Path.read(text).puzzle for text in ("1,000", "3,4", "3c")] == ["risk", *["risk-campaign"] * 2]
    assert Path.read("1,200c") == ((1200,), ("capital",))
    for text in ("", "3 1,200c", "c", "3 c", "3 4.5", "1 " * 43, "3k", "3:"):
        with pytest.raises(chancelab.InputError):
            Path.read(text)


def test_luck_in_mid_battle_on_paper():
    """Six rounds, in which the defender lost one army at most."""
    none, one = Fraction(2275, 7776), Fraction(2611, 7776)
    luck = desk.luck(battle(23, 17).values, 12, 16)
    assert luck.attacker.value == pytest.approx(none**6 + 6 * none**5 * one, rel=1e-13)
    assert luck.exactly.value == pytest.approx(6 * none**5 * one, rel=1e-13)
    assert wording.percent(*luck.attacker) == "0.49%"


@pytest.mark.parametrize(
    "rules", [{}, {"retreat_at": 3, "rules": "capital"}, {"defence": "optimal", "stop_at": 1}], ids=variant_id
)
def test_luck_at_every_position_matches_brute_force(rules):
    p = battle(8, 5, **rules).values
    truth, start = BruteForce(p), (8 - p.stop_at, 5)

    def stands(a, d, armies):
        if a <= truth.floor or not d or a + d <= armies:
            return {(a, d): 1}
        found = Counter()
        for position, chance in truth.moves(a, d).items():
            found.update({end: chance * share for end, share in stands(*position, armies).items()})
        return found

    ends = stands(*start, 0)
    for a, d in [*ends, *((a, d) for a in range(truth.floor + 1, start[0] + 1) for d in range(1, 6))]:
        among = ends if (a, d) in ends else stands(*start, a + d)
        worse = sum(chance for (x, y), chance in among.items() if x - y <= a - d)
        better = sum(chance for (x, y), chance in among.items() if x - y >= a - d)
        expected = [(float(chance), float(1 - chance)) for chance in (among.get((a, d), 0), worse, better)]
        assert list(desk.luck(p, a + p.stop_at, d)) == expected
