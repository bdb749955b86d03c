"""Results as a line or two of plain text, for a terminal and for lists of them."""

from chancelab import wording
from chancelab.model.replay import Replay
from chancelab.model.results import Estimate, Histogram
from chancelab.runners.count.results import Enclosure
from chancelab.sweep import SweepResult
from chancelab.tables import Table


def brief(value: object) -> str:
    """Its `repr`, unless that would be long or say nothing."""
    match value:
        case Estimate():
            seen = f"{wording.estimate_text(value)}, 95% interval {wording.interval_text(value)}"
            return f"Estimate({seen}, from {wording.plural(value.finished, 'trial')})"
        case Histogram():
            bars = wording.plural(len(list(value)), "bar")
            return f"Histogram({bars}, {wording.plural(value.trials, 'trial')})"
        case Enclosure():
            return f"Enclosure({value.text})"
        case Replay():
            return (
                f"Replay({which_trial(value)}, {wording.plural(len(value.steps), 'step')}. {value.verdict})"
            )
        case SweepResult():
            ranges = " by ".join(each.text for each in value.sweep.ranges)
            return f"SweepResult({value.sweep.title}: {ranges}, {wording.plural(value.sweep.size, 'point')})"
        case Table():
            rows = wording.plural(len(value.rows), "row")
            return f"Table({value.title!r}, {rows}: {', '.join(value.columns)})"
    return repr(value)


def which_trial(replay: Replay) -> str:
    played = ", with your choices" * bool(replay.match)
    return f"trial {replay.trial:,} of seed {replay.seed}{played}" if replay.trial else replay.title
