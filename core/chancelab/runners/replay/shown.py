"""The trial that replays a puzzle with a stage of its own: it keeps the steps as the rules give them."""

from collections.abc import Sequence
from typing import Any

from chancelab.model.replay import MAX_STEPS
from chancelab.model.trial import DRAW_CAP, Trial


class ShownTrial(Trial):
    """A trial that keeps the first `MAX_STEPS` steps shown."""

    showing = True

    def __init__(self, state: int, cap: int = DRAW_CAP) -> None:
        super().__init__(state, cap)
        self.steps: list[Any] = []
        self.skipped = 0

    def show(self, step: object) -> None:
        if len(self.steps) < MAX_STEPS:
            self.steps.append(step)
        else:
            self.skipped += 1

    def own_steps(self) -> tuple[Any, ...]:
        """The steps as the rules gave them."""
        return tuple(self.steps)

    def spread(self, chances: Sequence[float]) -> tuple[float, ...]:
        """The chances before and after each of `own_steps`, as one for each position."""
        return tuple(chances)
