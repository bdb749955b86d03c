"""What the Strategy tab exports."""

from chancelab import wording
from chancelab.model.sheet_view import Overview
from chancelab.tables.strategies import strategy_table
from chancelab.workers import games
from chancelab_gui.drawing.figure import Figure, small_print
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.state.situation import Situation, Work, last
from chancelab_gui.tabs.strategy import pictures

AS_TABLE = "as=table"
_LINE, _LETTERS, _MOST_ROWS = 21, 95, 40


def strategy_figure(now: Situation, found: Overview) -> Figure:
    as_table = AS_TABLE in now.view.strategy or not pictures.has_picture(found)
    rows = len(found.cut.choices) if found.cut else len(found.lines)
    where = " · ".join(filter(None, [found.cut.where, found.cut.fixed_text])) if found.cut else ""
    more = f"The first {_MOST_ROWS} of {rows:,} situations." if as_table and rows > _MOST_ROWS else ""
    said = list(filter(None, [" ".join(found.words), f"{found.summary} {found.note}".strip(), where, more]))
    words = sum(_LINE * (1 + len(each) // _LETTERS) for each in said) + 8

    def paint(c: Canvas) -> None:
        y = c.area.y
        for at, each in enumerate(said):
            is_rule, height = not at and bool(found.words), _LINE * (1 + len(each) // _LETTERS)
            ink = c.theme.ink if is_rule else c.theme.muted
            c.paragraph(
                c.area._replace(y=y, h=height),
                each,
                15 if is_rule else 13,
                ink,
                bold=is_rule,
                align="left",
                top=True,
            )
            y += height
        pictures.paint_strategy(
            Canvas(c.painter, c.area.inset(0, words, 0, 0), c.theme, c.audit), found, as_table
        )

    title = wording.subtitled(now.puzzle.title, "the best strategy")
    size = 820, words + (pictures.table_height(min(rows, _MOST_ROWS)) if as_table else 400)
    return Figure(
        "strategy",
        "Strategy",
        title,
        size,
        paint,
        lambda: strategy_table(title, pictures.lines_shown(found)),
        small_print(now.experiment, played=True),
    )


def work_out(now: Situation, work: Work) -> list[Figure]:
    return [strategy_figure(now, last(work(games.strategy, now.experiment, now.view.strategy)))]
