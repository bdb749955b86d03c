"""Matching, mirroring, harmonic sums, spinners, the fair coin and exponential waits, against other truths."""

import math
from collections import Counter
from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest
from support.truth import assert_within_error, possible, share_tolerance

import chancelab
from chancelab.library.digital_dice.test_guessing import letter
from chancelab.solvers import antithetic, harmonic_sums


def own_places(orders):
    counts = Counter(sum(item == place for place, item in enumerate(order)) for order in orders)
    return {matches: Fraction(count, counts.total()) for matches, count in counts.items()}


@pytest.mark.parametrize(
    ("strategy", "papers"),
    [
        ("independent", list(product(range(5), repeat=5))),
        ("permutation", list(permutations(range(5)))),
        ("same", [[answer] * 5 for answer in range(5)]),
    ],
)
def test_guessing_matches_every_possible_paper(strategy, papers):
    truth = own_places(papers)
    experiment = chancelab.experiment("test-guessing", items=5, strategy=strategy)
    exact = experiment.exact()
    assert possible(exact["correct"]) == truth
    assert exact["correct_squared"].fraction == sum(k * k * chance for k, chance in truth.items())
    assert experiment.count()["none_correct"].bounds == (truth.get(0, 0),) * 2


def test_answers_are_lettered_like_spreadsheet_columns():
    assert [letter(answer) for answer in (1, 26, 27, 52, 53, 200)] == ["A", "Z", "AA", "AZ", "BA", "GR"]


def test_montmort_matches_every_seating():
    experiment = chancelab.experiment("montmort", guests=6, target=3)
    assert possible(experiment.exact()["matches"]) == own_places(permutations(range(6)))
    assert experiment.count()["hit_target"].bounds == (Fraction(40, 720),) * 2


def test_montmort_outlook_matches_every_way_to_finish_the_seating():
    for trial in range(1, 9):
        replay = chancelab.experiment("montmort", guests=6).replay(1, trial, outlook=True)
        order = [step.guest - 1 for step in replay.steps]
        for seated in range(7):
            endings = ([*order[:seated], *rest] for rest in permutations(order[seated:]))
            assert replay.outlook[seated] == pytest.approx(own_places(endings).get(0, 0))


def test_a_thousand_matches_are_possible_but_all_except_one_are_not():
    assert chancelab.experiment("montmort", guests=1000, target=1000).exact()["hit_target"].mean > 0
    assert chancelab.experiment("montmort", guests=1000, target=999).exact()["hit_target"].mean == 0


@pytest.mark.parametrize(("estimator", "tolerance"), [("height", 1e-3), ("darts", 3e-3)])
def test_mirrored_error_matches_a_fine_grid(estimator, tolerance):
    u = (np.arange(1000) + 0.5) / 1000
    scores = 4.0 * (np.hypot(u, u[:, None]) <= 1) if estimator == "darts" else 4 * np.sqrt(1 - u * u)
    truth = np.var((scores + np.flip(scores)) / 2) / 7
    exact = chancelab.experiment("antithetic", pairs=7, estimator=estimator).exact()
    assert exact["antithetic_sq_error"].mean == pytest.approx(truth, rel=tolerance)


@pytest.mark.parametrize("mirrored", [False, True])
def test_the_distribution_of_heights_has_the_known_mean_and_variance(mirrored):
    estimate, error = antithetic.answers(8, "height", mirrored)
    edges = math.pi + math.sqrt(error.mean) * np.linspace(-9, 9, 361)
    shares = np.diff([estimate.cdf(edge) for edge in edges])
    errors, width = (edges[1:] + edges[:-1]) / 2 - math.pi, edges[1] - edges[0]
    assert shares @ errors == pytest.approx(0, abs=1e-7)
    assert shares @ errors**2 - width**2 / 12 == pytest.approx(error.mean, rel=1e-6)


@pytest.mark.parametrize(("terms", "cutoff"), [(2, "1/2"), (3, "7/6"), (6, "2.45"), (6, "0.95"), (11, "0.3")])
def test_harmonic_sums_match_every_pattern_even_on_the_cutoff(terms, cutoff):
    totals = [sum(Fraction(s, k) for k, s in enumerate(signs, 1)) for signs in product((-1, 1), repeat=terms)]
    truth = Fraction(sum(abs(total) <= Fraction(cutoff) for total in totals), len(totals))
    experiment = chancelab.experiment("harmonic-sums", terms=terms, cutoff=cutoff)
    assert experiment.exact()["within"].fraction == truth
    assert experiment.count()["within"].bounds == (truth, truth)


