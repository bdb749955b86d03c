import itertools
import math
import random
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from chancelab.observed.luck import SMALLEST, Luck, luck_of_count, luck_of_fit, luck_of_mean

DIE = np.arange(1.0, 7), np.full(6, 1 / 6)


def close(truth, rel=1e-8):
    return pytest.approx(float(truth), rel=rel, abs=0)


def binomial(n, p, hits):
    top, rest = p.numerator, p.denominator - p.numerator
    return Fraction(sum(math.comb(n, k) * top**k * rest ** (n - k) for k in hits), p.denominator**n)


def sum_law(law, n):
    sums = {0: 1}
    for _ in range(n):
        following = Counter()
        for (total, weight), (value, ways) in itertools.product(sums.items(), law.items()):
            following[total + value] += weight * ways
        sums = following
    return sums


def mean_tail(law, drawn):
    """`law` gives each value a whole weight."""
    n, total, whole = len(drawn), sum(drawn), sum(law.values())
    high = total * whole >= n * sum(value * ways for value, ways in law.items())
    ways = sum(w for s, w in sum_law(law, n).items() if (s >= total if high else s <= total))
    return Fraction(ways, whole**n), high


def luck_of(law, drawn, scale=lambda value: value):
    tally, whole = Counter(drawn), sum(law.values())
    values, chances = np.array([float(scale(v)) for v in law]), np.array([w / whole for w in law.values()])
    return luck_of_mean([float(scale(v)) for v in tally], list(tally.values()), values, chances)


@pytest.mark.parametrize("p", [Fraction(1, 2), Fraction(1, 6), Fraction(99, 100), Fraction(1, 10**6)])
def test_a_count_has_its_binomial_tail(p):
    for n in (1, 6, 30):
        for hits in range(n + 1):
            high = hits >= n * p
            truth = binomial(n, p, range(hits, n + 1) if high else range(hits + 1))
            assert luck_of_count(hits, n, float(p)) == (close(truth), high, False, False)


def test_counts_at_the_edges():
    assert luck_of_count(0, 9, 0).chance == luck_of_count(9, 9, 1).chance == 1
    assert luck_of_count(1, 9, 0) == Luck(0, True, False, False)
    assert luck_of_count(8, 9, 1) == Luck(0, False, False, False)
    assert luck_of_count(5000, 5000, 0.5) == Luck(SMALLEST, True, False, True)
    assert luck_of_count(500_000, 10**6, 0.5).chance == close(0.5 + 1 / math.sqrt(2e6 * math.pi), 1e-7)


@pytest.mark.parametrize(
    "scale", [lambda v: v, lambda v: v / 5 - 0.3, lambda v: 3 * v + 10**6, lambda v: v / 3]
)
def test_a_mean_on_a_lattice_is_exact(scale):
    rng = random.Random(1)
    for _ in range(60):
        law = {v: rng.choice([1, 5, 30, 1000]) for v in rng.sample(range(-4, 12), rng.randint(1, 6))}
        drawn = rng.choices(list(law), k=rng.choice([1, 2, 3, 12]))
        truth, high = mean_tail(law, drawn)
        assert luck_of(law, drawn, scale) == (close(truth, 1e-6), high, False, False)


@pytest.mark.parametrize("drawn", [[6] * 30, [6] * 29 + [5], [1] * 59 + [3], [3, 4] * 15, [3.5, 4], [7, 4]])
def test_dice_far_out_and_between_the_faces(drawn):
    law = dict.fromkeys(range(1, 7), 1)
    truth, high = mean_tail(law, drawn)
    assert luck_of(law, drawn) == (close(truth), high, False, False)


@pytest.mark.parametrize("drawn", [[0] * 9, [0] * 8 + [5], [5] * 9, [0] * 8 + [10**6]])
def test_a_lottery(drawn):
    law = {0: 900_000, 1: 90_000, 5: 9_999, 10**6: 1}
    truth, high = mean_tail(law, drawn)
    assert luck_of(law, drawn)[:2] == (close(truth, 1e-3), high)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("drawn", [[1, 2], [1, 1, 4, 8], [256, 1, 2]])
def test_huge_rare_prizes_do_not_blur_the_small(drawn, sign):
    law, drawn = {sign * 2**k: 2 ** (60 - k) for k in range(60)}, [sign * each for each in drawn]
    if len(drawn) > 3:
        law = {value: ways for value, ways in law.items() if abs(value) < 2**20 or abs(value) > 2**57}
    truth, high = mean_tail(law, drawn)
    assert luck_of(law, drawn) == (close(truth), high, False, False)


def test_uneven_values_keep_their_ties():
    law = {0: 3, 10**15: 2, round(math.pi * 10**15): 1}
    drawn = [0, 0, 10**15, *[round(math.pi * 10**15)] * 9]
    assert luck_of(law, drawn, lambda v: v / 10**15) == (close(mean_tail(law, drawn)[0]), True, False, False)


