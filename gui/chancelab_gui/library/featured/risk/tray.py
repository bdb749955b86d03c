"""The dice of one round: they tumble in, sort, take the modifier and pair off."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtGui import QColor

from chancelab import Params
from chancelab.library.featured._risk import Paired, Thrown
from chancelab.solvers.risk.dice import defending_dice
from chancelab_gui.drawing.kit import Box, Canvas, Point, die, ease, lerp, phase, pop, pulse, rolling_die

ATTACK, DEFENCE = 0, 1
NAMES = ("Attacker", "Defender")
MODIFIERS = {
    "none": "",
    "bunker": "bunker: top die +1",
    "ammo-shortage": "ammo shortage: top die −1",
    "fortification": "fortified: every die +1",
}
ATTACK_LANDED = 0.42
"""How far a throw has come when the attack lies still, if the defender waits for it."""

_PITCH = 1.24


def side_colour(c: Canvas, side: int) -> QColor:
    return (c.theme.warm, c.theme.cool)[side]


def sorted_places(faces: Sequence[int]) -> list[int]:
    """Where each die goes when the highest comes first. Equal dice keep their order."""
    order = sorted(range(len(faces)), key=lambda index: -faces[index])
    return [order.index(index) for index in range(len(faces))]


def changed_faces(p: Params, paired: Paired) -> tuple[int, ...]:
    """The defending dice after the modifier, before they are sorted again."""
    if p.modifier == "fortification":
        return paired.defence
    return (paired.natural[0] + sum(paired.defence) - sum(paired.natural), *paired.natural[1:])


def loser(p: Params, attack: int, defence: int) -> int:
    return DEFENCE if attack > defence or (attack == defence and p.ties == "attacker") else ATTACK


class Beats(NamedTuple):
    """How far each part of a `Paired` step has come."""

    sort: float
    change: float
    resort: float
    compare: float
    fall: float

    @classmethod
    def of(cls, paired: Paired, t: float) -> "Beats":
        if paired.defence == paired.natural:
            return cls(phase(t, 0, 0.36), 1, 1, phase(t, 0.34, 0.72), phase(t, 0.62, 1))
        spans = ((0, 0.24), (0.24, 0.46), (0.44, 0.62), (0.58, 0.82), (0.74, 1))
        return cls(*(phase(t, *span) for span in spans))


class Tray:
    """Two columns of `slots` dice that face each other, or with `across`, two rows."""

    def __init__(self, p: Params, box: Box, slots: int, across: bool = False) -> None:
        self.p, self.box, self.slots, self.across = p, box, slots, across
        along = (box.w if across else box.h) / (slots * _PITCH - 0.16)
        self.size = min(along, (box.h - 92) / 2 if across else (box.w - 112) / 2.8, 116)
        self._apart = self.size / 2 + (20 if across else max(0.4 * self.size, 24))

    def place(self, side: float, slot: float, outwards: float = 0) -> Point:
        """The centre of a die. Side 0.5 is midway between the two."""
        along = (slot - (self.slots - 1) / 2) * self.size * _PITCH
        aside = (2 * side - 1) * (self._apart + outwards)
        dx, dy = (along, aside) if self.across else (aside, along)
        return self.box.cx + dx, self.box.cy + dy

    def waiting(self, c: Canvas, attackers: int, defenders: int) -> None:
        """An outline for each die that these armies may throw."""
        for side, count in enumerate(self.allowed(attackers, defenders)):
            for slot in range(count):
                self._outline(c, side, slot)

    def allowed(self, attackers: int, defenders: int) -> tuple[int, int]:
        most = 1 if getattr(self.p, "defence", "") == "one" else defending_dice(self.p)
        return min(self.p.attack_dice, attackers), min(most, defenders)

    def _outline(self, c: Canvas, side: int, slot: int) -> None:
        shape = Box.around(*self.place(side, slot), self.size - 3, self.size - 3)
        colour = side_colour(c, side)
        c.rect(shape, c.theme.tint(colour, 0.05), c.theme.tint(colour, 0.45), 1.5, self.size / 5, dashed=True)

    def _sides(self, side: int) -> int:
        return int((self.p.attack_sides, self.p.defence_sides)[side])

    def _withheld(self, c: Canvas, thrown: Thrown, t: float) -> None:
        """The dice that the defender chose not to throw."""
        for slot in range(len(thrown.defence), self.allowed(thrown.attackers, thrown.defenders)[DEFENCE]):
            self._outline(c, DEFENCE, slot)
            with c.faded(t * bool(thrown.defence)):
                c.text(*self.place(DEFENCE, slot), "unused", 12, c.theme.muted, room=self.size - 6)

    def throw(self, c: Canvas, thrown: Thrown, t: float, key: int) -> None:
        """A defender who chooses by the attack waits for it to land."""
        waits = getattr(self.p, "defence", "") in ("threshold", "optimal")
        waits = waits and self.allowed(thrown.attackers, thrown.defenders)[DEFENCE] > 1
        with c.faded(phase(t, 0, 0.15) if thrown.round > 1 else 1):
            self._withheld(c, thrown, phase(t, 0.45, 0.65))
        for side, faces in enumerate((thrown.attack, thrown.defence)):
            for slot, face in enumerate(faces):
                start = 0.04 + 0.36 * side + 0.02 * slot if waits else 0.08 + 0.03 * side + 0.05 * slot
                rolled = phase(t, start, start + (0.32 if waits else 0.6))
                if rolled < 0.6:
                    with c.faded((1 - rolled / 0.6) * (phase(t, 0, 0.15) if thrown.round > 1 else 1)):
                        self._outline(c, side, slot)
                place, colour = self.place(side, slot), side_colour(c, side)
                roll = 8 * key + 4 * side + slot
                rolling_die(c, *place, self.size, face, colour, rolled, roll, self._sides(side))

    def pair(self, c: Canvas, thrown: Thrown, paired: Paired, t: float) -> None:
        beats = Beats.of(paired, t)
        pairs = min(len(paired.attack), len(paired.defence))
        self._withheld(c, thrown, 1)
        for side, faces in enumerate((thrown.attack, thrown.defence)):
            changed = changed_faces(self.p, paired) if side else paired.attack
            ranks, finals = sorted_places(faces), sorted_places(changed)
            for slot in sorted(range(len(faces)), key=lambda slot: -ranks[slot]):
                rank = ranks[slot]
                route, shown = (slot, rank, finals[rank]), (faces[slot], changed[rank])
                self._sorting_die(c, side, route, shown, beats, pairs)
        for slot in range(pairs):
            start = 0.4 * slot / pairs
            self._verdict(c, paired, slot, phase(beats.compare, start, start + 0.6))

    def _sorting_die(
        self, c: Canvas, side: int, route: tuple[int, int, int], faces: Point, beats: Beats, pairs: int
    ) -> None:
        """`route` is the die's slot as thrown, as sorted and as sorted again; `faces` before and after."""
        start, end, t = (*route[:2], beats.sort) if beats.sort < 1 else (*route[1:], beats.resort)
        # Dice on the way up swing outwards and those on the way down inwards, so that they pass.
        passing = pulse(ease(t)) * (start != end)
        x, y = self.place(
            side, lerp(start, end, ease(t)), (0.5 if end < start else -0.38) * self.size * passing
        )
        idle = beats.compare if route[2] >= pairs else 0
        colour = c.theme.tint(side_colour(c, side), 1 - 0.66 * ease(idle))
        size, face = self.size * (1 - 0.24 * passing), int(faces[beats.change > 0.5])
        if faces[0] == faces[1]:
            die(c, x, y, size, face, colour, self._sides(side))
            return
        with c.moved(
            x, y, scale=1 + 0.1 * pulse(beats.change), squash=max(abs(1 - 2 * ease(beats.change)), 0.08)
        ):
            with c.faded(phase(beats.change, 0, 0.3)):
                ring = Box.around(0, 0.5, 1.14 * size, 1.15 * size)
                c.rect(ring, None, c.theme.gold, 0.045 * size, 0.28 * size)
            die(c, 0, 0, size, face, colour, self._sides(side))
        with c.faded(phase(beats.change, 0.5, 1) * (1 - phase(passing, 0, 0.3))):
            dx, dy = (0, size / 2 + 17) if self.across else (size / 2 + 28, 0)
            dx, dy = (dx + 17, dy) if self.across else (dx, dy + 12)
            c.text(x + dx, y + dy, f"was {faces[0]}", 12, c.theme.muted)

    def _verdict(self, c: Canvas, paired: Paired, slot: int, t: float) -> None:
        """The sign between a pair, and then the mark beside its loser."""
        if t <= 0:
            return
        attack, defence = paired.attack[slot], paired.defence[slot]
        order = (attack > defence) - (attack < defence)
        with c.moved(*self.place(0.5, slot), scale=pop(phase(t, 0, 0.6))):
            if self.across:
                c.text(0, 0, ("ties with", "beats", "loses to")[order], 15, bold=True)
            else:
                c.text(0, -2, "=><"[order], max(20, min(0.42 * self.size, 32)), bold=True)
        side = loser(self.p, attack, defence)
        x, y = self.place(side, slot, self.size / 2 + (17 if self.across else 24))
        if side == DEFENCE and paired.defence != paired.natural:
            changed = changed_faces(self.p, paired)
            before = sorted_places(changed).index(slot)
            if changed[before] != paired.natural[before]:  # Make room for what the die was.
                x, y = (x - 21, y) if self.across else (x + 3, y - 7)
        if t > 0.4:
            with c.moved(x, y, scale=pop(phase(t, 0.4, 1))):
                c.text(0, 0, "−1", 18, side_colour(c, side), bold=True)
