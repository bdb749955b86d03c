"""The stage of users' puzzles."""

import pytest
from support.pictures import inked_share, render, text_faults
from support.puzzle_files import RESOURCES, write_rules

import chancelab
from chancelab.runners.replay.retelling import replay_to_the_end
from chancelab_gui.drawing.stage.base import LARGEST, SMALLEST
from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.library import exhibit_of

pytestmark = pytest.mark.usefixtures("qapp")
SIZES = [tuple(map(int, size)) for size in (SMALLEST, LARGEST)]
DRAWS = """
coin() chance(0.3) chance(0) chance(1) die() die(10**9) dice(0) dice(3,20) dice(500) dice(500,100)
sorted_dice(3) integer(1,3) integer(5,5) integer(-40,365) integer(10**17,10**17+99) integer(0,10**18)
weighted([1,0,3]) weighted(range(999)) shuffle(0) shuffle(52) shuffle(9999) sample(9,0) sample(52,5)
sample(["x"*300,("ace",1),None],3) streak(0) streak(0.5,0) streak(0.9) streak(0.999) streak(1,7)
uniform() uniform(3,3) uniform(9,-9) uniform(0,1e300) uniform(0,1e-20) normal(100,15) normal(1,0)
exponential(2) exponential(1e-9)
"""


def scene_of(file):
    experiment = chancelab.experiment(file)
    return Scene(exhibit_of(experiment.puzzle).stage, replay_to_the_end(experiment.rules, 1, 1))


def look(scene, position, size=SIZES[0]):
    """The picture, and the texts in it."""
    image, texts = render(lambda c: scene.paint_picture(c, c.area, position), size)
    assert inked_share(image) > 0.005
    assert position % 1 or not text_faults(texts, size), position
    return image, [text for text, _ in texts]


@pytest.mark.parametrize("draw", DRAWS.split())
def test_each_draw_moves_and_is_legible(tmp_path, draw):
    scene = scene_of(write_rules(tmp_path, f"drawn = trial.{draw}\ntrial.show('Words.')\nreturn 1"))
    assert look(scene, 0)[0] != look(scene, 0.3)[0] != look(scene, 1)[0]
    assert "Words." in look(scene, 2, SIZES[1])[1]


@pytest.mark.parametrize("file", sorted((RESOURCES / "examples").glob("*.py")), ids=lambda file: file.stem)
def test_the_examples_are_legible_and_end_with_their_measures(file):
    scene = scene_of(file)
    for position in range(scene.replay.end):
        look(scene, position, SIZES[position % 2])
    assert set(scene.replay.labels.values()) <= set(look(scene, scene.replay.end)[1])


def test_the_stage_shows_what_was_drawn(tmp_path):
    scene = scene_of(write_rules(tmp_path, "return trial.integer(1000, 9999) + sum(trial.sample(900, 3))"))
    number, hand = (step.result for step in scene.replay.steps)
    assert look(scene, 1)[1].count(f"{number:,}") == 2, "once where it lands, once in the trail"
    assert {str(card) for card in hand} <= set(look(scene, 2)[1])
    assert f"{number + sum(hand):,}" in look(scene, 3)[1]


def test_a_hundred_thousand_draws_stay_brief_and_legible(tmp_path):
    scene = scene_of(write_rules(tmp_path, "return sum(trial.coin() for _ in range(100_000))"))
    assert scene.timeline.duration <= 20
    texts = look(scene, 100_000)[1]
    earlier = next(text for text in texts if text.endswith(" earlier"))
    assert int(earlier.split()[0].replace(",", "")) + texts.count("H") + texts.count("T") - 1 == 100_000


def test_no_steps_many_measures_long_labels_and_a_failure(tmp_path):
    measures = ", ".join(f'YesNo("m{index}", "Long words " * 30)' for index in range(14))
    scene = scene_of(write_rules(tmp_path, "return (True,) * 14", measures=measures))
    assert "This trial draws nothing." in look(scene, 0)[1] and "6 more" in look(scene, 1)[1]
    scene = scene_of(write_rules(tmp_path, "return trial.die() // 0"))
    assert "rules.py, line 6" in look(scene, 2)[1]
