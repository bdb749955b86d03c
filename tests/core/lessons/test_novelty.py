"""A lesson needs format 2 only for the parameters and values that format 1 lacks."""

import tomllib

import pytest
from support.release import released

import chancelab
from chancelab import lessons


def written(experiment, **view):
    slide = lessons.Slide.of(experiment, view=lessons.View(**view))
    text = lessons.dumps(lessons.Lesson("", [slide]))
    assert lessons.loads(text).slides[0].experiment() == experiment
    return tomllib.loads(text)


def test_a_battle_that_uses_nothing_new_has_only_the_released_parameters():
    lesson = written(chancelab.experiment("risk", attackers=1000, rules="capital+zombies"), tab="odds")
    assert lesson["format"] == 1
    assert (
        lesson["experiment"][0]["params"].keys()
        == released("commands/list.json")["list risk"]["params"].keys()
    )


@pytest.mark.parametrize(
    ("puzzle", "params", "view", "oldest"),
    [
        ("risk", {"retreat_at": 2}, {}, 2),
        ("risk", {"rules": "wall"}, {}, 2),
        ("risk", {"defenders": 1001}, {}, 2),
        ("risk", {}, {"sweep": ("attackers=1..30", "rules=classic,capital")}, 1),
        ("risk", {}, {"sweep": ("retreat_at=0..3",)}, 2),
        ("risk", {}, {"sweep": ("attackers=10,2000",)}, 2),
        ("risk", {}, {"sweep": ("rules=classic,capital+bunker",)}, 2),
        ("risk", {}, {"sweep": ("rules=classic,zombies",)}, 2),
        ("risk-round", {}, {"sweep": ("rules=classic,capital+bunker",)}, 2),
        ("risk-campaign", {}, {"tab": "territories"}, 1),
        ("risk-campaign", {"territories": [3, 1001]}, {}, 2),
        ("risk-campaign", {"own_rules": "2:capital+wall"}, {"tab": "odds"}, 2),
    ],
)
def test_the_oldest_format_that_holds_it(puzzle, params, view, oldest):
    assert written(chancelab.experiment(puzzle, **params), **view)["format"] == oldest
