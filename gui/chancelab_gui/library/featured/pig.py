"""Pig: two lanes that race to the goal, with the turn's dice above them."""

from chancelab.library.featured.pig import Held, Rolled, holding_curve
from chancelab.model.decisions import Decided
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    Scale,
    badge,
    die,
    ease,
    lerp,
    phase,
    pop,
    rolling_die,
    ticks,
)
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.state.exhibit import Exhibit

_MOST_DICE = 9
_LANDED = 0.55


class PigStage(Stage):
    poster = Poster(0.6)

    def prepare(self) -> None:
        self.firsts: list[int] = []
        """For each step, the index of the first in its turn."""
        for at, step in enumerate(self.steps):
            self.firsts.append(self.firsts[-1] if at and self.steps[at - 1].player == step.player else at)

    def seconds(self, index: int) -> float:
        step = self.steps[index]
        return 1.3 if isinstance(step, Held) or step.face == 1 else 0.85

    def place(self, m: Moment) -> str:
        return f"turn {len(set(self.firsts[: m.at + 1])):,}" if m.step else ""

    def prompt(self, decision: Decided) -> str:
        return f"Bank {decision.seen[-1][1]}, or risk it for more?"

    def _name(self, player: int) -> str:
        match = self.replay.match
        return f"Player {player + 1}" + (
            f" · {match.name(player).lower()}" if match and not match.people[1:] else ""
        )

    def _standing(self, m: Moment, player: int) -> tuple[float, float]:
        """The points banked, and those at stake."""
        step = m.step
        if step is None or step.player != player:
            return step.theirs if step else 0, 0
        if isinstance(step, Held):
            moved = step.total * ease(phase(m.t, 0.1, 0.8))
            return step.mine + moved, step.total - moved
        stake = lerp(
            step.lost if step.face == 1 else step.total - step.face, step.total, ease(phase(m.t, _LANDED, 1))
        )
        moved = stake * ease(m.ending) * bool(self.measures)
        return step.mine + moved, stake - moved

    def paint(self, c: Canvas, m: Moment) -> None:
        table, lanes = c.area.inset(8, 2).rows(47, 53, gap=8)
        self._dice(c, m, table)
        track = Scale(0, self.p.goal, lanes.x + 150, lanes.right - 26)
        for player, lane in enumerate(lanes.inset(0, 0, 0, 18).rows(1, 1, gap=6)):
            self._lane(c, m, lane, track, player)
        for value in ticks(0, self.p.goal, 6, whole=True):
            if value <= 0.92 * self.p.goal:
                c.text(track(value), lanes.bottom - 7, f"{value:.0f}", 12, c.theme.muted)
        c.line((track.end, lanes.y), (track.end, lanes.bottom - 17), c.theme.ink, 2)
        c.text(track.end, lanes.bottom - 7, str(self.p.goal), 12, bold=True)

    def _lane(self, c: Canvas, m: Moment, lane: Box, track: Scale, player: int) -> None:
        theme, (banked, stake) = c.theme, self._standing(m, player)
        colour, is_on = (theme.warm, theme.cool)[player], player == (m.step.player if m.step else 0)
        c.text(
            lane.x,
            lane.cy - 15,
            self._name(player),
            13,
            colour if is_on else theme.muted,
            bold=True,
            align="left",
            room=140,
        )
        c.text(lane.x, lane.cy + 10, f"{banked:.0f}", 28, theme.ink, bold=True, align="left")
        bar = Box(
            track.start, lane.cy - min(17, 0.4 * lane.h), track.end - track.start, min(34, 0.8 * lane.h)
        )
        c.rect(bar, theme.field, radius=6)
        safe, risked = (track(min(each, self.p.goal)) - bar.x for each in (banked, banked + stake))
        if stake > 0.5:
            c.rect(bar._replace(w=risked), theme.tint(colour, 0.22), colour, 1.2, 6, dashed=True)
            words = f"+{stake:.0f}"
            is_inside = risked - safe > c.text_width(words, 15, True) + 10
            if is_inside or bar.w - risked > 40:
                c.text(
                    bar.x + ((safe + risked) / 2 if is_inside else risked + 20),
                    bar.cy,
                    words,
                    15,
                    colour,
                    bold=True,
                )
        if safe > 0:
            c.rect(bar._replace(w=safe), colour, radius=min(6, safe / 2))

    def _dice(self, c: Canvas, m: Moment, box: Box) -> None:
        theme, size = c.theme, min(0.86 * box.h, 104)
        colour, middle = (theme.warm, theme.cool)[m.step.player if m.step else 0], box.x + 0.5 * size + 6
        if m.step is None:
            die(c, middle, box.cy, size, 5, theme.tint(colour, 0.4))
            c.text(box.x + 150, box.cy, "A 1 wipes out all that is at stake.", 16, theme.muted, align="left")
            return
        faces = [step.face for step in self.steps[self.firsts[m.at] : m.at + 1] if isinstance(step, Rolled)]
        is_held, t = isinstance(m.step, Held), 1 if m.hurried else m.t
        landed = 1 if is_held else phase(t, 0, _LANDED)
        is_bust = faces[-1] == 1 and landed == 1
        rolling_die(c, middle, box.cy, size, faces[-1], theme.muted if is_bust else colour, landed, m.at)
        kept = (faces[:-1] if faces[-1] == 1 or landed < 1 else faces)[-_MOST_DICE:]
        small = min(0.42 * size, (box.w - 300) / _MOST_DICE / 1.2)
        gone = phase(t, _LANDED, 1) if is_bust else 0
        for at, face in enumerate(kept):
            grown = (
                pop(phase(t, _LANDED, 0.9))
                if at == len(kept) - 1 and not is_held and faces[-1] > 1 and landed == 1
                else 1
            )
            with c.faded(1 - 0.75 * gone):
                die(
                    c,
                    box.x + 150 + small * (0.5 + 1.2 * at),
                    box.cy + 10 * ease(gone),
                    small * max(grown, 0.01),
                    face,
                    colour,
                )
        if m.ending and self.measures:
            badge(c, box.right, box.cy, f"Player {m.step.player + 1} wins", theme.good, m.ending, 18)
        elif is_held or is_bust:
            words = (
                f"Banks {m.step.total}" if is_held else f"Loses {m.step.lost}" if m.step.lost else "Nothing"
            )
            badge(
                c,
                box.right,
                box.cy,
                words,
                colour if is_held else theme.muted,
                phase(t, 0.2 if is_held else _LANDED, 0.9),
                18,
            )


