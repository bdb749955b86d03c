"""Buildings and elevator cars."""

from PySide6.QtGui import QColor

from chancelab_gui.drawing.kit import Box, Canvas, Scale, blend, ticks


def building(c: Canvas, box: Box, lowest: int, top: int, marked: int, colour: QColor) -> Scale:
    """A cutaway with numbered floors, one of them `marked`. Gives the height of each floor's middle."""
    theme = c.theme
    walls = box.inset(30, 8, 4, 3)
    storey = walls.h / (top - lowest + 1)
    pad = max(storey / 2, 9)
    y = Scale(lowest, top, walls.bottom - pad, walls.y + pad)
    c.rect(walls, theme.field, theme.ghost)
    c.rect(Box(walls.x - 4, box.y + 2, walls.w + 8, 6), theme.muted, radius=2)
    c.line((walls.x - 8, walls.bottom + 1), (box.right, walls.bottom + 1), theme.muted, 3)
    c.rect(Box.around(walls.cx, y(marked), walls.w - 2, max(y.unit, 4)), blend(theme.field, colour, 0.22))
    for floor in range(lowest, top, 1 if y.unit >= 5 else 5):
        c.line((walls.x, y(floor + 0.5)), (walls.right, y(floor + 0.5)), theme.ghost, 1)
    for floor in {*map(round, ticks(lowest, top, walls.h / 15, whole=True)), marked}:
        if floor == marked or abs(y(floor) - y(marked)) >= 13:
            ink = colour if floor == marked else theme.muted
            c.text(walls.x - 7, y(floor), str(floor or "L"), 12, ink, bold=floor == marked, align="right")
    return y


def shaft(c: Canvas, x: float, width: float, building_box: Box, car_y: float) -> None:
    """A shaft, with a cable down to the car."""
    top = building_box.y + 9
    c.rect(Box(x - width / 2, top, width, building_box.h - 13), c.theme.card, c.theme.ghost, 1)
    c.line((x, top), (x, car_y), c.theme.muted, 1)


def car(c: Canvas, box: Box, colour: QColor, opened: float = 0) -> None:
    """A car whose two doors part as `opened` goes to 1."""
    c.rect(box, colour, radius=3)
    if box.w >= 12:
        doors = box.inset(2.5, 3, 2.5, 2)
        c.rect(doors, c.theme.tint(colour, 0.35))
        gap = 1.2 + opened * 0.8 * doors.w
        c.rect(Box.around(doors.cx, doors.cy, gap, doors.h), blend(colour, c.theme.gold, 3 * opened))


def pointer(c: Canvas, x: float, y: float, size: float, up: bool, colour: QColor) -> None:
    """The triangle of a direction lamp."""
    rise = -0.45 * size if up else 0.45 * size
    c.polygon([(x, y + rise), (x - size / 2, y - rise), (x + size / 2, y - rise)], colour)
