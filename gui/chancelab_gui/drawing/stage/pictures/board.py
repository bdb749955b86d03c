"""`Board`: squares that wind upwards, with ladders and snakes."""

import math
from functools import lru_cache

from PySide6.QtGui import QColor

from chancelab_gui.drawing.kit import Box, Canvas, Point, between, clamp, ease, lerp
from chancelab_gui.drawing.stage.pictures import lettering
from chancelab_gui.drawing.stage.pictures.tokens import Move, TokenPainter, initials, paint_token
from chancelab_gui.drawing.theme import metrics

_START = 28


class BoardPainter(TokenPainter):
    tall = True

    def paint(self, c: Canvas, box: Box, before: int, now: int, t: float) -> None:
        board = self.history[max(now, 0)]
        box, count = self.paint_key(c, box, now).inset(_START, 1, 0, 1), len(board.squares)
        across = _across(count)
        down = math.ceil(count / across)
        width = min(box.w / across, 2 * box.h / down, 96)
        height = min(box.h / down, width)
        table = Box.around(box.cx, box.cy, across * width, down * height)

        def shape(square: int) -> Box:
            return _square(table, across, down, square)

        def centre(square: int) -> Point:
            """To the right of the square's number."""
            cell = shape(square)
            return cell.cx + (0.2 * width if square else 0), cell.cy + 0.06 * height

        def slide(start: int, end: int, u: float) -> Point:
            ends = centre(start), centre(end)
            return between(*ends, u) if end > start else _along(*ends, girth, u)

        girth, moves = clamp(0.15 * height, 1.8, 5), self.moves(before, now)
        c.unchanging(_paint_squares, table, across, down, count)
        taken = {move.landing for move in moves if move.landing != move.end and t > 0.4}
        for start, end in sorted(board.jumps, key=lambda jump: (jump[0] in taken, jump[1] < jump[0])):
            c.unchanging(_paint_jump, centre(start), centre(end), girth, end > start, start in taken)
        radius = clamp(0.42 * min(height, 0.62 * width), 4, 13)
        places = [move.place(t, centre, slide, 0.4 * height) for move in moves]
        places = [
            (x + lerp(*_shifts(moves, index), ease(t)) * 1.45 * radius, y)
            for index, (x, y) in enumerate(places)
        ]
        places = _kept_inside(places, Box(table.x - _START, 0, table.w + _START, 0), radius)
        size = lettering.size_for(c, str(count), 0.62 * width, clamp(0.36 * height, 10, 15))
        for square, x, y, half in (
            _numbers(table, across, down, count, size) if height >= 12 and width >= 20 else ()
        ):
            if all(abs(px - x) > half + 0.7 * radius or abs(py - y) > 0.7 * radius + 4 for px, py in places):
                c.unchanging(_paint_number, x, y, square, size)
        for index, letter in enumerate(initials([move.name for move in moves])):
            is_covered = any(math.dist(places[index], other) < 1.3 * radius for other in places[index + 1 :])
            paint_token(c, places[index], radius, index, "" if is_covered else letter)


def _square(table: Box, across: int, down: int, square: int) -> Box:
    width, height = table.w / across, table.h / down
    if not square:
        return Box(table.x - _START, table.bottom - height, _START - 2, height)
    row, column = divmod(square - 1, across)
    column = across - 1 - column if row % 2 else column
    return Box(table.x + column * width, table.bottom - (row + 1) * height, width, height)


def _paint_squares(c: Canvas, table: Box, across: int, down: int, count: int) -> None:
    theme = c.theme
    c.rect(_square(table, across, down, 0).inset(1, 1), None, theme.ghost, 1.2, radius=5, dashed=True)
    for square in range(1, count + 1):
        fill = theme.tint(theme.cool, 0.13 if square % 2 else 0.05)
        fill = theme.tint(theme.good, 0.3) if square == count else fill
        c.rect(_square(table, across, down, square).inset(0.6, 0.6), fill, radius=min(5, table.h / down / 6))


