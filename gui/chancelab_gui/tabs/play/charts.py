"""What the two plots show."""

import math
from dataclasses import replace

from chancelab import Exact, Run
from chancelab.model.measures import YesNo
from chancelab.model.results import Convergence
from chancelab_gui.drawing.plots.bars import UNFINISHED, Bars
from chancelab_gui.drawing.plots.convergence import ConvergenceData
from chancelab_gui.drawing.plots.histogram import HistogramData
from chancelab_gui.state.lab import Lab
from chancelab_gui.state.session import Session
from chancelab_gui.state.situation import Situation

HIDDEN_HINT = "Hidden until the answer is revealed"


def histogram_data(now: Situation) -> HistogramData:
    if now.hidden:
        return HistogramData(hint=HIDDEN_HINT)
    measure, pinned = now.measure, now.pinned
    bars, label = Bars.of(measure, now.solution, now.run), now.statement.labels[measure]
    return HistogramData(
        bars,
        x_label=label if label != now.statement.charts[measure] else "",
        log=now.view.log,
        cumulative=now.view.cumulative,
        ghost=pinned and Bars.of(measure, pinned.solution, pinned.run),
        ghost_label=pinned.label(now.experiment) if pinned else "",
        hint="" if bars or now.solution.exact else next(iter(now.solution.unsolved.values()), ""),
    )


def live_histogram_data(session: Session) -> HistogramData:
    """With the trial on the stage marked, and a hint at what to press."""
    data, player = histogram_data(Situation.of(session)), session.player
    if data.bars is None:
        return data
    marked = None
    if (replay := player.replay) and player.in_tally and not replay.rejected:
        value = None if replay.unfinished else replay.measures[session.lab.measure]
        marked = UNFINISHED if value is None else int(data.bars.axis.slots(value)), f"trial {player.trial:,}"
    hint = (
        "Preparing the rules…" if session.tally.preparing else "Press Run, or +1 to watch one trial land here"
    )
    return replace(data, marked=marked, hint=hint)


def convergence_data(now: Situation) -> ConvergenceData:
    if now.hidden:
        return ConvergenceData(hint=HIDDEN_HINT)
    measure, pinned = now.followed, now.pinned

    def points(run: Run | None) -> Convergence | None:
        return run[measure].convergence if run and measure in run.measures and run[measure].finished else None

    exact = now.solution.exact.get(measure)
    ghost_exact = pinned.solution.exact.get(measure) if pinned else None
    return ConvergenceData(
        points(now.run),
        _finite(exact),
        isinstance(now.puzzle.measure(measure), YesNo),
        points(pinned.run) if pinned else None,
        _finite(ghost_exact),
        "Every trial so far was set aside"
        if now.run and now.run.rejected and not now.run.kept
        else "Press Run to watch the estimate wander"
        if is_infinite(exact)
        else "Press Run to watch the estimate settle",
        is_infinite(exact),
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
        if lab.followed == lab.puzzle.headline.name
        else lab.statement.labels[lab.followed]
    )
