"""What the Play tab exports. Each figure holds its own data, so a run that goes on cannot change it."""

import copy
import math
from dataclasses import replace
from functools import partial
from typing import cast

from chancelab import tables, wording
from chancelab_gui.drawing.figure import Figure, small_print
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.drawing.plots.base import paint_chart
from chancelab_gui.drawing.plots.convergence import ConvergenceChart
from chancelab_gui.drawing.plots.histogram import HistogramChart
from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.state.lab import Lab
from chancelab_gui.state.session import Session
from chancelab_gui.state.situation import Situation
from chancelab_gui.tabs.play import charts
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
    scene.stage.answers_shown = not now.hidden
    paint = partial(scene.paint, position=math.floor(position))  # Only a whole step can be reopened.
    seed = f"seed {now.seed}" if scene.replay.trial else ""
    note = " · ".join(filter(None, [small_print(now.experiment), seed]))
    return Figure("stage", "Stage", now.puzzle.title, (800, 390), paint, note=note, scene=scene, margin=0)


def tally_figures(now: Situation) -> list[Figure]:
    """While the answer is hidden, the pictures keep it hidden and there are no tables."""
    run, setting = now.run, small_print(now.experiment)
    counted = f"{wording.plural(run.trials, 'trial')}, seed {now.seed}" if run and run.trials else ""
    counted += f", {run.rejected:,} set aside" if run and run.rejected else ""
    note = " · ".join(filter(None, [now.puzzle.title, setting, counted]))
    results = _results(now)._replace(note=" · ".join(filter(None, [setting, counted])))
    figures = [_histogram(now)._replace(note=note), _convergence(now)._replace(note=note), results]
    return [figure._replace(margin=0, table=None if now.hidden else figure.table) for figure in figures]


def _histogram(now: Situation) -> Figure:
    data, known = charts.histogram_data(now), now.solution.shares.get(now.measure)
    table = None
    if data.bars:
        table = partial(
            tables.histogram_table,
            now.experiment,
            now.run,
            now.measure,
            shares=None if known is None else known.tolist(),
            axis=data.bars.axis,
            statement=now.statement,
        )
    paint = partial(paint_chart, HistogramChart, data)
    return Figure("histogram", "Histogram", now.statement.charts[now.measure], (800, 390), paint, table)


def _convergence(now: Situation) -> Figure:
    data, exact = charts.convergence_data(now), now.solution.exact
    paint = partial(
        paint_chart, ConvergenceChart, data if now.hidden else replace(data, hint="No trials yet")
    )
    table = None
    if now.run and data.points:
        table = partial(
            tables.convergence_table, now.experiment, now.run, now.followed, exact, statement=now.statement
        )
    title = f"{now.statement.labels[now.followed]}: the estimate {charts.settling(now)}"
    return Figure("convergence", "Convergence plot", title, (800, 390), paint, table)


def _results(now: Situation) -> Figure:
    lines = result_lines(cast(Lab, now), now.run)  # It reads only what the two have in common.
    extra = (
        [] if now.hidden else [Line("", name, "", "", text) for name, text in now.solution.highlights.items()]
    )
    rows = [*lines[1:], *extra]
    height = _HEADLINE + _PITCH * (len(rows) + bool(rows)) + 10
    notes = [f"{line.label}: {line.note}" for line in lines if line.note]
    if len(notes) == len(lines) and len({line.note for line in lines}) == 1:
        notes = [lines[0].note]
    foot = _NOTE_LINE * sum(math.ceil(len(note) / _NOTE_LETTERS) for note in notes)
    paint = partial(_paint_results, lines[0], rows, now.guess, "\n".join(notes), foot)
    table = partial(
        tables.results_table, now.experiment, now.run, now.solution.exact, statement=now.statement
    )
    return Figure("results", "Results", now.puzzle.title, (640, height + foot), paint, table)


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
