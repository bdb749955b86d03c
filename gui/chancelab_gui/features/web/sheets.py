"""What a web page shows at rest: Explain's pages, and the figures of other tabs."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from chancelab import wording
from chancelab.tables import Cell
from chancelab_gui.drawing import explanation
from chancelab_gui.drawing.explanation import Page
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.drawing.theme import Theme
from chancelab_gui.drawing.typeset import INK, SIZE
from chancelab_gui.features.web.recorder import Recorder

_PICTURE = (480, 360)
_NARROW = (440, 400)
_CHARTS = ("sweep", "histogram", "table")
"""The views that can lay themselves out for a phone."""

_MOST_ROWS, _MOST_WORDS = 200, 120


def _still(paint: Callable[[Canvas], object], size: tuple[int, int], theme: Theme) -> dict[str, Any]:
    recorder = Recorder(*size, theme)
    recorder.frame(paint)
    return {"reel": recorder.reel(), "words": ", ".join(recorder.words[:_MOST_WORDS])}


def page_sheet(page: Page, svgs: Mapping[str, str], theme: Theme) -> dict[str, Any]:
    """The words stay text, so that they wrap on a phone and can be read aloud."""

    def paint(c: Canvas) -> None:
        with c.fitted(c.area.inset(4, 4), explanation.SMALLEST, explanation.LARGEST) as picture:
            page.picture(picture)

    return {
        "title": page.title,
        "paragraphs": page.text.split("\n\n"),
        "formulas": [_formula(latex, svgs[latex], theme) for latex in page.formulas],
        "picture": _still(paint, _PICTURE, theme),
    }


def _formula(latex: str, svg: str, theme: Theme) -> dict[str, Any]:
    """Its width is in ems."""
    width = re.search(r'width="([\d.]+)', svg)
    assert width
    return {"latex": latex, "svg": svg.replace(INK, theme.ink.name()), "width": float(width[1]) / SIZE}


def figure_sheet(figure: Figure, theme: Theme) -> dict[str, Any]:
    def paint(c: Canvas) -> None:
        assert figure.paint
        box = c.area.inset(figure.margin, figure.margin / 2)
        with c.moved(box.x, box.y):
            figure.paint(Canvas(c.painter, box._replace(x=0, y=0), theme))

    size = figure.size[0] + 2 * figure.margin, figure.size[1] + figure.margin
    table = figure.table and figure.table()
    return {
        "title": figure.title,
        "note": figure.note,
        "picture": _still(paint, size, theme),
        "narrow": _still(paint, _NARROW, theme) if figure.view in _CHARTS else None,
        "table": table
        and {
            "columns": table.columns,
            "rows": [list(map(_cell, row)) for row in table.rows[:_MOST_ROWS]],
            "total": len(table.rows),
        },
    }


def _cell(cell: Cell) -> str:
    return wording.number(cell, 6) if isinstance(cell, float) else "" if cell is None else str(cell)
