"""Exact answers from the rules alone, beside icepool: `python benchmarks/from_rules.py`.

Each answer is worked out in a process of its own, so no cache is warm, and timed after the imports. Ours
includes reading and taking apart the rules, where icepool gets a model written for it, with its tables made
once and its states as few as can be. The two must give the same fraction. Exits 1 if a target is missed.
"""

import gc
import multiprocessing
import runpy
import statistics
import tempfile
import time
from collections import deque
from fractions import Fraction
from functools import partial
from pathlib import Path

import icepool
from exact import icepool_battle
from report import Report

import chancelab
from chancelab.runners.count.solving import Solving

DATA = Path(__file__).parents[1] / "tests" / "data"
CHUTES = DATA / "everyday" / "chutes.py"
ROUNDS = 5

WALK = """
from chancelab import YesNo
PARAMETERS = []
MEASURES = [YesNo("east")]
def play(trial, game):
    x = y = 0
    while x < 224 and y < 224:
        if trial.chance(0.51):
            x += 1
        else:
            y += 1
    return x > y
"""


def ours(puzzle, measure, **params):
    solving = Solving(chancelab.experiment(puzzle, **params).rules, [measure])
    deque(solving.work(), maxlen=0)
    return solving.answers[measure].fraction


def ruin():
    bet = icepool.Die({1: 49, -1: 51})
    ends = icepool.Die([50]).map(lambda money: money + bet if 0 < money < 100 else money, repeat="inf")
    return ends.probability(100)


def chutes(jumps):
    def move(square):
        return icepool.Die(
            [jumps.get(to, to) if to <= 100 else square for to in range(square + 1, square + 7)]
        )

    return icepool.mean_time_to_absorb(move, 0)


def coin_game():
    def round_of(a, b, c):
        """The players are alike, so their coins are kept sorted."""
        if not a:
            return 0, 0, 0
        won = (a + 2, b - 1, c - 1), (a - 1, b + 2, c - 1), (a - 1, b - 1, c + 2)
        return icepool.Die([tuple(sorted(coins)) for coins in (*won, (a, b, c))])

    # The step into the one state (0, 0, 0) is no round.
    return icepool.mean_time_to_absorb(round_of, (10, 11, 13), star=True) - 1


def hundred_dice():
    return (100 @ icepool.d6).probability(350)


CASES = {
    "RISK, 100 v 100": (
        partial(ours, "risk", "conquered", attackers=100, defenders=100),
        partial(icepool_battle, 100),
    ),
    "Gambler's ruin to 100": (partial(ours, DATA / "exact" / "ruin.py", "wins"), ruin),
    "Snakes and ladders": (partial(ours, CHUTES, "moves"), partial(chutes, runpy.run_path(CHUTES)["JUMPS"])),
    "`coin-game` at 10, 11 and 13": (
        partial(ours, "coin-game", "rounds", coins_a=10, coins_b=11, coins_c=13),
        coin_game,
    ),
    "The sum of 100 dice": (partial(ours, DATA / "exact" / "dice_sum.py", "middle"), hundred_dice),
}


def timed(work):
    gc.collect()
    started = time.process_time()
    answer = work()
    return time.process_time() - started, Fraction(answer)


def cold(work):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(timed, (work,))


def main():
    report = Report()
    for title, contenders in CASES.items():
        rounds = [[cold(work) for work in contenders] for _ in range(ROUNDS)]
        assert len({answer for each in rounds for _, answer in each}) == 1, title
        mine, theirs = (
            statistics.median(seconds for seconds, _ in each) for each in zip(*rounds, strict=True)
        )
        measured = f"{1000 * mine:,.0f} ms against {1000 * theirs:,.0f} ms: {theirs / mine:.1f}×"
        report.check(title, measured, "2×", theirs >= 2 * mine)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "walk.py").write_text(WALK, encoding="utf-8")
        seconds = statistics.median(cold(partial(ours, path, "east"))[0] for _ in range(ROUNDS))
        report.under("A race to 224, which has 50,176 states and no cycle", seconds, 2, "s")
    report.finish()


if __name__ == "__main__":
    main()
