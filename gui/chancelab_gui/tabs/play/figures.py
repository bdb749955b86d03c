"""What the Play tab exports. Each figure holds its own data, so a run that goes on cannot change it."""

import copy
import math
from dataclasses import replace
from functools import partial

from chancelab import Amount, tables, wording
from chancelab.model.axis import Axis
from chancelab.model.regrouping import regrouped
from chancelab.tables.questions import with_class_bars, with_class_result
from chancelab_gui.drawing.figure import Figure, small_print
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.drawing.plots.bars import Bars
from chancelab_gui.drawing.plots.base import paint_chart
from chancelab_gui.drawing.plots.convergence import ConvergenceChart
from chancelab_gui.drawing.plots.histogram import HistogramChart
from chancelab_gui.drawing.plots.two_way import TwoWayChart
from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.state.session import Session
from chancelab_gui.state.situation import Situation
from chancelab_gui.tabs.play import charts, marks
from chancelab_gui.tabs.play.results import Line, paint_headline, result_lines

_HEADLINE, _PITCH = 104, 28
_NOTE_LINE, _NOTE_LETTERS = 17, 95


def play_figures(session: Session) -> list[Figure]:
    now = Situation.of(session)
    stage = [stage_figure(now, now.scene, now.position)] if now.scene else []
    return [*stage, *tally_figures(now)]


def stage_figure(now: Situation, scene: Scene, position: float) -> Figure:
    scene = copy.copy(scene)
    scene.stage = copy.copy(scene.stage)
    scene.stage.answers_shown = now.shows_outlook
    paint = partial(scene.paint, position=math.floor(position))  # Only a whole step can be reopened.
    seed = f"seed {now.seed}" if scene.replay.trial else ""
    note = " · ".join(filter(None, [small_print(now.experiment, played=bool(scene.replay.match)), seed]))
    return Figure("stage", "Stage", now.puzzle.title, (800, 390), paint, note=note, scene=scene, margin=0)


def tally_figures(now: Situation) -> list[Figure]:
    """While the answer is hidden, the pictures keep it hidden and there are no tables."""
    run, setting = now.run, small_print(now.asked)
    counted = f"{wording.plural(run.trials, 'trial')}, seed {now.seed}" if run and run.trials else ""
    counted += f", {run.rejected:,} set aside" if run and run.rejected and not now.hidden else ""
    note = " · ".join(filter(None, [now.puzzle.title, setting, counted]))
    results = _results(now)._replace(note=" · ".join(filter(None, [setting, counted])))
    figures = [_histogram(now)._replace(note=note), _convergence(now)._replace(note=note), results]
    figures += [each._replace(note=note) for each in (_two_way(now), _spread(now)) if each]
    return [figure._replace(margin=0, table=None if now.hidden else figure.table) for figure in figures]


def _histogram(now: Situation) -> Figure:
    data = charts.histogram_data(now)
    table = None
    if data.bars:
        table = partial(_histogram_table, now, data.bars.axis)
    paint = partial(paint_chart, HistogramChart, data)
    title = now.statement.question if data.answer else now.statement.titled(now.statement.charts[now.measure])
    return Figure("histogram", "Histogram", title, (800, 390), paint, table)


def _histogram_table(now: Situation, axis: Axis) -> tables.Table:
    """With the bars that are on show."""
    name, run, bars = now.measure, now.run, Bars.of(now.measure, now.solution, now.run, now.view.bar_width)
    run = run if run and name in run.measures else None
    if run and axis != run[name].histogram.axis:
        run = replace(run, measures={name: replace(run[name], histogram=regrouped(run[name], axis))})
    shares = None if bars is None or math.isnan(bars.exact[0]) else bars.exact
    table = tables.histogram_table(now.asked, run, name, shares=shares, axis=axis, statement=now.statement)
    if (ours := marks.class_values(now)) is None or not ours.weights.any():
        return table
    axis = run[name].histogram.axis if run else axis
    return with_class_bars(
        table, {axis.label(slot): count for slot, count in enumerate(ours.binned(axis).tolist()) if count}
    )


