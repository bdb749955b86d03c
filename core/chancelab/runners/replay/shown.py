"""The trial that replays a puzzle with a stage of its own: it keeps the steps as the rules give them."""

from collections.abc import Mapping, Sequence
from typing import Any

from chancelab.errors import RulesError
from chancelab.model.decisions import By, Decided, Offer, option_texts, value_text
from chancelab.model.pictures import Picture
from chancelab.model.replay import MAX_STEPS
from chancelab.model.snapshots import Showing
from chancelab.model.trial import DRAW_CAP
from chancelab.runners.conditions import WatchedTrial
from chancelab.runners.deciding import Site

_EARLIER = 10
"""How many of the last steps shown `abridged_after` gets, even once a replay is too long to keep them."""


class ShownTrial(WatchedTrial):
    """A trial that keeps the first `MAX_STEPS` steps shown."""

    showing = True
    sites: Mapping[int, Site] = {}
    has_two_players = False
    tells_choices = True

    def __init__(self, state: int, cap: int = DRAW_CAP) -> None:
        super().__init__(state, cap)
        self.steps: list[Any] = []
        self.drawn: list[int] = []
        self.pictures: list[Showing] = []
        self.skipped = 0
        self._earlier: tuple[object, ...] = ()
        self.decisions: list[Decided] = []
        self.keys: list[int] = []

    def show(self, step: object, *pictures: object) -> None:
        told = [part for part in (step, *pictures) if not isinstance(part, Picture)]
        if len(told) > 1:
            raise RulesError(
                "trial.show takes one caption, and then pictures such as Scores or Row. "
                'To join words and numbers, write f"The total is {total}."'
            )
        if not told or self._tell(told[0]):
            self._keep_pictures([part for part in (step, *pictures) if isinstance(part, Picture)])

    def _decision(self, offer: Offer) -> int:
        choice = super()._decision(offer)
        self._note(offer, choice, By.STRATEGY)
        return choice

    def _note(self, offer: Offer, choice: int | None, by: By) -> None:
        if len(self.decisions) < MAX_STEPS:
            site = self.sites.get(offer.place) or Site(0, ("sees",), False, None)
            parts = offer.sees if site.is_tuple else [offer.sees]
            seen = tuple(zip(site.names, map(value_text, parts), strict=False))
            self.keys.append(offer.key)
            self.decisions.append(
                Decided(len(self.steps), offer.player, option_texts(offer.options), seen, choice, by)
            )

    def _tell(self, step: object) -> bool:
        """A step with a method `abridged_after(earlier)` is replaced by what that gives, or by nothing."""
        if abridged_after := getattr(step, "abridged_after", None):
            step = abridged_after(self._earlier)
            if step is None:
                return False
        self._earlier = (*self._earlier, step)[-_EARLIER:]
        self._keep(step)
        return True

    def _keep_pictures(self, pictures: Sequence[Picture]) -> None:
        """Only the general stage has a place for them."""

    def _keep(self, step: object) -> None:
        if len(self.steps) < MAX_STEPS:
            self._add(step)
        else:
            self.skipped += 1

    def _add(self, step: object) -> None:
        self.steps.append(step)
        self.drawn.append(self._draws)

    def own_steps(self) -> tuple[Any, ...]:
        """The steps as the rules gave them."""
        return tuple(self.steps)

    def spread(self, chances: Sequence[float]) -> tuple[float, ...]:
        """The chances before and after each of `own_steps`, as one for each position."""
        return tuple(chances)
