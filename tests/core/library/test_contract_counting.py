"""Counting a puzzle's rules agrees with its solver, which shares no logic with them."""

import pytest

import chancelab
from chancelab.model.measures import is_whole

CONTINUOUS = None
SMALL_DICE = {"attack_sides": 3, "defence_sides": 4}

CASES = {
    "duel": [{}, {"first_roll_scores": True, "sides": 4, "p": 0.5}],
    "wirefly": [{"life": 2, "heads": 0.05}, {"life": 3, "heads": 0.04, "power": 3}],
    "risk-round": [{}, {"modifier": "bunker", "ties": "attacker"}],
    "risk": [
        {"attackers": 2, "defenders": 2},
        {"attackers": 2, "defenders": 3, "defence": "optimal", **SMALL_DICE},
    ],
    "risk-campaign": [{"attackers": 3, "territories": [1, 1], **SMALL_DICE}],
    "pig": [{"goal": 6}],
    "dice-sum": [{}],
    "marbles": [{"red": 2, "draws": 3}],
    "donors": [{}],
    "cereal": [{}],
    "free-throws": [{"shots": 6}],
    "screening": [{}],
    "ruin": [{"stake": 2, "goal": 5}],
    "guessing": [{"tries": 5}],
    "sample-means": [{"size": 2}],
    "two-groups": [{}],
    "galton": [{}, {"rows": 5, "chance": 0.3}],
    "buffon": CONTINUOUS,
    "dishwasher": [{"workers": 3, "dishes": 5, "threshold": 3}],
    "malt-shop": CONTINUOUS,
    "parking": CONTINUOUS,
    "coin-game": [{"coins_a": 1, "coins_b": 2, "coins_c": 2}],
    "gamow-stern": CONTINUOUS,
    "steves-elevator": [{"floors": 5, "steve_floor": 4, "other_riders": 3}],
    "pipe-smoker": [{"matches": 4, "left_prob": 0.7}],
    "toilet-paper": [{"sheets": 5, "big_prob": 0.4}],
    "burglar": [{"max_step": 1, "target_step": 4}],
    "umbrella": [{"home_umbrellas": 0, "office_umbrellas": 1, "rain_prob": 0.95}],
    "senators": [{"senators": 7, "against": 3, "absent": 3}],
    "test-guessing": [{"items": 4, "strategy": each} for each in ("independent", "permutation", "same")],
    "antithetic": CONTINUOUS,
    "harmonic-sums": [{"terms": 7, "cutoff": 1.3}],
    "marathon": [{"min_runners": 4, "max_runners": 6, "sample_percent": 50}],
    "patrol": CONTINUOUS,
    "parrondo": [{"flips": 2}],
    "deli-queue": CONTINUOUS,
    "appeals-court": [{}],
    "buses": CONTINUOUS,
    "stoplights": [{"blocks_west": 4, "blocks_south": 3, "p_west": 0.4}],
    "election": [
        {"voters": 5, "candidates": 3, "votes_needed": 3, "self_vote": each} for each in (True, False)
    ],
    "optimal-stopping": [{"candidates": 6, "sample_size": 2, "top": 2}],
    "branching": [{"p_none": 0.25, "p_one": 0.4, "ratio": 0.5, "max_sons": 3, "generations": 2, "target": 2}],
    "montmort": [{"guests": 5, "target": 2}],
    "inclusion-exclusion": [{"group_sizes": [2, 3, 4], "committee_size": 3}],
    "spin-game": [{"p11": 0.1, "p12": 0.2, "p21": 0.15, "p22": 0.05}],
    "fair-coin": [{"p_heads": 0.4}],
    "exponential": CONTINUOUS,
    "birthday": [{"people": 4, "days": 7}, {"people": 4, "days": 3}],
    "coupon-collector": [{"kinds": 2}, {"kinds": 1}],
    "de-mere": [{"throws": 1, "double_throws": 2}],
    "pig-turn": [{"most": 8}],
    "monty-hall": [{}, {"doors": 5}],
    "snakes-and-ladders": [{"sides": 2}],
    "penney": [{"yours": "HHT", "theirs": "HTT"}, {"yours": "THH", "theirs": "HTT"}],
}

WITHIN = 1e-3
ROUNDING = 1e-11
"""Covers a solver's floats, and Wirefly's rule of giving up below 10⁻¹²."""


def assert_encloses(bounds, truth):
    slack = ROUNDING * max(1, abs(truth))
    assert bounds[0] - slack <= truth <= bounds[1] + slack


@pytest.mark.parametrize("puzzle", chancelab.puzzles())
def test_counting_agrees_with_the_solver(puzzle):
    assert puzzle in CASES, "every puzzle needs small parameters here"
    if CASES[puzzle] is CONTINUOUS:
        with pytest.raises(chancelab.NotCountable, match="cannot be counted"):
            chancelab.experiment(puzzle).count()
        return
    for params in CASES[puzzle]:
        experiment = chancelab.experiment(puzzle, **params)
        counted, compared = experiment.count(seconds=120, tolerance=WITHIN), 0
        assert counted.unresolved <= WITHIN
        for name, exact in experiment.exact().items():
            found, whole = counted[name], is_whole(experiment.puzzle.measure(name))
            if counted.complete and whole and exact.fraction is not None:
                assert found.bounds == (exact.fraction, exact.fraction), (params, name)
            if found.bounds:
                assert_encloses(found.bounds, exact.mean)
                compared += 1
            if whole and exact.distribution:
                for value in {*exact.distribution, *found.distribution}:
                    assert_encloses(found.chance(value), exact.distribution.get(value, 0))
                compared += 1
        assert compared
