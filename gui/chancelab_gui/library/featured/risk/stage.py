"""A battle: two armies, with the dice between them."""

from collections.abc import Sequence
from functools import cached_property
from types import SimpleNamespace

from chancelab import Params
from chancelab.library.featured._risk import Attacked, Invaded, Paired, Thrown
from chancelab.model.decisions import Decided
from chancelab.solvers.risk.armies import bystanders, fighters, on_territory, reserve, retreat
from chancelab.solvers.risk.rule_sets import battles
from chancelab.wording import plural
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    Point,
    between,
    ease_out,
    lerp,
    phase,
    pop,
    pulse,
    token,
)
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.library.featured.risk.armies import MOST_PAWNS, Army, pawn_unit
from chancelab_gui.library.featured.risk.tray import (
    ATTACK,
    ATTACK_LANDED,
    DEFENCE,
    MODIFIERS,
    Beats,
    Tray,
    side_colour,
)

_COURSE_POINTS = 70


def flag(c: Canvas, x: float, y: float, height: float, side: int, t: float = 1) -> None:
    """A pole centred on (x, y), up which a side's flag runs as `t` goes to 1."""
    with c.moved(x, y, scale=height / 100):
        top, width = -46 + 46 * (1 - ease_out(t)), 62 * pop(t)
        corners = ((0, 0), (1, 0), (0.76, 20), (1, 40), (0, 40))
        c.polygon([(-24 + width * dx, top + dy) for dx, dy in corners], side_colour(c, side))
        c.line((-24, -48), (-24, 47), c.theme.muted, 3.5)
        c.line((-38, 48), (-10, 48), c.theme.muted, 4)


