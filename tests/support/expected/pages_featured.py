"""The Explain pages of the duel and of Wirefly."""

import math
import re
from functools import cache
from itertools import count

import pytest

from support.claims import near, pct
from support.expected.checks import explained, solved
from support.games import pig_by_iteration


@explained(
    {"a": 2, "b": 5, "p": 0.5, "q": 0.35, "first_roll_scores": True}, {"a": 4, "b": 2, "p": 0.4, "sides": 8}
)
def duel(p, exact, streak, needs, remainders, ties, first_roll):
    def turn(chance, rolls):
        return chance**rolls * (1 - chance)

    def needed(n):
        return next(k for k in count() if k * p.b >= n * p.a)

    def term(n):
        return float(turn(p.p, n) * p.q ** needed(n))

    splits = [
        [solved("duel", p, name, first_roll_scores=rule) for name in ("a_wins", "tie", "b_wins")]
        for rule in (False, True)
    ]
    (wins, tie, losses), chances = splits[0], {"p": p.p, "q": p.q}

    scores = {
        rf"P(\text{{A scores }} {p.a}n)": turn(p.p, 3),
        rf"P(\text{{A scores }} {2 * p.a})": turn(p.p, 2),
    }
    streak.holds(scores | chances, n=3)
    streak.says(f"shows {p.a} with chance p = {pct(p.p)}", f"q = {pct(p.q)} and {p.b} points")
    streak.shows(*(f"{n}|*miss|{n * p.a}|{pct(turn(p.p, n))}" for n in range(5)))

    needs.holds(chances, W=wins, k=needed, n=3)
    needs.says(f"k rolls of {p.b}, where k is A's score divided by {p.b} and rounded up")
    needs.shows(*(f"n = {n}|*A has {n * p.a}|k = {needed(n)}|*B has {needed(n) * p.b}" for n in range(1, 5)))

    level = math.lcm(p.a, p.b)
    period = level // p.a
    remainders.holds(chances | {r"\cdots": sum(map(term, range(2, period - 1))) / (1 - p.p)}, W=wins)
    remainders.says(f"n rises by {period}, A gains {level} points, and B needs exactly {level // p.b} more")
    remainders.says(period > 1 and f"divided by {period}. Each of the {period} groups")
    for first in {0, 1 % period, period - 1}:
        cells = "|".join(f"n = {n}|{near(term(n))}" for n in range(first, 3 * period, period))
        remainders.shows(f"{cells}|…|sum|{near(sum(map(term, range(first, 90, period))))}")
        remainders.shows(period > 1 and f"{'and so on, up to ' * (first > 2)}remainder {first}")
    remainders.shows(f"Each arrow multiplies by the ratio, {near(term(period) / term(0))}.")

    ties.holds(chances | {r"P(\text{B wins})": losses}, W=wins, T=tie)
    ties.says(
        f"multiple of {level}", f"take {pct(tie)} of all games, and {pct(turn(p.p, 0) * turn(p.q, 0) / tie)}"
    )
    axes = re.search(r"\|(0(?:\|\d+)+)\|(0(?:\|\d+)+)\|A's score", ties.words["picture"]).groups()
    across, up = (
        [int(score) // face for score in axis.split("|")] for axis, face in zip(axes, (p.a, p.b), strict=True)
    )
    cells = [(turn(p.p, n) * turn(p.q, k), n * p.a == k * p.b) for n in across for k in up]
    ties.shows(
        "|".join(pct(cell, "") if cell >= 1e-4 else "=" for cell, tied in cells if cell >= 1e-4 or tied)
    )
    ties.shows(
        "|".join([*(str(n * p.a) for n in range(len(across))), *(str(k * p.b) for k in range(len(up)))])
    )
    ties.shows(f"A's score · cells in % · {pct(sum(cell for cell, _ in cells))} of games end on this grid")

    first_roll.holds(chances | {r"P(\text{each other face})": (1 - p.p) / (p.sides - 1)}, W=splits[1][0])
    first_roll.says(f"which is {'on' if p.first_roll_scores else 'off'} now", f"{p.sides - 1} other faces")
    first_roll.says(f"up to {p.sides} change", f"go from {pct(tie)} to {pct(splits[1][1])}")
    for rule, (won, tied, lost) in zip(("Only the weighted", "The first roll"), splits, strict=True):
        shares = f"A wins {pct(won)}|Tie {pct(tied)}|B wins {pct(lost)}"
        first_roll.shows(f"{rule} *|{shares}|A wins {pct(won / (won + lost))} of decided games")


@explained(
    {"life": 4, "heads": 0.4, "power": 4, "gain": 2},
    {"life": 5},
    {"life": 20},
    {"power": 3},
    {"life": 3, "power": 4, "gain": 2},
)
def wirefly(p, exact, grid, recurrence, solutions, bounds, paths, total, doubling):
    start, h, edge = p.life, p.heads, p.power - p.gain
    if exact.wins == 1:
        start = edge + 1
        grid.says("Your chance is exactly 1")
        for page in (grid, recurrence, solutions, bounds, paths, total, doubling):
            page.says(f"life {start}, power {p.power} and gain {p.gain}")

    @cache
    def chance(life):
        return solved("wirefly", p, "wins", life=life)

    def needed(life):
        return next(army for army in count(1) if army * p.power >= life + army * p.gain)

    @cache
    def arrivals(life, weighed):
        """The paths from the start to the foot of this life: their number, or their chance."""
        streaks = [k for k in range(1, (life - start) // p.gain + 1) if k < needed(life - k * p.gain)]
        weights = {k: float(h ** (k - 1) * (1 - h)) if weighed else 1 for k in streaks}
        return (life == start) + sum(
            weight * arrivals(life - k * p.gain, weighed) for k, weight in weights.items()
        )

    def times(factor):
        return f"{factor}y".removeprefix("1")

    m = needed(start)
    grid.reads(0, rf"\text{{tails: }} (x, y) \to (x + {times(p.gain)}, 0)")
    grid.reads(1, rf"\text{{lethal: }} {times(p.power)} \geq x + {times(p.gain)}")
    grid.says(f"From life {start} that takes {m} heads")

    between = sum(h ** (k - 1) * (1 - h) * chance(start + k * p.gain) for k in range(2, m - 1))
    recurrence.holds({r"\cdots": between}, p=chance, L=start, h=h, m=m)
    recurrence.says(f"h = {pct(h)} and m = {m}")
    recurrence.shows("|".join(f"p({start + k * p.gain})" for k in (range(1, m) if m < 6 else range(1, m, 6))))
    solutions.holds(h=h, m=m + 2)

    far = int(re.match(r"M = (\d+)", bounds.formulas[1])[1])
    rest = sum(float(h) ** (needed(far) - 1 + p.gain * lap) * edge for lap in range(200))
    bounds.holds(B=lambda life: rest, p=chance, M=far, h=h)
    bounds.shows(f"p({start})")
    lower = sum(arrivals(life, True) * float(h) ** (needed(life) - 1) for life in range(start, far))
    shown = re.findall(r"([\d.]+)(?: \\times 10\^\{(-\d+)\})?", bounds.formulas[1])
    low, high = (float(f"{lead}e{power or 0}") for lead, power in (shown[1], shown[-1]))
    last_digit = 10 ** (math.floor(math.log10(lower)) - 3)
    assert 0 <= lower - low < last_digit and 0 <= high - (lower + rest) < last_digit

    end = int(re.search(r"a\(\d+, (\d+)\)", paths.formulas[0])[1])
    paths.reads(0, rf"a(L, N) = \sum_{{n}} a(L, n), a({start}, {end}) = {arrivals(end, False)}")
    listed = re.findall(r"\|([HT]+) · ", paths.words["picture"])
    assert len(set(listed)) == arrivals(end, False)
    for flips in listed:
        j, s = flips.count("H"), flips.count("T")
        one = math.prod(h ** (len(streak) - 1) * (1 - h) for streak in flips.split("T")[:-1])
        paths.holds({r"P(\text{one path})": one}, L=start, N=end, h=h, j=j, s=s, line=1)
        paths.shows(f"{flips} · {near(one)}")
    paths.shows("|".join(["paths", *(str(arrivals(life, False)) for life in range(end, start - 1, -p.gain))]))

    names = {r"P(\text{a path to } N)": lambda N: arrivals(N, True), "a": lambda L, N: arrivals(N, False)}
    total.holds(names, p=chance, L=start, h=h, equals=chance(start))
    counts = [str(arrivals(start + heads * p.gain, False)) for heads in range(8)]
    total.says(f"From life {start} the path counts begin {', '.join(counts[:-1])} and {counts[-1]}")
    total.shows(f"p({start}) ≈ {near(chance(start))}")
    doubling.says(f"from N = {start + 2 * p.gain} on")
    ends = [int(end) for end in re.findall(r"a\(\d+, (\d+)\) =", doubling.words["picture"])]
    assert len(ends) == 2 and (ends == [7, 8] or (start, p.power, p.gain) != (2, 2, 1))
    for last in ends:
        lost = [n for n in range(start, last, p.gain) if n + p.gain * needed(n) == last]
        parts = [
            f"a({start}, {last}) =",
            f"2·a({start}, {last - p.gain})",
            *(f"− a({start}, {n})" for n in lost),
        ]
        values = " − ".join(str(arrivals(life, False)) for life in (last - p.gain, *lost))
        worked = [f"= 2·{values} = {arrivals(last, False)}"] * (arrivals(last, False) < 10**5)
        doubling.shows("|".join(parts + worked))
    true = [str(arrivals(life, False)) for life in range(last, start - 1, -p.gain)]
    above = re.search(r"\|paths\|([\d|]+)\|", doubling.words["picture"].replace(",", ""))[1].split("|")
    remaining = iter(true)  # Only some have room.
    assert above[0] == true[0] and all(each in remaining for each in above)
    doubling.shows("|".join(["paths", *above]))
    doubling.holds(a=lambda L, N: arrivals(N, False), L=start, N=last, n=lost[0], line=0)
    landing = f"{p.power}n" if edge == 1 else rf"n + {p.gain if p.gain > 1 else ''}\lceil n / {edge} \rceil"
    doubling.reads(1, rf"\text{{where }} {landing} = N")
    if start > 12:  # The line is above the picture, and the chance too small for a plain scale.
        for page in (grid, paths):
            page.shows(f"lethal at {m} wireflies or more ↑", f"on up to {needed(end)}")
        for page in (bounds, total):
            page.shows(f"chance, in units of 1e{math.floor(math.log10(chance(start)))}")


@explained({"goal": 12})
def pig(p, exact, one_turn, winning):
    gain = sum(range(2, 7))
    one_turn.says(f"Hold at {gain}", f"add {gain // 5} on average", f"below {gain}")
    one_turn.holds()
    race = pig_by_iteration(12)

    def chance(i, j, t):
        return race(i, j, t) if (i, j, t) != (0, 0, 0) else exact.first_wins

    rolled = (1 - race(2, 3, 0) + sum(race(3, 2, 4 + face) for face in range(2, 7))) / 6
    assert race(3, 2, 4) == pytest.approx(max(rolled, 1 - race(2, 7, 0)))
    names = {r"P_{\text{hold}}": 1 - race(2, 7, 0), r"P_{\text{roll}}": rolled}
    winning.holds(names, P=chance, i=3, j=2, t=4, within=1e-12)
