"""Stages and pages call certain just what is certain, and leave symbols in their own case."""

import re

import pytest
from support.pictures import explain_pages, painted_words

import chancelab
from chancelab_gui.drawing.stage.general import paint_problem
from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.library import exhibit_of

pytestmark = pytest.mark.usefixtures("qapp")
SIZE = (1000, 440)
HARMLESS_DIE = {"attack_sides": 2, "defence_sides": 2, "modifier": "ammo-shortage", "ties": "attacker"}
"""Rules under which a lone defending die can never win."""


def stage_words(experiment, at_the_end=False):
    scene = Scene(exhibit_of(experiment.puzzle).stage, experiment.replay(2026, 1))
    return painted_words(lambda c: scene.paint(c, scene.replay.end * at_the_end), SIZE)


@pytest.mark.parametrize(("rules", "shown"), [(HARMLESS_DIE, "100%"), ({}, ">99.9%")])
def test_a_campaign_is_called_certain_only_if_it_is(rules, shown):
    campaign = chancelab.experiment(
        "risk-campaign", attackers=90, territories=[1, 2], defence_dice=1, **rules
    )
    assert (campaign.exact()["conquered"].complement == 0) == (shown == "100%")
    assert re.findall(r"[^|]*%", stage_words(campaign)) == [shown, shown]


@pytest.mark.parametrize(("rules", "shown"), [(HARMLESS_DIE, "100%"), ({}, "41.7%")])
def test_one_army_against_one_is_called_certain_only_if_it_is(rules, shown):
    battle = chancelab.experiment("risk", attackers=1, defenders=1, **rules)
    assert (battle.exact()["conquered"].complement == 0) == (shown == "100%")
    assert f"conquest stays at {shown}." in explain_pages(battle)[-1].text


@pytest.mark.parametrize("puzzle", chancelab.puzzles())
def test_no_stage_or_page_has_a_greek_capital(puzzle):
    experiment = chancelab.experiment(puzzle)
    words = [stage_words(experiment), stage_words(experiment, at_the_end=True)]
    for page in explain_pages(experiment) if exhibit_of(experiment.puzzle).explain else ():
        words += [page.title, page.text, painted_words(page.picture, (560, 420))]
    assert not re.findall("[Α-Ω]", " ".join(words))


def test_a_mistake_that_begins_with_a_symbol_keeps_it():
    mistake = chancelab.RulesError("π is not a whole number.", "circle.py", 3)
    assert painted_words(lambda c: paint_problem(c, c.area, mistake), SIZE).endswith(
        "|π is not a whole number."
    )
