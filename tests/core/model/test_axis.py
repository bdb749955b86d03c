import json
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.pinned import PINS
from support.puzzle_files import write_rules
from support.truth import DATA

import chancelab
from chancelab import Amount, Count, Exact
from chancelab.model.axis import MAX_BARS, Axis, declared_axis, fitted_axis
from chancelab.runners.simulate import tally
from chancelab.runners.simulate.plain import PlainKernel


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


def experiment_of(folder, body, measure='Amount("x")'):
    return chancelab.experiment(write_rules(folder, body, measures=measure))


def test_the_share_of_heads_is_a_bell():
    histogram = (
        chancelab.experiment(DATA / "meaning" / "share_of_heads.py").simulate(50_000)["share"].histogram
    )
    shares = dict(zip(labels(histogram.axis), histogram.counts, strict=True))
    for heads in range(36, 65):
        truth = math.comb(100, heads) / 2**100
        assert shares[f"{heads / 100:g}"] == pytest.approx(50_000 * truth, abs=5 * math.sqrt(50_000 * truth))


THREE_DICE = "(trial.die() + trial.die() + trial.die())"
TENTHS = "total = 0.0\nfor _ in range(trial.die(12)):\n    total += 0.1\nreturn total"


@pytest.mark.parametrize(
    ("body", "options", "low", "width", "bars"),
    [
        (f"return {THREE_DICE} / 3", "", 1, 1 / 3, 16),
        (f"return {THREE_DICE} / 3", "limits=(0.5, 10)", 1, 1 / 3, 16),
        (f"return {THREE_DICE} / 3", "span=(0.9, 6.1)", 1, 1 / 3, 16),
        (f"return {THREE_DICE} / 3", "span=lambda params: (1, 6)", 1, 1 / 3, 16),
        (TENTHS, "", 0.1, 0.1, 12),
        (TENTHS, "span=(0, 2)", 0, 0.1, 21),
        ("return trial.die(2) - 1", "", 0, 1, 2),
        ("return trial.die() - 3.5", "", -2.5, 1, 6),
        ("return 1e6 + trial.die(20) / 100", "", 1e6 + 0.01, 0.01, 20),
        ("return 2 ** 0.5 + trial.die() * 3 ** 0.5", "", 2**0.5 + 3**0.5, 3**0.5, 6),
        ("return trial.die(100) / 100", "", 0.01, 0.02, 50),
        ("return trial.die(300) / 7", "", 1 / 7, 5 / 7, 60),
        ("return 19.99 * trial.die() - 50", "", -30.01, 19.99, 6),
        ("return trial.integer(0, 9999) / 100", "", 0, 2, 50),
        ("return 35 if trial.chance(1 / 37) else -1", "", -1, 1, 37),
        ("return 2.5 if trial.chance(0.01) else trial.die()", "", 1, 0.5, 11),
        ("return 2 ** 0.5 if trial.chance(0.01) else trial.die(30) / 10", "", 0.05, 0.1, 30),
        ("return 1 / 3 if trial.chance(0.01) else trial.die(50) / 100", "", 0.005, 0.01, 50),
    ],
)
def test_bars_follow_a_lattice_in_every_runner(tmp_path, body, options, low, width, bars):
    experiment = experiment_of(tmp_path, body, f'Amount("x", {options})')
    axis, counted = experiment.axes["x"], experiment.count()["x"]
    assert (axis.low, axis.width, axis.bars) == pytest.approx((low, width, bars), rel=1e-12)
    assert len(set(labels(axis))) == bars + 2
    blank = tally.Tally(experiment.puzzle.measures, experiment.axes, 1)
    PlainKernel(experiment.rules, 1).run(1, 300, [0], batch := blank.new_batch())
    blank.add(batch, 300)
    exact = np.array(list(counted.distribution), dtype=float)
    values = [experiment.outcome(1, trial)["x"] for trial in range(1, 301)]
    marked = axis.slots(values)
    assert np.bincount(marked, minlength=bars + 2).tolist() == list(blank.snapshot()["x"].histogram.counts)
    assert marked.tolist() == axis.slots([exact[np.abs(exact - value).argmin()] for value in values]).tolist()
    assert counted.shares[0] == counted.shares[-1] == 0


def test_a_value_too_rare_for_the_pilot_is_within_the_extent_of_its_bar(tmp_path):
    axis = experiment_of(tmp_path, "return 2.3 if trial.chance(1e-9) else trial.die()").axes["x"]
    assert axis.extent(int(axis.slots(2.3))) == (1.5, 2.5)


@pytest.mark.parametrize(
    ("body", "measure", "ends"),
    [
        ("return trial.die()", "Count", (1, 6)),
        ("return trial.die() + trial.die()", "Count", (2, 12)),
        ("return trial.die(100)", "Count", (1, 100)),
        ("return trial.uniform(10, 11)", "Amount", (10, 11)),
        ("return 0.3 if trial.coin() else 0.1 + 0.2", "Amount", (0.3, 0.3)),
        ("trial.given(trial.chance(0.005))\nreturn trial.die(20) / 4", "Amount", (0.25, 5)),
    ],
)
def test_an_axis_ends_where_the_values_do(tmp_path, body, measure, ends):
    axis = experiment_of(tmp_path, body, f'{measure}("x")').axes["x"]
    last = axis.low + axis.bars * axis.width - axis.step
    assert (axis.low, last) == pytest.approx(ends)


def test_the_pilot_gives_up_on_a_condition_that_is_never_met(tmp_path):
    assert experiment_of(tmp_path, "trial.given(False)\nreturn 1").axes["x"].bars == 1


@pytest.mark.parametrize("puzzle", ["marathon", "harmonic-sums"])
def test_a_released_copy_on_a_lattice_keeps_its_bars(puzzle):
    copy = DATA / "release-1.0" / "puzzles" / f"{puzzle.replace('-', '_')}_copy.py"
    for then in json.loads(PINS.read_text(encoding="utf-8"))[puzzle]:
        for name, axis in chancelab.experiment(copy, **then["params"]).axes.items():
            assert [axis.low, axis.width] == pytest.approx(then["axes"][name])
