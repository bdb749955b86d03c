"""Keeps the window's simulation in a worker, so that neither Numba nor a user's rules can stall a frame.

The window sends what it wants and gets the newest snapshot back, one exchange at a time.
"""

from dataclasses import replace
from typing import NamedTuple

from chancelab.errors import ChancelabError
from chancelab.experiments import Experiment
from chancelab.model.notes import Note
from chancelab.runners.conditions import all_set_aside
from chancelab.runners.rules import Rules
from chancelab.runners.simulate.simulation import Simulation, Status
from chancelab.workers.child import for_users

_PATIENCE = 0.08
_UNREMARKABLE = 100
"""Up to so many trials, it is no news that all were set aside."""


class Order(NamedTuple):
    """`fresh` starts a new tally, with a table of any `pair`. `target` None leaves it be; −1 pauses it."""

    fresh: tuple[Experiment, int, int | None] | None = None
    target: int | None = None
    paced: bool = False
    pair: tuple[str, str] | None = None


PAUSE = -1


class _Host:
    def __init__(self) -> None:
        self._simulation: Simulation | None = None
        self._code: object = None
        self._lingering: Simulation | None = None
        self._rules: Rules | None = None
        self._unmet: tuple[Note, ...] = ()

    def attend(self, order: Order) -> Status | None:
        if order.fresh:
            experiment, seed, threads = order.fresh
            # A user's rules that seem to be compiling may be in an endless loop.
            code = experiment.puzzle.origin.trusted and experiment.puzzle.play.__code__
            if not self._retire(same_rules=bool(code) and code is self._code):
                return None
            self._simulation = Simulation(experiment.rules, seed, threads, pair=order.pair, prompt=True)
            self._code = code
            self._rules, self._unmet = experiment.rules, ()
        simulation = self._simulation
        if simulation is None:
            raise ChancelabError("The simulation stopped unexpectedly. The tally so far is kept.")
        if order.target == PAUSE:
            simulation.pause()
            if not simulation.wait_idle(_PATIENCE):
                return None
        elif order.target is not None:
            simulation.run_to(order.target, order.paced)
        status = simulation.status()
        if self._rules and (run := status.run) and run.trials > _UNREMARKABLE and not run.kept:
            self._unmet = self._unmet or all_set_aside(self._rules, run)
            status = status._replace(run=replace(run, notes=self._unmet))
        return status._replace(error=status.error and for_users(status.error))

    def _retire(self, same_rules: bool) -> bool:
        """End the last simulation. One that is still compiling the rules needed next may finish."""
        if self._lingering and self._lingering.close(0):
            self._lingering = None
        old, self._simulation = self._simulation, None
        if old and not old.close(_PATIENCE if same_rules else _PATIENCE / 2):
            if not (same_rules and old.wait_idle(0)) or self._lingering:
                return False
            self._lingering = old
        return same_rules or not self._lingering


_host = _Host()


def attend(order: Order) -> Status | None:
    """Carry out an order. None means that this process is stuck, and must be killed."""
    return _host.attend(order)
