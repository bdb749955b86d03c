"""A strategy as a table, as curves of each option's worth, or as a map of the choices."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from chancelab.model.axis import value_text
from chancelab.model.decisions import worth_text
from chancelab.model.sheet_view import Cut, Dimension, Line, Overview
from chancelab_gui.drawing.kit import Box, Canvas, Graph, Scale, legend, percent_tick
from chancelab_gui.drawing.kit.graphs import tick_step
from chancelab_gui.drawing.kit.heat import paint_cells
from chancelab_gui.widgets.picture import Spot

_ROW, _MOST_OPTIONS, _MOST_SPOTS = 38, 6, 12_000


def has_picture(found: Overview) -> bool:
    cut = found.cut
    return bool(
        cut and len(cut.choices) > 1 and (cut.free[1:] or (cut.free and cut.dimensions[cut.free[0]].numbers))
    )


def lines_shown(found: Overview) -> list[Line]:
    cut = found.cut
    return [cut.line(row) for row in range(len(cut.choices))] if cut else list(found.lines)


def line_words(found: Overview, line: Line) -> str:
    seen = ", ".join(f"{name} {value}" for name, value in line.seen)
    order = [*line.best, *(at for at in range(len(line.options)) if at not in line.best)][:4]
    worths = ", ".join(
        f"“{line.options[at]}” gives {worth_text(line.worths[at], found.is_chance)}" for at in order
    )
    return f"At {seen}: {worths}." if seen else f"{worths}."


def paint_strategy(c: Canvas, found: Overview, as_table: bool = False, first: int = 0) -> dict[int, Spot]:
    if as_table or not (found.cut and has_picture(found)):
        return _table(c, found, first)
    if not len(found.cut.free[1:]):
        return _curves(c, found, found.cut)
    return _map(c, found, found.cut)


def table_height(rows: int) -> int:
    return 26 + _ROW * max(rows, 1)


def rows_that_fit(height: float) -> int:
    return max(1, int((height - 24) // _ROW))


def _table(c: Canvas, found: Overview, first: int) -> dict[int, Spot]:
    theme, box, cut = c.theme, c.area.inset(2, 0), found.cut
    rows = range(len(cut.choices) if cut else len(found.lines))[first:][: rows_that_fit(box.h)]
    lines, spots = [cut.line(row) if cut else found.lines[row] for row in rows], {}
    if not lines:
        c.paragraph(box, "No play comes to a decision here.", 14, theme.muted)
        return {}
    heads = [
        " · ".join(filter(None, [each.where * (not cut), ", ".join(map(" ".join, each.seen))]))
        or "Nothing seen"
        for each in lines
    ]
    left = min(max(c.text_width(each, 14) for each in [*heads, "WHAT IS SEEN"]) + 28, 0.45 * box.w)
    c.text(box.x, box.y + 11, "WHAT IS SEEN", 11, theme.muted, bold=True, align="left", room=left)
    c.text(
        box.x + left,
        box.y + 11,
        "WHAT EACH OPTION IS WORTH",
        11,
        theme.muted,
        bold=True,
        align="left",
        room=box.w - left,
    )
    across = min(max(len(each.options) for each in lines), _MOST_OPTIONS, max(2, int((box.w - left) // 120)))
    width = min((box.w - left) / across, 230)
    for at, (row, line, head) in enumerate(zip(rows, lines, heads, strict=True)):
        band = Box(box.x, box.y + 24 + at * _ROW, box.w, _ROW)
        c.line((band.x, band.y), (band.right, band.y), theme.faint, 1)
        c.text(band.x, band.cy, head, 14, align="left", room=left - 12)
        every = range(len(line.options))
        for place, option in enumerate(
            every
            if len(every) <= across
            else [*line.best, *(o for o in every if o not in line.best)][:across]
        ):
            cell, is_best = (
                Box(band.x + left + place * width, band.y + 5, width - 8, _ROW - 10),
                option in line.best,
            )
            c.rect(cell, theme.tint(theme.good, 0.16) if is_best else theme.field, radius=7)
            ink, worth = (
                theme.good if is_best else theme.muted,
                worth_text(line.worths[option], found.is_chance),
            )
            taken = c.text(
                cell.right - 9, cell.cy, worth, 13, ink, bold=is_best, align="right", room=0.6 * cell.w
            )
            c.text(
                cell.x + 9,
                cell.cy,
                line.options[option],
                14,
                theme.ink if is_best else ink,
                bold=is_best,
                align="left",
                room=cell.w - taken - 24,
            )
        spots[row] = Spot(band, line_words(found, line))
    return spots


def _key(c: Canvas, cut: Cut, options: Sequence[int], more: str = "") -> None:
    entries = [(cut.options[at][:24], c.theme.series(at)) for at in options[:_MOST_OPTIONS]]
    legend(c, c.area.cx, c.area.y + 11, entries + [(more, c.theme.ghost)] * bool(more), 13)


def _curves(c: Canvas, found: Overview, cut: Cut) -> dict[int, Spot]:
    """Over a band in the colour of each choice."""
    theme, dimension = c.theme, cut.dimensions[cut.free[0]]
    xs = np.array(dimension.numbers)[cut.codes[:, 0]]
    # What follows the last change of choice is all alike.
    changes = np.flatnonzero(np.diff(cut.choices))
    count = min(len(xs), max(12, 2 * int(changes[-1]) + 4)) if len(changes) else len(xs)
    xs, worths = xs[:count], cut.worths[:count, :_MOST_OPTIONS]
    low, high = min(0.0, float(np.nanmin(worths, initial=0))), float(np.nanmax(worths, initial=0))
    edges = np.concatenate([[1.5 * xs[0] - xs[1] / 2], (xs[1:] + xs[:-1]) / 2, [1.5 * xs[-1] - xs[-2] / 2]])
    graph = Graph(
        c.area.inset(0, 26, 0, 0),
        (edges[0], edges[-1]),
        (low, high + 0.06 * (high - low) or 1),
        dimension.name,
        found.label,
        44,
    )
    plot, starts = graph.plot, [0, *(changes[changes < count - 1] + 1).tolist()]
    for start, end in zip(starts, [*starts[1:], count], strict=True):
        band, choice = (
            Box(graph.x(edges[start]), plot.y, graph.x(edges[end]) - graph.x(edges[start]), plot.h),
            int(cut.choices[start]),
        )
        c.rect(band, theme.tint(theme.series(choice), 0.09))
        if band.w > c.text_width(cut.options[choice], 15, True) + 16:
            c.text(band.cx, plot.y + 16, cut.options[choice], 15, theme.series(choice), bold=True)
    graph.frame(
        c,
        whole_x=all(each.is_integer() for each in xs),
        y_text=percent_tick if found.is_chance else value_text,
    )
    for option, column in enumerate(worths.T):
        points = [(x, y) for x, y in zip(xs.tolist(), column.tolist(), strict=True) if not math.isnan(y)]
        graph.curve(c, points, theme.series(option), 2.5)
        if count <= 60:
            c.dots((graph(*each) for each in points), 3, theme.series(option))
    _key(c, cut, range(len(cut.options)))
    boxes = (
        Box(graph.x(edges[at]), plot.y, graph.x(edges[at + 1]) - graph.x(edges[at]), plot.h)
        for at in range(min(count, 1000))
    )
    return {row: Spot(box, partial(_row_words, found, cut, row)) for row, box in enumerate(boxes)}


def _map(c: Canvas, found: Overview, cut: Cut) -> dict[int, Spot]:
    """A cell is the paler the less its choice matters."""
    theme, (across, up) = c.theme, (cut.dimensions[at] for at in cut.free)
    (xs, columns), (ys, rows) = (np.unique(each, return_inverse=True) for each in cut.codes.T)
    room = c.area.inset(64, 30, 12, 42)
    wide, high = min(room.w / len(xs), 120), min(room.h / len(ys), 72)
    plot = Box.around(room.cx, room.cy, wide * len(xs), high * len(ys))
    taken = cut.worths[np.arange(len(cut.choices)), cut.choices]
    gaps = np.nan_to_num(np.abs(np.where(cut.is_best, np.nan, cut.worths) - taken[:, None]), nan=np.inf).min(
        axis=1
    )
    is_tied = cut.is_best.all(axis=1) & (len(cut.options) > 1)
    finite = gaps[np.isfinite(gaps)]
    strength = 0.42 + 0.58 * np.sqrt(
        np.clip(gaps / (np.quantile(finite, 0.9) or 1 if len(finite) else 1), 0, 1)
    )
    hues = np.array([theme.series(at).getRgb() for at in range(len(cut.options))], float)[cut.choices]
    colours = np.array(theme.card.getRgb()) * (1 - strength[:, None]) + hues * strength[:, None]
    colours[is_tied] = theme.ghost.getRgb()
    pixels = np.zeros((len(ys), len(xs), 4), np.uint8)
    pixels[len(ys) - 1 - rows, columns] = colours.round()
    c.rect(plot, theme.field)
    paint_cells(c, plot, pixels)
    x, y = Scale(0, len(xs), plot.x, plot.right), Scale(0, len(ys), plot.bottom, plot.y)
    if min(wide, high) > 14:
        for at in range(1, len(xs)):
            c.line((x(at), plot.y), (x(at), plot.bottom), theme.card, 1.5)
        for at in range(1, len(ys)):
            c.line((plot.x, y(at)), (plot.right, y(at)), theme.card, 1.5)
    used = sorted(set(cut.choices[~is_tied].tolist()))
    if high > 20 and wide > max((c.text_width(cut.options[at], 13, True) for at in used), default=0) + 10:
        for row in np.flatnonzero(~is_tied).tolist():
            ink = theme.on_colour if strength[row] > 0.72 else theme.ink
            c.text(
                x(columns[row] + 0.5), y(rows[row] + 0.5), cut.options[cut.choices[row]], 13, ink, bold=True
            )
    for at in _labelled(across, xs, wide, max(c.text_width(across.texts[code], 12) for code in xs) + 14):
        c.text(x(at + 0.5), plot.bottom + 13, across.texts[xs[at]], 12, theme.muted, room=120)
    for at in _labelled(up, ys, high, 24):
        c.text(plot.x - 7, y(at + 0.5), up.texts[ys[at]], 12, theme.muted, align="right", room=38)
    c.text(plot.cx, plot.bottom + 32, across.name, 13, theme.muted, room=room.w)
    with c.moved(plot.x - 54, plot.cy, -90):
        c.text(0, 0, up.name, 13, theme.muted, room=room.h)
    _key(c, cut, used, "any" if is_tied.any() else "")
    cells = (
        Box(x(a), y(b + 1), wide, high)
        for a, b in zip(columns[:_MOST_SPOTS].tolist(), rows.tolist(), strict=False)
    )
    return {row: Spot(box, partial(_row_words, found, cut, row), 0) for row, box in enumerate(cells)}


def _row_words(found: Overview, cut: Cut, row: int) -> str:
    return line_words(found, cut.line(row))


def _labelled(dimension: Dimension, codes: np.ndarray, pitch: float, room: float) -> list[int]:
    """The places that get a label: at round numbers, if those are far enough apart."""
    every = math.ceil(room / pitch)
    values = [dimension.numbers[code] for code in codes] if dimension.numbers else []
    if every > 1 and values and all(each.is_integer() for each in values):
        step = tick_step(every, 1, whole=True)
        found = [at for at, each in enumerate(values) if each % step == 0]
        if found and min(np.diff(found), default=every) >= every - 1:
            return found
    return list(range(0, len(codes), every))
