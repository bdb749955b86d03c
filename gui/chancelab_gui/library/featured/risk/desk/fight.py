"""A real battle as it goes on, loss by loss."""

from chancelab import Params
from chancelab.solvers.risk.armies import reserve
from chancelab.solvers.risk.explained import Position


class Fight:
    """`trail` has each position so far, counted as the player counts.

    No experiment can hold a battle that is over, so it stays at the last position that was `fought`.
    """

    def __init__(self, p: Params) -> None:
        self.reserve = reserve(p)
        self.trail: list[Position] = [(p.attackers, p.defenders)]

    @property
    def now(self) -> Position:
        return self.trail[-1]

    @property
    def over(self) -> bool:
        return self.now[0] == self.reserve or self.now[1] == 0

    @property
    def fought(self) -> Position:
        return self.trail[-1 - self.over]

    def fits(self, p: Params) -> bool:
        return (p.attackers, p.defenders) == self.fought and reserve(p) == self.reserve

    def can_lose(self, attackers: int, defenders: int) -> bool:
        """Losses on both sides take a pair of dice each, and so that many armies on each side."""
        fighting, holding = self.now[0] - self.reserve, self.now[1]
        if attackers and defenders:
            return attackers + defenders <= min(fighting, holding)
        return not self.over and attackers <= fighting and defenders <= holding

    def lose(self, attackers: int, defenders: int) -> None:
        self.trail.append((self.now[0] - attackers, self.now[1] - defenders))

    def undo(self) -> None:
        self.trail.pop()
