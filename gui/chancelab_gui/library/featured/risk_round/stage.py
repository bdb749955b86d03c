"""One throw, large: a row of dice for each side, with its losses at the end."""

from chancelab.library.featured._risk import Paired, dice
from chancelab_gui.drawing.kit import Box, Canvas, badge, clamp, pulse
from chancelab_gui.drawing.stage import Moment, Stage
from chancelab_gui.library.featured.risk.armies import toppling_pawn
from chancelab_gui.library.featured.risk.tray import MODIFIERS, NAMES, Beats, Tray, side_colour


class RoundStage(Stage):
    def seconds(self, index: int) -> float:
        return 2.0 if index == 0 else 2.8

    def place(self, m: Moment) -> str:
        return ("", "the throw", "pairing off")[m.at + 1]

    def paint(self, c: Canvas, m: Moment) -> None:
        counts = (self.p.attack_dice, self.p.defence_dice)
        names, middle, losses = c.area.columns(21, 56, 23, gap=8)
        tray = Tray(self.p, middle.inset(8, 0), max(counts), across=True)
        for side in (0, 1):
            y = tray.place(side, 0)[1]
            self._name(c, Box.around(names.cx, y, names.w, tray.size), side, counts[side])
            self._losses(c, m, Box.around(losses.cx, y, losses.w, tray.size), side, min(counts))
        if isinstance(m.step, Paired):
            tray.pair(c, self.steps[0], m.step, m.t)
        elif m.step:
            tray.throw(c, m.step, m.t, self.replay.trial)
        else:
            tray.waiting(c, *counts)
        if self.measures:
            lead = self.measures["defender_losses"] - self.measures["attacker_losses"]
            words = f"{NAMES[lead < 0]} ahead" if lead else "An even trade"
            badge(
                c, losses.cx, losses.cy, words, side_colour(c, lead < 0) if lead else c.theme.muted, m.ending
            )
        elif m.ending:
            badge(c, losses.cx, losses.cy, "Unfinished", c.theme.muted, m.ending)

    def _name(self, c: Canvas, box: Box, side: int, count: int) -> None:
        notes = [dice(count, (self.p.attack_sides, self.p.defence_sides)[side])]
        if self.p.ties == NAMES[side].lower():
            notes.append("wins ties")
        notes += MODIFIERS[self.p.modifier].split(": ")[1:] if side else []
        y = box.cy - 9 * len(notes) - 2
        c.text(box.x + 4, y, NAMES[side], 22, side_colour(c, side), bold=True, align="left")
        for line, note in enumerate(notes):
            c.text(box.x + 4, y + 24 + 18 * line, note, 13, c.theme.muted, align="left", room=box.w - 4)

    def _losses(self, c: Canvas, m: Moment, box: Box, side: int, stake: int) -> None:
        """The armies at stake, and how many of them have fallen."""
        fall, losses = 0.0, 0
        if isinstance(m.step, Paired):
            fall, losses = Beats.of(m.step, m.t).fall, (m.step.attacker_losses, m.step.defender_losses)[side]
        for number in range(stake):
            x, fallen = box.cx + (number - (stake - 1) / 2) * 37, clamp(fall * losses - (stake - 1 - number))
            toppling_pawn(c, x, box.cy - 11, 40, side_colour(c, side), fallen, 1)
        with c.moved(box.cx, box.cy + 25, scale=1 + 0.15 * pulse(fall)):
            if fall < 0.5:
                c.text(0, 0, f"{stake} at stake", 14, c.theme.muted)
            else:
                c.text(0, 0, f"loses {losses or 'none'}", 20, None if losses else c.theme.muted, bold=True)
