"""How tokens move on a track or a board, and how they are told apart."""

from collections.abc import Callable
from typing import NamedTuple

from chancelab.model.snapshots import BoardSnapshot
from chancelab_gui.drawing.kit import Box, Canvas, Point, between, ease, hop, phase, pulse
from chancelab_gui.drawing.stage.pictures import lettering
from chancelab_gui.drawing.stage.pictures.base import Painter

_MOST_HOPS = 12
_KEY = 20


class Move(NamedTuple):
    """A token hops from `start` to `landing`, and a jump may then carry it to `end`."""

    name: str
    start: int
    landing: int
    end: int

    @property
    def hops(self) -> int:
        distance = abs(self.landing - self.start)
        return distance if distance <= _MOST_HOPS else 1

    def place(
        self, t: float, centre: Callable[[int], Point], slide: Callable[[int, int, float], Point], lift: float
    ) -> Point:
        arrival = 1 if self.end == self.landing else 0.45
        if t > arrival:
            return slide(self.landing, self.end, ease(phase(t, arrival + 0.07, 1)))
        own = phase(t, 0, arrival)
        if self.hops <= 1:
            return hop(centre(self.start), centre(self.landing), own, lift * self.hops)
        done, way = min(int(own * self.hops), self.hops - 1), 1 if self.landing > self.start else -1
        square, part = self.start + way * done, own * self.hops - done
        x, y = between(centre(square), centre(square + way), part)
        return x, y - lift * pulse(part)


class TokenPainter(Painter[BoardSnapshot]):
    def prepare(self) -> None:
        self.most = max(1, *(len(board.tokens) for board in self.history))
        self._has_key = any(len(name) > 1 for board in self.history for name, _ in board.tokens)

    def moves(self, before: int, now: int) -> list[Move]:
        if now < 0:
            return []
        board, old = self.history[now], self.history[before if before >= 0 else now]
        old = old if old.squares == board.squares else board
        jumps, earlier = dict(board.jumps), dict(old.jumps)
        starts = {name: earlier.get(square, square) for name, square in old.tokens}
        moves = []
        for name, square in board.tokens:
            end = jumps.get(square, square)
            start = starts.get(name, end)
            landing = square if old is not board else end
            if board.folded and square == end and not 0 <= end - start <= _MOST_HOPS:
                # The rules gave only where it ends up, which it cannot have walked to.
                ways = [foot for foot, head in board.jumps if head == end and 0 < foot - start <= _MOST_HOPS]
                landing = min(ways, default=square)
            moves.append(Move(name, start, landing, end))
        return moves

    def seconds(self, before: int, now: int) -> float:
        moves = self.moves(before, now)
        return max([1.3, *(0.7 + 0.17 * move.hops + 1.1 * (move.end != move.landing) for move in moves)])

    def paint_key(self, c: Canvas, box: Box, now: int) -> Box:
        """The tokens' names along the foot. Gives the room that is left."""
        if not self._has_key or box.h < 3 * _KEY:
            return box
        names = [name for name, _ in self.history[max(now, 0)].tokens]
        room = box.w / max(len(names), 1) - 28
        names, letters = [lettering.cut(c, name, 0.75 * room) for name in names], initials(names)
        widths = [c.text_width(name, 12) + 28 for name in names]
        x, y = box.cx - sum(widths) / 2 + 4, box.bottom - 8
        for index, (name, width) in enumerate(zip(names, widths, strict=True)):
            paint_token(c, (x + 8, y), 8, index, letters[index])
            c.text(x + 19, y, name, 12, c.theme.muted, align="left")
            x += width
        return box.inset(0, 0, 0, _KEY)


def initials(names: list[str]) -> list[str]:
    """Numbers instead, if two would be the same."""
    letters = [name[:1].upper() for name in names]
    return letters if len(set(letters)) == len(letters) else [str(at + 1) for at in range(len(names))]


def paint_token(c: Canvas, place: Point, radius: float, index: int, letter: str) -> None:
    theme = c.theme
    c.circle(*place, radius, theme.series(index), theme.card, min(2, radius / 5))
    if letter and radius >= 6.5:
        c.text(*place, letter, max(9, 1.1 * radius), theme.on_colour, bold=True)
    else:
        c.circle(*place, 0.45 * radius, None, theme.on_colour, radius / 7)
