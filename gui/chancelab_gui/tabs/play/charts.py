"""What the two plots show."""

from dataclasses import replace

from chancelab import Run
from chancelab.model.measures import YesNo
from chancelab.model.results import Convergence
from chancelab_gui.drawing.plots.bars import UNFINISHED, Bars
from chancelab_gui.drawing.plots.convergence import ConvergenceData
from chancelab_gui.drawing.plots.histogram import HistogramData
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
    ghost_exact = pinned and pinned.solution.exact.get(measure)
    return ConvergenceData(
        points(now.run),
        exact.mean if exact else None,
        isinstance(now.puzzle.measure(measure), YesNo),
        points(pinned.run) if pinned else None,
        ghost_exact.mean if ghost_exact else None,
        "Every trial so far was set aside"
        if now.run and now.run.rejected and not now.run.kept
        else "Press Run to watch the estimate settle",
    )


def convergence_title(session: Session) -> str:
    lab = session.lab
    return (
        "The estimate settles"
        if lab.followed == lab.puzzle.headline.name
        else lab.statement.labels[lab.followed]
    )
