"""What the RISK stages and Explain pages show, beyond the contract that every puzzle keeps."""

import pytest
from support.pictures import explain_pages, pixels, render, text_faults

import chancelab
from chancelab.library.featured._risk import Invaded, Paired
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import SMALLEST
from chancelab_gui.drawing.stage import Moment
from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.drawing.typeset import typeset
from chancelab_gui.library import exhibit_of
from chancelab_gui.library.featured.risk.chances import rough_percent, tex_chance, whole_percent
from chancelab_gui.library.featured.risk.tray import changed_faces

pytestmark = pytest.mark.usefixtures("qapp")
SIZE = (660, 240)
LARGE_DICE = {"attack_dice": 4, "defence_dice": 4, "attack_sides": 12, "defence_sides": 12}


def scene_of(puzzle, trial=1, **params):
    experiment = chancelab.experiment(puzzle, **params)
    return Scene(exhibit_of(experiment.puzzle).stage, experiment.replay(7, trial))


def drawn(scene, position, hurried=False):
    return render(lambda c: scene.stage.paint(c, Moment.of(scene.replay, position, hurried)), SIZE)


def words(scene, position):
    return [text for text, _ in drawn(scene, position)[1]]


def rounds(scene):
    return [(at, step) for at, step in enumerate(scene.replay.steps, 1) if isinstance(step, Paired)]


@pytest.mark.parametrize("ties", ["defender", "attacker"])
@pytest.mark.parametrize("modifier", ["none", "bunker", "ammo-shortage", "fortification"])
def test_each_loss_is_marked_on_the_side_that_takes_it(modifier, ties):
    scene = scene_of("risk", attackers=16, defenders=16, defence_dice=4, modifier=modifier, ties=ties)
    for position, step in rounds(scene):
        texts = drawn(scene, position)[1]
        marks = [place.center().x() < SIZE[0] / 2 for text, place in texts if text == "−1"]
        assert (marks.count(True), marks.count(False)) == (step.attacker_losses, step.defender_losses)
        assert {str(step.attackers), str(step.defenders)} <= {text for text, _ in texts}
        assert sorted(changed_faces(scene.replay.params, step), reverse=True) == list(step.defence)
        assert any(text.startswith("was ") for text, _ in texts) == (step.defence != step.natural)
        assert not text_faults(texts, SIZE)


def test_a_defender_who_chooses_rolls_after_the_attack_has_landed():
    scene = scene_of("risk", defence="threshold", attack_sides=8, defence_sides=8)
    faces = [(text, place) for text, place in drawn(scene, 0.4)[1] if text in "12345678"]
    assert [int(text) for text, _ in faces] == list(scene.replay.steps[0].attack)
    assert all(place.right() < SIZE[0] / 2 for _, place in faces)


def test_large_armies_the_reserve_and_the_round_are_labelled():
    scene = scene_of("risk", attackers=1000, defenders=3, stop_at=10)
    assert {"990", "one pawn is 25 armies", "+ 10 held back"} <= set(words(scene, 0))
    assert scene.heading(1) == f"Trial 1 · round 1 of {scene.replay.measures['rounds']}"


def test_a_fast_forward_does_not_flicker():
    scene = scene_of("risk", attackers=1000, defenders=1000)
    frames = [pixels(drawn(scene, position, hurried=True)[0]) for position in (900.3, 901.6, 903.2)]
    assert all((frame != frames[0]).any(axis=2).mean() < 0.015 for frame in frames)


@pytest.mark.parametrize(("puzzle", "failure"), [("risk", "Held"), ("risk-campaign", "Halted")])
def test_the_result_is_announced_at_the_end_and_not_before(puzzle, failure):
    seen = set()
    for trial in range(1, 9):
        scene = scene_of(puzzle, trial)
        result = "Conquered" if scene.replay.measures["conquered"] else failure
        assert result in words(scene, scene.replay.end)
        assert result not in words(scene, scene.replay.end - 1)
        seen.add(result)
    assert len(seen) == 2


def test_the_campaign_keeps_its_chances_back_while_answers_are_hidden():
    scene = scene_of("risk-campaign")
    assert f"{chancelab.experiment('risk-campaign').exact()['conquered'].mean:.1%}" in words(scene, 0)
    scene.stage.answers_shown = False
    assert not any("%" in text for text in words(scene, 0))


def test_a_long_row_follows_the_army():
    scene = scene_of("risk-campaign", attackers=200, territories=[1] * 42, stop_at=3, modifier="bunker")
    for position, step in enumerate(scene.replay.steps, 1):
        if isinstance(step, Invaded):
            texts = drawn(scene, position)[1]
            row = [text for text, place in texts if place.top() > 0.65 * SIZE[1]]
            assert {str(step.territory + 1), str(step.attackers)} <= set(row)
            assert not text_faults(texts, SIZE)


@pytest.mark.parametrize(
    ("puzzle", "params"),
    [
        ("risk", {"attackers": 1, "defenders": 1}),
        ("risk", {"attackers": 200, "defenders": 50}),
        ("risk", {"attack_sides": 2, "modifier": "fortification"}),
        ("risk", {"defence_sides": 2, "ties": "attacker", "modifier": "ammo-shortage", "defence_dice": 1}),
        ("risk", {"attackers": 1000, "defenders": 1000, "defence": "optimal", **LARGE_DICE}),
        ("risk-round", {"attack_sides": 2, "modifier": "fortification"}),
        ("risk-round", LARGE_DICE),
        ("risk-campaign", {"attack_sides": 2, "modifier": "fortification"}),
        ("risk-campaign", {"attackers": 1000, "territories": [1000], "defence": "optimal", **LARGE_DICE}),
    ],
)
def test_explain_copes_with_one_sided_and_unsolvable_rules(puzzle, params):
    experiment = chancelab.experiment(puzzle, **params)
    data = exhibit_of(experiment.puzzle).explain_data(experiment.values)
    pages = exhibit_of(experiment.puzzle).explain(Facts(experiment.values, {}, data))
    assert pages
    for page in pages:
        assert not text_faults(render(page.picture, tuple(map(int, SMALLEST)))[1], SMALLEST), page.title
    assert all("<path" in svg for svg in typeset(pages[-1].formulas).values())


def test_explain_fills_in_the_classic_numbers():
    formulas = " ".join(f for page in explain_pages(chancelab.experiment("risk")) for f in page.formulas)
    assert all(known in formulas for known in (r"\frac{15}{36}", r"\frac{2890}{7776}", r"\approx 0.5676"))
    choice = explain_pages(chancelab.experiment("risk-round", attack_dice=1))[-1].text
    assert "58.3%" in choice and "74.5%" in choice and "two dice are the better" in choice


def test_short_chances_claim_no_false_certainty():
    assert [rough_percent(*pair) for pair in ((1.0, 1e-30), (1, 0), (1e-30, 1))] == [
        ">99.9%",
        "100%",
        "<0.1%",
    ]
    assert [whole_percent(*pair) for pair in ((0.996, 0.004), (0.005, 0.995), (0, 1))] == [">99", "<1", "0"]
    assert tex_chance(1.0, 2.7e-22) == r"\approx 1 - 2.7 \times 10^{-22}"
