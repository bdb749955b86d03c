"""Every stage's closing words and numbers agree with the measures of its trial."""

from collections import Counter
from types import SimpleNamespace

import pytest
from support.claims import assert_claimed
from support.expected import CLOSINGS
from support.pictures import painted_words

import chancelab
from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.library import exhibit_of

SEED, TRIALS, PAINTED, SIZE = 2026, 40, 3, (1000, 440)


def assert_closes_with(scene, verdict, claims):
    words = painted_words(lambda c: scene.paint(c, scene.replay.end), SIZE)
    stage, _, caption = words.rpartition("|")
    assert_claimed(verdict, caption, whole=True)
    assert claims
    for claim in claims:
        assert_claimed(claim, stage, whole=True)


@pytest.mark.parametrize("puzzle", chancelab.puzzles())
def test_the_stage_and_the_verdict_tell_what_was_measured(qapp, puzzle):
    assert puzzle in CLOSINGS, "say in support/expected how its trials end"
    expect, cases, endings = CLOSINGS[puzzle]
    seen = set()
    for case in cases:
        experiment, kinds = chancelab.experiment(puzzle, **case), Counter()
        for trial in range(1, TRIALS + 1):
            replay = experiment.replay(SEED, trial)
            kind, verdict, *claims = expect(replay.params, SimpleNamespace(**replay.measures), replay.steps)
            kinds[kind] += 1
            if kinds[kind] <= PAINTED:
                assert_closes_with(Scene(exhibit_of(experiment.puzzle).stage, replay), verdict, claims)
        seen |= set(kinds)
    assert len(seen) == endings, seen
