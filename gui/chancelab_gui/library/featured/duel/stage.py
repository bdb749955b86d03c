"""Two rows of dice, one for each player, with the scores at their ends."""

from chancelab.wording import short_percent
from chancelab_gui.drawing.kit import Box, Canvas, badge, die, ease, ease_out, lerp, phase, pulse, rolling_die
from chancelab_gui.drawing.stage import Moment, Stage

_LANDED = 0.7


class DuelStage(Stage):
    def prepare(self) -> None:
        self.turns = [[i for i, step in enumerate(self.steps) if step.player == player] for player in (0, 1)]

    def seconds(self, index: int) -> float:
        return 1.6

    def place(self, m: Moment) -> str:
        if m.step is None:
            return ""
        return f"{'AB'[m.step.player]}'s roll {m.at - self.turns[m.step.player][0] + 1:,}"

    def paint(self, c: Canvas, m: Moment) -> None:
        rows = c.area.inset(4, 8, 4, 0).rows(1, 1, gap=8)
        c.line((c.area.x, rows[1].y - 6), (c.area.right, rows[1].y - 6), c.theme.faint, 1)
        for player, row in enumerate(rows):
            self._player(c, m, player, row)

    def _player(self, c: Canvas, m: Moment, player: int, row: Box) -> None:
        colour = (c.theme.warm, c.theme.cool)[player]
        face, chance = ((self.p.a, self.p.p), (self.p.b, self.p.q))[player]
        size = min(0.58 * row.h, 78)
        y = row.cy - 10
        c.text(row.x, y - 10, "AB"[player], 28, colour, bold=True, align="left")
        c.text(
            row.x, y + 20, f"{short_percent(chance)} on a {face}", 13, c.theme.muted, align="left", room=104
        )
        turn = self.turns[player]
        rolled = max(0, min(len(turn), m.at - turn[0] + 1)) if turn else 0
        self._dice(c, m, player, Box(row.x + 112, y, row.w - 232, size), rolled)

        totals = [0, 0, *(self.steps[index].total for index in turn[max(0, rolled - 2) : rolled])][-2:]
        counted = phase(m.progress(turn[rolled - 1]), _LANDED - 0.1, 1) if rolled else 1
        swell = 0.15 * pulse(counted) if totals[0] != totals[1] and not m.hurried else 0
        won = self.measures.get(("a_wins", "b_wins")[player])
        with c.moved(row.right - 54, y, scale=1 + swell):
            ink = c.theme.muted if m.ending > 0.5 and not won else c.theme.ink
            c.text(
                0, 0, f"{round(lerp(totals[0], totals[1], ease_out(counted))):,}", 46, ink, bold=True, room=92
            )
        if won or self.measures.get("tie"):
            words, tone = ("Wins", colour) if won else ("Tie", c.theme.muted)
            badge(c, row.right - 54, y + size / 2 + 12, words, tone, m.ending)

    def _dice(self, c: Canvas, m: Moment, player: int, row: Box, rolled: int) -> None:
        """`row.y` is the middle of the dice and `row.h` their size. The oldest collapse into one pile."""
        colour, size, turn = (c.theme.warm, c.theme.cool)[player], row.h, self.turns[player]
        pitch = 1.26 * size
        places = int((row.w + pitch - size) / pitch)
        for place in range(min(rolled, places), places):
            with c.faded(0.9 * 0.5 ** (place - rolled)):
                slot = Box.around(row.x + size / 2 + place * pitch, row.y, size - 2, size - 2)
                if (
                    not rolled
                    or not self.steps[turn[rolled - 1]].stops
                    or m.progress(turn[rolled - 1]) < _LANDED
                ):
                    c.rect(slot, None, c.theme.ghost, radius=0.22 * size, dashed=True)
        if not rolled:
            return
        piled = max(0, rolled - places)
        shift = piled - 1 + ease(phase(m.progress(turn[rolled - 1]), 0, 0.4)) if piled else 0
        for number in range(rolled - 1, max(piled - 1, 0) - 1, -1):
            index = turn[number]
            step, t = self.steps[index], 1 if m.hurried else m.progress(index)
            x = row.x + size / 2 + min(max(number - (piled if m.hurried else shift), 0), places - 1) * pitch
            if piled and number < piled:
                c.rect(
                    Box.around(x - 4, row.y - 4, size, size), c.theme.tint(colour, 0.55), radius=0.22 * size
                )
                die(c, x, row.y, size, step.face, colour, self.p.sides)
                continue
            scores = not step.stops or (self.p.first_roll_scores and number == 0)
            shade = colour if scores else c.theme.tint(colour, 1 - 0.6 * phase(t, _LANDED, 1))
            rolling_die(c, x, row.y, size, step.face, shade, phase(t, 0, _LANDED), index, self.p.sides)
            words = f"+{step.face}" if scores else "stops"
            if piled and number == piled:
                words = f"{piled + 1:,} × {step.face}"
            with c.faded(phase(t, _LANDED - 0.1, 0.9)):
                ink = colour if scores else c.theme.muted
                c.text(x, row.y + size / 2 + 15, words, 14, ink, bold=True, room=pitch - 4)
