"""What the two plots show for the state of a session."""

from chancelab import Run
from chancelab.model.measures import YesNo
from chancelab.model.results import Convergence
from chancelab_gui.drawing.plots.bars import UNFINISHED, Bars
from chancelab_gui.drawing.plots.convergence import ConvergenceData
from chancelab_gui.drawing.plots.histogram import HistogramData
from chancelab_gui.state.session import Session

HIDDEN_HINT = "Hidden until the answer is revealed"


def histogram_data(session: Session) -> HistogramData:
    lab, player = session.lab, session.player
    if lab.hidden:
        return HistogramData(hint=HIDDEN_HINT)
    measure, pinned = lab.measure, lab.pinned
    bars = Bars.of(measure, lab.solution, session.tally.run)
    marked = None
    if bars and player.replay and player.in_tally:
        slot = (
            UNFINISHED if player.replay.unfinished else int(bars.axis.slots(player.replay.measures[measure]))
        )
        marked = slot, f"trial {player.trial:,}"
    label = lab.statement.labels[measure]
    hint = (
        "Preparing the rules…" if session.tally.preparing else "Press Run, or +1 to watch one trial land here"
    )
    return HistogramData(
        bars,
        x_label=label if label != lab.statement.charts[measure] else "",
        log=lab.view.log,
        cumulative=lab.view.cumulative,
        marked=marked,
        ghost=pinned and Bars.of(measure, pinned.solution, pinned.run),
        ghost_label=pinned.label(lab.experiment) if pinned else "",
        hint=hint
        if bars
        else next(iter(lab.solution.unsolved.values()), "")
        if not lab.solution.exact
        else "",
    )


def convergence_data(session: Session) -> ConvergenceData:
    lab = session.lab
    if lab.hidden:
        return ConvergenceData(hint=HIDDEN_HINT)
    measure, pinned = lab.followed, lab.pinned

    def points(run: Run | None) -> Convergence | None:
        return run[measure].convergence if run and measure in run.measures and run[measure].finished else None

    exact = lab.solution.exact.get(measure)
    ghost_exact = pinned and pinned.solution.exact.get(measure)
    return ConvergenceData(
        points(session.tally.run),
        exact.mean if exact else None,
        isinstance(lab.puzzle.measure(measure), YesNo),
        points(pinned.run) if pinned else None,
        ghost_exact.mean if ghost_exact else None,
        "Press Run to watch the estimate settle",
    )


def convergence_title(session: Session) -> str:
    lab = session.lab
    return (
        "The estimate settles"
        if lab.followed == lab.puzzle.headline.name
        else lab.statement.labels[lab.followed]
    )
