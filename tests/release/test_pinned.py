"""What people have saved depends on these values. They record the release, and must never be updated."""

import json

import pytest
from support.pinned import PINS, pin
from support.release import assert_still_holds, what_it_gives
from support.truth import DATA

import chancelab
from chancelab import lessons
from chancelab.model import stream
from chancelab.model.trial import Trial

PINNED = json.loads(PINS.read_text(encoding="utf-8"))


def test_no_puzzle_is_unpinned_or_gone():
    assert PINNED.keys() == chancelab.puzzles().keys()


@pytest.mark.parametrize("puzzle", PINNED)
def test_a_seed_gives_the_same_trials_and_counts_as_ever(puzzle):
    for then in PINNED[puzzle]:
        now = pin(puzzle, then["params"])
        assert now["steps"] == then["steps"]
        for trial, pinned in zip(now["trials"], then["trials"], strict=True):
            assert {name: trial[name] for name in pinned} == pytest.approx(pinned, rel=1e-11, abs=1e-11)
        for name, counts in then["counts"].items():
            assert (now["axes"][name], now["counts"][name]) == (pytest.approx(then["axes"][name]), counts)


def test_every_draw_gives_the_same_values_as_ever():
    """Users' own puzzles depend on draws that no built-in puzzle makes."""
    t = Trial(stream.trial_state(7, 4711))
    drawn = [
        t.coin(),
        t.chance(0.6),
        t.die(20),
        *t.dice(3),
        *t.sorted_dice(3),
        *t.sorted_dice(5, 20),
        t.integer(-50, 50),
    ]
    drawn += [
        t.weighted([1, 2, 3]),
        *t.shuffle(5),
        *t.sample(50, 3),
        t.streak(0.5),
        t.streak(0.97),
        t.display.die(100),
    ]
    assert (
        " ".join(str(int(value)) for value in drawn)
        == "0 1 4 2 4 1 5 2 2 20 13 13 7 3 -2 0 1 4 0 3 2 10 3 33 0 8 23"
    )
    assert [t.uniform(), t.normal(), t.exponential()] == pytest.approx(
        [0.7725473367599538, 0.4609294513288433, 1.898458035743166], rel=1e-12
    )


def test_a_lesson_of_format_1_opens_with_the_counts_that_it_was_saved_with():
    saved = json.loads((DATA / "lesson-format-1.json").read_text(encoding="utf-8"))
    slides = lessons.load(DATA / "lesson-format-1.toml").slides
    for slide, then in zip(slides, saved, strict=True):
        experiment = slide.experiment()
        run = experiment.simulate(slide.trials, slide.seed)
        assert [slide.title, slide.trial, slide.step, slide.hidden, slide.view.tab] == then["place"]
        assert {name: list(run[name].histogram.counts) for name in then["counts"]} == then["counts"]
        assert json.loads(json.dumps(experiment.replay(slide.seed, slide.trial).steps)) == then["steps"]


def test_a_lesson_of_format_2_opens_whole_from_its_file_and_from_its_page():
    folder = DATA / "release-1.1"
    lesson = lessons.load(folder / "lesson-format-2.toml")
    saved = json.loads((folder / "lesson-format-2.json").read_text(encoding="utf-8"))
    assert_still_holds(list(map(what_it_gives, lesson.slides)), saved)
    assert lessons.open_any(folder / "page-head.html") == lesson


def test_a_choice_gives_the_same_items_as_ever():
    t = Trial(stream.trial_state(7, 4711))
    chosen = [t.choice("abcdefgh") for _ in range(8)] + [t.choice("xyz", [1, 2, 3]) for _ in range(8)]
    assert "".join(chosen) == "dabceahfyxzzyxyz"
