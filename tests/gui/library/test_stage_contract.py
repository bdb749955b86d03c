"""What every puzzle's stage and Explain pages must do."""

from functools import partial

import numpy as np
import pytest
from support.parameters import boundary_experiments
from support.pictures import explain_pages, inked_share, render, text_faults

import chancelab
from chancelab.sources.built import Built
from chancelab.sources.examples import Example
from chancelab_gui.drawing import explanation as explain
from chancelab_gui.drawing.stage.base import LARGEST, SMALLEST
from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.drawing.typeset import typeset
from chancelab_gui.library import exhibit_of

pytestmark = [pytest.mark.parametrize("puzzle", chancelab.puzzles()), pytest.mark.usefixtures("qapp")]
SEED = 2026
PROJECTED = (800, 513)
SIZES = [tuple(map(int, size)) for size in (SMALLEST, (LARGEST[0], SMALLEST[1]), (SMALLEST[0], LARGEST[1]))]


def picture(scene, position, size=SIZES[0], theme="light"):
    return render(lambda c: scene.paint_picture(c, c.area, position), size, theme)


def assert_legible(scene, position, size, context):
    image, texts = picture(scene, position, size)
    assert not text_faults(texts, size), (context, position, size)
    assert inked_share(image) > 0.01, (context, position, "is empty")


def test_the_stage_draws_every_step(puzzle):
    experiment = chancelab.experiment(puzzle)
    scene = Scene(exhibit_of(experiment.puzzle).stage, experiment.replay(SEED, 1))
    for position in range(scene.replay.end + 1):
        assert not text_faults(picture(scene, position)[1], SIZES[0]), position
    for position in np.linspace(0.3, scene.replay.end - 0.3, 12):
        assert inked_share(picture(scene, float(position), theme="dark")[0]) > 0.01


def test_the_picture_moves_and_depends_on_the_position_alone(puzzle):
    experiment = chancelab.experiment(puzzle)
    scene = Scene(exhibit_of(experiment.puzzle).stage, experiment.replay(SEED, 2))
    positions = [0, 0.5, 1, scene.replay.end - 1, scene.replay.end]
    forwards = [picture(scene, position)[0] for position in positions]
    assert [picture(scene, position)[0] for position in reversed(positions)] == forwards[::-1]
    assert forwards[0] != forwards[1] != forwards[2], "the first step is not animated"
    assert forwards[-2] != forwards[-1], "the result is not announced"


def test_the_stage_stays_legible_and_brief_at_the_ends_of_the_ranges(puzzle):
    for number, experiment in enumerate([chancelab.experiment(puzzle)] * 3 + boundary_experiments(puzzle)):
        scene = Scene(exhibit_of(experiment.puzzle).stage, experiment.replay(SEED, number + 1))
        assert 2 <= scene.timeline.duration <= 20
        for position in {0, scene.replay.end // 2, scene.replay.end}:
            assert_legible(scene, position, SIZES[number % len(SIZES)], experiment)


def test_a_trial_cut_off_at_the_cap_is_drawn_too(puzzle):
    experiment = chancelab.experiment(puzzle)
    whole = experiment.replay(SEED, 1)
    cut = chancelab.Replay(
        SEED, 1, whole.params, whole.steps[: (len(whole.steps) + 1) // 2], {}, "Start", "Cut"
    )
    assert_legible(Scene(exhibit_of(experiment.puzzle).stage, cut), cut.end, SIZES[0], experiment)


def test_explain_pages_are_typeset_and_legible(puzzle):
    size = tuple(map(int, explain.SMALLEST))
    default = chancelab.experiment(puzzle)
    if isinstance(default.puzzle.origin, Example | Built):
        assert exhibit_of(default.puzzle).explain is None
        return
    assert any(page.formulas for page in explain_pages(default))
    for page in explain_pages(default):
        svgs = typeset(page.formulas)
        assert all("<path" in svg for svg in svgs.values())
        _, texts = render(partial(explain.paint_page, page=page, svgs=svgs), PROJECTED)
        assert not text_faults(texts, PROJECTED), page.title
    for experiment in [default, *boundary_experiments(puzzle)]:
        for page in explain_pages(experiment):
            image, texts = render(page.picture, size)
            assert page.title and page.text and not text_faults(texts, size), (experiment, page.title)
            assert inked_share(image) > 0.005, (experiment, page.title)
