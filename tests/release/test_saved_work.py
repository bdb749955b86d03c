"""What users saved with release 1.0 opens whole."""

from fractions import Fraction

import pytest
from support.puzzle_files import RESOURCES
from support.release import RELEASE, assert_same_trials, released

import chancelab
from chancelab import lessons


def test_an_exported_png_brings_back_its_experiment():
    (slide,) = lessons.open_any(RELEASE / "stage.png").slides
    assert (slide.puzzle, slide.seed, slide.trial, slide.step) == ("risk", 7, 3, 2)
    assert (slide.params["attackers"], slide.params["defenders"]) == (5, 4)


def test_an_exported_svg_brings_back_its_experiment():
    (slide,) = lessons.open_any(RELEASE / "histogram.svg").slides
    assert (slide.puzzle, slide.seed, slide.trials) == ("duel", 7, 500)
    assert slide.experiment().params["p"] == Fraction(1, 4)
    assert slide.view == lessons.View(measure="score_a", log=True)


@pytest.mark.parametrize(
    ("name", "then"), released("examples.json").items(), ids=lambda value: f"{value!s:.20}"
)
def test_an_example_gives_the_same_trials_by_its_id_and_by_its_path(name, then):
    experiment = chancelab.experiment(name)
    assert_same_trials(experiment, then)
    assert chancelab.experiment(RESOURCES / "examples" / f"{name.replace('-', '_')}.py") == experiment


def test_a_lesson_that_names_an_example_by_a_path_that_is_gone_opens_it_by_its_id():
    first, second = lessons.load(RELEASE / "lesson-with-example.toml").slides
    assert (first.puzzle, first.is_file, first.params) == ("birthday", False, {"people": 30, "days": 365})
    assert (first.title, first.notes, first.trials) == ("Our class", "Ask for a show of hands.", 300)
    assert second.puzzle == "duel"


@pytest.mark.parametrize(
    "path",
    [
        "C:/Python/Lib/site-packages/chancelab_gui/resources/examples/penney.py",
        "C:\\chancelab\\resources\\examples\\penney.py",
        "../../gone/resources/examples/penney.py",
        "/gone/resources/examples/penney.py",
    ],
)
def test_an_example_is_known_wherever_it_was_installed(path, tmp_path):
    assert lessons.loads(f"[[experiment]]\npuzzle = '{path}'", folder=tmp_path).slides[0].puzzle == "penney"


def test_an_example_that_was_edited_where_it_stood_stays_the_users_file(tmp_path):
    file = tmp_path / "resources" / "examples" / "penney.py"
    file.parent.mkdir(parents=True)
    lesson = "[[experiment]]\npuzzle = 'resources/examples/penney.py'"
    source = (RESOURCES / "examples" / "penney.py").read_text(encoding="utf-8")
    file.write_text(source, encoding="utf-8", newline="\r\n")
    assert lessons.loads(lesson, folder=tmp_path).slides[0].puzzle == "penney"
    file.write_text(source.replace("trial.coin()", "trial.chance(0.9)"), encoding="utf-8")
    assert lessons.loads(lesson, folder=tmp_path).slides[0].puzzle == str(file)
