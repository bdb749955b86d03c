"""The replay of a puzzle file as a window needs it, whether or not the trial fails."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from chancelab import stream
from chancelab.errors import RulesError
from chancelab.files.recording import RecordingTrial
from chancelab.replay import Replay, play_out

if TYPE_CHECKING:
    from chancelab.experiments import Experiment


@dataclass(frozen=True)
class FileReplay(Replay):
    """`labels` are those of the measures, which an outline may lack. A `failure` ends the steps early."""

    labels: Mapping[str, str] = field(default_factory=dict)
    failure: RulesError | None = None


def failure_of(replay: Replay) -> RulesError | None:
    return replay.failure if isinstance(replay, FileReplay) else None


def replay_file(experiment: "Experiment", seed: int, trial: int, outlook: bool = False) -> FileReplay:
    """Raises only for a mistake outside the trial, such as one in `prepare`."""
    try:
        replay = experiment.replay(seed, trial, outlook=outlook)
    except RulesError as error:
        if error.trial is None or outlook:
            raise
        failure = RulesError(error.cause, error.file, error.line, error.trial)
    else:
        return FileReplay(**vars(replay), labels=experiment.statement.labels)
    shown = RecordingTrial(stream.trial_state(seed, trial), experiment.puzzle.draw_cap, experiment.values)
    with suppress(RulesError):
        play_out(experiment, shown, trial)
    opening, verdict = "This trial ends in a mistake.", "The rules fail here, so the trial has no result."
    steps = tuple(shown.steps)
    return FileReplay(
        seed, trial, experiment.values, steps, {}, opening, verdict, shown.skipped, failure=failure
    )
