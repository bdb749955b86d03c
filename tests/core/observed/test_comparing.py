"""A class's results against chance, and in a lesson."""

import math

import pytest

import chancelab
from chancelab import InputError, lessons
from chancelab.lessons import Lesson, Observed, Pin, Slide, View
from chancelab.model.law import Law
from chancelab.observed.comparing import compare
from chancelab.observed.results import impossible

DUEL = chancelab.experiment("duel")
OURS = Observed("score_a", (0, 3, 6, 9), (15, 5, 3, 1))


def compared(experiment, observed=OURS, run=None):
    exact = {} if run else experiment.exact()
    law = None if run else Law.of(exact[observed.measure], experiment.axes[observed.measure])
    return compare(observed, experiment.measure(observed.measure), experiment.rules.asked, exact, law, run)


def test_a_question_is_judged_by_the_binomial_tail():
    found = compared(DUEL.ask("score_a >= 6"))
    truth = sum(math.comb(24, k) * 0.04**k * 0.96 ** (24 - k) for k in range(4, 25))
    assert (found.seen, found.luck.chance) == ("4 of 24", pytest.approx(truth))
    assert found.verdict == "Chance alone gives 4 or more in 1% of classes." and 0.01 < truth < 0.015


def test_with_no_question_the_mean_is_judged():
    found = compared(DUEL)  # The 24 streaks add up to 14, and their sum is negative binomial.
    truth = 1 - sum(math.comb(k + 23, k) * 0.2**k * 0.8**24 for k in range(14))
    assert (found.seen, found.luck.chance) == ("mean 1.75 from 24 results", pytest.approx(truth, rel=1e-6))
    assert compared(DUEL.ask("score_b > 2")).about == "score_a"


def test_without_an_exact_answer_the_run_stands_in():
    asked = DUEL.ask("score_a >= 3")
    assert "about" in compared(asked, run=asked.simulate(5000)).verdict


def test_a_condition_sifts_the_results_if_it_can():
    assert compared(DUEL.ask("score_a >= 6", given="score_a > 0")).seen == "4 of 9"
    assert compared(DUEL.ask(given="not tie")) is None
    assert compared(DUEL.ask(given="not tie"), Observed("score_a", (3,), (2,), "not tie")).results == 2


def test_values_that_cannot_happen_are_named():
    axis, measure = DUEL.axes["score_a"], DUEL.measure("score_a")
    law = Law.of(DUEL.exact()["score_a"], axis)
    assert impossible([-3, 0, 1.5, 4, 6, 300], measure, axis, law) == "−3, 1.5 and 4 cannot happen."
    assert impossible([0, 3], measure, axis, law) == ""


def test_all_that_is_asked_survives_a_lesson():
    view = View(
        measure="score_a - score_b",
        dots=True,
        counts=True,
        normal=True,
        percentiles=True,
        bar_width=0.25,
        zoom=(-3, 7.5),
        table=("tie", "score_a"),
        table_as="thousand",
        table_exact=True,
    )
    asked = DUEL.ask('winner != "Tie"', "score_a - score_b", given="score_b\n< 9")
    ours = Observed("score_a", (0, 1 / 3, 6), (20_000, 1, 2), "not tie", (2.5, 3))
    pin = Pin(DUEL.plain_params(), 2, 10, ("tie",), "not a_wins")
    lesson = Lesson("L", [Slide.of(asked, view=view, exact_hidden=True, observed=ours, pinned=pin)])
    text = lessons.dumps(lesson)
    assert lessons.loads(text) == lesson and lessons.loads(text).slides[0].experiment() == asked
    assert "format = 2" in text and 'hidden = "exact"' in text


@pytest.mark.parametrize(
    "new",
    [
        {"ask": ("tie",)},
        {"given": "tie"},
        {"exact_hidden": True},
        {"observed": OURS},
        {"view": View(dots=True)},
    ],
)
def test_only_what_is_new_needs_the_newer_format(new):
    assert Slide.of(DUEL, hidden=True, view=View(log=True)).format == 1 and Slide.of(DUEL, **new).format == 2


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ('ask = "scor_a > 1"', "Did you mean 'score_a'"),
        ('given = "score_a"', "yes or no"),
        ('ask = "tie; import os"', "ask: At character 4"),
        ('hidden = "half"', 'write "exact"'),
        ("[experiment.class]\nvalues = [1]", "name no measure"),
        ('[experiment.class]\nmeasure = "score_a"\nvalues = [1, 2]\ncounts = [1]', "2 values and 1 count"),
        ('[experiment.class]\nmeasure = "score_a"\nvalues = [1]\ncounts = [-1]', "from 0 up"),
        ('[experiment.class]\nmeasure = "score_a"\nvalues = [nan]', "must hold numbers"),
        ('[experiment.class]\nmeasure = "winner"\nvalues = [3]', "from 0 to 2"),
        ("[experiment.view]\nzoom = [4, 2]", "lower and then a higher"),
        ("[experiment.view]\nbar_width = -1", "width of the bars"),
        ('[experiment.view]\ntable = ["tie"]', "needs two measures"),
    ],
)
def test_a_mistake_in_a_lesson_is_named(lines, words):
    with pytest.raises(InputError, match="experiment 1") as raised:
        lessons.loads(f'[[experiment]]\npuzzle = "duel"\n{lines}')
    assert words in str(raised.value)


def test_single_results_may_be_listed_in_a_lesson():
    text = '[[experiment]]\npuzzle = "duel"\n[experiment.class]\nmeasure = "Score A"\nvalues = [3, 0, "3"]'
    assert lessons.loads(text).slides[0].observed == Observed("score_a", (0, 3), (1, 2))
