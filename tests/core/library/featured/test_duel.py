"""The duel's series and its chances from a position, against sums over every pair of scores."""

import sys
from collections import Counter
from fractions import Fraction

import pytest

import chancelab
from chancelab.library.featured.duel import Rolled, outlook
from chancelab.solvers import duel
from chancelab.wording import fraction_in_full

GAMES = [
    {},
    {"a": 2, "b": 2, "p": "1/2", "q": "1/3"},
    {"a": 6, "b": 4, "p": 0.6, "q": 0.5},
    {"a": 1, "b": 7, "sides": 9, "p": 0.6, "q": 0.1},
    {"a": 5, "b": 1, "p": 0, "q": 0.6},
    {"a": 1, "b": 2, "sides": 2, "p": 0.4, "q": 0},
]
each_game = pytest.mark.parametrize(
    "p",
    [
        chancelab.experiment("duel", **game, first_roll_scores=rule).values
        for game in GAMES
        for rule in (0, 1)
    ],
)


def scores(p, face, chance, rolls=90):
    """One turn, roll by roll."""
    found, going = Counter(), 1
    for roll in range(rolls):
        for other in set(range(1, p.sides + 1)) - {face}:
            score = other if p.first_roll_scores and roll == 0 else roll * face
            found[score] += going * (1 - chance) / (p.sides - 1)
        going *= chance
    return found


def test_the_default_duel():
    p = chancelab.experiment("duel").values
    assert duel.both_rules(p).splits[False] == tuple(Fraction(n, 24973) for n in (4613, 14000, 6360))
    assert duel.highlights(p) == {"A's share of decided games": "42.0%"}


def test_no_share_is_given_when_every_game_ties():
    assert list(duel.highlights(chancelab.experiment("duel", p=0, q=0).values).values()) == ["all tie"]


@each_game
def test_the_split_and_the_grid_match_every_pair_of_scores(p):
    first, second = scores(p, p.a, p.p), scores(p, p.b, p.q)
    totals = [0.0, 0.0, 0.0]
    for a, chance_a in first.items():
        for b, chance_b in second.items():
            totals[0 if a > b else 1 if a == b else 2] += float(chance_a) * float(chance_b)
    found = duel.both_rules(p)
    assert list(map(float, found.splits[p.first_roll_scores])) == pytest.approx(totals, abs=1e-13)
    for shown, truth in zip(found.grids[p.first_roll_scores], (first, second), strict=True):
        assert shown == {score: chance for score, chance in truth.items() if chance and score <= max(shown)}


@each_game
def test_the_chance_from_a_position_is_the_mean_of_the_chances_after_the_next_roll(p):
    def check(steps, player, total, rival, depth):
        face, chance = ((p.a, p.p), (p.b, p.q))[player]
        moves = [(chance, Rolled(player, face, total + face, rival, False))]
        for other in set(range(1, p.sides + 1)) - {face}:
            score = other if p.first_roll_scores and not total else total
            moves.append(((1 - chance) / (p.sides - 1), Rolled(player, other, score, rival, True)))
        after = [outlook(p, [*steps, step])[-1] for _, step in moves]
        mean = sum(float(weight) * value for (weight, _), value in zip(moves, after, strict=True))
        assert outlook(p, steps)[-1] == pytest.approx(mean, abs=1e-12), steps
        for (weight, step), value in zip(moves, after, strict=True):
            if step.stops and player:
                assert value == (rival > step.total)
            elif step.stops and step.face in (1, 2, p.sides):
                check([step], 1, 0, step.total, 3)
            elif not step.stops and weight and depth:
                check([step], player, step.total, rival, depth - 1)

    check([], 0, 0, 0, 3)


def test_the_far_corner_matches_a_long_plain_sum():
    exact = chancelab.experiment("duel", a=99, b=100, sides=100, p=0.999, q=0.999).exact()
    caught = sum(0.999**n * 0.001 * 0.999 ** -(-n * 99 // 100) for n in range(40_000))
    assert exact["a_wins"].mean == pytest.approx(1 - caught, abs=1e-12)
    assert exact["tie"].fraction == Fraction(1, 10**6) / (1 - Fraction(999, 1000) ** 199)


def test_a_fraction_can_be_written_past_pythons_limit_on_digits():
    chance = "0." + "123456789" * 5
    p = chancelab.experiment("duel", a=99, b=100, sides=100, p=chance, q=chance).values
    wins = duel.both_rules(p).splits[False][0]
    text, limit = fraction_in_full(wins), sys.get_int_max_str_digits()
    assert len(text) > 2 * sys.int_info.default_max_str_digits
    sys.set_int_max_str_digits(0)
    try:
        assert text == str(wins)
    finally:
        sys.set_int_max_str_digits(limit)
    assert [fraction_in_full(Fraction(n, 11)) for n in (0, 1, 11)] == ["0", "1/11", "1"]
