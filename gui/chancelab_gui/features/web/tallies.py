"""The histogram and the results of a take, as `resources/web/tally.js` and `histogram.js` read them."""

import math
from typing import Any

import numpy as np

from chancelab import Amount, Ending, Run, YesNo
from chancelab.model.axis import Axis
from chancelab.model.ending import Played
from chancelab.workers.samples import Sample
from chancelab_gui.drawing.plots.bars import UNFINISHED, Bars
from chancelab_gui.drawing.plots.histogram_data import HistogramData
from chancelab_gui.drawing.plots.histogram_layout import HistogramLayout, hue_of
from chancelab_gui.state.situation import Situation
from chancelab_gui.tabs.play.results import result_lines

SET_ASIDE = -1
"""In place of a trial's column."""

_WIDTHS = (240, 300, 380, 480, 600, 760, 1000)
"""The labels of the x axis are chosen for a plot of each of these widths."""

_DIGITS = 8
"""Of a measure's spread, that its values keep. An estimate shows far fewer."""


def histogram(now: Situation, data: HistogramData) -> dict[str, Any]:
    bars = data.bars
    assert bars
    layout = HistogramLayout(data)
    layout.fit(800, 400)
    span, law = (layout.x.low, layout.x.high), now.solution.laws.get(now.measure)
    filled = max(span[0], bars.columns[0].x - 0.6), min(span[1], bars.columns[-1].x + 0.6)
    slots = [column.slot for column in bars.columns if column.slot != UNFINISHED]
    is_known, is_number = not math.isnan(bars.exact[0]), isinstance(now.asked.measure(now.measure), Amount)
    return {
        "title": now.statement.titled(now.statement.charts[now.measure]),
        "measure": "" if bars.axis.sides else now.statement.labels[now.measure],
        "axisLabel": data.x_label,
        "span": span,
        "columns": [
            {
                "x": column.x,
                "label": bars.label(column.slot),
                "hue": hue_of(bars, column),
                "exact": None if math.isnan(column.exact) else float(column.exact),
                "example": min(column.examples, default=0),
                "ends": None if column.slot == UNFINISHED else _ends(bars.axis, column.slot, is_number),
            }
            for column in bars.columns
        ],
        "beyond": [sum(bars.exact[: slots[0]]), sum(bars.exact[slots[-1] + 1 :])] if is_known else None,
        "ending": law.ending if law else 1,
        "ticks": [[width, bars.ticks(filled, width / (span[1] - span[0]))] for width in _WIDTHS],
        "sides": bars.axis.sides and {"names": bars.axis.sides, "x": bars.x_of(0)},
        "asked": [np.clip(list(map(bars.x_of_cut, each)), *span).tolist() for each in data.ranges],
        "scale": [bars.x_of(0), 1 / bars.axis.width] if is_number and now.measure == now.followed else None,
        "log": data.log,
        "cumulative": data.cumulative,
        "counts": data.counts,
    }


def _ends(axis: Axis, slot: int, is_number: bool) -> dict[str, str]:
    """What to call a range that starts or stops at a slot, or that goes all the way down or up from it."""
    label = axis.label(slot)
    if not is_number or axis.sides or axis.names or not 1 <= slot <= axis.bars:
        name = f"“{label}”"
        ends = {"first": name, "last": name, "down": f"up to {name}", "up": f"from {name} on"}
        value = axis.low + (slot - 1) * axis.width
        if axis.sides and axis.step == axis.width and 1 <= slot <= axis.bars and value not in axis.names:
            ends["down" if value < 0 else "up"] = f"{label} or more"
        return ends
    start = axis.low + (slot - 1) * axis.width
    first, last = axis.text(start), axis.text(start + axis.width - axis.step)
    down = f"at most {last}" if axis.step or slot == axis.bars else f"under {last}"
    return {"first": first, "last": last, "down": down, "up": f"at least {first}"}


def results(now: Situation, sample: Sample, bars: Bars, saved: Run | None) -> dict[str, Any]:
    """`saved` is the author's own tally, where that goes further than the sample."""
    lines = result_lines(now, saved or sample.run)
    places = {column.slot: at for at, column in enumerate(bars.columns)}

    def column_of(played: Played) -> int:
        if played.ending is Ending.SET_ASIDE:
            return SET_ASIDE
        return places[bars.axis.slot(float(played.measures[now.measure])) if played.finished else UNFINISHED]

    return {
        "columns": list(map(column_of, sample.trials)),
        "lines": [
            {
                "label": line.label,
                "isChance": isinstance(now.asked.measure(line.measure), YesNo),
                "exact": line.exact,
                "remark": line.remark,
                "note": line.note,
                "values": _values([each.measures[line.measure] for each in sample.trials if each.finished]),
            }
            for line in lines
        ],
        "highlights": list(now.solution.highlights.items()),
        "wrong": [f"“{label}”: {how}" for label, how in lines[0].wrong],
        "given": now.statement.given,
        "saved": saved
        and {
            "trials": saved.trials,
            "rejected": saved.rejected,
            "finished": saved.kept - saved.unfinished,
            "counts": [column.trials for column in bars.columns],
            "moments": [[_finite(saved[n.measure].mean), _finite(saved[n.measure].stderr)] for n in lines],
        },
    }


def _finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _values(values: list[Any]) -> list[float]:
    numbers = list(map(float, values))
    low, high = np.percentile(numbers or [0], (25, 75))
    if high > low:
        places = _DIGITS - math.floor(math.log10(high - low))
        numbers = [round(each, places) for each in numbers]
    return [int(each) if each.is_integer() and abs(each) < 1e15 else each for each in numbers]