def _two_way(now: Situation) -> Figure | None:
    if not now.pair:
        return None
    data = charts.table_data(now)
    table = partial(tables.two_way_table, data.source, now.statement, data.cells) if data.source else None
    first, second = (now.statement.labels[name] for name in now.pair)
    title = now.statement.titled(f"“{first}” against “{second}”")
    return Figure("table", "Two measures", title, (640, 420), partial(paint_chart, TwoWayChart, data), table)


def _spread(now: Situation) -> Figure | None:
    if now.hidden or not any(isinstance(each, Amount) for each in now.asked.measures):
        return None
    table = partial(tables.spread_table, now.asked, now.run, now.solution.laws, statement=now.statement)
    return Figure("spread", "SD and percentiles", "", table=table)


def _results_table(now: Situation) -> tables.Table:
    table = tables.results_table(now.asked, now.run, now.solution.exact, statement=now.statement)
    ours = marks.comparison(now)
    return with_class_result(table, now.statement.labels[ours.about], ours) if ours else table


def _convergence(now: Situation) -> Figure:
    data, exact = charts.convergence_data(now), now.solution.exact
    paint = partial(
        paint_chart, ConvergenceChart, data if now.hidden else replace(data, hint="No trials yet")
    )
    table = None
    if now.run and data.points:
        table = partial(
            tables.convergence_table, now.asked, now.run, now.followed, exact, statement=now.statement
        )
    title = f"{now.statement.titled(now.statement.labels[now.followed])}: the estimate {charts.settling(now)}"
    return Figure("convergence", "Convergence plot", title, (800, 390), paint, table)


def _results(now: Situation) -> Figure:
    lines = result_lines(now, now.run)
    extra = (
        [] if now.hidden else [Line("", name, "", "", text) for name, text in now.solution.highlights.items()]
    )
    rows = [*lines[1:], *extra]
    height = _HEADLINE + _PITCH * (len(rows) + bool(rows)) + 10
    notes = [f"{line.label}: {line.note}" for line in lines if line.note]
    if len(notes) == len(lines) and len({line.note for line in lines}) == 1:
        notes = [lines[0].note]
    if ours := marks.comparison(now):
        notes.append(
            f"Our class, for “{now.statement.labels[ours.about]}”: {ours.seen}. {ours.verdict}".strip()
        )
    foot = _NOTE_LINE * sum(math.ceil(len(note) / _NOTE_LETTERS) for note in notes)
    paint = partial(_paint_results, lines[0], rows, now.guess, "\n".join(notes), foot)
    table = partial(_results_table, now)
    return Figure(
        "results", "Results", now.statement.titled(now.puzzle.title), (640, height + foot), paint, table
    )


def _paint_results(headline: Line, rows: list[Line], guess: str, notes: str, foot: int, c: Canvas) -> None:
    box, theme = c.area.inset(18, 10), c.theme
    paint_headline(c, box, headline, guess)
    if notes:
        c.paragraph(box.inset(0, box.h - foot, 0, 0), notes, 12, theme.muted, align="left", top=True)
    if not rows:
        return
    y = c.area.y + _HEADLINE
    c.line((box.x, y), (box.right, y), theme.border, 1)
    label, *columns = box.columns(5, 2.2, 3.6, 2.6, gap=10)
    for column, head in zip(columns, ("simulated", "95% interval", "exact"), strict=True):
        c.text(column.right, y + 0.6 * _PITCH, head, 12, theme.muted, align="right")
    for index, line in enumerate(rows):
        middle = y + (index + 1.6) * _PITCH
        c.text(box.x, middle, line.label, 14, align="left", room=label.w if line.measure else 0.7 * box.w)
        cells = ((line.estimate, theme.ink), (line.interval, theme.muted), (line.exact, theme.good))
        for column, (text, colour) in zip(columns, cells, strict=True):
            c.text(column.right, middle, text, 14, colour, align="right", room=column.w)
