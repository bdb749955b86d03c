"""Which attacks a defender answers with fewer dice."""

from collections.abc import Sequence

from chancelab.library.featured._risk import dice
from chancelab.solvers.risk.desk import Reply, attack_text, policy_text
from chancelab.tables import Table
from chancelab.wording import percent
from chancelab_gui.drawing.kit import Box, Canvas, die
from chancelab_gui.library.featured.risk.panel import WAITING, paint_heading

_SIZES = (26, 22, 19, 16, 14)
_LABEL = 74


def policy_words(replies: Sequence[Reply]) -> str:
    most = max(reply.dice for reply in replies)
    return policy_text(replies) or f"Throw {dice(most)}, except against these highest dice."


def policy_table(title: str, replies: Sequence[Reply]) -> Table:
    rows = [(attack_text(reply.attack), reply.dice, reply.chance) for reply in replies]
    return Table(title, ("Attacker's highest dice", "Defending dice", "Chance of that attack"), rows)


def paint_policy(
    c: Canvas, replies: Sequence[Reply] | None, sides: int, heading: str, blank: str = WAITING
) -> None:
    box = c.area.inset(1, 0)
    paint_heading(c, box.x, box.y + 8, heading, box.w)
    words = policy_words(replies) if replies else blank
    taken = c.paragraph(Box(box.x, box.y + 19, box.w, 36), words, 13, align="left", top=True)
    *fewer, _ = sorted({reply.dice for reply in replies or ()}) or [0]
    groups = [[reply for reply in replies or () if reply.dice == count] for count in fewer]
    room = box.inset(0, 24 + taken, 0, 0)
    if not groups:
        return
    size = next((size for size in _SIZES if sum(_heights(groups, room, size)) <= room.h), _SIZES[-1])
    heights = _heights(groups, room, size)
    if sum(heights) > room.h:
        heights = [room.h / len(groups)] * len(groups)
    for group, part in zip(groups, room._replace(h=sum(heights)).rows(*heights), strict=True):
        share = percent(sum(reply.chance for reply in group), decimals=0)
        c.text(part.x, part.y + 8, dice(group[0].dice), 13, c.theme.cool, bold=True, align="left")
        c.text(part.x, part.y + 24, f"{share} of rolls", 11, c.theme.muted, align="left", room=_LABEL - 6)
        _paint_group(c, part, group, size, sides)


def _pitch(reply: Reply, size: float) -> float:
    return len(reply.attack) * (size + 1.5) + 0.5 * size


def _across(group: Sequence[Reply], box: Box, size: float) -> int:
    return max(1, int((box.w - _LABEL + 0.5 * size) / _pitch(group[0], size)))


def _heights(groups: Sequence[Sequence[Reply]], box: Box, size: float) -> list[float]:
    return [max(34, -(-len(group) // _across(group, box, size)) * (size + 6) + 2) for group in groups]


def _paint_group(c: Canvas, box: Box, group: Sequence[Reply], size: float, sides: int) -> None:
    across, pitch = _across(group, box, size), _pitch(group[0], size)
    places = across * max(1, int(box.h / (size + 6)))
    shown = group if len(group) <= places else group[: max(places - 2, 0)]
    for index in range(len(shown) + (len(shown) < len(group))):
        x, y = box.x + _LABEL + index % across * pitch, box.y + 1 + index // across * (size + 6) + size / 2
        if index == len(shown):
            c.text(x, y, f"{len(group) - index:,} more", 11, c.theme.muted, align="left")
            return
        for place, face in enumerate(shown[index].attack):
            die(c, x + size / 2 + place * (size + 1.5), y, size, face, c.theme.warm, sides)
