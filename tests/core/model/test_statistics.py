import math
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chancelab.model.statistics import student, wilson


def test_zero_wins_in_ten_trials():
    low, high = wilson(0.0, 10)
    assert (low, round(float(high), 4)) == (0, 0.2775)


@given(st.integers(2, 10**6), st.data())
def test_wilson_s_ends_are_where_the_score_test_begins_to_reject(trials, data):
    share = data.draw(st.integers(1, trials - 1)) / trials
    z = NormalDist().inv_cdf(0.975)
    scores = [(share - p) / math.sqrt(p * (1 - p) / trials) for p in wilson(share, trials)]
    assert scores == pytest.approx([z, -z], rel=1e-6)


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 5, 6, 7, 8, 10, 30, 1000])
def test_student_s_interval_holds_95_percent_of_the_density(freedom):
    x = np.linspace(*student(0.0, 1.0, freedom + 1), 20_001)
    scale = math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)) / math.sqrt(freedom * math.pi)
    density = scale * (1 + x * x / freedom) ** (-(freedom + 1) / 2)
    assert np.trapezoid(density, x) == pytest.approx(0.95, abs=1e-5)


def test_one_trial_gives_an_endless_interval():
    assert student(3.0, math.nan, 1) == (-math.inf, math.inf)
