"""What a played game exports."""

import math
from functools import partial

from chancelab import wording
from chancelab.tables.strategies import choices_table
from chancelab_gui.drawing.figure import Figure, small_print
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.state.situation import Situation, Work
from chancelab_gui.tabs.game import report
from chancelab_gui.tabs.play.figures import stage_figure


def work_out(now: Situation, work: Work | None = None) -> list[Figure]:
    if not (now.scene and now.scene.replay.match):
        return []
    replay, veiled = now.scene.replay, now.hidden or now.exact_hidden
    position = math.floor(min(now.position, replay.end))

    def paint(c: Canvas) -> None:
        report.paint_choices(c, c.area.inset(2, 2), replay, position, veiled)

    title, rows = (
        wording.subtitled(now.puzzle.title, "one game"),
        len(report.made_by_people(replay, position)),
    )
    table = None if veiled else partial(choices_table, title, replay)
    size = 520, 150 + 46 * min(max(rows, 1), 24)
    choices = Figure(
        "game-choices", "The choices", title, size, paint, table, small_print(now.experiment, played=True)
    )
    return [
        stage_figure(now, now.scene, position)._replace(view="game", name="The game", size=(800, 450)),
        choices,
    ]
