"""A biased coin tossed in pairs: equal pairs go to the discards, and a mixed one gives the result."""

from chancelab.library.digital_dice.fair_coin import deciding
from chancelab.wording import number, percent, plural, short_percent
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_decimal, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    Point,
    badge,
    between,
    clamp,
    coin,
    ease,
    flipping_coin,
    hop,
    lerp,
    meter,
    percent_tick,
    phase,
    token,
)
from chancelab_gui.drawing.stage import Moment, Stage
from chancelab_gui.state.exhibit import Exhibit

_LANDED = 0.7
_SMALL, _PITCH = 10, 50
_RULES = {(True, True): "again", (False, False): "again", (False, True): "heads", (True, False): "tails"}


class FairCoinStage(Stage):
    def seconds(self, index: int) -> float:
        return 2.2

    def place(self, m: Moment) -> str:
        return f"pair {m.at + 1:,}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        theme = c.theme
        rules, table = c.area.inset(0, 2).columns(1, 3.2, gap=22)
        self._rules(c, m, rules)
        tray = Box(table.x, table.bottom - 58, table.w, 58)
        radius = min(0.105 * table.w, 0.29 * (table.h - 58))
        y = table.y + 0.48 * (table.h - 58)
        spots = [(table.x + share * table.w, y) for share in (0.14, 0.39, 0.84)]
        for (x, _), words in zip(spots, ("First toss", "Second toss", "Result"), strict=True):
            c.rect(
                Box.around(x, y, 2 * radius - 2, 2 * radius - 2), None, theme.ghost, 1.5, radius, dashed=True
            )
            c.text(x, y + radius + 16, words, 13, theme.muted)
        mixed = m.step is not None and m.step.first != m.step.second and m.t >= _LANDED
        start, end = (spots[1][0] + radius + 14, y), (spots[2][0] - radius - 14, y)
        c.arrow(start, end, theme.good if mixed else theme.ghost, 2.5)
        c.text((start[0] + end[0]) / 2, y - 16, "if they differ", 12, theme.good if mixed else theme.muted)
        if not mixed:
            c.text(*spots[2], "?", 34, theme.ghost, bold=True)
        self._tray(c, m, tray, spots, radius)
        if m.step is None or m.hurried:
            for x, _ in spots[:2]:
                coin(c, x, y, radius, True, "??")
            return
        for toss, heads in enumerate(m.step):
            t = phase(m.t, 0.3 * toss, 0.3 * toss + _LANDED - 0.3)
            with c.faded(phase(t, 0, 0.15) if m.at else 1):
                if t or not m.at:
                    flipping_coin(c, *spots[toss], radius, heads, t, "HT" if t > 0.25 else "??")
        if mixed:
            coin(
                c,
                *hop(spots[1], spots[2], phase(m.t, _LANDED + 0.05, 1), 0.6 * radius),
                radius,
                m.step.second,
            )
            words = "Heads" if m.step.second else "Tails"
            badge(c, spots[2][0], y - radius - 16, words, theme.good, m.ending if self.measures else 0, 15)

    def _rules(self, c: Canvas, m: Moment, box: Box) -> None:
        """The coin's bias, and what each pair means."""
        c.rect(box, c.theme.field, radius=10)
        c.text(box.cx, box.y + 20, f"{short_percent(self.p.p_heads)} heads", 15, bold=True)
        meter(c, Box(box.x + 16, box.y + 36, box.w - 32, 8), float(self.p.p_heads), c.theme.gold)
        rows = box.inset(6, 54, 6, 6).rows(1, 1, 1, 1)
        for (pair, words), row in zip(_RULES.items(), rows, strict=True):
            colour = c.theme.muted if words == "again" else c.theme.good
            if pair == m.step and not m.hurried:
                with c.faded(phase(m.t, _LANDED - 0.1, _LANDED + 0.1)):
                    c.rect(row, c.theme.tint(colour), colour, 1.5, radius=8)
            for toss, heads in enumerate(pair):
                coin(c, row.cx - 46 + 29 * toss, row.cy, 13, heads)
            c.text(row.cx + 10, row.cy, words, 15, colour, bold=words != "again", align="left")

    def _tray(self, c: Canvas, m: Moment, tray: Box, spots: list[Point], radius: float) -> None:
        """The pairs thrown away, newest first. The last one drops in as the next is tossed."""
        thrown = max(m.at, 0)
        c.rect(tray, c.theme.field, radius=10)
        words = f"Thrown away: {plural(thrown, 'pair')}"
        c.text(tray.x + 12, tray.y + 14, words, 12, c.theme.muted, align="left")
        fits, t = int((tray.w - 16) / _PITCH), 1 if m.hurried else ease(phase(m.t, 0, 0.3))
        # While pairs fly by, the earliest stand in for the latest, so that the tray does not flicker.
        latest = min(thrown, fits) if m.hurried else thrown
        for age in range(min(latest, fits + 1)):
            step = self.steps[latest - 1 - age]
            for toss, heads in enumerate(step):
                place = (tray.x + 22 + 21 * toss + _PITCH * max(0, age - 1 + t), tray.bottom - 19)
                with c.faded(lerp(1, 0.6, t) if not age else 0.6 * (1 - t) if age == fits else 0.6):
                    size = _SMALL if age else lerp(radius, _SMALL, t)
                    coin(c, *(place if age else between(spots[toss], place, t)), size, heads)