def test_only_what_cannot_happen_has_no_chance():
    assert luck_of_mean([7], [3], *DIE) == Luck(0, True, False, False)
    assert luck_of_mean([6], [1000], *DIE) == Luck(SMALLEST, True, False, True)
    cut_short = luck_of_mean([40], [1], np.arange(1.0, 31), 0.5 ** np.arange(1, 31))
    assert cut_short.below and cut_short.chance >= 0.5**39
    in_last_bin = luck_of_mean([6.49], [3], *DIE, binned=True)
    assert in_last_bin.chance > 0 and in_last_bin.rough


@pytest.mark.parametrize(("n", "mean"), [(1, 0.9), (2, 0.2), (30, 0.55), (30, 0.9)])
@pytest.mark.parametrize("bend", [1, 1.1])
def test_a_binned_mean_follows_the_sum_of_uniforms(n, mean, bend):
    edges = np.linspace(0, 1, 2001) ** bend
    rest = n * Fraction(min(mean, 1 - mean))
    truth = sum((-1) ** k * math.comb(n, k) * (rest - k) ** n for k in range(int(rest) + 1)) / math.factorial(
        n
    )
    found = luck_of_mean([mean], [n], (edges[1:] + edges[:-1]) / 2, np.diff(edges), binned=True)
    assert found == (close(truth, 0.02), mean > 0.5, True, False)


@pytest.mark.parametrize("faces", [6, 3000])
@pytest.mark.parametrize("z", [0, 1, -4])
def test_a_million_results_are_nearly_normal(faces, z):
    mean = (faces + 1) / 2 + z * math.sqrt((faces**2 - 1) / 12) / 1000
    found = luck_of_mean([mean], [10**6], np.arange(1.0, faces + 1), np.full(faces, 1 / faces))
    assert found.chance == close(math.erfc(abs(z) / math.sqrt(2)) / 2, 0.005) and found.rough == (faces > 6)


def fit_tail(counts, weights):
    def distance(tally):
        return sum(c * c * (math.lcm(*weights) // w) for c, w in zip(tally, weights, strict=True))

    n, ways, seen = sum(counts), 0, distance(counts)
    for cuts in itertools.combinations_with_replacement(range(n + 1), len(counts) - 1):
        tally = [b - a for a, b in itertools.pairwise([0, *cuts, n])]
        if distance(tally) >= seen:
            orders = math.factorial(n) // math.prod(map(math.factorial, tally))
            ways += orders * math.prod(map(pow, weights, tally))
    return Fraction(ways, sum(weights) ** n)


def test_a_small_fit_is_exact():
    rng = random.Random(2)
    for _ in range(60):
        weights = rng.choices([1, 1, 2, 7, 100], k=rng.randint(2, 5))
        drawn = rng.choices(range(len(weights)), k=rng.randint(1, 9))
        counts = [drawn.count(index) for index in range(len(weights))]
        found = luck_of_fit(counts, [w / sum(weights) for w in weights])
        assert found == (close(fit_tail(counts, weights)), True, False, False)
    assert luck_of_fit([30, 0, 0, 0, 0, 0], DIE[1]) == (close(6.0**-29), True, False, False)


def test_a_large_fit_is_rough():
    assert luck_of_fit([1050, 950, 1000], [1 / 3] * 3) == (close(math.exp(-2.5)), True, True, False)
    shared_birthday = 1 - math.perm(365, 23) / 365**23
    found = luck_of_fit([2] + [1] * 21 + [0] * 343, [1 / 365] * 365)
    assert found == (close(shared_birthday, 0.06), True, True, False)
    found = luck_of_fit([5, 310, 0], [0.005, 0.99, 0.005])
    assert found.rough and found.chance == close(fit_tail_of_rare_pair(), 0.15)


def fit_tail_of_rare_pair():
    def distance(a, b):
        return 198 * (a * a + b * b) + (315 - a - b) ** 2

    far = [(a, b) for a in range(20) for b in range(20) if distance(a, b) >= distance(5, 0)]
    return sum(math.comb(315, a) * math.comb(315 - a, b) * 198 ** (315 - a - b) for a, b in far) / 200**315


def test_a_fit_too_far_off_to_resolve_is_bounded():
    for counts in ([30] + [0] * 10, [100] + [0] * 10):
        found = luck_of_fit(counts, [1 / 11] * 11)
        assert found.below and 11.0 ** (1 - counts[0]) <= found.chance < 1e-3
    assert luck_of_fit([3, 1], [1, 0]) == Luck(0, True, False, False)
    assert luck_of_fit([3, 0], [1, 0]).chance == 1