class Fighting(Stage):
    """What a battle and a campaign share: the field, with an army on each side of the dice."""

    poster = Poster(0.5)
    course: Sequence[Point]
    """The attackers and all the defenders at each position."""

    pawns = MOST_PAWNS

    @cached_property
    def rules(self) -> list[Params]:
        """Those of each territory. Someone who plays the defence chooses as the best one does."""
        return battles(
            SimpleNamespace(**vars(self.p) | {"defence": "optimal"}) if self.replay.match else self.p
        )

    def seconds(self, index: int) -> float:
        # All steps are alike, or play would flip in and out of fast-forward from one to the next.
        return 1.5 if all(each.modifier == "none" for each in self.rules) else 1.9

    def armies(self, attackers: int, defenders: int, territory: int = 0) -> tuple[Army, Army]:
        rules = self.rules[territory]
        defences = filter(None, ["behind a wall" * rules.wall, MODIFIERS[rules.modifier]])
        leaves = f"retreats at {rules.retreat_at:,} or fewer" if retreat(rules) else ""
        if leaves and reserve(rules) > bystanders(rules):
            leaves += " in all"
        unit = pawn_unit(attackers, defenders, self.pawns)
        return (
            Army(ATTACK, attackers, unit, reserve(self.p), leaves, included=on_territory(self.p)),
            Army(
                DEFENCE,
                defenders,
                pawn_unit(defenders, attackers, self.pawns),
                note=", ".join(defences),
            ),
        )

    def strengths(self, m: Moment, start: Point) -> Point:
        """The armies that stand in the present battle, with fractions while they fall."""
        step = m.step
        if not isinstance(step, Paired):
            return start if step is None else (step.attackers, step.defenders)
        before = (step.attackers + step.attacker_losses, step.defenders + step.defender_losses)
        fall = m.t if m.hurried else Beats.of(step, m.t).fall
        return between(before, (step.attackers, step.defenders), fall)

    def field(self, box: Box) -> tuple[Box, Box, Box]:
        """The places of the attacker, the dice and the defender."""
        left, middle, right = box.columns(31, 38, 31, gap=6)
        return left, middle.inset(-12, 0), right

    def paint_army(self, c: Canvas, m: Moment, box: Box, army: Army, left: float, gone: int = 0) -> None:
        swell = 0.0
        if isinstance(m.step, Paired) and not m.hurried:
            lost = (m.step.attacker_losses, m.step.defender_losses)[army.side]
            swell = pulse(Beats.of(m.step, m.t).fall) if lost else 0
        army.paint(c, box, left, swell, gone)

    def paint_middle(
        self, c: Canvas, m: Moment, box: Box, start: tuple[int, int], territory: int = 0
    ) -> None:
        """The dice, or the result."""
        if m.hurried and not m.ending:
            self._course(c, m, box)
            return
        slots = max(max(Tray(each, box, 1).allowed(fighters(each), each.defenders)) for each in self.rules)
        with c.faded(1 - phase(m.ending, 0, 0.3) if self.measures else 1 - 0.6 * m.ending):
            if m.at > 1 and m.t < 0.2 and isinstance(last := self.steps[m.at - 1], Paired):
                before = self.rules[territory - isinstance(m.step, Invaded)]
                with c.faded(1 - m.t / 0.2):
                    Tray(before, box, slots).pair(c, self.steps[m.at - 2], last, 1)
            self._dice(c, m, Tray(self.rules[territory], box, slots), start)
        if self.measures and m.ending > 0.2:
            self._result(c, box, phase(m.ending, 0.2, 1))

    def _dice(self, c: Canvas, m: Moment, tray: Tray, start: tuple[int, int]) -> None:
        if isinstance(m.step, Paired):
            tray.pair(c, self.steps[m.at - 1], m.step, m.t)
        elif isinstance(m.step, Attacked):
            tray.throw(c, Thrown(*m.step, ()), m.t, m.at)
        elif isinstance(m.step, Thrown):
            is_answer = m.at > 0 and isinstance(self.steps[m.at - 1], Attacked)
            tray.throw(c, m.step, lerp(ATTACK_LANDED, 1, m.t) if is_answer else m.t, m.at)
        else:
            with c.faded(phase(m.t, 0.5, 0.9) if isinstance(m.step, Invaded) and m.at else 1):
                tray.waiting(c, *start)

    def _course(self, c: Canvas, m: Moment, box: Box) -> None:
        """Dice that changed with every frame would only flicker, so the armies' decline stands in."""
        box = Box.around(box.cx, box.cy, box.w - 30, min(box.h, 210))
        extra = (bystanders(self.p), 0)
        graph = Graph(box, (0, len(self.steps)), (0, max(self.course[0]) + extra[ATTACK]), margin=34)
        graph.frame(c, whole_y=True, x_text=lambda _: "")
        c.text(graph.plot.cx, box.bottom - 7, "armies, round by round", 12, c.theme.muted)
        now = between(self.course[m.at], self.course[m.at + 1], m.t)
        past = range(0, m.at + 1, 2 * (len(self.steps) // (2 * _COURSE_POINTS) + 1))
        for side in (DEFENCE, ATTACK):
            points = [*((index, self.course[index][side]) for index in past), (m.at + m.t, now[side])]
            points = [(x, y + extra[side]) for x, y in points]
            graph.curve(c, points, side_colour(c, side), 2.2, dashed=side == DEFENCE)
            token(c, *graph(*points[-1]), 5.5, side_colour(c, side))

    def result_words(self) -> tuple[str, str]:
        raise NotImplementedError

    def _result(self, c: Canvas, box: Box, t: float) -> None:
        side = ATTACK if self.measures["conquered"] else DEFENCE
        height = min(0.45 * box.h, 120)
        top = box.cy - (height + 62) / 2
        headline, detail = self.result_words()
        with c.faded(phase(t, 0, 0.3)):
            flag(c, box.cx, top + height / 2, height, side, t)
            with c.moved(box.cx, top + height + 26, scale=pop(t)):
                c.text(0, 0, headline, 26, side_colour(c, side), bold=True, room=box.w - 30)
            c.text(box.cx, top + height + 53, detail, 13, c.theme.muted, room=box.w - 30)


class BattleStage(Fighting):
    def prepare(self) -> None:
        self.start = (fighters(self.p), self.p.defenders)
        self.sides = self.armies(*self.start)
        self.course = [self.start, *((step.attackers, step.defenders) for step in self.steps)]

    def place(self, m: Moment) -> str:
        return f"round {m.step.round:,}{self.out_of(self.steps[-1].round)}" if m.step else ""

    def prompt(self, decision: Decided) -> str:
        return "You defend. How many dice will you throw?"

    def result_words(self) -> tuple[str, str]:
        rounds = plural(self.measures["rounds"], "round")
        return "Conquered" if self.measures["conquered"] else "Held", f"after {rounds}"

    def paint(self, c: Canvas, m: Moment) -> None:
        left, middle, right = self.field(c.area.inset(0, 3))
        drop = min(army.spare(left) for army in self.sides) / 2
        for army, box, standing in zip(self.sides, (left, right), self.strengths(m, self.start), strict=True):
            self.paint_army(c, m, box._replace(y=box.y + drop), army, standing)
        self.paint_middle(c, m, middle, self.start)
