from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chancelab import InputError
from chancelab.parsing import normal_name, number_text, parse_number, parse_seed, parse_trials


@pytest.mark.parametrize(
    "typed",
    [
        "20%",
        " 20 % ",
        "1/5",
        "1 / 5",
        "0.2",
        ".2",
        "0,2",
        "0,200",
        "20,0 %",
        "+2E-1",
        "⅕",
        "２０％",
        0.2,
        np.float64(0.2),
        Decimal("0.2"),
    ],
)
def test_a_fifth(typed):
    assert parse_number(typed) == F(1, 5)


@pytest.mark.parametrize(
    "typed",
    [
        "1e6",
        "1,000,000",
        "1_000_000",
        "1\u202f000\u202f000",
        "1'000'000",
        "1.000.000",
        "1,0e6",
        "1.000e6",
        1e6,
        np.int32(10**6),
    ],
)
def test_a_million(typed):
    assert parse_trials(typed) == 10**6


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "%",
        "nan",
        "inf",
        "ten",
        "3 4",
        "3,4,1,10",
        "1,00",
        "1/0",
        "1/2/3",
        "1 1/2",
        "1½",
        "10⁶",
        "1e999999",
        "9" * 5000,
        "0x10",
        True,
        None,
        float("nan"),
        1e300,
    ],
    ids=lambda typed: ascii(typed)[:12],
)
def test_what_is_not_a_number_is_never_misread(typed):
    with pytest.raises(InputError):
        parse_number(typed)


def test_whole_numbers_are_exact_and_bounded():
    assert parse_seed("9223372036854775807") == 2**63 - 1
    for bad in ("9223372036854775808", "-1", "1.5", 10**5000):
        with pytest.raises(InputError, match="The seed must be a whole number from 0"):
            parse_seed(bad)


@given(st.fractions(-(10**9), 10**9, max_denominator=10**15))
def test_a_fraction_s_text_parses_back(value):
    assert parse_number(number_text(value)) == value


@given(st.from_regex(r"0\.[0-9]{1,46}", fullmatch=True))
def test_a_long_decimal_s_text_parses_back(typed):
    assert parse_number(number_text(parse_number(typed))) == F(typed)


def test_names():
    assert {normal_name(name) for name in (" Risk round", "RISK_ROUND", "ｒｉｓｋ-round")} == {"risk-round"}
