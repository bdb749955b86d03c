"""`Track`: squares in a line, with a lane for each token."""

from chancelab import wording
from chancelab_gui.drawing.kit import Box, Canvas, Point, between, clamp, pulse, ticks
from chancelab_gui.drawing.stage.pictures.tokens import TokenPainter, initials, paint_token

_NUMBERS = 20


class TrackPainter(TokenPainter):
    def paint(self, c: Canvas, box: Box, before: int, now: int, t: float) -> None:
        theme, track = c.theme, self.history[max(now, 0)]
        squares, box = track.squares, self.paint_key(c, box, now).inset(14, 0)
        width = min(box.w / len(squares), 64)
        arch = min(0.3 * box.h, 46) if track.jumps else 0
        height = min((box.h - _NUMBERS - arch) / (self.most + 0.3), max(width, 40))
        table = Box.around(box.cx, box.cy + (arch - _NUMBERS) / 2, width * len(squares), height * self.most)
        moves, radius = self.moves(before, now), min(0.44 * height, clamp(0.42 * width, 11, 20))

        def x_of(square: int) -> float:
            return table.x + (square - squares.start + 0.5) * width

        def bend(start: int, end: int) -> float:
            return min(arch - 6, 8 + abs(x_of(end) - x_of(start)) / 5)

        gap = min(0.08 * width, 0.08 * height, 2)
        for lane in range(self.most):
            for square in squares:
                fill = theme.tint(theme.cool, 0.16 if square % 2 else 0.08)
                if square in (squares[0], squares[-1]):
                    fill = theme.tint(theme.gold, 0.35)
                cell = Box.around(x_of(square), table.y + (lane + 0.5) * height, width, height)
                c.rect(cell.inset(gap, 1.5), fill, radius=min(7, width / 5))
        _paint_numbers(c, table, squares)
        for start, end in track.jumps:
            colour, way = (theme.good, 1) if end > start else (theme.warm, -1)
            c.arrow((x_of(start), table.y - 1), (x_of(end), table.y - 1), colour, 2, way * bend(start, end))
        for lane, letter in enumerate(initials([move.name for move in moves])):

            def centre(square: int, y: float = table.y + (lane + 0.5) * height) -> Point:
                return x_of(square), y

            def slide(start: int, end: int, u: float) -> Point:
                x, y = between(centre(start), centre(end), u)
                return x, y - (y - table.y + bend(start, end)) * pulse(u)

            paint_token(c, moves[lane].place(t, centre, slide, 0.35 * height), radius, lane, letter)


def _paint_numbers(c: Canvas, table: Box, squares: range) -> None:
    """Every one if there is room, and else the round ones."""
    width = table.w / len(squares)
    room = max(c.text_width(wording.signed(f"{end:,}"), 12) for end in (squares[0], squares[-1])) + 5
    shown = (
        squares if width >= room else map(round, ticks(squares[0], squares[-1], table.w / room / 1.3, True))
    )
    for square in shown:
        x = table.x + (square - squares.start + 0.5) * width
        if square in squares and c.area.x + room / 2 - 3 <= x <= c.area.right - room / 2 + 3:
            c.text(x, table.bottom + 11, wording.signed(f"{square:,}"), 12, c.theme.muted)
