"""A lesson is written in the oldest format that holds it."""

import pytest

import chancelab
from chancelab import InputError, lessons
from chancelab.lessons import Lesson, Pin, Slide

THIRD = Pin(chancelab.experiment("duel", p="1/3").plain_params(), seed=7, trials=5000)


@pytest.mark.parametrize(
    ("slide", "expected"),
    [
        (Slide.of(chancelab.experiment("duel")), 1),
        (Slide("mine.py"), 1),
        (Slide.of(chancelab.experiment("duel"), pinned=THIRD), 2),
        (Slide("mine.py", pinned=Pin({"n": 3})), 2),
        (Slide.of(chancelab.experiment("birthday")), 2),
    ],
)
def test_only_what_is_new_needs_format_2(slide, expected):
    lesson = Lesson("", [Slide.of(chancelab.experiment("risk")), slide])
    text = lessons.dumps(lesson)
    assert f"\nformat = {expected}\n" in text
    assert lessons.loads(text) == lesson


@pytest.mark.parametrize(
    ("pin", "cause"),
    [
        ("pinned = true", "pinned must be a table"),
        ("pinned.trails = 5", "Did you mean 'trials'"),
        ("pinned.params.p = 2", "experiment 1: Its pinned result: p must be"),
    ],
)
def test_a_mistake_in_a_pinned_result_is_named(pin, cause):
    with pytest.raises(InputError, match=cause):
        lessons.loads(f'[[experiment]]\npuzzle = "duel"\n{pin}')
