"""What users saved with release 1.0 opens whole."""

from fractions import Fraction

from support.release import RELEASE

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
