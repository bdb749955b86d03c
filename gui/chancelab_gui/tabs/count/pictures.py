"""The table of answers and the plot of a distribution, on screen and in exports."""

from collections.abc import Sequence

from chancelab import wording
from chancelab.runners.count.results import Enclosure
from chancelab_gui.drawing.kit import Box, Canvas, Graph, Scale, mark, percent_tick
from chancelab_gui.tabs.count.report import UNSEEN, Line, shown_slots

HEAD, ROW = 24, 30
MOST_LINES = 7


def answers_height(lines: Sequence[Line]) -> int:
    return HEAD + ROW * min(len(lines), MOST_LINES) if lines else 0


def paint_answers(c: Canvas, box: Box, lines: Sequence[Line]) -> None:
    if not lines:
        return
    theme, solved = c.theme, any(line.solver for line in lines)
    known = sum(not line.found.unresolved for line in lines)
    weights = (30, 20, 32, 18) if known == len(lines) else (26, 34, 26, 14) if known else (30, 46, 6, 18)
    answer = "ANSWER" if any(line.found.rounded for line in lines) else "EXACT"
    answer = answer if known == len(lines) else f"{answer}, OR PROVEN BOUNDS" if known else "PROVEN BOUNDS"
    name, value, fraction, solver = box.columns(*weights, gap=12)
    heads = [(name, "MEASURE"), (value, answer)]
    if any(line.fraction or line.no_fraction for line in lines):
        heads.append((fraction, "FRACTION"))
    if solved:
        heads.append((solver, "SOLVER"))
    for column, head in heads:
        c.text(column.x, box.y + 10, head, 11, theme.muted, bold=True, align="left")
    for index, line in enumerate(lines[:MOST_LINES]):
        y = box.y + HEAD + ROW * (index + 0.5)
        c.line((box.x, y - ROW / 2), (box.right, y - ROW / 2), theme.faint, 1)
        if index == MOST_LINES - 1 and len(lines) > MOST_LINES:
            more = f"and {len(lines) - index} more, in the exported table"
            c.text(name.x, y, more, 13, theme.muted, align="left")
            break
        c.text(name.x, y, line.label, 14, align="left", room=name.w)
        if not line.no_bounds:
            c.text(value.x, y, line.found.text, 16, theme.good, bold=True, align="left", room=value.w)
        else:
            c.text(value.x, y, line.no_bounds, 13, theme.muted, align="left", room=value.w)
        c.text(fraction.x, y, line.no_fraction, 13, theme.muted, align="left", room=fraction.w)
        c.text(fraction.x, y, line.fraction, 16, bold=True, align="left", room=fraction.w)
        if line.solver:
            width = c.text(solver.x, y, wording.exact_text(line.solver), 14, align="left", room=solver.w - 26)
            if line.agrees is not None:
                mark(c, solver.x + width + 15, y, 8, line.agrees)


def _labelled(widths: Sequence[float]) -> tuple[int, int]:
    """The first bar with a label, and the gap to the next: the least that fits, with the shortest labels."""
    for every in range(1, len(widths) if widths[8:] else 0):
        first = min(range(every), key=lambda at: (max(widths[at::every]), abs(at - every // 2)))
        if max(widths[first::every]) <= every:
            return first, every
    return 0, 1


def paint_distribution(
    c: Canvas, box: Box, found: Enclosure, solver: Sequence[float] | None, pointed: int | None = None
) -> Scale:
    """A solid bar for what is counted, and a pale one up to its bound. Gives the bars' scale."""
    theme, slots, bounds = c.theme, shown_slots(found), found.slot_bounds
    # Wide bounds run off the top, so that what has been counted stays visible.
    counted = max(found.shares)
    tops = [min(counted + float(found.tail), 3 * counted or 1), *(solver or ())]
    graph = Graph(
        box.inset(0, 32, 0, 0), (-0.6, len(slots) - 0.4), (0, min(1.0, 1.1 * max(tops)) or 1), margin=46
    )
    plot, unit = graph.plot, graph.x.unit
    graph.frame(c, whole_x=True, x_text=lambda _: "", y_text=percent_tick)
    width = min(0.8 * unit, 130)
    for place, slot in enumerate(slots):
        x, low, high = graph.x(place), graph.y(bounds[slot][0]), graph.y(bounds[slot][1])
        if slot == pointed:
            c.rect(Box(x - unit / 2, plot.y, unit, plot.h), theme.tint(theme.cool, 0.08))
        capped, high = high >= plot.y - 0.5, max(high, plot.y)
        if low - high > 0.5:
            c.rect(Box(x - width / 2, high, width, low - high), theme.tint(theme.good, 0.2))
            if capped:
                c.line((x - width / 2, high), (x + width / 2, high), theme.good, 1.2)
        c.rect(Box(x - width / 2, low, width, plot.bottom - low), theme.good, radius=min(2, width / 4))
        if unit > 70 and low - high < 1 and found.shares[slot]:
            share = wording.percent(
                found.shares[slot],
                sum(found.shares[:slot] + found.shares[slot + 1 :]) + float(found.tail),
            )
            c.text(x, high - 12, share, 12, bold=True, room=unit - 6)
        if solver is not None:
            c.circle(x, graph.y(solver[slot]), min(4, max(2.2, unit / 4)), theme.card, theme.ink, 1.3)
    labels = [found.axis.label(slot) for slot in slots]
    first, every = _labelled([min(c.text_width(label, 12) + 12, 170) / unit for label in labels])
    for place in range(first, len(slots), every):
        x = graph.x(place)
        room = min(every * unit - 6, 2 * (box.right - x))
        if every == 1 or room >= c.text_width(labels[place], 12):
            c.text(x, plot.bottom + 13, labels[place], 12, theme.muted, room=room)
    key = ["solid: counted", "pale: could still be added"] if found.tail > UNSEEN else ["bars: exact"]
    if found.endless:
        key.append("of the trials that end")
    if solver is not None:
        key.append("rings: the solver")
    c.text(plot.right, box.y + 10, "     ".join(key), 12, theme.muted, align="right")
    return graph.x
