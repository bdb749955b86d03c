"""Lets long work show that it is alive, and be cancelled, without knowing who waits for it."""

from collections.abc import Callable
from contextvars import ContextVar


class Cancelled(BaseException):
    """Not an `Exception`, so that a user's rules cannot swallow it."""


pulse: ContextVar[Callable[[], None]] = ContextVar("pulse", default=lambda: None)
"""To be called every few milliseconds. It may raise `Cancelled`."""
