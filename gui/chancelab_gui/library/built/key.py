"""A key: things with their names, and perhaps a count or a chance, in as many lines as there is room for."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from chancelab_gui.drawing.kit import Box, Canvas
from chancelab_gui.drawing.measuring import elided, width_of
from chancelab_gui.library.built.looks import Look, colours
from chancelab_gui.library.built.pieces import paint_piece, piece_width
from chancelab_gui.library.built.words import LINE

_CHIP, _STRIPE, _SPACE, _GAP = 17, 3, 4, 11
_MOST = 24


class Entry(NamedTuple):
    """`widest` stands for a `note` that changes, so that nothing moves when it does."""

    look: Look | None
    name: str = ""
    note: str = ""
    widest: str = ""
    is_slim: bool = False
    """With a stripe of its colour, where a chip would leave no room for its name."""

    @classmethod
    def of(cls, look: Look, note: str = "", widest: str = "") -> "Entry":
        return cls(look, look.name * (look.name.casefold() != look.short.casefold()), note, widest)

    @property
    def widths(self) -> tuple[float, float, float]:
        """Of its chip, its name and its note, each with the space after it."""
        chip = piece_width(self.look.shape, self.look.short, _CHIP) if self.look else 0
        widths = (
            _STRIPE if self.is_slim else chip,
            width_of(self.name),
            width_of(self.widest or self.note, bold=True),
        )
        first, second, third = (each + _SPACE * (each > 0) for each in widths)
        return first, second, third


def _width(line: list[Entry]) -> float:
    return sum(sum(entry.widths) - _SPACE + _GAP for entry in line) - _GAP


def key_lines(entries: Iterable[Entry], count: int, room: float, most: int) -> list[list[Entry]]:
    """Of the `count` entries, those that do not fit in `most` lines are only counted."""
    lines: list[list[Entry]] = []
    entries = list(islice(entries, _MOST))
    is_slim = room < 110 and any(each.name and _width([each]) > room for each in entries)
    for entry in entries:
        entry = entry._replace(is_slim=is_slim and bool(entry.look and entry.name))
        chip, _, note = entry.widths
        entry = entry._replace(name=elided(entry.name, min(room - chip - note, 150)))
        if lines and _width([*lines[-1], entry]) <= room:
            lines[-1].append(entry)
        elif len(lines) < most and _width([entry]) <= room + 1:
            lines.append([entry])
        else:
            break
    while any(lines) and (others := count - sum(map(len, lines))):
        rest = Entry(None, f"+{others:,} more")
        if _width([*lines[-1], rest]) <= room:
            return [*lines[:-1], [*lines[-1], rest]]
        if lines[-1]:
            lines[-1].pop()
        else:
            lines.pop()
    return list(filter(None, lines))


def paint_key(c: Canvas, box: Box, lines: list[list[Entry]]) -> Box:
    """Along the foot of `box`. Gives the room that is left."""
    for row, line in enumerate(lines):
        x, y = box.cx - _width(line) / 2, box.bottom - (len(lines) - row - 0.5) * LINE
        for entry in line:
            chip, name, note = entry.widths
            if entry.look and entry.is_slim:
                fill, _, rim = colours(c.theme, entry.look.hue, entry.look.shade)
                c.rect(Box(x, y - 7, _STRIPE, 14), fill, rim, 0.5, 1.5)
            elif entry.look:
                paint_piece(c, entry.look, Box(x, y - _CHIP / 2, chip - _SPACE, _CHIP), entry.look.short)
            c.text(x + chip, y, entry.name, 12, c.theme.muted, align="left")
            c.text(x + chip + name, y, entry.note, 12, bold=True, align="left")
            x += chip + name + note - _SPACE + _GAP
    return box.inset(0, 0, 0, len(lines) * LINE + 4 * bool(lines))
