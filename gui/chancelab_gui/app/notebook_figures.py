"""The window's own figures and the web page's player, made from what a notebook sends."""

import io
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PIL import Image

from chancelab import Replay, Run
from chancelab.lessons import View
from chancelab.model.sheet_view import Overview
from chancelab.notebook.markup import Picture, Player
from chancelab.notebook.plots import Sketch
from chancelab.sweep import SweepResult
from chancelab.workers.jobs import Solution
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.drawing.plots.base import paint_chart
from chancelab_gui.drawing.plots.histogram import HistogramChart
from chancelab_gui.drawing.plots.sweep import SweepChart
from chancelab_gui.drawing.plots.sweep_data import SweepData
from chancelab_gui.drawing.theme import THEMES
from chancelab_gui.features.export.options import Options
from chancelab_gui.features.export.sheet import Sheet
from chancelab_gui.features.web.single import replay_page
from chancelab_gui.library import exhibit_of
from chancelab_gui.state.situation import Situation
from chancelab_gui.tabs.play.charts import histogram_data
from chancelab_gui.tabs.play.figures import tally_figures
from chancelab_gui.tabs.strategy import pictures

_SIZE = 800, 330
_SWEEP_SIZE = 800, 420


def _picture(figure: Figure) -> Picture:
    """A sheet has two pixels for each of the page's."""
    light, dark = (Sheet(figure._replace(note=""), Options(look=theme)) for theme in THEMES)
    return Picture(_png(light), _png(dark), light.width // 2)


def _png(sheet: Sheet) -> bytes:
    """With a palette, which makes it much smaller in a notebook's file."""
    drawn, file = sheet.image(), io.BytesIO()
    image = Image.frombytes("RGB", (drawn.width(), drawn.height()), bytes(drawn.constBits()), "raw", "BGRX")
    small = image.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    # That keeps the edges of letters. Each entry then takes its commonest colour, so grounds are exact.
    pixels = np.frombuffer(drawn.constBits(), np.uint32)
    colours, first, counts = np.unique(pixels, return_index=True, return_counts=True)
    palette, entries = np.zeros(256, "<u4"), np.asarray(small).ravel()[first]
    for at in np.argsort(counts).tolist():
        palette[entries[at]] = colours[at]
    small.putpalette(palette.tobytes(), "BGRX")
    small.save(file, "PNG")
    return file.getvalue()


def _tally(view: str, sketch: Sketch, solution: Solution, measure: str, run: Run | None) -> Picture:
    asked = sketch.experiment()
    assert solution.statement
    now = Situation(
        experiment=asked.unasked,
        exhibit=exhibit_of(asked.puzzle),
        seed=run.seed if run else 0,
        statement=solution.statement,
        solution=solution,
        view=View(),
        measure=measure,
        followed=measure,
        pinned=None,
        hidden=False,
        guess="",
        asked=asked,
        exact_hidden=False,
        observed=None,
        pair=run.two_way.names if run and run.two_way else None,
        exact_table=None,
        shows_outlook=False,
        run=run,
        scene=None,
        position=0,
        games=(),
    )
    figure = next(each for each in tally_figures(now) if each.view == view)
    if run is None:
        data = replace(histogram_data(now), only_exact=True)
        figure = figure._replace(paint=partial(paint_chart, HistogramChart, data))
    return _picture(figure._replace(size=figure.size if view == "table" else _SIZE))


def _sweep(result: SweepResult) -> Picture:
    paint = partial(paint_chart, SweepChart, SweepData(result, result.sweep.measures))
    return _picture(Figure("sweep", "Sweep", "", _SWEEP_SIZE, paint, margin=6))


def _strategy(found: Overview) -> Picture | None:
    def paint(c: Canvas) -> None:
        pictures.paint_strategy(c, found, False)

    figure = Figure("strategy", "Strategy", "", (764, 360), paint)
    return _picture(figure) if pictures.has_picture(found) else None


def _replay(sketch: Sketch, replay: Replay) -> Player:
    return Player(*(replay_page(sketch.experiment().puzzle, replay, theme) for theme in THEMES))


DRAWERS: dict[str, Callable[..., Any]] = {
    "tally": _tally,
    "sweep": _sweep,
    "strategy": _strategy,
    "replay": _replay,
}
