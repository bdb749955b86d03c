"""What `sweep` prints."""

from collections.abc import Mapping, Sequence
from typing import Any

from chancelab import Puzzle, wording
from chancelab.sweep import At, Point, Sweep, SweepResult
from chancelab.sweep.ranges import declaration
from chancelab.tables import worded
from chancelab_gui.cli.json_output import inquiry_fields, print_document
from chancelab_gui.cli.output import console, plain, print_table, print_title, print_warnings, say, warn


def print_sweep(puzzle: Puzzle, result: SweepResult) -> None:
    sweep = result.sweep
    detail = (
        f"{wording.plural(sweep.trials, 'trial')} at each point, seed {sweep.seed}" if sweep.trials else ""
    )
    given = sweep.inquiry.given and f"given {sweep.inquiry.given}"
    print_title(puzzle, sweep.params, ", ".join(filter(None, [detail, given])))
    for name in sweep.measures:
        label = worded.sweep_label(sweep, name)
        if sweep.kind == "heatmap":
            _print_grid(result, name, label, exact=True)
            _print_grid(result, name, label, exact=False)
        else:
            _print_curves(result, name)
    _print_notes(result)
    print_warnings(worded.sweep_warnings(result))


def _print_curves(result: SweepResult, name: str) -> None:
    table = worded.worded_curves(result, name)
    rows = [(*row[:-4], plain(row[-4], "cyan"), *row[-3:]) for row in table.rows]
    print_table(table.columns, rows, table.title, right=range(len(table.columns)))


def _print_grid(result: SweepResult, name: str, heading: str, exact: bool) -> None:
    """The first range runs down and the second across, in as many blocks as the screen needs."""
    down, across = result.sweep.ranges
    text = worded.exact_at if exact else worded.estimate_at
    cells = {at: text(point, name) for at, point in result.points.items()}
    if not any(cells.values()):
        return
    corner = f"{worded.range_heading(down)} \\ {worded.range_heading(across)}"
    widest = max(map(len, [*cells.values(), *across.labels])) + 3
    block = max(1, (console().width - max(map(len, [corner, *down.labels]))) // widest)
    title = f"{heading}: {'exact' if exact else 'estimate'}"
    for first in range(0, len(across), block):
        shown = range(len(across))[first : first + block]
        rows = [
            (plain(label, "bold"), *(cells[row, column] or worded.MISSING for column in shown))
            for row, label in enumerate(down.labels)
        ]
        columns = [corner, *(across.labels[column] for column in shown)]
        print_table(columns, rows, "" if first else title, right=range(len(columns)))


def _print_notes(result: SweepResult) -> None:
    if notes := worded.sweep_remarks(result, "--json gives the reason for every gap."):
        say()
        say("\n".join(notes), "dim")


def print_sweep_json(puzzle: Puzzle, result: SweepResult, names: Sequence[str]) -> None:
    """Each field of a measure is a list, in the order of `points`."""
    sweep, points = result.sweep, result.points
    measures = {}
    for name in names:
        samples = [point.estimates.get(name) for point in points.values()]
        answers = [point.exact.get(name) for point in points.values()]
        measures[name] = {
            "exact": [answer and answer.mean for answer in answers],
            "mean": [sample and sample.mean for sample in samples],
            "stderr": [sample and sample.stderr for sample in samples],
            "interval": [sample and sample.interval for sample in samples],
            "unsolved": [point.unsolved.get(name) for point in points.values()],
        }
    for words in worded.sweep_warnings(result):
        warn(words)
    print_document(
        {
            "puzzle": puzzle.id,
            "params": _plain(puzzle, sweep.params),
            "measures": measures,
            "ranges": [each.text for each in sweep.ranges],
            "shape": sweep.shape,
            "seed": sweep.seed,
            "trials": sweep.trials,
            "points": [_point_fields(puzzle, sweep, at, point) for at, point in points.items()],
            "notes": result.notes,
            **inquiry_fields(sweep.inquiry),
        }
    )


def _plain(puzzle: Puzzle, values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: declaration(puzzle, name).plain(value) for name, value in values.items()}


def _point_fields(puzzle: Puzzle, sweep: Sweep, at: At, point: Point) -> dict[str, Any]:
    params = _plain(puzzle, sweep.settings(at))
    return {
        "params": params,
        "seed": sweep.seed_at(at),
        "unfinished": point.unfinished,
        "rejected": point.rejected,
        "gap": point.gap or None,
        "disagreements": point.wrong,
    }
