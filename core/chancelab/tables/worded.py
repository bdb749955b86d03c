"""Results rounded and put in words, as the command line and notebooks show them."""

from collections import Counter
from collections.abc import Mapping, Sequence

from chancelab import wording
from chancelab.experiments import Experiment
from chancelab.model.agreement import warning
from chancelab.model.exact import Exact
from chancelab.model.measures import Amount, YesNo, is_averaged, mean_label
from chancelab.model.results import Run
from chancelab.model.sheet import titles_of
from chancelab.model.sheet_view import Line, lines_of, overview
from chancelab.model.strategy import Strategy
from chancelab.runners.count.results import Enclosure
from chancelab.sweep import Point, Range, Sweep, SweepResult
from chancelab.tables.table import Table

MISSING = "–"
_MOST_REASONS = 5


def mean_labels(experiment: Experiment) -> dict[str, str]:
    """For each measure that has a mean."""
    return {m.name: mean_label(m, experiment.label(m.name)) for m in experiment.measures if is_averaged(m)}


def worded_results(labels: Mapping[str, str], run: Run | None, answers: Mapping[str, Exact]) -> Table:
    """The exact values, beside the estimates if there is a run."""
    rows = []
    for name, label in labels.items():
        seen, truth = ["", ""], ["", "", ""]
        if run is not None:
            seen = [wording.estimate_text(run[name]), wording.interval_text(run[name])]
        if exact := answers.get(name):
            fraction = wording.fraction_text(exact.fraction) if run is None else ""
            truth = [wording.exact_text(exact), fraction, exact.rarity]
        if run is not None or exact:
            rows.append((label, *seen, *truth))
    return Table("", ("Measure", "Estimate", "95% interval", "Exact", "Fraction", ""), rows)


def by_reason(reasons: Mapping[str, str], name_them: bool) -> list[str]:
    """Each different reason once, after the labels that it is given for."""
    return [
        f"{'; '.join(label for label in reasons if reasons[label] == reason)}: " * name_them + reason
        for reason in dict.fromkeys(filter(None, reasons.values()))
    ]


def left_out(run: Run, draw_cap: int | None) -> list[str]:
    """A sentence on the trials that were set aside, and one on those unfinished, if there are any."""
    said = []
    if run.rejected:
        rest = f"The estimates are over the other {run.kept:,}." if run.kept else "None is left to measure."
        first = f"first, trial {run.rejected_examples[0]:,}"
        said.append(f"Set aside: {wording.plural(run.rejected, 'trial')} ({first}). {rest}")
    if run.unfinished:
        cap = f"of {draw_cap:,}" if draw_cap else "on"
        said.append(
            f"Unfinished: {wording.plural(run.unfinished, 'trial')} passed the cap {cap} draws "
            f"(first, trial {run.unfinished_examples[0]:,}). The estimates are over the rest."
        )
    return said


def worded_count(labels: Mapping[str, str], counted: Mapping[str, Enclosure]) -> Table:
    rows = [
        (label, found.text, wording.fraction_text(found.exact.fraction if found.exact else None))
        for name, label in labels.items()
        if (found := counted.get(name))
    ]
    heading = "Proven bounds" if any(each.unresolved for each in counted.values()) else "Exact"
    return Table("", ("Measure", heading, "Fraction"), rows)


def worded_strategy(strategy: Strategy, most: int | None) -> Table:
    """One with more than `most` situations is cut down to the start of one slice."""
    lines: Sequence[Line]
    if most is None or strategy.situations <= most:
        sheets = zip(strategy.sheets, titles_of(strategy.sheets), strict=True)
        lines = [line for pair in sheets for line in lines_of(*pair)]
    else:
        cut = overview(strategy).cut
        assert cut
        lines = [cut.line(row) for row in range(len(cut.choices))[:most]]
    rows = [
        (
            ": ".join(filter(None, [line.where, ", ".join(map(" ".join, line.seen))])),
            " or ".join(line.options[at] for at in line.best),
            ", ".join(
                f"{name} {strategy.worth_text(worth)}"
                for name, worth in zip(line.options, line.worths, strict=True)
            ),
        )
        for line in lines
    ]
    return Table("", ("Seen", "Best", "Worth"), rows)


def range_heading(each: Range) -> str:
    return ", ".join(each.names)


def sweep_label(sweep: Sweep, name: str) -> str:
    return mean_label((YesNo if name in sweep.chances else Amount)(name), sweep.labels[name])


def exact_at(point: Point, name: str) -> str:
    return wording.exact_text(point.exact[name]) if name in point.exact else ""


def estimate_at(point: Point, name: str) -> str:
    return wording.estimate_text(point.estimates[name]) if name in point.estimates else ""


def worded_curves(result: SweepResult, name: str) -> Table:
    """One measure of a sweep, with a row for each point."""
    ranges, conditional = result.sweep.ranges, bool(result.rejected)
    rows = []
    for at in sorted(result.points, key=lambda at: at[::-1]):
        point = result.points[at]
        place = [each.labels[index] for each, index in zip(ranges, at, strict=True)]
        missing = "" if name in point.exact or name in point.estimates else MISSING
        interval = wording.interval_text(point.estimates[name]) if name in point.estimates else ""
        aside = f"{point.rejected:,}" if conditional else ""
        rows.append(
            (*place[::-1], exact_at(point, name) or missing, estimate_at(point, name), interval, aside)
        )
    columns = [*map(range_heading, ranges[::-1]), "Exact", "Estimate", "95% interval", "Set aside"]
    return Table(sweep_label(result.sweep, name), columns, rows)


def sweep_remarks(result: SweepResult, more: str) -> list[str]:
    """On its gaps, and on trials left out. `more` says where to find the reasons that are not given."""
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
    notes += [more] * (len(reasons) > _MOST_REASONS)
    if result.rejected:
        trials = sum(point.trials for point in points)
        notes.append(f"Set aside: {result.rejected:,} of {trials:,} trials. The estimates are over the rest.")
    if unfinished := sum(point.unfinished for point in points):
        notes.append(f"Unfinished: {wording.plural(unfinished, 'trial')}. The estimates are over the rest.")
    return notes


def sweep_warnings(result: SweepResult) -> list[str]:
    """One for each measure, shown or not, that disagrees with its exact value anywhere."""
    sweep, warnings = result.sweep, []
    for name, label in sweep.labels.items():
        if places := [at for at, point in result.points.items() if name in point.wrong]:
            first = zip(sweep.ranges, places[0], strict=True)
            where = " ".join(f"{range_heading(each)}={each.labels[index]}" for each, index in first)
            more = f" and {wording.plural(len(places) - 1, 'more point')}" if places[1:] else ""
            warnings.append(warning(f"{label}, at {where}{more}", result.points[places[0]].wrong[name]))
    return warnings
