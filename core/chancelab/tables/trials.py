"""One CSV row per trial, for homework."""

import csv
import io
import time
from collections.abc import Callable, Iterator
from os import PathLike
from pathlib import Path

from chancelab.disk.saving import replacing
from chancelab.experiments import Experiment
from chancelab.model.ending import Ending
from chancelab.model.measures import Category
from chancelab.parsing import parse_seed, parse_whole
from chancelab.runners.conditions import has_conditions
from chancelab.tables.writers import spreadsheet_encoding, spreadsheet_text

MAX_TRIAL_ROWS = 1_000_000
"""About as many rows as a spreadsheet holds."""

_PROGRESS_SECONDS = 0.05


def parse_rows(trials: object) -> int:
    return parse_whole(trials, "For one row per trial, the number of trials", 1, MAX_TRIAL_ROWS)


def trial_rows(experiment: Experiment, seed: int, trials: int) -> Iterator[tuple[int, bytes]]:
    """The CSV file of `save_trials` piece by piece, each piece with the number of rows done."""
    seed, trials = parse_seed(seed), parse_rows(trials)
    measures = experiment.rules.measures
    conditional = has_conditions(experiment.rules)
    header = [
        "trial",
        *(spreadsheet_text(measure.name) for measure in measures),
        *["set aside"] * conditional,
    ]
    words = {m.name: list(map(spreadsheet_text, m.names)) for m in measures if isinstance(m, Category)}
    encoding = spreadsheet_encoding("".join(header + [word for each in words.values() for word in each]))
    text, due = io.StringIO(), 0.0
    writer = csv.writer(text)
    writer.writerow(header)
    for number in range(1, trials + 1):
        played = experiment.rules.trial(seed, number)
        outcome = dict(played.measures)
        if played.finished:
            outcome |= {name: each[outcome[name]] for name, each in words.items()}
        aside = [int(played.ending is Ending.SET_ASIDE)] * conditional
        writer.writerow([number, *(outcome.get(measure.name) for measure in measures), *aside])
        if number == trials or time.monotonic() >= due:
            yield number, text.getvalue().encode(encoding)
            text.seek(0)
            text.truncate()
            encoding, due = "utf-8", time.monotonic() + _PROGRESS_SECONDS


def save_trials(
    experiment: Experiment,
    seed: int,
    trials: int,
    path: str | PathLike[str],
    progress: Callable[[int], object] | None = None,
) -> None:
    """Write the measures of trials 1 to `trials`: yes and no as 1 and 0, and empty cells if unfinished.

    Rules that use `trial.given` get a last column, with 1 for a trial set aside. Its other cells are empty.
    `progress` is called now and then with the rows done, and may raise to cancel, which leaves no file.
    """
    with replacing(Path(path)) as draft, draft.open("wb") as file:
        for done, piece in trial_rows(experiment, seed, trials):
            file.write(piece)
            if progress:
                progress(done)