@pytest.mark.parametrize(("terms", "level"), [(44, 2), (55, 4)])
def test_counting_and_inversion_agree_where_they_meet(terms, level):
    counted = 2 * harmonic_sums._counted_above(terms, Fraction(level))
    inverted = 2 * harmonic_sums._inverted_above(terms, level)
    assert 1 - inverted == pytest.approx(1 - counted, rel=1e-8)
    assert inverted == pytest.approx(counted, rel=1e-6, abs=0)


def test_a_far_tail_of_the_harmonic_sum_is_small_but_not_zero():
    assert 0 < chancelab.experiment("harmonic-sums", terms=500, cutoff=5).exact()["within"].complement < 1e-15
    assert chancelab.experiment("harmonic-sums", terms=82, cutoff=5).exact()["within"].complement == 0


def test_spinners_that_only_cross_or_end():
    # Wins come on odd spins: 1/2 + 1/8 + 1/32 + … = 2/3.
    experiment = chancelab.experiment("spin-game", p11=0, p12=0.5, p21=0.5, p22=0)
    exact = experiment.exact()
    assert (exact["win"].fraction, exact["spins"].fraction) == (Fraction(2, 3), 2)
    assert exact["spins"].distribution[3] == 1 / 8
    low, high = experiment.count()["win"].bounds
    assert low <= Fraction(2, 3) <= high < low + 1e-9


def test_a_spinner_may_be_over_full_by_a_rounding_error():
    exact = chancelab.experiment("spin-game", p11="0.3333333333334", p12="0.6666666666667").exact()
    assert exact["win"].mean == 0


def test_a_coin_with_one_head_in_four():
    exact = chancelab.experiment("fair-coin", p_heads="1/4").exact()
    assert [exact[name].fraction for name in exact] == [Fraction(1, 2), Fraction(8, 3), Fraction(3, 8)]
    assert exact["pairs"].distribution[2] == pytest.approx(15 / 64)


def test_exponential_waits_at_the_median_and_in_both_tails():
    def exceeds(rate, threshold):
        return chancelab.experiment("exponential", rate=rate, threshold=threshold).exact()["exceeds"]

    assert exceeds(4, math.log(2) / 4).mean == pytest.approx(0.5)
    assert exceeds(1000, 10_000).mean > 0
    assert exceeds(0.001, 1e-9).complement == pytest.approx(1e-12, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("puzzle", "params", "message"),
    [
        ("montmort", {"guests": 3, "target": 4}, r"target \(4\) must be at most guests \(3\)"),
        ("spin-game", {"p11": 0.7}, r"p11 \(0.7\) and p12 \(0.4\)"),
        ("spin-game", {"p22": 0.8}, r"p21 \(0.3\) and p22 \(0.8\)"),
        ("spin-game", {"p12": 0.8, "p21": 0.65}, r"p12 \(0.8\), p21 \(0.65\).*no way to end"),
        ("spin-game", {"p12": 0, "p21": 0, "p22": 1}, "even if one is never reached"),
        ("fair-coin", {"p_heads": 1}, "p_heads must be a probability from 0.001 to 0.999"),
    ],
)
def test_conflicts_are_named(puzzle, params, message):
    with pytest.raises(chancelab.ParameterError, match=message):
        chancelab.experiment(puzzle, **params)


@pytest.mark.parametrize(
    ("puzzle", "params"),
    [
        ("test-guessing", {"items": 2}),
        ("montmort", {"guests": 2, "target": 2}),
        ("antithetic", {"pairs": 3, "estimator": "darts"}),
        ("antithetic", {"pairs": 8}),
        ("harmonic-sums", {"terms": 4, "cutoff": "5/12"}),
        ("harmonic-sums", {"terms": 13, "cutoff": 0.1}),
        ("spin-game", {"p11": 0, "p12": 0.999, "p21": 0.999, "p22": 0}),
        ("fair-coin", {"p_heads": 0.999}),
        ("exponential", {"rate": 0.001, "threshold": 4000}),
    ],
)
def test_simulation_agrees_in_an_awkward_corner(puzzle, params):
    experiment = chancelab.experiment(puzzle, **params)
    run = experiment.simulate(20_000, 5)
    for name, exact in experiment.exact().items():
        assert_within_error(run[name], exact.mean)
        histogram = run[name].histogram
        for share, chance in zip(histogram.shares, histogram.axis.exact_shares(exact), strict=True):
            assert abs(share - chance) <= share_tolerance(chance, run.trials), name
