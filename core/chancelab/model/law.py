"""What is known exactly of a measure's spread, as plain data that can leave a worker."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from chancelab.model.axis import Axis
from chancelab.model.exact import Exact, as_float
from chancelab.model.profile import Profile, finest
from chancelab.model.spread import CLEAR

PERCENTILES = (5, 25, 50, 75, 95)

_MOST_VALUES = 20_000


@dataclass(frozen=True, eq=False)
class Law:
    """`profile` has chances among the trials that end. It may lack `missing`, beyond ends that are `cut`."""

    sd: float | None
    percentiles: Mapping[int, float]
    profile: Profile | None
    missing: float = 0.0
    cut: tuple[bool, bool] = (False, False)
    ending: float = 1.0

    @classmethod
    def of(cls, exact: Exact, axis: Axis) -> "Law":
        """This works out the distribution, which may be slow."""
        known = _known.get(exact)
        if known is None or known[0] != axis:
            found = {each: exact.quantile(each / 100) for each in PERCENTILES}
            percentiles = {each: float(value) for each, value in found.items() if value is not None}
            gaps = (0.0, (False, False))
            if listed := exact.listed:
                low, high = listed.open_ends(exact.limits)
                gaps = (listed.doubt, (low and listed.cut[0], high))
            known = _known[exact] = (
                axis,
                cls(exact.sd, percentiles, _profile(exact, axis), *gaps, exact.ending),
            )
        return known[1]

    def chance(self, cuts: Sequence[float], below: bool) -> Exact | None:
        """That of a set of ranges, if it is plain from the profile."""
        if self.profile is None:
            return None
        yes, no = (self.profile.weight_within(cuts, side) for side in (below, not below))
        is_plain = yes.least == yes.most and min(yes.least, no.least) >= CLEAR * self.missing
        return Exact.chance(float(yes.least), float(no.least)) if is_plain else None

    def rules_out(self, value: float) -> bool:
        profile = self.profile
        if profile is None:
            return False
        if (self.cut[0] and value < profile.low[0]) or (self.cut[1] and value > profile.high[-1]):
            return False
        margin = 1e-9 * max(abs(value), 1)
        return not ((profile.low - margin <= value) & (value <= profile.high + margin)).any()


_known: WeakKeyDictionary[Exact, tuple[Axis, Law]] = WeakKeyDictionary()


def _profile(exact: Exact, axis: Axis) -> Profile | None:
    listed = exact.listed
    if listed and len(listed.pairs) <= _MOST_VALUES:
        return Profile.of([float(value) for value, _ in listed.pairs], [as_float(p) for _, p in listed.pairs])
    fine = finest(axis)
    if (shares := fine.exact_shares(exact)) is None:
        return None
    slots = np.flatnonzero(shares)
    ends = [exact.quantile(share) for share in (1e-9, 1 - 1e-9)]
    low = min(fine.edge, *(float(end) for end in ends[:1] if end is not None), math.inf)
    high = max(
        fine.edge + fine.width * fine.bars, *(float(end) for end in ends[1:] if end is not None), -math.inf
    )
    return Profile.of_slots(fine, slots, shares[slots] / exact.ending, np.zeros(len(slots)), (low, high))
