"""Wirefly's solvers: floats in `cards`, proofs in `series` and `digits`, and counts in `paths`."""

from chancelab.solvers.wirefly.cards import GIVE_UP, Cards
from chancelab.solvers.wirefly.digits import Proven, proven_digits

__all__ = ["GIVE_UP", "Cards", "Proven", "proven_digits"]
