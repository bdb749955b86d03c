"""Paints a chain that has been laid out, with the state that a trial has reached."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from PySide6.QtGui import QColor

from chancelab.model.diagram import Role, State
from chancelab_gui.drawing.chain.layout import Layout
from chancelab_gui.drawing.chain.words import LABEL_TYPE, SMALL_TYPE, TYPE
from chancelab_gui.drawing.kit import Box, Canvas, Point, between, blend, ease, phase
from chancelab_gui.drawing.theme import Theme

_LARGEST = 1.6


class Move(NamedTuple):
    """A trial on its way from one state to another, as far as `t`, along `arrow` if there is one."""

    source: int
    target: int
    arrow: int | None = None
    t: float = 1


def paint_chain(
    c: Canvas, box: Box, layout: Layout, is_chance: bool, move: Move | None = None, pointed: int | None = None
) -> list[Box]:
    """Gives each state's place on the canvas. The arrows from the one `pointed` at stand out."""
    (width, height), theme, diagram = layout.size, c.theme, layout.shown
    scale = min(box.w / width, box.h / height, _LARGEST)
    left, top = box.cx - scale * width / 2, box.cy - scale * height / 2
    leaving = {at for at, arrow in enumerate(diagram.arrows) if arrow.source == pointed}
    with c.moved(left, top, scale=scale):
        _paint_arrows(c, layout, leaving, move)
        for at, (state, name) in enumerate(zip(diagram.states, layout.names, strict=True)):
            place, lit = Box(*layout.states[at]), _light(move, at)
            hue = _hue(theme, state, is_chance)
            fill = blend(theme.tint(hue, 0.13), hue, lit)
            radius, aside = 9 if state.is_ending else place.h, state.role is Role.SET_ASIDE
            if lit:
                c.rect(place.inset(-4 * lit, -4 * lit), theme.tint(hue, 0.3), radius=radius + 4 * lit)
            c.rect(place, fill, hue, 2.4 if state.role is Role.START else 1.3, radius, dashed=aside)
            ink, muted = (theme.on_colour if lit > 0.5 else each for each in (theme.ink, theme.muted))
            c.text(place.cx, place.cy - 9, name.note, SMALL_TYPE, muted, room=place.w - 14)
            c.text(
                place.cx, place.cy + 7 * bool(name.note), name.text, TYPE, ink, bold=True, room=place.w - 8
            )
    return [Box(left + scale * x, top + scale * y, scale * w, scale * h) for x, y, w, h in layout.states]


def _hue(theme: Theme, state: State, is_chance: bool) -> QColor:
    if state.role is Role.FINISHED:
        return (theme.good if state.outcome else theme.warm) if is_chance else theme.purple
    return theme.muted if state.role is Role.SET_ASIDE else theme.cool


def _light(move: Move | None, state: int) -> float:
    if move is None or state not in (move.source, move.target):
        return 0
    if move.source == move.target:
        return 1
    return phase(move.t, 0.8, 1) if state == move.target else 1 - phase(move.t, 0.1, 0.5)


def _paint_arrows(c: Canvas, layout: Layout, leaving: Collection[int], move: Move | None) -> None:
    theme, taken = c.theme, move.arrow if move and move.t > 0 else None
    usual = blend(theme.ghost, theme.muted, 0.1 if leaving else 0.55)
    for at in sorted(range(len(layout.curves)), key=leaving.__contains__):
        _paint_arrow(
            c, layout.curves[at], theme.ink if at in leaving else usual, 1.7 if at in leaving else 1.2
        )
    if move and taken is not None:
        _paint_arrow(c, _part(layout.curves[taken], ease(phase(move.t, 0, 0.9))), theme.cool, 3)
    for at, (text, place) in enumerate(zip(layout.chances, layout.labels, strict=True)):
        box, lit = Box(*place), at == taken and move is not None and move.t > 0.45
        snug = Box.around(box.cx, box.cy, min(box.w, c.text_width(text, LABEL_TYPE, lit) + 7), box.h)
        c.rect(snug, theme.cool if lit else theme.card, radius=5)
        ink = theme.on_colour if lit else theme.muted if leaving and at not in leaving else theme.ink
        c.text(box.cx, box.cy, text, LABEL_TYPE, ink, bold=lit or at in leaving, room=box.w)


def _part(curve: Sequence[Point], t: float) -> list[Point]:
    whole, rest = divmod(t * (len(curve) - 1), 1)
    at = int(whole)
    return [*curve[: at + 1], *([between(curve[at], curve[at + 1], rest)] if rest else [])]


def _paint_arrow(c: Canvas, curve: Sequence[Point], colour: QColor, width: float) -> None:
    head, tip, shaft = 6 + 1.5 * width, curve[-1], list(curve)
    while shaft and math.dist(shaft[-1], tip) < head:
        shaft.pop()
    if not shaft:
        return
    neck = between(tip, shaft[-1], 0.8 * head / math.dist(shaft[-1], tip))
    c.polyline([*shaft, neck], colour, width)
    with c.moved(*tip, angle=math.degrees(math.atan2(tip[1] - neck[1], tip[0] - neck[0]))):
        c.polygon([(0, 0), (-head, 0.45 * head), (-head, -0.45 * head)], colour)
