"""Why merging breaks off. None of these is an `Exception`, so that the rules cannot swallow them."""

from collections.abc import Hashable
from enum import Enum, auto


class Caution(Enum):
    """A short cut that has turned out not to apply to something."""

    WHOLE = auto()
    """A deck is not only read card by card."""
    REMEMBER = auto()
    """A place in a deck is read twice."""
    OPAQUE = auto()
    """A helper that makes no draw cannot be taken apart."""
    STATE = auto()
    """A variable is no counter."""
    ORDER = auto()
    """A container whose order one variable ignores is also held by another."""
    IDLE = auto()
    """Without the draws that no result depends on, a loop would never come to a state."""
    UNFUSED = auto()
    """A draw cannot be tabled with what follows it."""


class Retry(BaseException):
    """Start again without a short cut: for one subject, or for all if that is None."""

    def __init__(self, caution: Caution, subject: Hashable = None) -> None:
        self.hint = caution, subject


class Hints(set[tuple[Caution, Hashable]]):
    def forbid(self, caution: Caution, subject: Hashable) -> bool:
        return (caution, subject) in self or (caution, None) in self


class Unmergeable(BaseException):
    """Only the tree walk can be trusted with these rules. `cause` completes "States cannot be merged, as"."""

    def __init__(self, cause: str) -> None:
        self.cause = cause


class TooMany(BaseException):
    """One draw has more outcomes than can be listed."""


class ContinuousDraw(BaseException):
    def __init__(self, line: int) -> None:
        self.line = line
