"""What the Play tab exports. Each figure holds its own data, so a run that goes on cannot change it."""

import copy
import math
from dataclasses import replace
from functools import partial

from chancelab import Experiment, tables, wording
from chancelab_gui.drawing.figure import Figure, plot_painter, small_print
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.drawing.plots.convergence import ConvergencePlot
from chancelab_gui.drawing.plots.histogram import HistogramPlot
from chancelab_gui.state.lab import Lab
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.play import charts
from chancelab_gui.tabs.play.results import Line, paint_headline, result_lines

_HEADLINE, _PITCH = 104, 28


def play_figures(session: Session) -> list[Figure]:
    """While the answer is hidden, the pictures keep it hidden and there are no tables."""
    lab, run = session.lab, session.tally.run
    setting = small_print(lab.experiment)
    counted = f"{wording.plural(run.trials, 'trial')}, seed {lab.seed}" if run and run.trials else ""
    note = " · ".join(filter(None, [lab.puzzle.title, setting, counted]))
    results = _results(session)._replace(note=" · ".join(filter(None, [setting, counted])))
    figures = [_histogram(session)._replace(note=note), _convergence(session)._replace(note=note), results]
    if lab.hidden:
        figures = [figure._replace(table=None) for figure in figures]
    return [figure._replace(margin=0) for figure in (*_stage(session, setting), *figures)]


def _worked_out(lab: Lab) -> Experiment:
    """The experiment with the words and bins that a worker found, so that a table runs no rules here."""
    experiment = Experiment(lab.puzzle, lab.experiment.params)
    vars(experiment).update(statement=lab.statement, axes=lab.solution.axes)
    return experiment


def _stage(session: Session, setting: str) -> list[Figure]:
    lab, player = session.lab, session.player
    if player.scene is None or player.loading:
        return []
    scene = copy.copy(player.scene)
    scene.stage = copy.copy(scene.stage)
    scene.stage.answers_shown = not lab.hidden
    # A whole step, because only those can be reopened.
    paint = partial(scene.paint, position=math.floor(player.resting_position))
    note = " · ".join(filter(None, [setting, f"seed {lab.seed}" if player.trial else ""]))
    return [Figure("stage", "Stage", lab.puzzle.title, (800, 390), paint, note=note, scene=scene)]


def _histogram(session: Session) -> Figure:
    lab, run = session.lab, session.tally.run
    data = charts.histogram_data(session)
    data = replace(data, marked=None, hint="" if data.bars else data.hint)
    title, known = lab.statement.charts[lab.measure], lab.solution.shares.get(lab.measure)
    shares = None if known is None else known.tolist()
    table = partial(tables.histogram_table, _worked_out(lab), run, lab.measure, shares=shares)
    paint = plot_painter(partial(HistogramPlot, interactive=False), data)
    return Figure("histogram", "Histogram", title, (800, 390), paint, table if data.bars else None)


def _convergence(session: Session) -> Figure:
    lab, run = session.lab, session.tally.run
    data = charts.convergence_data(session)
    paint = plot_painter(ConvergencePlot, data if lab.hidden else replace(data, hint="No trials yet"))
    table = None
    if run and data.points:
        table = partial(tables.convergence_table, _worked_out(lab), run, lab.followed, lab.solution.exact)
    title = f"{lab.statement.labels[lab.followed]}: the estimate settles"
    return Figure("convergence", "Convergence plot", title, (800, 390), paint, table)


def _results(session: Session) -> Figure:
    lab, run = session.lab, session.tally.run
    lines = result_lines(lab, run)
    extra = (
        [] if lab.hidden else [Line("", name, "", "", text) for name, text in lab.solution.highlights.items()]
    )
    rows = [*lines[1:], *extra]
    height = _HEADLINE + _PITCH * (len(rows) + bool(rows)) + 10
    paint = partial(_paint_results, lines[0], rows, lab.guess)
    table = partial(tables.results_table, _worked_out(lab), run, lab.solution.exact)
    return Figure("results", "Results", lab.puzzle.title, (640, height), paint, table)


def _paint_results(headline: Line, rows: list[Line], guess: str, c: Canvas) -> None:
    box, theme = c.area.inset(18, 10), c.theme
    paint_headline(c, box, headline, guess)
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