def explain(facts: Facts) -> list[Page]:
    goal, holds = facts.p.goal, facts.data

    def stakes(c: Canvas) -> None:
        graph = Graph(
            c.area.inset(0, 6), (0, 40), (-4, 4), "points at stake", "average gain from one more roll"
        )
        graph.frame(c, whole_x=True)
        graph.curve(c, [(0, 20 / 6), (20, 0)], c.theme.good, 3)
        graph.curve(c, [(20, 0), (40, -20 / 6)], c.theme.warm, 3)
        badge(c, *graph(8, 0.9), "roll", c.theme.good, solid=False)
        badge(c, *graph(32, -0.9), "hold", c.theme.warm, solid=False)

    def race(c: Canvas) -> None:
        graph = Graph(
            c.area.inset(0, 6), (0, goal), (0, 1.05 * goal), "the other player's score", "stop at this total"
        )
        graph.frame(c, whole_x=True, whole_y=True)
        if goal > 20:
            graph.curve(c, [(0, 20), (goal, 20)], c.theme.muted, 1.5, dashed=True)
        graph.curve(c, list(enumerate(holds)), c.theme.good, 2.5)

    one_turn = (
        "Say t points are at stake. Five faces add 4 on average, and one takes the t away. So one more roll "
        "pays while t is below 20.\n\nThat gives the most points in a turn, but the aim is to win."
    )
    winning = (
        "Call P the chance that the player with the die wins, from their score i, the other's j and the "
        "total t. Holding or a 1 hands over the die, and the better of rolling and holding is taken.\n\nThe "
        "curve shows when to stop with nothing banked. Far behind, you must dare more."
    )
    formulas = [
        r"P_{\text{hold}} = 1 - P(j, i + t, 0)",
        r"P_{\text{roll}} = \frac{1}{6}\left(1 - P(j, i, 0) + \sum_{k=2}^{6} P(i, j, t + k)\right)",
        rf"P(0, 0, 0) {tex_result(facts.exact['first_wins'].mean)}",
    ]
    gain = r"\frac{5}{6} \cdot 4 = \frac{1}{6} \cdot 20"
    return [Page("Hold at 20", one_turn, [gain], stakes), Page("Play to win", winning, formulas, race)]


EXHIBIT = Exhibit(PigStage, explain, holding_curve)
