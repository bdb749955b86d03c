import re
from fractions import Fraction as F

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from chancelab import wording
from chancelab.sweep import Sample


@given(st.floats(0, 1, exclude_min=True, exclude_max=True), st.integers(0, 9))
@example(0.996, 0)
@example(0.004, 0)
def test_only_certainty_reads_as_0_or_100_percent(p, decimals):
    for text in (wording.percent(p, decimals=decimals), wording.short_percent(p)):
        assert not re.fullmatch(r"(0|100)(\.0*)?%", text)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (wording.percent(F(15, 36)), "41.67%"),
        (wording.percent(0), "0%"),
        (wording.percent(1), "100%"),
        (wording.percent(0.99996), "99.9960%"),
        (wording.percent(1.0, 2.7e-22), ">99.9999%"),
        (wording.percent(2.7e-22), "2.7e-20%"),
        (wording.number(1234567), "1,234,567"),
        (wording.number(-2 / 3), "−0.66667"),
        (wording.number(float("-inf")), "−∞"),
        (wording.one_in(1 / 149), "1 in 149"),
        (wording.one_in(1 / 999_999), "1 in 1 million"),
        (wording.rarity(1.0, 2.5e-22), "fails 1 in 4.0e21 (2.5e-22)"),
        (wording.rarity(0.5), ""),
        (wording.fraction_text(F(-3, 4)), "−3/4"),
        (wording.fraction_text(F(1, 10**5000)), ""),
        (wording.plural(1000, "army", "armies"), "1,000 armies"),
        (wording.listed([6, 4, 2]), "6, 4 and 2"),
    ],
)
def test_words(words, expected):
    assert words == expected


@pytest.mark.parametrize(
    ("mean", "reach", "is_chance", "estimate", "interval"),
    [
        (0.555555, 0.014, True, "55.6%", "54.2% to 57.0%"),
        (0.555557, 0.00014, True, "55.556%", "55.542% to 55.570%"),
        (1234.5678, 25, False, "1,235", "1,210 to 1,260"),
        (-0.0001, 0.5, False, "0.00", "−0.50 to 0.50"),
    ],
)
def test_an_estimate_shows_only_the_digits_it_has_earned(mean, reach, is_chance, estimate, interval):
    sample = Sample(100, mean, reach / 2, (mean - reach, mean + reach), is_chance)
    assert (wording.estimate_text(sample), wording.interval_text(sample)) == (estimate, interval)


@pytest.mark.parametrize(
    ("mean", "reach", "estimate", "interval"),
    [
        (1234567, 123456, "1,230,000", "1,110,000 to 1,360,000"),
        (1.2346e-12, 1.5e-15, "1.2346e-12", "1.2331e-12 to 1.2361e-12"),
        (0.5, 3e-10, "5.0000000000e-1", "4.9999999970e-1 to 5.0000000030e-1"),
        (1.2346e30, 1.5e27, "1.2346e30", "1.2331e30 to 1.2361e30"),
    ],
)
def test_huge_and_tiny_means_have_their_earned_digits_too(mean, reach, estimate, interval):
    test_an_estimate_shows_only_the_digits_it_has_earned(mean, reach, False, estimate, interval)


def test_a_bound_near_certainty_is_as_precise_as_the_digits_asked_for():
    assert wording.percent(1 - 2e-13, decimals=9) == ">99.99999999%"
    assert wording.short_percent(F(1, 10**400)) == "<1e-298%"


def test_a_title_that_asks_takes_no_colon():
    assert wording.subtitled("Monty Hall", "one game") == "Monty Hall: one game"
    assert wording.subtitled("Could it be guessing?", "spread") == "Could it be guessing? Spread"
