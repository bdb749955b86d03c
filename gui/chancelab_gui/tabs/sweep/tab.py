"""The sweep's controls and its plot, which fills in live."""

from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QBoxLayout, QProgressBar, QPushButton, QSizePolicy

from chancelab import Experiment, InputError, SweepPreset
from chancelab.model.labelling import with_labels
from chancelab.parsing import parse_trials
from chancelab.sweep import Sweep, SweepResult, Update, fill
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.plots.sweep_data import Curve, SweepData
from chancelab_gui.drawing.plots.views import SweepPlot
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.base import Tab
from chancelab_gui.tabs.sweep.figures import fits, pinned_sweep, plan, sweep_figure, wanted
from chancelab_gui.tabs.sweep.ranges import RangeRow
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, button, column, frame, label, row
from chancelab_gui.widgets.field import Field

_REDRAW_MS = 70
_GHOST_LANE = "pinned sweep"


def _refill(layout: QBoxLayout, buttons: list[QPushButton]) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
    for each in buttons:
        each.setMinimumWidth(40)
        layout.addWidget(each)


class SweepTab(Tab):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.result: SweepResult | None = None
        self._filling = False
        self._ghost: tuple[Experiment, SweepResult] | None = None
        self._offered: object = None
        self._swept: object = None
        self._measures: tuple[str, ...] = ()
        self.presets: list[QPushButton] = []
        self.chips: dict[str, QPushButton] = {}
        self.rows = [RangeRow(word, word != "Vary", self._write, self._complain) for word in ("Vary", "and")]
        self.trials = Field("Trials at each point", self._set_trials, self._complain)
        self.trials.setFixedWidth(96)
        self.stop = button("Stop", self._toggle)
        self.stop.setFixedWidth(96)
        self.problem, self.status = label(role="error", wrap=True), label(role="muted")
        self.problem.hide()
        self.progress = QProgressBar(maximum=1000, textVisible=False)
        self.progress.setAccessibleName("Progress of the sweep")
        self.progress.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.plot = SweepPlot()
        self.plot.picked.connect(self._open)
        self._preset_row, self._chip_row = row(), row(gap=5)
        sides = (
            row(STRETCH, label("Trials at each point", "muted"), self.trials, gap=8),
            row(STRETCH, self.status, self.stop, gap=8),
        )
        lines = [row((each, 7), (side, 3), gap=16) for each, side in zip(self.rows, sides, strict=True)]
        self.controls = frame(
            "card", column(row(self._preset_row, STRETCH), *lines, self.problem, gap=8, margins=(16, 10))
        )
        self._pin = actions.button("pin", "Pin", "small")
        head = row(self._chip_row, STRETCH, self._pin, margins=(16, 0, 14, 0))
        figure = column(
            head, (self.plot, 1), row(self.progress, margins=(16, 0)), gap=4, margins=(2, 12, 2, 8)
        )
        self.setLayout(column(self.controls, (frame("card", figure), 1), gap=14))
        self._redraw = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._redraw.timeout.connect(self._draw)
        session.lab.view_changed.connect(self.invalidate)
        session.lab.restarted.connect(self.invalidate)
        session.appearance.changed.connect(self._dress)
        self._dress()

    def _dress(self) -> None:
        self.plot.set_look(self.session.appearance.theme, self.plot.zoom)

    def load(self) -> None:
        lab = self.session.lab
        ranges, measures = wanted(self.now)
        for each, text in zip(self.rows, (*ranges, "", ""), strict=False):
            each.show_range(lab.experiment, text)
        self.trials.show_value(f"{lab.view.sweep_trials:,}")
        self._complain("")
        for part in (self.controls, self._pin, self.progress):
            part.setVisible(bool(lab.puzzle.parameters))
        try:
            sweep = plan(self.now, ranges, measures)
        except InputError as error:
            self._halt()
            self.result = None
            self._offer({})
            self.status.clear()
            self.progress.reset()
            self.stop.setEnabled(False)
            self.plot.show_data(SweepData(hint=self._labelled(str(error)) if ranges else self._no_range()))
            return
        self._measures = sweep.measures
        if not (self.result and self._swept == lab.puzzle and _work(self.result.sweep) == _work(sweep)):
            self._start(sweep)
        self._draw()

    def leave(self) -> None:
        if self._ghost and not self._ghost[1].done:
            self._drop_ghost()
            self.invalidate()
        if self._filling:
            self._halt()
            self.result = None
            self.invalidate()

    def figures(self) -> list[Figure]:
        if self.result is None:
            return []
        return [sweep_figure(self.now, self.result, self._measures, self.plot.data.ghost)]

    def _offer(self, labels: dict[str, str]) -> None:
        puzzle = self.session.lab.puzzle
        if self._offered != (puzzle, labels):
            self._offered = (puzzle, labels)
            self.presets = [button(each.title, partial(self._use, each), "small") for each in puzzle.sweeps]
            self.chips = {
                name: button(text, partial(self._overlay, name), "small") for name, text in labels.items()
            }
            _refill(self._preset_row, self.presets)
            _refill(self._chip_row, list(self.chips.values()))
        for preset, shown in zip(puzzle.sweeps, self.presets, strict=True):
            shown.setCheckable(True)
            shown.setChecked(self._is_on_show(preset))

    def _is_on_show(self, preset: SweepPreset) -> bool:
        asked = self.session.lab.asked
        measures = set(asked.rules.asked.leading or preset.measures or [asked.headline.name])
        same = tuple(preset.ranges) == wanted(self.now)[0] and measures == set(self._measures)
        return same and fits(self.session.lab.experiment, preset)

    def _use(self, preset: SweepPreset) -> None:
        lab = self.session.lab
        try:
            experiment = lab.experiment.changed(**preset.params)
        except InputError:  # The preset suits the defaults, and conflicts with what has been changed.
            experiment = Experiment(lab.puzzle, preset.params)
        lab.set_view(
            sweep=tuple(preset.ranges),
            sweep_measures=() if lab.asked.inquiry.questions else tuple(preset.measures),
        )
        if experiment != lab.experiment:
            lab.open(experiment)
        self.load()

    def _overlay(self, measure: str) -> None:
        others = tuple(name for name in self._measures if name != measure)
        alone = self.plot.data.is_map or not others
        chosen = (measure,) if alone else others if measure in self._measures else (*others, measure)
        self.session.lab.set_view(sweep_measures=chosen)
        self._draw()

    def _write(self) -> None:
        ranges = tuple(filter(None, (each.text for each in self.rows)))
        plan(self.now, ranges)
        self.session.lab.set_view(sweep=ranges, sweep_measures=wanted(self.now)[1])
        self.load()

    def _set_trials(self, text: str) -> None:
        self.session.lab.set_view(sweep_trials=parse_trials(text, low=0))

    def _no_range(self) -> str:
        if self.session.workbench.is_open:
            return "To sweep a number, first make it a slider in Build."
        return "To sweep a number, first add it to PARAMETERS in the puzzle file."

    def _labelled(self, message: str) -> str:
        return with_labels(message, self.session.lab.puzzle.parameters)

    def _complain(self, problem: str) -> None:
        self.problem.setText(self._labelled(problem))
        self.problem.setVisible(bool(problem))

    def _start(self, sweep: Sweep) -> None:
        self.result, self._filling = SweepResult(sweep), True
        self._swept = self.session.lab.puzzle
        lane = self.session.lanes["sweep"]
        lane.request(
            fill,
            sweep,
            on_value=partial(self._accept, self.result),
            on_error=self._fail,
            on_done=self._finish,
        )

    def _halt(self) -> None:
        self._filling = False
        self.session.lanes.cancel("sweep")

    def _toggle(self) -> None:
        if self._filling:
            self._halt()
        elif self.result:
            self._start(self.result.sweep)
        self._draw()

    def _accept(self, result: SweepResult, update: Update) -> None:
        result.apply(update)
        if not self._redraw.isActive():
            self._redraw.start()

    def _finish(self) -> None:
        self._filling = False
        self._draw()

    def _fail(self, error: Exception) -> None:
        self._finish()
        self.session.notices.report(error)

    def _pinned_curves(self, result: SweepResult) -> tuple[Curve, ...]:
        """Those on show when the pin went in, if they are of the same sweep. Any others are worked out."""
        now = self.now
        pinned, sweep = now.pinned and now.pinned.experiment, pinned_sweep(now)
        if pinned and pinned == now.asked:
            self._drop_ghost()
            self._ghost = (pinned, result) if result.done else None
        if not (pinned and sweep):
            self._drop_ghost()
            return ()
        if not (self._ghost and self._ghost[0] == pinned and _work(self._ghost[1].sweep) == _work(sweep)):
            if pinned.puzzle.version != now.puzzle.version or not self.isVisible():
                return ()  # Rules that have since been edited cannot be run again.
            self._ghost = pinned, SweepResult(sweep)
            self.session.lanes[_GHOST_LANE].request(
                fill,
                sweep,
                on_value=partial(self._accept, self._ghost[1]),
                on_error=self.session.notices.report,
                on_done=self._draw,
            )
        return tuple(SweepData(self._ghost[1], self._measures).curves())

    def _drop_ghost(self) -> None:
        """Unless it is complete."""
        if self._ghost and not self._ghost[1].done:
            self.session.lanes.cancel(_GHOST_LANE)
            self._ghost = None

    def _hint(self, result: SweepResult) -> str:
        """Why the plot is empty, if it is."""
        if any(np.isfinite(result.series[name].best).any() for name in self._measures):
            return ""
        if self._filling:
            return "Preparing the rules…"
        points = list(result.points.values())
        if all(point.gap for point in points):
            return self._labelled(points[0].gap)
        if result.rejected:
            return "Every trial was set aside."
        return "" if result.sweep.trials else "No exact values are known here. Ask for trials at each point."

    def _draw(self) -> None:
        result = self.result
        if result is None or self._swept != self.session.lab.puzzle:
            return
        self._offer(dict(result.sweep.labels))
        self.session.notices.note("sweep", result.notes)
        first = result.sweep.ranges[0]
        here = float(self.session.lab.experiment.params[first.names[0]]) if first.numeric else None
        self.plot.show_data(
            SweepData(result, self._measures, here, self._pinned_curves(result), self._hint(result))
        )
        for name, chip in self.chips.items():
            chip.setCheckable(True)
            chip.setChecked(name in self._measures[: 1 if self.plot.data.is_map else None])
        self.progress.setValue(round(1000 * result.progress) if not result.done else 0)
        self.stop.setText("Stop" if self._filling else "Run again")
        self.stop.setEnabled(not result.done)
        status = f"{result.sweep.size:,} points" if result.done else f"{result.progress:.0%} done"
        aside = 0 if self.session.lab.hidden else result.rejected
        self.status.setText(status + (f", {aside:,} trials set aside" if aside else ""))

    def _open(self, at: list[int]) -> None:
        """Open a point with its own seed and trials, so that the tally is the one behind its estimate."""
        assert self.result
        lab, sweep, point = self.session.lab, self.result.sweep, self.result.points[tuple(at)]
        try:
            experiment = sweep.experiment(tuple(at), lab.puzzle)
        except InputError as error:
            self.session.notices.report(error)
            return
        lab.set_view(tab="play")
        lab.open(experiment, sweep.seed_at(tuple(at)))
        self.session.tally.run_to(point.trials, long_run=False)


def _work(sweep: Sweep) -> tuple[object, ...]:
    """All that filling depends on."""
    return (
        sweep.puzzle,
        dict(sweep.params),
        sweep.ranges,
        sweep.trials,
        sweep.seed,
        sweep.inquiry,
        sweep.inquiry.given and sweep.measures,
    )
