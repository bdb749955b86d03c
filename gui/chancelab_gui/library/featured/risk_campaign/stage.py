"""A campaign: the present battle, above the row of territories along which the army advances."""

from functools import cached_property

from chancelab.library.featured._risk import Invaded
from chancelab.library.featured.risk_campaign import territories
from chancelab.solvers.risk.armies import bystanders, fighters
from chancelab.solvers.risk.battle import passing, route
from chancelab.solvers.risk.dice import Ruleset, counts
from chancelab.solvers.risk.explained import quick_passing
from chancelab.solvers.risk.rule_sets import own_sets
from chancelab_gui.drawing.kit import Box, Canvas, ease, lerp, phase
from chancelab_gui.drawing.stage import Moment, Poster
from chancelab_gui.library.featured.risk.chances import rough_percent
from chancelab_gui.library.featured.risk.stage import Fighting
from chancelab_gui.library.featured.risk_campaign.route import Front, paint_route


class CampaignStage(Fighting):
    poster = Poster(0.61)
    pawns = 20

    def prepare(self) -> None:
        held = self.p.territories
        first = Invaded(0, fighters(self.p), held[0])
        self.battles = [first]
        self.course = [(first.attackers, sum(held))]
        self.rounds: dict[int, int] = {}
        beyond = 0
        for step in self.steps:
            battle = step if isinstance(step, Invaded) else self.battles[-1]
            if battle is step:
                beyond = sum(held[battle.territory + 1 :])
            else:
                self.rounds[battle.territory] = step.round
            self.battles.append(battle)
            self.course.append((step.attackers, step.defenders + beyond))

    @cached_property
    def passing(self) -> list[str]:
        chances = quick_passing(*route(self.p))
        # Rounding hides whether a chance is 1, which it can be only if a lone defending die never wins.
        if chances and not counts(Ruleset.of(self.rules[0]), 1, 1)[0]:
            return [rough_percent(float(past), float(short)) for past, short in passing(*route(self.p))]
        return [rough_percent(chance) for chance in chances]

    def place(self, m: Moment) -> str:
        if m.step is None:
            return ""
        territory = self.battles[m.at + 1].territory
        words = f"territory {territory + 1} of {len(self.p.territories)}"
        if isinstance(m.step, Invaded) or m.hurried:
            return words
        return f"{words}, round {m.step.round:,} of {self.rounds[territory]:,}"

    def result_words(self) -> tuple[str, str]:
        taken = f"{self.measures['taken']} of {territories(len(self.p.territories))} taken"
        return "Conquered" if self.measures["conquered"] else "Halted", taken

    def paint(self, c: Canvas, m: Moment) -> None:
        strip = 44 + 0.13 * c.area.h
        left, middle, right = self.field(c.area.inset(0, 0, 0, strip + 4))
        battle = self.battles[m.at + 1]
        start = (battle.attackers, battle.defenders)
        attackers, defenders = self.strengths(m, start)
        arriving = isinstance(m.step, Invaded) and battle.territory > 0
        moved = 1.0 if not arriving else m.t if m.hurried else phase(m.t, 0, 0.7)
        attack = self.armies(self.battles[0].attackers, 0)[0]
        # The army that stays behind leaves the field without a fall.
        self.paint_army(c, m, left, attack, attackers + (moved < 0.5), battle.territory - (moved < 0.5))
        if m.hurried:  # One army for all, since the territories can change with every frame.
            total = sum(self.p.territories)
            remaining = lerp(self.course[m.at][1], self.course[m.at + 1][1], m.t)
            army = self.armies(0, total)[1]._replace(name="All defenders")
            self.paint_army(c, m, right, army._replace(note="") if self.p.own_rules else army, remaining)
        else:
            shown = battle if moved >= 0.4 else self.battles[m.at]
            with c.faded(1 - phase(moved, 0, 0.4) + phase(moved, 0.4, 1)):
                army = self.armies(0, shown.defenders, shown.territory)[1]
                self.paint_army(c, m, right, army, defenders if shown is battle else 0)
        self.paint_middle(c, m, middle, start, battle.territory)

        reached, army_size = battle.territory - 1 + ease(moved), round(attackers) + (moved < 0.5)
        army_size += bystanders(self.p)
        if self.measures.get("taken", 0) > battle.territory:
            reached += (entered := ease(phase(m.ending, 0, 0.8)))
            army_size -= entered > 0.5 and bystanders(self.p) > 0  # One of those counted stays behind.
        engaged = 1.0 if m.step else 0.0
        if isinstance(m.step, Invaded) and not m.hurried:
            engaged = phase(m.t, 0.65 * arriving, 1)
        over = m.ending if self.measures else 0
        front = Front(reached, army_size, battle.territory, round(defenders), engaged, over)
        box = Box(0, c.area.bottom - strip, c.area.w, strip)
        paint_route(
            c, box, self.p.territories, own_sets(self.p), front, self.passing if self.answers_shown else ()
        )
