"""The trial on the stage, and where it stands."""

import math
import time
from collections.abc import Callable
from typing import Any, Protocol

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from chancelab import Replay
from chancelab.model.decisions import By
from chancelab.workers import jobs
from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.state.appearance import Appearance
from chancelab_gui.state.lab import Lab
from chancelab_gui.state.lanes import Lanes
from chancelab_gui.state.notices import Notices
from chancelab_gui.state.tally import LiveTally

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
END = math.inf

_FRAME_MS = 16
_LONGEST_FRAME = 0.1
_REST_SECONDS = 1.0
_STEP_BACK_SECONDS = 0.25


class Diversion(Protocol):
    """What has the stage while the lab `is_playing`."""

    def show(self, position: float | None) -> None: ...

    def start_another(self) -> None: ...


class Player(QObject):
    """A *new* trial is the one after the tally's last. It is counted when it ends or is skipped."""

    changed = Signal()
    """The trial, or how it is being played, changed."""
    moved = Signal()
    ticked = Signal()
    """A frame of play has passed, even if the position rests."""
    joined = Signal(object)
    """A new trial has been counted. Carries its `Replay`."""
    interrupted = Signal()
    """Pause was pressed while the rules were running."""
    failed = Signal(object)
    """A trial ends in a mistake, which has just been reported."""

    def __init__(
        self,
        lab: Lab,
        tally: LiveTally,
        lanes: Lanes,
        appearance: Appearance,
        notices: Notices,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._lab, self._tally, self._lanes = lab, tally, lanes
        self._appearance, self._notices = appearance, notices
        self.games: Diversion | None = None
        self.scene: Scene | None = None
        self.problem: Exception | None = None
        self.stuck = False
        self.trial, self.position, self.speed = 1, 0.0, 1.0
        self.playing = self.repeating = self.loading = self._new = self._touched = False
        self._clock = self._last_frame = self._wanted = 0.0
        self._heading_for: int | None = None
        self._timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        lab.puzzle_changed.connect(self._forget)
        lab.restarted.connect(self.restart)
        tally.changed.connect(self._notice_tally)
        self.restart()

    @property
    def replay(self) -> Replay | None:
        """The trial on the stage, unless another is on its way."""
        return self.scene.replay if self.scene and not self.loading else None

    @property
    def is_new(self) -> bool:
        return self._new

    @property
    def in_tally(self) -> bool:
        return 0 < self.trial <= self._tally.counted

    @property
    def standing(self) -> str:
        """Whether the trial counts."""
        if self._new:
            return "new"
        replay = self.replay
        if self._lab.is_playing:
            return ""
        if replay and replay.measures and self.at_end and self._lab.measures_of(replay) is None:
            return "set aside"
        return "in the tally" if self.in_tally else "not in the tally" if self.trial else "not counted"

    @property
    def at_end(self) -> bool:
        return self.replay is not None and self.position >= self.replay.end

    @property
    def resting_position(self) -> float:
        """The position once the trial has loaded and any step taken by hand is complete."""
        if self.loading:
            return self._wanted
        return self.position if self._heading_for is None else self._heading_for

    @property
    def elapsed(self) -> float:
        """The seconds of play up to here. Unlike the position, they run on while a caption is being read."""
        if self.scene is None:
            return 0.0
        timeline = self.scene.timeline
        in_step = abs(timeline.position(self._clock) - self.position) < 1e-9
        return min(self._clock, timeline.duration) if in_step else timeline.time(self.position)

    @property
    def moving(self) -> bool:
        return self._timer.isActive()

    def restart(self) -> None:
        """Back to the start of trial 1, with nothing counted."""
        self._new = False
        self.show(1, position=None if self._lab.is_playing else 0, new=True)
        self._touched = False

    def show(self, trial: int, position: float | None = None, new: bool = False) -> None:
        """Put a trial on the stage: at rest at `position`, or else playing from its start."""
        if self.games and self._lab.is_playing:
            self.games.show(position)
            return
        self.load(
            jobs.replay, self._lab.experiment, self._lab.seed, trial, trial=trial, position=position, new=new
        )

    def load(
        self,
        job: Callable[..., Any],
        *args: Any,
        trial: int = 0,
        position: float | None = None,
        new: bool = False,
    ) -> None:
        """As `show`, for the replay that a worker's `job` gives. Trial 0 belongs to no run."""
        if self._touched:
            self._count()
        self._halt()
        self.trial, self._new, self._touched, self.loading = trial, new, position is None, True
        self.playing = position is None
        self._wanted, self.problem = position or 0.0, None
        self._lanes["replay"].request(job, *args, on_value=self._accept, on_error=self._fail)
        self.changed.emit()

    def add_one(self) -> None:
        """Play the trial after the tally's last."""
        if self._new and not self._touched:
            self.play()
            return
        self._count()
        self.show(self._tally.counted + 1, new=True)

    def next_trial(self) -> None:
        if self.games and self._lab.is_playing:
            self.games.start_another()
            return
        self._count()
        counted = self._tally.counted
        following = self.trial + 1 if self.trial else counted + 1
        self.show(following, new=following == counted + 1)

    def previous_trial(self) -> None:
        self.show(max(1, self.trial - 1))

    def play(self) -> None:
        if self.at_end and self._goes_on:
            self.next_trial()
            return
        if self.at_end:
            self._move(0)
        self.playing, self._touched, self._heading_for = True, True, None
        self._resume()

    def pause(self) -> None:
        """Stop playing. A step under way finishes first, so that no die hangs in the air."""
        if self.stuck or (self.loading and self.playing and not self._lab.puzzle.origin.trusted):
            self.interrupted.emit()
        if self.loading and self.playing and self._wanted == 0:
            self._lanes["replay"].cancel()  # Rules that never end must be stoppable.
            self.loading, self.scene = False, None
        self.playing = False
        self._glide(math.ceil(self.position))

    def toggle(self) -> None:
        if self.stuck:
            self.pause()
        elif self.scene is None and not self.loading:
            self.show(self.trial or 1, new=self._new)
        elif self.playing:
            self.pause()
        else:
            self.play()

    def step(self) -> None:
        self._step(+1)

    def step_back(self) -> None:
        self._step(-1)

    def seek(self, position: float) -> None:
        """Jump to a position and rest there."""
        self._halt()
        self._touched = True
        if self.loading:
            self._wanted = position
        else:
            self._move(position)
        self.changed.emit()

    def scrub(self, seconds: float) -> None:
        """Jump to an instant of play."""
        if self.scene:
            self._clock = seconds
            self.seek(self.scene.timeline.position(seconds))

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.changed.emit()

    def change_speed(self, steps: int) -> None:
        self.set_speed(SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)])

    def set_repeating(self, repeating: bool) -> None:
        """Whether play goes on trial after trial."""
        self.repeating = repeating
        if repeating and not self.playing:
            self.toggle()
        self.changed.emit()

    def close(self) -> None:
        self._halt()

    @property
    def _goes_on(self) -> bool:
        return self.repeating and not self._lab.is_playing

    def _step(self, direction: int) -> None:
        if self.replay is None:
            if self.loading:
                self.seek(max(0, self._wanted + direction))
            return
        if self._heading_for is not None:
            self._move(self._heading_for)
        self.playing, self._touched = False, True
        here = math.floor(self.position) if direction > 0 else math.ceil(self.position)
        self._glide(min(max(here + direction, 0), self.replay.end))

    def _glide(self, position: int) -> None:
        if self.replay is None or self._appearance.reduced_motion or position == self.position:
            self._halt()
            if self.replay:
                self._move(position)
            self.changed.emit()
            return
        self._heading_for = position
        self._resume()

    def _resume(self) -> None:
        if self.scene and not self.loading:
            self._clock, self._last_frame = self.scene.timeline.time(self.position), time.perf_counter()
            self._timer.start()
        self.changed.emit()

    def _halt(self) -> None:
        self._timer.stop()
        self.playing, self._heading_for = False, None

    def _tick(self) -> None:
        assert self.scene
        now, timeline = time.perf_counter(), self.scene.timeline
        seconds, self._last_frame = min(now - self._last_frame, _LONGEST_FRAME) * self.speed, now
        goal = self._heading_for
        if goal is None:
            self._clock += seconds
            position = timeline.position(self._clock)
            self._move(math.floor(position) if self._appearance.reduced_motion else position)
            self.ticked.emit()
            if self._clock < timeline.duration + _REST_SECONDS * self._goes_on:
                return
            if self._goes_on:
                self.next_trial()
                return
        elif goal > self.position:
            # A step taken by hand is worth watching even where play would hurry past it.
            self._move(min(goal, self.position + seconds / max(timeline.step_seconds(self.position), 0.45)))
        else:
            self._move(max(goal, self.position - seconds / _STEP_BACK_SECONDS))
        if goal is None or goal == self.position:
            self._halt()
            self.changed.emit()

    def _move(self, position: float) -> None:
        if self.scene is None:
            return
        position = min(max(position, 0), self.scene.replay.end)
        if position != self.position:
            self.position = position
            self.moved.emit()
        if self.at_end:
            self._count()

    def _count(self) -> None:
        if self._new:
            self._new = False
            self._tally.add(1)
            if self.replay:
                self.joined.emit(self.replay)
            self.changed.emit()

    def _notice_tally(self) -> None:
        # A batch or a run takes it along, and a tally that is cut back leaves it behind.
        if self._new and self._tally.goal != self.trial - 1:
            self._new = False
            self.changed.emit()

    def _accept(self, replay: Replay) -> None:
        if self.scene and not self.loading:
            self.scene.replay = replay  # The same trial again, now with its outlook.
            self.changed.emit()
            return
        self.loading, self.scene, self.position, self._clock = False, None, 0.0, 0.0
        exhibit = self._lab.exhibit
        self.scene = Scene((exhibit.game_stage if replay.match else None) or exhibit.stage, replay)
        if replay.match and self.playing:  # It goes on from the choice that has just been made.
            made = (each for each in replay.decisions if each.by is By.PERSON and each.choice is not None)
            self._wanted = max((each.position for each in made), default=0)
        if replay.notes:
            self._notices.note("trial", replay.notes)
        if (failure := replay.failure) and (self._new or not self.playing):
            self._new = False
            self._notices.report(failure)
            self.failed.emit(failure)
        self._move(self._wanted)
        if self.playing:
            self._resume()
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self._halt()
        if self.loading:
            self.loading, self.scene, self._new, self.problem = False, None, False, error
        self.changed.emit()
        self._notices.report(error)

    def _forget(self) -> None:
        """An edit leaves the old picture until the new one is there, so that the stage does not blink."""
        self._halt()
        self.loading = True  # Until the restart, the old trial must not pass for one of the new rules.
        if not self._lab.edited:
            self.scene, self.position = None, 0.0
