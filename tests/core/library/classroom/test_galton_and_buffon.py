"""The Galton board and Buffon's needle, against sums done on paper."""

import math
from fractions import Fraction

import pytest

import chancelab


def test_a_tail_of_the_board_is_an_exact_fraction():
    tail = chancelab.experiment("galton").ask("slot >= 8").exact()["slot >= 8"]
    assert tail.fraction == Fraction(495 + 220 + 66 + 12 + 1, 4096)


def test_a_tilted_board_of_two_rows():
    slots = chancelab.experiment("galton", rows=2, chance="1/3").exact()["slot"].distribution
    assert slots == {0: Fraction(4, 9), 1: Fraction(4, 9), 2: Fraction(1, 9)}


def test_a_needle_longer_than_a_board_is_refused():
    with pytest.raises(chancelab.ParameterError):
        chancelab.experiment("buffon", length=1.01)


@pytest.mark.parametrize("length", [1, 0.4])
def test_the_outlook_of_a_fallen_needle_is_the_share_of_angles_that_cross(length):
    sines = [math.sin(math.pi * (k + 0.5) / 2000) for k in range(2000)]
    for trial in range(1, 13):
        replay = chancelab.experiment("buffon", length=length).replay(1, trial, outlook=True)
        middle = replay.steps[0].across
        crossing = sum(middle - length / 2 * sine < 0 or middle + length / 2 * sine > 1 for sine in sines)
        assert replay.outlook[1] == pytest.approx(crossing / 2000, abs=1e-3)
