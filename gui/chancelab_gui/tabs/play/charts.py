"""What the plots show."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from chancelab import Amount, Exact, Replay, Run
from chancelab.model.axis import Axis
from chancelab.model.measures import YesNo
from chancelab.model.results import Convergence
from chancelab.model.two_way import TwoWay
from chancelab_gui.drawing.plots.bars import UNFINISHED, Bars
from chancelab_gui.drawing.plots.convergence import ConvergenceData
from chancelab_gui.drawing.plots.histogram import HistogramChart
from chancelab_gui.drawing.plots.histogram_data import HistogramData
from chancelab_gui.drawing.plots.two_way_data import TwoWayData
from chancelab_gui.state.lab import Lab
from chancelab_gui.state.session import Session
from chancelab_gui.state.situation import Situation
from chancelab_gui.tabs.play import marks
from chancelab_gui.tabs.tab_list import BUILD

HIDDEN_HINT = "Hidden until the answer is revealed"
NO_ANSWER = "Some trial has no answer to this question"


def histogram_data(now: Situation) -> HistogramData:
    if now.hidden:
        return HistogramData(hint=HIDDEN_HINT)
    measure, pinned, view = now.measure, now.pinned, now.view
    ours, ranges = marks.class_values(now), marks.ranges_of(now)
    bars = Bars.of(
        measure, now.solution, now.run, view.bar_width, view.dots, ours.values.tolist() if ours else ()
    )
    label, is_number = now.statement.labels[measure], isinstance(now.asked.measure(measure), Amount)
    spans = ranges.ranges if ranges else []
    if bars and not is_number:  # Nothing lies beyond the first name and the last.
        spans = [(low, high) for low, high in spans if high > 0 and low <= bars.axis.bars - 1]
    return HistogramData(
        bars,
        x_label=label if label != now.statement.charts[measure] else "",
        log=view.log and not view.dots,
        cumulative=view.cumulative and not view.dots,
        ghost=pinned and Bars.of(measure, pinned.solution, pinned.run, view.bar_width),
        ghost_label=pinned.label(now.asked) if pinned else "",
        hint="" if bars or now.solution.exact else next(iter(now.solution.unsolved.values()), ""),
        counts=view.counts,
        zoom=view.zoom,
        ranges=tuple(spans),
        answer=marks.answer_lines(now, ranges) if ranges else (),
        ours=tuple(ours.binned(bars.axis).tolist()) if bars and ours and ours.weights.any() else (),
        guesses=marks.guesses(now, measure) if is_number else (),
        normal=marks.normal_curve(now) if view.normal else None,
        boxes=marks.spreads(now) if view.percentiles else (None, None),
        foot=tuple(filter(None, [marks.class_words(now), marks.spread_words(now)])),
        kept=now.statement.given,
    )


def live_histogram_data(session: Session) -> HistogramData:
    """With the trial on the stage marked, and a hint at what to press."""
    data, player = histogram_data(Situation.of(session)), session.player
    if data.bars is None:
        return data
    marked = None
    if (
        (replay := player.replay)
        and player.in_tally
        and (slot := slot_of(session.lab, replay, data.bars)) is not None
    ):
        marked = slot, f"trial {player.trial:,}"
    idle = (
        "Press Run to fill the bars"
        if session.lab.view.tab == BUILD.key
        else "Press Run, or +1 to watch one trial land here"
    )
    hint = "Preparing the rules…" if session.tally.preparing else idle
    hint = NO_ANSWER if session.tally.unanswered else hint
    return replace(data, marked=marked, hint=hint, marked_trial=player.trial if marked else 0)


def slot_of(lab: Lab, replay: Replay, bars: Bars) -> int | None:
    """Where a trial lands. None if it is set aside."""
    if replay.unfinished:
        return UNFINISHED
    measures = lab.measures_of(replay)
    return bars.axis.slot(float(measures[lab.measure])) if measures and lab.measure in measures else None


def tallied_axis(session: Session) -> Axis | None:
    """That of the measure in the histogram, with its usual bars."""
    lab, run = session.lab, session.tally.run
    seen = run.measures.get(lab.measure) if run else None
    return seen.histogram.axis if seen else lab.solution.axes.get(lab.measure)


def zoomed(session: Session, factor: float) -> tuple[float, ...]:
    """The zoom with so many times as much in sight. From the whole, it closes in on the tallest bar."""
    chart = HistogramChart(histogram_data(Situation.of(session)))
    if (bars := chart.data.bars) is None:
        return ()
    chart.fit(800, 400)
    tallest = max(bars.columns, key=lambda each: each.share if bars.trials else np.nan_to_num(each.exact))
    middle = (chart.x.low + chart.x.high) / 2 if chart.data.zoom else tallest.x
    reach = factor * (chart.x.high - chart.x.low) / 2
    return chart.zoom_for(middle - reach, middle + reach)


def table_data(now: Situation) -> TwoWayData:
    if now.hidden or not now.pair:
        return TwoWayData(hint=HIDDEN_HINT)
    run, pair = now.run, now.pair
    seen = run.two_way if run and run.two_way and run.two_way.names == pair else None
    exact = now.exact_table if isinstance(now.exact_table, TwoWay) else None
    known = seen or exact
    return TwoWayData(
        seen,
        exact,
        (now.statement.labels[pair[0]], now.statement.labels[pair[1]]),
        now.view.table_as,
        now.view.table_exact,
        tuple(run[name].firsts for name in pair) if run and seen and run.measures.keys() >= set(pair) else (),
        _asked_cells(now, known) if known else None,
        "Every trial so far was set aside"
        if run and run.rejected and not run.kept
        else ""
        if run and run.trials
        else "No trials yet",
    )


def _asked_cells(now: Situation, table: TwoWay) -> NDArray[np.bool_] | None:
    """The rows or columns in all of which the question holds, if it is about one of the two measures."""
    asked = now.asked.rules.asked
    subject, ranges = asked.ranged(asked.leading[0]) if asked.leading else ("", None)
    if ranges is None or subject not in table.names:
        return None
    side = table.names.index(subject)
    axis, hair = table.axes[side], 1e-6 * table.axes[side].width
    extents = map(replace(axis, guessed=False).extent, range(axis.bars + 2))
    inner = [(low, high) if axis.step else (low + hair, high - hair) for low, high in extents]
    holds = np.array(
        [
            any(start <= low and high <= end - axis.step / 1e6 for start, end in ranges.ranges)
            for low, high in inner
        ]
    )
    return np.broadcast_to(holds[None, :] if side else holds[:, None], table.cells.shape)


def live_table_data(session: Session) -> TwoWayData:
    data = table_data(Situation.of(session))
    hint = (
        "Press Run to fill the table"
        if data.hint == "No trials yet" and not session.tally.running
        else data.hint
    )
    return replace(data, hint=hint, marked_trial=session.player.trial)


def convergence_data(now: Situation) -> ConvergenceData:
    if now.hidden:
        return ConvergenceData(hint=HIDDEN_HINT)
    measure, pinned = now.followed, now.pinned

    def points(run: Run | None) -> Convergence | None:
        seen = run.measures.get(measure) if run else None
        return seen.convergence if seen and seen.finished and len(seen.history) else None

    exact = now.solution.exact.get(measure)
    ghost_exact = pinned.solution.exact.get(measure) if pinned else None
    return ConvergenceData(
        points(now.run),
        _finite(exact),
        isinstance(now.asked.measure(measure), YesNo),
        points(pinned.run) if pinned else None,
        _finite(ghost_exact),
        "Every trial so far was set aside"
        if now.run and now.run.rejected and not now.run.kept
        else "Going over the trials again…"
        if now.run and now.run.kept > now.run.unfinished
        else "Press Run to watch the estimate wander"
        if is_infinite(exact)
        else "Press Run to watch the estimate settle",
        is_infinite(exact),
        marks.guesses(now, measure),
    )


def is_infinite(exact: Exact | None) -> bool:
    return exact is not None and math.isinf(exact.mean)


def _finite(exact: Exact | None) -> float | None:
    return exact.mean if exact and not is_infinite(exact) else None


def settling(now: Situation | Lab) -> str:
    return (
        "never settles" if is_infinite(now.solution.exact.get(now.followed)) and not now.hidden else "settles"
    )


def convergence_title(session: Session) -> str:
    lab = session.lab
    return (
        f"The estimate {settling(lab)}"
        if lab.followed == lab.asked.headline.name
        else lab.statement.labels[lab.followed]
    )
