import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chancelab import Amount, Count, Exact
from chancelab.axis import MAX_BARS, Axis, declared_axis, fitted_axis


def labels(axis):
    return [axis.label(slot) for slot in range(axis.bars + 2)]


def test_bars_follow_the_measure_s_spacing():
    scores = fitted_axis(Count("x", limits=(0, 6), step=3), None, [0, 3, 6])
    assert labels(scores) == ["under 0", "0", "3", "6", "over 6"]
    assert fitted_axis(Count("x"), None, [0, 3, 6, 3]).width == 3


def test_labels_of_grouped_and_signed_bars():
    assert labels(Axis(10, 5, 2, 1)) == ["under 10", "10 to 14", "15 to 19", "over 19"]
    signed = declared_axis(Count("x", span=(-2, 1), sides=("down", "up"), names={0: "Level"}), None)
    assert labels(signed)[1:-1] == ["2 down", "1 down", "Level", "1 up"]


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
