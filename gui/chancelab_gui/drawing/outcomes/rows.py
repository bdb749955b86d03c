"""The plain list of all outcomes, in as many columns as suit the room."""

import math

from chancelab.model.listing import Listing
from chancelab_gui.drawing.kit import Box, Canvas
from chancelab_gui.drawing.outcomes.marking import Marking, way_chance
from chancelab_gui.drawing.outcomes.parts import Places, Shading, scaled

_PITCH, _KEY, _GAP = 23, 26, 6
_LETTER = 7
_MOST_AREA = 850_000
_LARGEST = 1.4


def _area(listing: Listing) -> float:
    uneven = not listing.is_even
    letters = max(len(way.name) + uneven * (len(way_chance(way)) + 2) for way in listing.ways)
    return (_LETTER * letters + 56) * _PITCH * len(listing.ways)


def fits(listing: Listing) -> bool:
    return _area(listing) <= _MOST_AREA


def least_size(marking: Marking) -> tuple[float, float]:
    """About what it needs, known without the typeface."""
    height = math.sqrt(_area(marking.listing) / 1.7)
    return 1.8 * height, height + _KEY


def _rows(count: int, width: float, box: Box) -> int:
    """For the largest type. Full columns keep the pattern of the stages, which is worth a little."""

    def worth(rows: int) -> tuple[float, float]:
        across = math.ceil(count / rows) * width
        scale = min(box.w / across, box.h / (rows * _PITCH + _KEY), _LARGEST)
        return round(scale * (1 if count % rows else 1.15), 3), -abs(math.log(across / rows / _PITCH / 2))

    return max(range(1, count + 1), key=worth)


def paint(c: Canvas, box: Box, marking: Marking, pointed: int | None) -> Places:
    listing, theme, places = marking.listing, c.theme, Places()
    ways, uneven = listing.ways, not listing.is_even
    names, values = [way.name for way in ways], list(map(marking.value, ways))
    chances = [way_chance(way) if uneven else "" for way in ways]
    name_width = max(c.text_width(name, 13) for name in names)
    chance_width = max(c.text_width(text, 12) for text in set(chances)) + 12 * uneven
    value_width = min(max(c.text_width(text, 13, True) for text in set(values)), 150)
    width = name_width + chance_width + value_width + 26 + _GAP
    rows = _rows(len(ways), width, box)
    columns = math.ceil(len(ways) / rows)
    shading = Shading(theme, marking, pointed)
    with scaled(c, box, (columns * width, rows * _PITCH + _KEY), _LARGEST, places) as room:
        pitch, width = min((room.h - _KEY) / rows, 40), min(room.w / columns, width + 50)
        table = Box.around(room.cx, room.cy + _KEY / 2, columns * width, rows * pitch)
        parts = ", ".join(listing.stages) if len(listing.stages) < 5 else "Outcome"
        key = "   ·   ".join([parts, *["Chance"] * uneven, marking.label])
        c.text(room.cx, table.y - 15, key, 12, theme.muted, bold=True, room=room.w)
        for at, way in enumerate(ways):
            column, row = divmod(at, rows)
            place = Box(table.x + column * width, table.y + row * pitch, width, pitch).inset(_GAP / 2, 0)
            places[at] = place
            ink, right = shading.paint(c, place.inset(0, 1.2), way, 5), place.right - 7
            c.text(place.x + 7, place.cy, names[at], 13, ink, align="left")
            c.text(right - value_width - 12, place.cy, chances[at], 12, theme.muted, align="right")
            c.text(right, place.cy, values[at], 13, ink, bold=way.kept, align="right", room=value_width + 1)
    return places