def _paint_jump(c: Canvas, start: Point, end: Point, girth: float, rises: bool, taken: bool) -> None:
    hue, paint = (c.theme.good, _ladder) if rises else (c.theme.warm, _snake)
    paint(c, start, end, girth, c.theme.tint(hue, 1 if taken else 0.55))


@lru_cache(maxsize=4)
def _numbers(
    table: Box, across: int, down: int, count: int, size: float
) -> list[tuple[int, float, float, float]]:
    """Each square, the middle of its number, and half the width of that."""
    found = []
    for square in range(1, count + 1):
        cell, half = (
            _square(table, across, down, square),
            metrics(round(size)).horizontalAdvance(str(square)) / 2,
        )
        found.append((square, cell.x + 3 + half, cell.y + min(cell.h / 2, 3 + 0.45 * size), half))
    return found


def _paint_number(c: Canvas, x: float, y: float, square: int, size: float) -> None:
    c.text(x, y, str(square), size, c.theme.muted)


def _across(count: int) -> int:
    """Ten, as on the usual board, or else what makes full rows of a wide table."""
    if 50 <= count <= 100 and count % 10 == 0:
        return 10
    ideal = math.sqrt(1.5 * count)
    choices = range(math.ceil(0.8 * ideal), math.ceil(1.3 * ideal) + 1)
    return min(count, min(choices, key=lambda across: (-count % across, abs(across - ideal))))


def _shifts(moves: list[Move], index: int) -> tuple[float, float]:
    """Tokens that share a square stand side by side: this one's place among them, before and after."""

    def shift(squares: list[int]) -> float:
        return squares[:index].count(squares[index]) - (squares.count(squares[index]) - 1) / 2

    return shift([move.start for move in moves]), shift([move.end for move in moves])


def _kept_inside(places: list[Point], box: Box, radius: float) -> list[Point]:
    """Those that stand together at an edge are moved in together."""
    moved = []
    for x, y in places:
        level = [other for other, at in places if abs(at - y) < 1 and abs(other - x) < 8 * radius]
        moved.append((x + max(0, box.x + radius - min(level)) - max(0, max(level) + radius - box.right), y))
    return moved


def _along(head: Point, tail: Point, girth: float, u: float, aside: float = 0) -> Point:
    """A point of a snake, `aside` from its spine."""
    length = math.dist(head, tail) or 1
    bends = max(2, round(length / (9 * girth)))
    aside += min(1.7 * girth, length / 10) * math.sin(math.pi * bends * u)
    x, y = between(head, tail, u)
    return x + aside * (head[1] - tail[1]) / length, y + aside * (tail[0] - head[0]) / length


@lru_cache(maxsize=128)
def _outline(head: Point, tail: Point, girth: float) -> tuple[Point, ...]:
    pieces = max(16, int(math.dist(head, tail) / 3))
    spine = [at / pieces for at in range(pieces + 1)]
    return tuple(
        _along(head, tail, girth, u, side * girth * (0.95 - 0.85 * u**2.5))
        for side in (1, -1)
        for u in spine[::side]
    )


def _snake(c: Canvas, head: Point, tail: Point, girth: float, colour: QColor) -> None:
    c.polygon(_outline(head, tail, girth), colour)
    neck = _along(head, tail, girth, min(0.3, 2 * girth / (math.dist(head, tail) or 1)))
    with c.moved(*head, math.degrees(math.atan2(head[1] - neck[1], head[0] - neck[0])), girth):
        c.rect(Box.around(0, 0, 3.8, 2.9), colour, radius=1.4)
        c.dots([(0.5, -0.65), (0.5, 0.65)], 0.36, c.theme.card)


def _ladder(c: Canvas, foot: Point, top: Point, girth: float, colour: QColor) -> None:
    length, half = math.dist(foot, top), 1.25 * girth
    rungs = max(2, round(length / (2.2 * girth)))
    with c.moved(*foot, math.degrees(math.atan2(top[1] - foot[1], top[0] - foot[0]))):
        for rung in range(rungs):
            x = length * (rung + 0.5) / rungs
            c.line((x, -half), (x, half), colour, 0.4 * girth)
        for side in (-half, half):
            c.line((0, side), (length, side), colour, 0.5 * girth)
