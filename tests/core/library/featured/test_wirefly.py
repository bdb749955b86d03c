"""Wirefly's solvers, against the game played flip by flip in exact fractions."""

import itertools
import math
from collections import Counter
from fractions import Fraction

import pytest

import chancelab
from chancelab.library.featured._wirefly_replays import MAX_FLIPS, map_walks, parse_flips, play_flips
from chancelab.library.featured.wirefly import Flipped, outlook
from chancelab.solvers.wirefly import Cards, proven_digits
from chancelab.solvers.wirefly.digits import listed_lives
from chancelab.solvers.wirefly.paths import (
    Doubling,
    Paths,
    path_chance,
    path_counts,
    path_flips,
    path_sum,
)
from chancelab.solvers.wirefly.series import Game, chance_text, series

P2 = "0.68331582634729417978164342769171167035"
GAMES = [
    {},
    {"life": 5, "heads": "2/3"},
    {"life": 7, "heads": 0.3, "power": 5, "gain": 2},
    {"life": 9, "heads": 0.6, "power": 4, "gain": 1},
    {"life": 3, "heads": 0.55, "power": 4, "gain": 3},
]
each_game = pytest.mark.parametrize("game", GAMES, ids=str)


def wirefly(**params):
    return chancelab.experiment("wirefly", **params)


def flip(p, life, wireflies, heads):
    """The card's own words. `life` is the opponent's actual life."""
    return (life + p.gain, wireflies + 1) if heads else (life, 0)


def lethal(p, life, wireflies):
    return wireflies * p.power >= life


def recurrence_bounds(p, starts):
    """The recurrence worked backwards in fractions, from 0 and from the give-up bound at a far life."""
    h, edge, far = p.heads, p.power - p.gain, p.life + starts * p.gain
    bound = sum(h ** (math.ceil(Fraction(far + j * p.gain, edge)) - 1) for j in range(edge)) / (1 - h**p.gain)
    bounds = []
    for beyond in (0, bound):
        known = {}
        for life in range(far - p.gain, p.life - 1, -p.gain):
            army = math.ceil(Fraction(life, edge))
            later = (h ** (k - 1) * (1 - h) * known.get(life + k * p.gain, beyond) for k in range(1, army))
            known[life] = h ** (army - 1) + sum(later)
        bounds.append(known[p.life])
    return bounds


