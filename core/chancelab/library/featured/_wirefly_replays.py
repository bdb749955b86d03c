"""Wirefly's rules played on flips from a real coin, and replayed in bulk for a map of the walks."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from chancelab import Experiment, InputError, Replay, Trial
from chancelab.library.featured.wirefly import Flipped
from chancelab.model import stream
from chancelab.model.trial import NO_LIMIT, Unfinished
from chancelab.parsing import quoted
from chancelab.runners.replay.retelling import record
from chancelab.runners.replay.shown import ShownTrial
from chancelab.solvers.wirefly import Cards
from chancelab.solvers.wirefly.series import Game, largest_likely_army
from chancelab.wording import plural

MAX_FLIPS = 500
WALKS = 3000
WALK_SECONDS = 5.0

_REPORT_SECONDS = 0.15
_MOST_CELLS = (36, 24)

Cell = tuple[int, int]


def parse_flips(text: str) -> str:
    """Flips such as "h t, H" as "HTH"."""
    letters = "".join(text.replace(",", " ").split())
    if wrong := next((letter for letter in letters if letter not in "HTht"), ""):
        raise InputError(f"Write H for heads and T for tails: {quoted(wrong)} is neither.")
    if len(letters) > MAX_FLIPS:
        raise InputError(f"That is too many flips: enter {MAX_FLIPS} at most.")
    return letters.upper()


class _Script(ShownTrial):
    """Answers the rules' draws from `flips`, and stops the rules at the first step beyond them."""

    def __init__(self, flips: str) -> None:
        super().__init__(0)
        # The rules draw a whole streak before they show any of it, so the last one needs an ending.
        self._given, self._left = len(flips), flips + "HT"

    @property
    def display(self) -> Trial:
        return self

    def streak(self, p: float, limit: int = NO_LIMIT) -> int:
        """The rules ask by turns for the idle tails, and for the heads that follow a streak's first."""
        self._draws += 1
        idle = self._draws % 2
        run = len(self._left) - len(self._left.lstrip("T" if idle else "H"))
        self._left = self._left[run + 1 :]
        return run

    def show(self, step: object, *pictures: object) -> None:
        if len(self.steps) == self._given:
            raise Unfinished
        super().show(step)


def play_flips(experiment: Experiment, text: str) -> Replay:
    """The game that these flips make, as trial 0. It has no measures if they run out before it ends."""
    flips = parse_flips(text)
    replay = record(experiment.rules, _Script(flips), 0, 0, outlook=True)
    if replay.unfinished:
        last = replay.steps[-1] if flips else Flipped(False, replay.params.life, 0)
        missing = Cards.of(replay.params).needed(last.life) - last.wireflies
        heads = plural(missing, "more head" if last.wireflies else "head")
        if missing > 1:
            heads += " in a row"
        start = f"After {plural(len(flips), 'flip')} the game is still open" if flips else "No flips yet"
        return replace(replay, verdict=f"{start}: {heads} would win.")
    if unused := len(flips) - len(replay.steps):
        note = "The last flip was" if unused == 1 else f"The last {unused} flips were"
        return replace(replay, verdict=f"{replay.verdict} {note} not used.")
    return replay


class Walks(NamedTuple):
    """Where trials 1 to `trials` went. A cell is (column, row), counted from the start of the walk.

    Attributes:
        size: The number of columns and of rows.
        cell: How many starting lives, and how many sizes of army, share a cell.
        visits: How many walks passed through each cell. `wins` counts those that won there.
        examples: The first trial to win in each cell, or else to pass through it.
        won: All the wins, those beyond the cells too.
    """

    game: Game
    seed: int
    size: Cell
    cell: Cell
    trials: int
    visits: dict[Cell, int]
    wins: dict[Cell, int]
    examples: dict[Cell, int]
    won: int
    done: bool


def _extent(game: Game) -> Cell:
    """How many starting lives and sizes of army hold nearly all the wins."""
    if game.settled():
        return 12, 8
    army = largest_likely_army(game)
    columns = max(14, (army * game.edge - game.life) // game.gain + 1)
    return columns, min(game.needed(columns - 1), army + 3) + 1


def map_walks(
    experiment: Experiment, seed: int, trials: int = WALKS, seconds: float = WALK_SECONDS
) -> Iterator[Walks]:
    """Ever fuller maps, until `trials` are replayed or `seconds` have passed."""
    game = Game.of(experiment.values)
    columns, rows = _extent(game)
    wide, tall = -(-columns // _MOST_CELLS[0]), -(-rows // _MOST_CELLS[1])
    size = -(-columns // wide), -(-rows // tall)
    visits: Counter[Cell] = Counter()
    wins: Counter[Cell] = Counter()
    examples: dict[Cell, int] = {}
    won, start = 0, time.monotonic()
    reported = start
    for number in range(1, trials + 1):
        trial = _Footprints(stream.trial_state(seed, number), experiment.puzzle.draw_cap, game, (wide, tall))
        is_win = bool(experiment.rules.play(trial, number).measures.get("wins"))
        won += is_win
        inside = {cell for cell in trial.cells if cell[0] < size[0] and cell[1] < size[1]}
        visits.update(inside)
        examples.update(dict.fromkeys(inside - examples.keys(), number))
        if is_win and trial.last in inside:
            if not wins[trial.last]:
                examples[trial.last] = number
            wins[trial.last] += 1
        now = time.monotonic()
        done = number == trials or now - start > seconds
        if done or now - reported > _REPORT_SECONDS:
            yield Walks(game, seed, size, (wide, tall), number, {**visits}, {**wins}, {**examples}, won, done)
            reported = now
        if done:
            return


class _Footprints(Trial):
    """Keeps the cells that a walk visits. Unlike a replay, it has no limit on steps."""

    showing = True

    def __init__(self, state: int, cap: int, game: Game, cell: Cell) -> None:
        super().__init__(state, cap)
        self._life, self._wide, self._tall = game.life, game.gain * cell[0], cell[1]
        self.last: Cell = (0, 0)
        self.cells = {self.last}

    def show(self, step: object, *pictures: object) -> None:
        assert isinstance(step, Flipped)
        self.last = (step.life - self._life) // self._wide, step.wireflies // self._tall
        self.cells.add(self.last)
