"""The RISK rules: their steps, their captions and their agreement with the solvers."""

import pytest
from support.risk import DEFENCES, VARIANTS, BruteForce, after_modifier, battle, losses, variant_id
from support.truth import assert_within_error

import chancelab
from chancelab.library.featured._risk import Invaded, Paired, Thrown

variants = pytest.mark.parametrize("variant", VARIANTS, ids=variant_id)
defences = pytest.mark.parametrize("defence", DEFENCES)


@variants
@defences
def test_every_step_follows_the_rules(variant, defence):
    experiment = battle(9, 6, stop_at=2, defence=defence, **variant)
    p = experiment.values
    truth = BruteForce(p)
    for trial in range(1, 16):
        replay, armies = experiment.replay(1, trial), (7, 6)
        for number, (thrown, paired) in enumerate(zip(replay.steps[::2], replay.steps[1::2], strict=True), 1):
            assert thrown == Thrown(number, *armies, thrown.attack, thrown.defence)
            attack, natural = (tuple(sorted(roll, reverse=True)) for roll in (thrown.attack, thrown.defence))
            assert len(attack) == min(armies[0], p.attack_dice)
            assert len(natural) == truth.dice(*armies, attack)
            lost, killed = losses(p, attack, natural)
            armies = (armies[0] - lost, armies[1] - killed)
            assert paired == Paired(
                number, *armies, attack, tuple(after_modifier(p, natural)), natural, lost, killed
            )
        assert min(armies) == 0
        assert [replay.measures[name] for name in ("attackers_left", "defenders_left")] == [
            armies[0] + 2,
            armies[1],
        ]
        assert all(0 < len(replay.caption(position)) <= 120 for position in range(replay.end + 1))


@variants
@defences
def test_simulation_agrees_with_the_solver(variant, defence):
    campaign = chancelab.experiment("risk-campaign", attackers=16, stop_at=1, defence=defence, **variant)
    for experiment in (battle(24, 15, stop_at=3, defence=defence, **variant), campaign):
        run = experiment.simulate(20_000, seed=1, threads=1)
        for name, exact in experiment.exact().items():
            assert_within_error(run[name], exact.mean)


def test_dice_land_in_any_order():
    attacks = [battle().replay(1, trial).steps[0].attack for trial in range(1, 100)]
    assert {attack.index(max(attack)) for attack in attacks if len(set(attack)) == 3} == {0, 1, 2}


@pytest.mark.parametrize(
    ("rules", "step", "caption"),
    [
        (
            {},
            Paired(1, 9, 9, (6, 4, 1), (5, 4), (5, 4), 1, 1),
            "6 beats 5. The fours tie, and a tie goes to the defender: each side loses one.",
        ),
        (
            {"modifier": "bunker"},
            Paired(1, 8, 10, (5, 2, 1), (6, 3), (5, 3), 2, 0),
            "The bunker makes the defence 6 and 3. Now 5 loses to 6 and 2 loses to 3: "
            "the attacker loses two.",
        ),
        (
            {"ties": "attacker"},
            Paired(1, 10, 8, (3, 3, 1), (3, 3), (3, 3), 0, 2),
            "The threes tie, and a tie goes to the attacker: the defender loses two.",
        ),
        (
            {"defence": "threshold"},
            Thrown(2, 10, 10, (5, 1, 6), (2,)),
            "Round 2: the attacker throws 5, 1 and 6. Seeing that, the defender throws only 1 die: 2.",
        ),
        (
            {"defence": "threshold"},
            Thrown(2, 10, 1, (5, 1, 6), (2,)),
            "Round 2: the attacker throws 5, 1 and 6; the defender throws 2.",
        ),
    ],
)
def test_captions(rules, step, caption):
    assert step.caption(battle(**rules).values) == caption


def test_the_longest_throws_still_get_short_captions():
    rules = {"attack_dice": 4, "defence_dice": 4, "attack_sides": 12, "defence_sides": 12}
    replay = battle(1000, 1000, modifier="ammo-shortage", **rules).replay()
    assert max(len(replay.caption(position)) for position in range(replay.end + 1)) <= 120


@defences
def test_the_outlook_is_the_chance_from_each_position(defence):
    experiment = battle(9, 6, stop_at=2, defence=defence)
    truth, replay = BruteForce(experiment.values), experiment.replay(1, 2, outlook=True)
    chances = [float(1 - truth.failure(step.attackers, step.defenders)) for step in replay.steps]
    assert replay.outlook[1:-1] == pytest.approx(chances, rel=1e-12)


def test_a_campaign_leaves_one_army_in_each_territory_and_its_outlook_knows():
    route = (2, 1, 3)
    experiment = chancelab.experiment("risk-campaign", attackers=9, territories=route, stop_at=1)
    truth = BruteForce(experiment.values)
    for trial in range(1, 21):
        replay, attackers, territory = experiment.replay(1, trial, outlook=True), 9, -1
        for step, chance in zip(replay.steps, replay.outlook[1:], strict=False):
            if isinstance(step, Invaded):
                territory += 1
                assert step == (territory, attackers - 1, route[territory]) and step.attackers > 0
            attackers = step.attackers
            rest = (step.defenders, *route[territory + 1 :])
            assert chance == pytest.approx(float(truth.taken(attackers + 1, rest)[len(rest)]), rel=1e-12)
        assert replay.measures["taken"] == territory + (replay.steps[-1].defenders == 0)


def test_the_story_states_the_rules_in_force():
    story = battle(1, 3, defence="optimal", rules="space-station", ties="attacker").statement.story
    assert story.startswith("1 army attacks 3,")
    assert all(words in story for words in ("2 eight-sided dice", "best number", "the attacker wins ties"))