def test_a_thousand_digits_match_the_count_of_paths_in_whole_numbers():
    counts = {2: 1, 3: 1}
    for n in range(4, 3500):
        counts[n] = 2 * counts[n - 1] - (0 if n % 2 else counts[n // 2])
    total = sum(count << (7000 - 2 * n) for n, count in counts.items())
    proven = proven_digits(wirefly().values)
    assert str(proven).startswith(P2)
    assert proven.digits == str(total * 10**1000 >> 6997)


@each_game
def test_the_digits_and_the_floats_lie_within_the_recurrences_bounds(game):
    experiment = wirefly(**game)
    low, high = recurrence_bounds(experiment.values, 110)
    proven = proven_digits(experiment.values, 60)
    assert high - low < 1e-7 and len(proven.digits) == 60
    assert low <= proven.high and proven.low <= high
    assert Fraction(str(proven)) <= proven.low <= proven.high
    assert experiment.exact()["wins"].mean == pytest.approx(float(proven.low), rel=1e-13)


@each_game
def test_every_enclosure_holds_even_at_the_coarsest_rounding(game):
    p = wirefly(**game).values
    truth = proven_digits(p, 100)
    for precision in (2, 5):
        for term in series(Game.of(p), 80, precision):
            low, high = term.enclosure(precision)
            assert low <= truth.low and truth.high <= high


@pytest.mark.parametrize(
    ("params", "text"),
    [({"life": 0, "power": 1}, "1"), ({"life": 1}, "1"), ({"life": 9, "power": 10}, "1"), ({"gain": 2}, "0")],
)
def test_a_settled_game_is_exact(params, text):
    proven = proven_digits(wirefly(**params).values)
    assert proven.exact and str(proven) == text
    assert wirefly(**params).exact()["wins"].fraction == path_sum(Game.of(wirefly(**params).values)).chance


def test_a_chance_too_small_for_a_float_keeps_its_digits():
    # The first streak gives 1e-398, and the later ones 0.99e-400 + 0.99e-402 + …, a shade under 1e-400.
    proven = proven_digits(wirefly(life=200, heads=0.01).values, 8)
    assert str(proven) == "1.0099999e-398" and chance_text(proven.low) == "1.01e-398"


def test_running_out_of_time_gives_fewer_digits_and_no_wrong_ones():
    proven = proven_digits(wirefly().values, 1000, seconds=0)
    assert 20 <= len(proven.digits) < 38 and P2.startswith(str(proven))


@pytest.mark.parametrize("digits", [0, 1001, "many"])
def test_a_number_of_digits_out_of_range_is_refused(digits):
    with pytest.raises(chancelab.InputError, match="digits"):
        proven_digits(wirefly().values, digits)


@pytest.mark.parametrize(
    "params",
    [
        {"heads": 0.99, "power": 10, "life": 200},
        {"heads": 0.99, "power": 10, "gain": 9, "life": 200},
        {"heads": 0.99},
        {"heads": 0.01},
        {"life": 200},
    ],
    ids=str,
)
def test_floats_keep_both_chances_at_the_corners(params):
    experiment = wirefly(**params)
    wins, proven = experiment.exact()["wins"], proven_digits(experiment.values, 30, seconds=600)
    assert wins.mean == pytest.approx(float(proven.low), rel=1e-11, abs=0)
    assert wins.complement == pytest.approx(float(1 - Fraction(proven.low)), rel=1e-10, abs=0)


@pytest.mark.parametrize("game", [*GAMES, {"heads": 0.99}, {"heads": 0.9, "power": 10, "gain": 9}], ids=str)
def test_the_histogram_fits_the_wins_and_losses_keep_their_own_bar(game):
    experiment = wirefly(**game)
    axis, exact = experiment.axes["wireflies"], experiment.exact()
    shares = axis.exact_shares(exact["wireflies"]) / exact["wins"].mean
    assert axis.label(1) == "Loss" and shares[-1] <= 0.001 < shares[-2] + shares[-1]


@pytest.mark.parametrize("game", [*GAMES, {"heads": 0.9}, {"heads": 0.01}], ids=str)
def test_a_trial_gives_up_only_below_one_in_a_trillion(game):
    exact = Game.of(wirefly(**game).values)
    life = Cards.of(exact).hopeless_life()
    for later in range(exact.edge + 1):
        assert proven_digits(exact._replace(life=life + later), 5).high < 1e-12
    assert game or life == 42


def test_the_counts_are_the_narayana_zidek_capell_numbers():
    assert path_counts(Game.of(wirefly().values), 10) == [1, 1, 1, 2, 3, 6, 11, 22, 42, 84, 165]


@pytest.mark.parametrize("game", [*GAMES, {"power": 1}, {"life": 1}], ids=str)
def test_the_paths_and_their_terms_match_every_way_to_place_the_tails(game):
    p = wirefly(**game).values
    found = path_sum(Game.of(p))
    for heads in range(1, 9):
        chances = {}
        for breaks in itertools.product(("", "T"), repeat=heads - 1):
            flips, place, chance = "H".join(["", *breaks, "T"]), (p.life, 0), Fraction(1)
            for letter in flips:
                # With no wireflies, the next flip that changes anything is heads.
                chance *= 1 if not place[1] else p.heads if letter == "H" else 1 - p.heads
                place = flip(p, *place, letter == "H")
                chance *= not lethal(p, *place)
            if chance:
                chances[flips] = float(chance)
        paths = Paths(found.game, heads)
        listed = {path_flips(path): float(path_chance(found.game, path)) for path in paths}
        assert listed == pytest.approx(chances) and paths.count == found.counts[heads] == len(chances)
        assert float(found.terms[heads].arrive) == pytest.approx(sum(chances.values()))
    assert float(sum(term.value for term in found.terms)) == pytest.approx(float(found.chance), rel=1e-6)


def test_the_shorter_recurrence_gives_every_count():
    for life, power, gain in itertools.product((0, 1, 2, 3, 7, 20), range(1, 11), range(1, 11)):
        game = Game(life, Fraction(1, 2), power, gain)
        counts = path_counts(game, 40)
        assert [Doubling.at(game, heads).count(counts[:heads]) for heads in range(2, 41)] == counts[2:], game
    usual = Game.of(wirefly().values)
    assert [Doubling.at(usual, life - 2) for life in (3, 7, 8)] == [None, (5, None), (6, 2)]


def test_one_path_among_billions_is_found_without_listing_them():
    paths = Paths(Game.of(wirefly().values), 100)
    assert paths.count > 10**28 and paths[0] == (1,) * 100
    assert paths[paths.count - 1] == (1, 2, 4, 8, 16, 32, 37)


def test_the_table_of_lives_holds_the_games_own():
    for life, power in itertools.product(range(201), (1, 2, 10)):
        lives = listed_lives(Game(life, Fraction(1, 2), power, 1))
        assert life in lives and lives == sorted(set(lives)) and lives[0] == 0 and lives[-1] <= 200


@each_game
def test_the_chance_from_a_position_is_the_mean_of_the_chances_after_the_next_flip(game):
    p = wirefly(**game).values
    for life in range(p.life, p.life + 12 * p.gain, p.gain):
        for wireflies in range(Cards.of(p).needed(life)):
            places = [(life, wireflies), (life, wireflies + 1), (life + wireflies * p.gain, 0)]
            start, now, heads, tails = outlook(p, [Flipped(True, *place) for place in places])
            assert now == pytest.approx(float(p.heads * heads + (1 - p.heads) * tails), rel=1e-12)
        assert heads == 1
    # A constant 1 passes the test above too.
    assert start == pytest.approx(float(proven_digits(p, 16).low), rel=1e-12)


@each_game
def test_typed_flips_follow_the_card(game):
    experiment = wirefly(**game)
    p = experiment.values
    for flips in (flips for length in range(8) for flips in itertools.product("HT", repeat=length)):
        places = [(p.life, 0)]
        for letter in flips:
            if not lethal(p, *places[-1]):
                places.append(flip(p, *places[-1], letter == "H"))
        replay, won = play_flips(experiment, "".join(flips)), lethal(p, *places[-1])
        assert [(s.life + s.wireflies * p.gain, s.wireflies) for s in replay.steps] == places[1:]
        assert replay.measures == ({"wins": True, "wireflies": places[-1][1]} if won else {})
        assert ("not used" in replay.verdict) == (len(places) <= len(flips))
        assert replay.trial == 0 and len(replay.outlook) == replay.end + 1


def test_typed_flips_say_how_they_ended():
    experiment = wirefly()
    open_game = play_flips(experiment, "h t, h")
    assert open_game.verdict == "After 3 flips the game is still open: 2 more heads in a row would win."
    assert 0 < open_game.outlook[-1] == open_game.outlook[-2] < 1
    assert play_flips(experiment, "HHTT").verdict.endswith("The last 2 flips were not used.")
    lost = play_flips(experiment, "HT" * 41)
    assert len(lost.steps) == 80 and not lost.measures["wins"] and "give up" in lost.verdict
    assert "not used" in play_flips(wirefly(power=1), "H").verdict


@pytest.mark.parametrize(("text", "cause"), [("HTx", "'x'"), ("H1", "'1'"), ("H" * (MAX_FLIPS + 1), "500")])
def test_bad_flips_are_refused(text, cause):
    with pytest.raises(chancelab.InputError, match=cause):
        parse_flips(text)


@pytest.mark.parametrize("game", [*GAMES[:3], {"heads": 0.9, "life": 20}], ids=str)
def test_the_map_counts_the_seeds_own_trials(game):
    experiment = wirefly(**game)
    *_, walks = map_walks(experiment, 7, 150, seconds=600)
    visits, wins, p = Counter(), Counter(), experiment.values
    for number in range(1, 151):
        replay = experiment.replay(7, number)
        cells = [
            ((s.life - p.life) // p.gain // walks.cell[0], s.wireflies // walks.cell[1]) for s in replay.steps
        ]
        visits.update({(0, 0), *cells})
        wins.update(cells[-1:] * replay.measures["wins"])
    assert walks.done and walks.trials == 150 and walks.won == wins.total()
    for mapped, counted in ((walks.visits, visits), (walks.wins, wins)):
        assert mapped == {
            (x, y): n for (x, y), n in counted.items() if x < walks.size[0] and y < walks.size[1]
        }


def test_the_map_stops_when_its_time_is_up():
    (walks,) = map_walks(wirefly(), 1, seconds=-1)
    assert walks.done and walks.trials == 1
