"""What `sweep` prints."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from chancelab import Amount, Puzzle, YesNo, wording
from chancelab.model.agreement import warning
from chancelab.model.measures import mean_label
from chancelab.sweep import At, Point, Range, Sweep, SweepResult
from chancelab.sweep.ranges import declaration
from chancelab_gui.cli.json_output import inquiry_fields, print_document
from chancelab_gui.cli.output import console, plain, print_table, print_title, print_warnings, say, warn

_MISSING = "–"
_MOST_REASONS = 5


def print_sweep(puzzle: Puzzle, result: SweepResult) -> None:
    sweep = result.sweep
    detail = (
        f"{wording.plural(sweep.trials, 'trial')} at each point, seed {sweep.seed}" if sweep.trials else ""
    )
    given = sweep.inquiry.given and f"given {sweep.inquiry.given}"
    print_title(puzzle, sweep.params, ", ".join(filter(None, [detail, given])))
    for name in sweep.measures:
        label = mean_label((YesNo if name in sweep.chances else Amount)(name), sweep.labels[name])
        if sweep.kind == "heatmap":
            _print_grid(result, name, label, exact=True)
            _print_grid(result, name, label, exact=False)
        else:
            _print_curves(result, name, label)
    _print_notes(result)
    print_warnings(_warnings(result))


def _warnings(result: SweepResult) -> list[str]:
    """One for each measure, shown or not, that disagrees with its exact value anywhere."""
    sweep, warnings = result.sweep, []
    for name, label in sweep.labels.items():
        if places := [at for at, point in result.points.items() if name in point.wrong]:
            first = zip(sweep.ranges, places[0], strict=True)
            where = " ".join(f"{_heading(each)}={each.labels[index]}" for each, index in first)
            more = f" and {wording.plural(len(places) - 1, 'more point')}" if places[1:] else ""
            warnings.append(warning(f"{label}, at {where}{more}", result.points[places[0]].wrong[name]))
    return warnings


def _heading(each: Range) -> str:
    return ", ".join(each.names)


def _exact_text(point: Point, name: str) -> str:
    return wording.exact_text(point.exact[name]) if name in point.exact else ""


def _estimate_text(point: Point, name: str) -> str:
    return wording.estimate_text(point.estimates[name]) if name in point.estimates else ""


def _print_curves(result: SweepResult, name: str, label: str) -> None:
    ranges, conditional = result.sweep.ranges, bool(result.rejected)
    rows = []
    for at in sorted(result.points, key=lambda at: at[::-1]):
        point = result.points[at]
        place = [each.labels[index] for each, index in zip(ranges, at, strict=True)]
        missing = "" if name in point.exact or name in point.estimates else _MISSING
        interval = wording.interval_text(point.estimates[name]) if name in point.estimates else ""
        rows.append(
            (
                *place[::-1],
                plain(_exact_text(point, name) or missing, "cyan"),
                _estimate_text(point, name),
                interval,
                f"{point.rejected:,}" if conditional else "",
            )
        )
    columns = [*map(_heading, ranges[::-1]), "Exact", "Estimate", "95% interval", "Set aside"]
    print_table(columns, rows, label, right=range(len(columns)))


def _print_grid(result: SweepResult, name: str, heading: str, exact: bool) -> None:
    """The first range runs down and the second across, in as many blocks as the screen needs."""
    down, across = result.sweep.ranges
    text = _exact_text if exact else _estimate_text
    cells = {at: text(point, name) for at, point in result.points.items()}
    if not any(cells.values()):
        return
    corner = f"{_heading(down)} \\ {_heading(across)}"
    widest = max(map(len, [*cells.values(), *across.labels])) + 3
    block = max(1, (console().width - max(map(len, [corner, *down.labels]))) // widest)
    title = f"{heading}: {'exact' if exact else 'estimate'}"
    for first in range(0, len(across), block):
        shown = range(len(across))[first : first + block]
        rows = [
            (plain(label, "bold"), *(cells[row, column] or _MISSING for column in shown))
            for row, label in enumerate(down.labels)
        ]
        columns = [corner, *(across.labels[column] for column in shown)]
        print_table(columns, rows, "" if first else title, right=range(len(columns)))


def _print_notes(result: SweepResult) -> None:
    points = result.points.values()
    reasons = Counter(
        reason
        for point in points
        for reason in dict.fromkeys(
            point.reason(name) for name in result.sweep.measures if name not in point.wrong
        )
        if reason
    )
    notes = [
        f"{wording.plural(count, 'point')}: {reason}" for reason, count in reasons.most_common(_MOST_REASONS)
    ]
    if len(reasons) > _MOST_REASONS:
        notes.append("--json gives the reason for every gap.")
    if result.rejected:
        trials = sum(point.trials for point in points)
        notes.append(f"Set aside: {result.rejected:,} of {trials:,} trials. The estimates are over the rest.")
    if unfinished := sum(point.unfinished for point in points):
        notes.append(f"Unfinished: {wording.plural(unfinished, 'trial')}. The estimates are over the rest.")
    if notes:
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
    for words in _warnings(result):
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
