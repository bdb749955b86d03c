"""Which sweep a view asks for, and its figure."""

import copy
from contextlib import suppress
from functools import partial

from chancelab import Experiment, InputError, SweepPreset
from chancelab.sweep import Series, Sweep, SweepResult, fill, sweepable
from chancelab.tables import sweep_table
from chancelab_gui.drawing.figure import Figure, small_print
from chancelab_gui.drawing.plots.base import paint_chart
from chancelab_gui.drawing.plots.sweep import SweepChart
from chancelab_gui.drawing.plots.sweep_data import Curve, SweepData
from chancelab_gui.state.situation import Situation, Work
from chancelab_gui.tabs.sweep.ranges import usual_values


def fits(experiment: Experiment, preset: SweepPreset) -> bool:
    """Whether the parameters that a ready-made sweep fixes have those values now."""
    try:
        return experiment.changed(**preset.params) == experiment
    except InputError:
        return False


def wanted(now: Situation) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The ranges and measures of the view, or else the puzzle's first ready-made sweep."""
    if now.view.sweep:
        return now.view.sweep, now.view.sweep_measures
    usual = next((preset for preset in now.puzzle.sweeps if fits(now.experiment, preset)), None)
    if usual:
        return tuple(usual.ranges), now.view.sweep_measures or (
            () if now.asked.inquiry.questions else tuple(usual.measures)
        )
    names = [parameter.name for parameter in sweepable(now.puzzle)][:1]
    ranges = tuple(f"{name}={usual_values(now.experiment, name)}" for name in names)
    return ranges, now.view.sweep_measures


def plan(now: Situation, ranges: tuple[str, ...], measures: tuple[str, ...] = ()) -> Sweep:
    return Sweep.of(now.asked, ranges, measures, trials=now.view.sweep_trials, seed=now.seed)


def pinned_sweep(now: Situation) -> Sweep | None:
    """The same sweep of the pinned experiment, if that is another one and can be swept so."""
    if now.pinned and now.pinned.experiment != now.asked:
        with suppress(InputError):
            pinned = now.pinned.experiment
            asked = pinned.asking(now.asked.inquiry._replace(given=pinned.inquiry.given))
            return plan(now._replace(asked=asked, seed=now.pinned.saved.seed), *wanted(now))
    return None


def sweep_figure(
    now: Situation, result: SweepResult, measures: tuple[str, ...], ghost: tuple[Curve, ...]
) -> Figure:
    frozen, sweep = copy.copy(result), result.sweep
    frozen.points = dict(frozen.points)
    frozen.series = {name: Series(*map(copy.copy, series)) for name, series in frozen.series.items()}
    paint = partial(paint_chart, SweepChart, SweepData(frozen, measures, ghost=copy.deepcopy(ghost)))
    title = f"{sweep.title} · {' and '.join(each.title for each in sweep.ranges)}"
    notes = [
        small_print(now.experiment, without=now.experiment.params.keys() - sweep.params.keys()),
        f"{sweep.trials:,} trials at each point, seed {sweep.seed}" if sweep.trials else "",
        f"{frozen.rejected:,} set aside in all" if frozen.rejected else "",
        "" if frozen.done else f"only {frozen.progress:.0%} filled in",
    ]
    table, note = partial(sweep_table, frozen, measures), " · ".join(filter(None, notes))
    return Figure("sweep", "Sweep", title, (860, 480), paint, table, note, margin=0)


def work_out(now: Situation, work: Work) -> list[Figure]:
    def filled(sweep: Sweep) -> SweepResult:
        result = SweepResult(sweep)
        for update in work(fill, sweep):
            result.apply(update)
        return result

    ranges, measures = wanted(now)
    if not ranges:
        return []
    sweep, pinned = plan(now, ranges, measures), pinned_sweep(now)
    ghost = SweepData(filled(pinned), sweep.measures).curves() if pinned else []
    return [sweep_figure(now, filled(sweep), sweep.measures, tuple(ghost))]
