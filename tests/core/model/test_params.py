from fractions import Fraction as F
from types import SimpleNamespace

import pytest

from chancelab import (
    Choice,
    Flag,
    Integer,
    IntegerList,
    ParameterError,
    Presets,
    Probability,
    ProbabilityList,
)
from chancelab.model.params import fill, resolve

ARMIES = Integer("armies", 5, 1, 2000)
CHANCE = Probability("p", 0.5)
MODE = Choice("mode", "most", {"most": "All the dice", "just-one": "One die"})
ROW = IntegerList("row", [1], 1, 9, longest=3)
WEIGHTS = ProbabilityList("weights", [0.5])
FLAG = Flag("on", False)


@pytest.mark.parametrize(
    ("parameter", "typed", "value"),
    [
        (ARMIES, "1,000", 1000),
        (ARMIES, 3.0, 3),
        (CHANCE, 1 / 3, F(1, 3)),
        (CHANCE, "0.3333333333333333", F(3333333333333333, 10**16)),
        (CHANCE, "1e-40%", F(1, 10**42)),
        (MODE, "Just One", "just-one"),
        (MODE, "all the dice", "most"),
        (FLAG, "Yes", True),
        (FLAG, 0, False),
        (ROW, "[3; 4 1]", (3, 4, 1)),
        (ROW, 7, (7,)),
        (WEIGHTS, "20 %, 1 / 3", (F(1, 5), F(1, 3))),
    ],
)
def test_values_parse_and_survive_being_written(parameter, typed, value):
    assert parameter.parse(typed) == value
    assert parameter.parse(parameter.text(value)) == parameter.parse(parameter.plain(value)) == value


@pytest.mark.parametrize(
    ("parameter", "typed", "message"),
    [
        (ARMIES, 2.5, "armies must be a whole number from 1 to 2000, not '2.5'"),
        (ARMIES, True, "not a number"),
        (CHANCE, "101%", "p must be a probability from 0 to 1"),
        (MODE, "two", "one of most, just-one"),
        (FLAG, "maybe", "true or false"),
        (ROW, "1,2,3,4", "this one has 4"),
        (ROW, "1,10", "'10' is not"),
    ],
)
def test_a_bad_value_names_the_parameter_and_what_is_allowed(parameter, typed, message):
    with pytest.raises(ParameterError, match=message):
        parameter.parse(typed)


def test_given_values_beat_presets_which_beat_defaults():
    presets = Presets("rules", "Rules", {"usual": ("Usual", {}), "big": ("Big", {"armies": 99, "p": 1})})
    parameters = [ARMIES, CHANCE, FLAG]
    assert resolve(parameters, {"P": 0, "rules": "BIG"}, presets) == {"armies": 99, "p": 0, "on": False}
    assert presets.matching({"armies": 99, "p": 1, "on": True}, parameters) == "big"
    assert presets.matching({"armies": 99, "p": 0}, parameters) is None


def test_conflicts():
    kept = Integer("kept", 0, 0, 9, below="armies")
    assert resolve([ARMIES, kept], {"kept": 4})["kept"] == 4
    with pytest.raises(ParameterError, match=r"kept \(5\) must be below armies \(5\)"):
        resolve([ARMIES, kept], {"kept": 5})
    with pytest.raises(ParameterError, match="given twice"):
        resolve([ARMIES], {"armies": 1, "Armies": 2})


def test_templates_take_parameters_and_nothing_else():
    params = SimpleNamespace(p=F(1, 4), row=(1, 2))
    assert fill("{p} of {row} {other} {p.__class__}", params) == "0.25 of 1, 2 {other} {p.__class__}"
