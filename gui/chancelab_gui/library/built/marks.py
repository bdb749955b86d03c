"""Which draws stand out, as those that a stopping rule or a measure is looking for."""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from chancelab.building.design import COMPARED
from chancelab.building.meaning import Action, Match, Reading, Site
from chancelab_gui.library.built.history import Floats, History, Indices

Flags = NDArray[np.bool_]
_PICKING = ("run", "best", "highest", "lowest", "alike", "draw")


class Marks:
    """A draw *matches* for good once it is drawn. Those that are *picked*, such as the best, may change.

    `picker` is the measure whose picks are shown.
    """

    def __init__(self, history: History) -> None:
        self._history, plan = history, history.plan
        self._stops = [action for action in plan.actions if action.until in ("row", "repeat")]
        self.picker = next((each for each in plan.readings if each.kind in _PICKING), None)
        self.picked = lru_cache(maxsize=2)(self._picked)

    @cached_property
    def matched(self) -> Flags:
        history = self._history
        flags = np.zeros(len(history.steps), bool)
        for site, span in history.spans.items():
            wanted = [site.action.match] if site.action.until else []
            wanted += [each.match for each in history.plan.readings if site in each.sites]
            wanted += [each.match for each in history.plan.actions if each.after == site.action.index]
            if match := next((each for each in wanted if each and each.relation != "same"), None):
                flags[span.start : span.stop] = self._matches(match, site)
        return flags

    def _matches(self, match: Match, site: Site) -> Flags:
        history, span = self._history, self._history.spans[site]
        things = history.things[span.start : span.stop]
        if site.supply.continuous:
            if match.number is None or COMPARED[match.relation] == "==":
                return np.zeros(len(span), bool)
            mark = float(match.number.of(history.params))
            return things >= mark if COMPARED[match.relation] == ">=" else things <= mark
        wanted = np.zeros(len(history.plan.table), bool)
        wanted[list(match.among(site.supply, history.params))] = True
        return wanted[things.astype(np.int64)]

    def _likenesses(self, indices: Indices, by: str) -> Indices:
        return self._history.alike(by)[self._history.kinds(indices)]

    def _runs(self, sites: tuple[Site, ...], match: Match, by: str) -> Indices:
        """The length of the run that each draw ends."""
        indices = self._history.indices(sites)
        places = np.arange(len(indices))
        if match.relation == "same":
            starts = np.where(np.diff(self._likenesses(indices, by), prepend=-1) != 0, places, 0)
        else:
            starts = np.where(np.concatenate([self._matches(match, site) for site in sites]), 0, places + 1)
        return np.asarray(places + 1 - np.maximum.accumulate(starts))

    def _scored(self, rule: Action | Reading) -> tuple[Indices, Floats | Indices]:
        """Its draws, with what it judges each by."""
        history, sites = self._history, tuple(rule.sites)
        indices = history.indices(sites)
        if rule.match:
            return indices, self._runs(sites, rule.match, rule.by)
        if rule.kind in ("until", "alike"):
            return indices, self._likenesses(indices, rule.by)
        return indices, indices if rule.kind == "draw" else np.concatenate(list(map(history.values, sites)))

    @cached_property
    def _scores(self) -> dict[Action | Reading, tuple[Indices, Floats | Indices]]:
        rules: list[Action | Reading] = [*self._stops, *filter(None, [self.picker])]
        return {rule: self._scored(rule) for rule in rules}

    def _picked(self, done: int) -> Flags:
        flags = np.zeros(len(self._history.steps), bool)
        for rule, (indices, scores) in self._scores.items():
            if count := int(np.searchsorted(indices, done)):
                flags[indices[self._picks(rule, scores[:count])]] = True
        return flags

    def _picks(self, rule: Action | Reading, scores: Floats | Indices) -> Indices:
        count = int(rule.count.of(self._history.params))
        if rule.match:
            end = len(scores) - 1 if rule.kind == "until" else int(scores.argmax())
            return np.arange(end + 1 - int(scores[end]), end + 1)
        if rule.kind in ("until", "alike"):
            wanted = scores[-1] if rule.kind == "until" else np.bincount(scores.astype(np.int64)).argmax()
            alike = np.flatnonzero(scores == wanted)
            return alike if len(alike) > 1 else alike[:0]
        if rule.kind == "best":
            return np.argpartition(-scores, min(count, len(scores)) - 1)[:count]
        if rule.kind == "draw":
            return np.arange(count - 1, min(count, len(scores)))
        return np.array([scores.argmax() if rule.kind == "highest" else scores.argmin()])
