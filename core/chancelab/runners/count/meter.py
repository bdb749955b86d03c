"""Counts the work done. One unit is about the work of following one arrow between states of whole numbers."""

import math
import time

from chancelab.model.pulse import pulse
from chancelab.runners.count.results import Stop

SECONDS = 10.0
MEGABYTES = 256
WORK = 2_500_000
"""For all the means of one experiment together. A counter's distribution or a strategy gets as much again."""

_BACKSTOP_SECONDS = 120
"""The work inside a call of a library cannot be counted, so rules that make slow ones meet this instead."""

_LOOK_EVERY = 2_000


class Spent(BaseException):
    def __init__(self, stop: Stop) -> None:
        self.stop = stop


class Meter:
    def __init__(
        self, work: float = math.inf, seconds: float = math.inf, megabytes: float = math.inf
    ) -> None:
        self._budget, self.bytes = (work, seconds, megabytes), 0
        self.renew()

    def renew(self) -> None:
        """Start the budgets of work and time again."""
        work, seconds, megabytes = self._budget
        self._limits = work, time.monotonic() + seconds, megabytes * 1e6
        self.work = self._due = 0.0

    def spend(self, work: float, memory: int = 0) -> None:
        """Raises `Spent` once any budget has run out."""
        self.work += work
        self.bytes += memory
        if self.work >= self._due:
            pulse.get()()
            most, deadline, room = self._limits
            if self.work > most:
                raise Spent(Stop.WORK)
            if self.bytes > room:
                raise Spent(Stop.MEMORY)
            if time.monotonic() > deadline:
                raise Spent(Stop.TIME)
            self._due = self.work + _LOOK_EVERY


def fixed_meter(share: float = 1) -> Meter:
    return Meter(WORK * share, _BACKSTOP_SECONDS, MEGABYTES)