def explain(facts: Facts) -> list[Page]:
    heads, decides = facts.p.p_heads, deciding(facts.p)
    h, t = tex_decimal(heads), tex_decimal(1 - heads)
    th, ht = rf"{t} \times {h}", rf"{h} \times {t}"

    def areas(c: Canvas) -> None:
        side = min(c.area.w, c.area.h) - 34
        square = Box.around(c.area.cx + 12, c.area.cy + 12, side, side)
        c.text(square.cx, square.y - 16, "second toss: heads, then tails", 13, c.theme.muted)
        with c.moved(square.x - 16, square.cy, -90):
            c.text(0, 0, "first toss: heads above tails", 13, c.theme.muted)
        shares = float(heads), float(1 - heads)
        for first, row in zip("HT", square.rows(*shares, gap=3), strict=True):
            for second, cell in zip("HT", row.columns(*shares, gap=3), strict=True):
                colour = c.theme.faint if first == second else c.theme.warm if second == "H" else c.theme.cool
                c.rect(cell, colour, radius=5)
                if min(cell.w, cell.h) > 50:
                    ink = c.theme.muted if first == second else c.theme.on_colour
                    chance = shares[first == "T"] * shares[second == "T"]
                    c.text(cell.cx, cell.cy - 10, first + second, 20, ink, bold=True)
                    c.text(cell.cx, cell.cy + 13, percent(chance, decimals=1), 13, ink)

    def cost(c: Canvas) -> None:
        graph = Graph(c.area, (0, 1), (0, 13), "chance of heads", "pairs needed, on average", 26)
        graph.frame(c, whole_y=True, x_text=percent_tick)
        graph.curve(c, [(k / 200, 20_000 / (k * (200 - k))) for k in range(8, 193)], c.theme.cool, 2.5)
        x, y = graph(float(heads), min(float(1 / decides), 13))
        token(c, x, y, 7, c.theme.warm)
        words = f"your coin: {number(1 / decides, 3)}" + (" ↑" if 1 / decides > 13 else "")
        x = clamp(x, graph.plot.x + 70, graph.plot.right - 70)
        badge(c, x, y + (26 if 1 / decides > 11 else -26), words, c.theme.warm, size=13)

    return [
        Page(
            "Two orders, one chance",
            "Heads then tails is exactly as likely as tails then heads: the same two chances are multiplied, "
            "in the other order. The two coloured rectangles are one shape, turned.\n\n"
            "Only those pairs count, so the result is perfectly fair. You need not even know the bias, "
            "so long as it stays the same and the tosses are independent.",
            [rf"P(\text{{heads}}) = \frac{{{th}}}{{{th} + {ht}}} = \frac{{1}}{{2}}"],
            areas,
        ),
        Page(
            "The price is paid in tosses",
            f"A pair decides with a chance of {percent(decides)}, and the average wait for anything is "
            "1 divided by its chance.\n\nEven a fair coin needs two pairs, or four tosses, for each result. "
            "A mild bias costs little more, but a coin that nearly always falls one way wastes most pairs.",
            [rf"\text{{pairs}} = \frac{{1}}{{2 \times {h} \times {t}}} {tex_result(1 / decides)}"],
            cost,
        ),
    ]


EXHIBIT = Exhibit(FairCoinStage, explain)
