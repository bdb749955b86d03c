"""A real attack as it goes on, loss by loss and territory by territory."""

from typing import NamedTuple

from chancelab import Params
from chancelab.solvers.risk.armies import reserve, spent
from chancelab.solvers.risk.explained import Position
from chancelab.solvers.risk.paths import Path


class Stand(NamedTuple):
    """The attackers, counted as the player counts, and the territories still before them."""

    attackers: int
    path: Path

    @classmethod
    def of(cls, p: Params) -> "Stand":
        return cls(p.attackers, Path.of(p))

    @property
    def battle(self) -> Position:
        return self.attackers, self.path.held[0]

    def at(self, attackers: int, defenders: int) -> "Stand":
        return Stand(attackers, self.path._replace(held=(defenders, *self.path.held[1:])))


class _Step(NamedTuple):
    """The latest loss was in the battle that `began` so, and `left` these armies of it."""

    stand: Stand
    began: Stand
    left: Position | None


class Fight:
    """No experiment can hold an attack that is over, so it stays at the last stand that was `fought`."""

    def __init__(self, p: Params) -> None:
        self._limits = self._reserve, self._spent = reserve(p), spent(p)
        self._steps = [_Step(Stand.of(p), Stand.of(p), None)]

    @property
    def now(self) -> Stand:
        return self._steps[-1].stand

    @property
    def began(self) -> Stand:
        """The start of the battle with the latest loss."""
        return self._steps[-1].began

    @property
    def left(self) -> Position | None:
        """The armies of that battle, once it has had a loss."""
        return self._steps[-1].left

    @property
    def trail(self) -> list[Position]:
        """Each position so far in the present territory."""
        ahead = len(self.now.path.held)
        return [step.stand.battle for step in self._steps if len(step.stand.path.held) == ahead]

    @property
    def over(self) -> bool:
        return self.now.attackers <= self._spent or self.now.path.held[0] == 0

    @property
    def fought(self) -> Stand:
        return self._steps[-1 - self.over].stand

    def fits(self, p: Params) -> bool:
        return Stand.of(p) == self.fought and (reserve(p), spent(p)) == self._limits

    def can_lose(self, attackers: int, defenders: int) -> bool:
        """Losses on both sides take a pair of dice each, and so that many armies on each side."""
        fighting, holding = self.now.attackers - self._reserve, self.now.path.held[0]
        if attackers and defenders:
            return not self.over and attackers + defenders <= min(fighting, holding)
        return not self.over and attackers <= fighting and defenders <= holding

    def lose(self, attackers: int, defenders: int) -> None:
        """After a conquest one army stays, and the rest move on if they can."""
        now = self.now
        began = self.began if self.left and self.left[1] else now
        left = now.attackers - attackers, now.path.held[0] - defenders
        stand = now.at(*left)
        if not left[1] and now.path.held[1:] and left[0] - 1 > self._spent:
            stand = Stand(left[0] - 1, Path(now.path.held[1:], now.path.own[1:]))
        self._steps.append(_Step(stand, began, left))

    def undo(self) -> None:
        self._steps.pop()
