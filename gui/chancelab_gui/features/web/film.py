"""One trial on its stage, frame by frame, with the words that go with each."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from chancelab_gui.drawing.kit import Box
from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.drawing.theme import Theme
from chancelab_gui.features.export.steps import Steps
from chancelab_gui.features.web.recorder import Recorder, Register

PICTURE = Box(0, 0, 764, 312)
"""The room that the stage has in an exported picture."""

FULL_RATE = 30

_HURRIED_STOPS = 3
"""Of the steps that fly by, this many times the frame rate can be stopped at."""

MOTION, STOP, ASIDE = range(3)
"""The kinds of shot. One `ASIDE` is a stop that play passes over."""


class Shot(NamedTuple):
    """The picture has been moving towards it `since` that time."""

    since: float
    time: float
    position: float
    kind: int


class Film(NamedTuple):
    """`data` is what `resources/web/stage.js` reads. It took so many frames and marks to draw."""

    data: dict[str, Any]
    frames: int
    marks: int


def shots(scene: Scene, rate: float) -> list[Shot]:
    """At about `rate` a second while anything moves, and at the end of each step."""
    timeline, found, end = scene.timeline, [Shot(0, 0, 0, STOP)], scene.replay.end
    hurried = timeline.hurried_steps()
    for step in np.flatnonzero(~hurried).tolist():
        start, seconds = timeline.time(step), timeline.step_seconds(step)
        parts = max(1, round(seconds * rate))
        for at in range(1, parts + 1):
            times = (start + seconds * (at - back) / parts for back in (1, 0))
            found.append(Shot(next(times), next(times), step + at / parts, MOTION if at < parts else STOP))
    for tick in range(1, math.ceil(timeline.duration * rate)):
        if timeline.hurried(position := timeline.position(tick / rate)):
            found.append(Shot((tick - 1) / rate, tick / rate, position, MOTION))
    passed = np.flatnonzero(hurried) + 1
    for step in passed[:: -(math.ceil(len(passed) / (_HURRIED_STOPS * rate)) or 1)].tolist():
        found.append(Shot(timeline.time(step), timeline.time(step), step, ASIDE if step < end else STOP))
    return sorted((each for each in found if each.position <= end), key=lambda shot: shot.position)


def _picture(recorder: Recorder, scene: Scene, position: float) -> int:
    return recorder.frame(partial(scene.paint_picture, box=PICTURE, position=position))


def tells(scene: Scene, theme: Theme) -> bool:
    """Whether its stage draws anything that must wait until the answer is revealed."""
    recorder, shown = Recorder(PICTURE.w, PICTURE.h, theme), scene.stage.answers_shown
    frames = set()
    for scene.stage.answers_shown in (not shown, shown):
        frames.add(tuple(_picture(recorder, scene, scene.replay.end * share) for share in (0, 0.5, 1)))
    return len(frames) > 1


def filming(scene: Scene, theme: Theme, rate: float = FULL_RATE) -> Steps[Film]:
    recorder, words, rows = Recorder(PICTURE.w, PICTURE.h, theme), Register(), []
    wanted = shots(scene, rate)
    for done, (since, time, position, kind) in enumerate(wanted):
        said = (words[each(position)] for each in (scene.heading, scene.caption, scene.chance))
        rows.append([round(time, 3), math.floor(position), kind, _picture(recorder, scene, position), *said])
        rows[-1].append(round(time - since, 3))
        yield done / len(wanted)
    return Film({"reel": recorder.reel(), "words": list(words), "shots": rows}, len(rows), recorder.drawn)
