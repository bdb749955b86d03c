"""What the Count tab exports."""

import math
from functools import partial

from chancelab import wording
from chancelab.errors import NotCountable
from chancelab.model.diagram import Route
from chancelab.runners.count.meter import MEGABYTES, SECONDS
from chancelab.runners.count.results import TOLERANCE
from chancelab.runners.count.walk import Budget
from chancelab.workers import counts
from chancelab.workers.counts import Progress
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.state.situation import Situation, Work, last
from chancelab_gui.tabs.count import finding, pictures, report, views
from chancelab_gui.tabs.count.finding import Found

FIRST_BUDGET = Budget(SECONDS, MEGABYTES, TOLERANCE)
_STATUS_LINE, _STATUS_LETTERS = 18, 120


def solver_shares(now: Situation) -> list[float] | None:
    shares = now.solution.shares.get(now.measure) if now.measure in now.solution.from_solver else None
    return None if shares is None else list(shares.tolist())


def count_figure(now: Situation, progress: Progress, budget: Budget) -> Figure:
    lines = report.lines_of(now.asked, progress.counted, now.statement.labels, now.solution)
    title, chart = (
        now.statement.titled(wording.subtitled(now.puzzle.title, "counted")),
        now.statement.charts[now.measure],
    )
    status, height = report.status_text(progress.counted, budget, False), pictures.answers_height(lines)
    words = _STATUS_LINE * math.ceil(len(status) / _STATUS_LETTERS)

    def paint(c: Canvas) -> None:
        box = c.area.inset(12, 4)
        c.paragraph(box._replace(h=words), status, 13, c.theme.muted, align="left", top=True)
        box = box.inset(0, words - _STATUS_LINE, 0, 0)
        pictures.paint_answers(c, box.inset(0, 28, 0, 0), lines)
        rest = box.inset(0, 44 + height, 0, 0)
        c.text(rest.x, rest.y + 10, chart, 14, bold=True, align="left", room=0.45 * rest.w)
        pictures.paint_distribution(c, rest, progress.counted[now.measure], solver_shares(now))

    table = partial(report.count_table, title, lines, progress, now.measure, chart)
    return Figure("count", "Count", title, (860, 322 + words + height), paint, table)


def all_figures(now: Situation, found: Found, route: Route, bars: list[Figure]) -> list[Figure]:
    """Those of every view that applies, with the one on show first."""
    return [
        figure
        for view in sorted(views.offered(found), key=views.chosen(now, found).__ne__)
        for figure in (bars if view == views.BARS else views.figures_of(now, found, route, view))
    ]


def work_out(now: Situation, work: Work) -> list[Figure]:
    try:
        progress = last(work(counts.count, now.asked, FIRST_BUDGET))
    except NotCountable:
        return []
    found, route = last(work(finding.find, now.asked, views.chain_measure(now))), ()
    if found.chain and now.scene:
        route = last(work(finding.follow, now.asked, found.measure, now.seed, now.scene.replay.trial))
    return all_figures(now, found, route, [count_figure(now, progress, FIRST_BUDGET)])
