import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chancelab import Amount, Count, Exact
from chancelab.model.axis import MAX_BARS, Axis, declared_axis, fitted_axis


def labels(axis):
    return [axis.label(slot) for slot in range(axis.bars + 2)]


def test_bars_follow_the_measure_s_spacing():
    scores = fitted_axis(Count("x", limits=(0, 6), step=3), None, [0, 3, 6])
    assert labels(scores) == ["under 0", "0", "3", "6", "over 6"]
    assert fitted_axis(Count("x"), None, [0, 3, 6, 3]).width == 3


def test_labels_of_grouped_and_signed_bars():
    assert labels(Axis(10, 5, 2, 1)) == ["under 10", "10 to 14", "15 to 19", "over 19"]
    signed = declared_axis(Count("x", span=(-2, 1), sides=("down", "up"), names={0: "Level"}), None)
    assert labels(signed)[1:-1] == ["down: 2", "down: 1", "Level", "up: 1"]


@given(st.integers(-(10**6), 10**6), st.integers(0, 5000), st.integers(1, 9), st.floats(0, 1))
def test_a_whole_value_lands_in_the_bar_that_names_it(low, steps, step, part):
    axis = declared_axis(Count("x", span=(low, low + steps * step), step=step), None)
    assert axis.bars <= MAX_BARS
    for value in (low, low + round(part * steps) * step, low + steps * step):
        slot = int(axis.slots(value))
        first, last = axis.extent(slot)
        assert 1 <= slot <= axis.bars and first <= value <= last


@given(st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=30))
def test_a_fitted_axis_covers_its_pilot(values):
    axis = fitted_axis(Amount("x"), None, values)
    slack = 1e-6 * axis.width + 1e-9 * max(map(abs, values))
    assert 1 <= axis.bars <= MAX_BARS
    assert axis.edge - slack <= min(values) and max(values) <= axis.edge + axis.bars * axis.width + slack


def test_a_continuous_axis_includes_both_its_ends():
    assert Axis(0, 0.25, 4).slots([-1e-9, 0, 0.25, 1, 1.001]).tolist() == [0, 1, 2, 4, 5]


def test_exact_shares_use_the_same_bars():
    die = Exact.of(dict.fromkeys(range(1, 7), 1 / 6))
    assert Axis(2, 2, 2, 1).exact_shares(die) == pytest.approx([1 / 6, 1 / 3, 1 / 3, 1 / 6])
    waiting = Exact(1.0, cdf=lambda x: max(0, 1 - math.exp(-x)))
    e = math.exp(-1)
    assert Axis(0, 1, 2).exact_shares(waiting) == pytest.approx([0, 1 - e, e - e * e, e * e])
    assert Axis(0, 1, 2).exact_shares(Exact(1.0)) is None


@given(st.integers(-3000, -1), st.integers(0, 3000), st.integers(1, 9))
def test_no_bar_mixes_losses_with_gains(low, high, step):
    high += (low - high) % step
    axis = declared_axis(Count("x", span=(low, high), step=step), None)
    assert axis.bars <= MAX_BARS and axis.low <= low and high <= axis.extent(axis.bars)[1]
    assert not any(first < 0 <= last for first, last in map(axis.extent, range(1, axis.bars + 1)))


@pytest.mark.parametrize(
    ("low", "expected"),
    [
        (-2, ["down: over 2", "down: 1 to 2", "Level, or up: 1", "up: over 1"]),
        (-9, ["down: over 9", "down: 8 to 9", "down: 6 to 7", "down: under 6, or up"]),
        (6, ["up: under 6, or down", "up: 6 to 7", "up: 8 to 9", "up: over 9"]),
    ],
)
def test_every_slot_of_a_signed_count_says_which_side_it_holds(low, expected):
    assert labels(Axis(low, 2, 2, 1, {0: "Level"}, sides=("down", "up"))) == expected


@pytest.mark.parametrize(("low", "size"), [(0, 1e-20), (-1e-16, 1e-15), (1e6, 1), (-1.7e9, 3), (0, 1)])
def test_labels_tell_the_bars_apart_at_any_scale(low, size):
    axis = declared_axis(Amount("x", span=(low, low + size)), None)
    for slot in range(1, axis.bars + 1):
        ends = axis.label(slot).replace("−", "-").replace(",", "").split(" to ")
        assert list(map(float, ends)) == pytest.approx(axis.extent(slot), rel=0, abs=axis.width / 100)


@pytest.mark.parametrize("rare", [Fraction(1, 10**20), Fraction(1, 10**400)])
def test_exact_shares_are_0_or_1_only_if_that_is_true(rare):
    axis = Axis(0, 1, 2, 1)
    below, fails, holds, above = axis.exact_shares(Exact.chance(1 - rare))
    assert below == above == 0 < fails and holds < 1
    assert axis.exact_shares(Exact.chance(1)).tolist() == [0, 0, 1, 0]
