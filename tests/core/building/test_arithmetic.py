"""Fractions and decimals add up exactly, whatever else an experiment draws."""

import pytest
from support.random_builds_check import built, check_compiled, check_copy

from chancelab.building.design import Design, Record, Slider, Source, Step
from chancelab.errors import ParameterError
from chancelab.model.measures import Count

FINE = "0.1234567890123457"
OTHERS = {
    "a wait": Source("wait", first="2"),
    "fine data": Source("data", f"{FINE}, 0.25, 1"),
    "huge data": Source("data", "1e40, 1"),
    "a die too large for the same denominator": Source("die", "1, 999999999999"),
}


def values_of(experiment, name):
    return {experiment.replay(1, number).measures[name] for number in range(1, 21)}


@pytest.mark.parametrize("other", OTHERS)
def test_tenths_reach_their_marks_beside(other, tmp_path):
    assert sum([0.1] * 3) != 0.3
    experiment = built(
        Design(
            sources=(OTHERS[other], Source("bag", "3 x 0.1")),
            steps=(Step("draw"), Step("until", 2, until="total", high="0.8"), Step("draw", 2, "3")),
            records=(
                Record("draws", "needed", step=2),
                Record("total", "three", step=3),
                Record("formula", "met", formula="three == 0.3"),
                Record("last", "other", step=1),
            ),
        )
    )
    assert [values_of(experiment, name) for name in ("needed", "three", "met")] == [{8}, {0.3}, {True}]
    check_copy(experiment, tmp_path, 3)


def test_a_total_that_might_have_had_a_random_number_is_exact_when_it_has_none():
    experiment = built(
        Design(
            sources=(Source("coin", "heads, tails"), Source("wait", first="2"), Source("bag", "3 x 0.1")),
            steps=(Step("draw"), Step("if", 2, "3", value="heads", otherwise=3)),
            records=(
                Record("total", "sum"),
                Record("median", "middle"),
                Record("best", "top", count="3"),
                Record("any", "tails", value="tails", step=1),
                Record("formula", "met", formula="(sum == 0.3 and top == 0.3 and middle == 0.1) == tails"),
            ),
        )
    )
    assert values_of(experiment, "tails") == {True, False}
    assert values_of(experiment, "met") == {True}
    check_compiled(experiment, 200)


def test_a_slider_stays_exact_where_it_meets_a_value_of_a_rounded_source(tmp_path):
    sliding = Source("bag", "3 x 0.5", sliders=(Slider("value 1", "worth", "0", "2"),))
    experiment = built(
        Design(
            sources=(Source("data", f"{FINE}, 0.1, 1e40"), sliding),
            steps=(Step("draw"), Step("draw", 2, "3")),
            records=(Record("total", "three", step=2), Record("lowest", "least", step=2)),
        )
    )
    tenths = experiment.changed(worth="0.1")
    assert [values_of(tenths, name) for name in ("three", "least")] == [{0.3}, {0.1}]
    check_copy(tenths, tmp_path, 3)
    with pytest.raises(ParameterError, match="too many decimals"):
        experiment.changed(worth=FINE)


def test_the_total_of_dice_is_a_count_beside_a_random_number():
    experiment = built(
        Design(
            sources=(Source("die", "1-6"), OTHERS["a wait"]),
            steps=(Step("draw", 1, "2"), Step("draw", 2)),
            records=(Record("total", "dice", step=1), Record("total", "both")),
        )
    )
    assert [isinstance(each, Count) for each in experiment.puzzle.measures] == [True, False]


@pytest.mark.parametrize(("kind", "is_told"), [("total", True), ("mean", True), ("highest", False)])
def test_the_story_says_when_sums_are_rounded(kind, is_told):
    design = Design(
        sources=(OTHERS["fine data"],), steps=(Step("draw", 1, "2"),), records=(Record(kind, "m"),)
    )
    assert ("too many digits to add up exactly" in built(design).statement.story) == is_told
