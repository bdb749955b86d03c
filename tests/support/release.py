"""What releases left with their users."""

import dataclasses
import json

import pytest

from support.truth import DATA

RELEASE = DATA / "release-1.0"


def released(name):
    return json.loads((RELEASE / name).read_text(encoding="utf-8"))


def assert_still_holds(now, then, place="the top"):
    """`now` has all that `then` had. An object may have gained keys, and a float's last bits may differ."""
    if isinstance(then, dict):
        assert then.keys() <= now.keys(), place
        for key, value in then.items():
            assert_still_holds(now[key], value, f"{place}, {key}")
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for index, (mine, theirs) in enumerate(zip(now, then, strict=True)):
            assert_still_holds(mine, theirs, f"{place}, {index}")
    elif isinstance(then, float):
        assert now == pytest.approx(then, rel=1e-10, abs=1e-12), place
    else:
        assert (now, type(now)) == (then, type(then)), place


def assert_same_trials(experiment, then):
    """`then` is an entry of puzzles.json or examples.json."""
    assert experiment.statement.story == then["story"]
    for trial in then["trials"]:
        replay = experiment.replay(7, trial["trial"])
        assert dict(replay.measures) == pytest.approx(trial["measures"], rel=1e-11, abs=1e-11)
        assert (len(replay.steps), replay.verdict) == (trial["steps"], trial["verdict"])
    run = experiment.simulate(300, 7)
    assert {name: list(run[name].histogram.counts) for name in then["counts"]} == then["counts"]


def what_it_gives(slide):
    """All that a slide holds, with its tally and its trial, as JSON would have them."""
    experiment = slide.experiment()
    run = experiment.simulate(slide.trials, slide.seed)
    choices = slide.view.choices or None
    replay = experiment.replay(slide.seed, slide.view.game or slide.trial, choices=choices)
    found = {
        **dataclasses.asdict(dataclasses.replace(slide, puzzle=experiment.puzzle.title)),
        "rejected": run.rejected,
        "counts": {name: estimate.histogram.counts for name, estimate in run.items()},
        "measures": dict(replay.measures),
        "steps": len(replay.steps),
    }
    return json.loads(json.dumps(found))
