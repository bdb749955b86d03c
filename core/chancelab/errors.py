"""The errors whose messages are written for users."""

from collections.abc import Iterable
from difflib import get_close_matches


class ChancelabError(Exception):
    """An error whose message can be shown to a user as it stands."""


class InputError(ChancelabError, ValueError):
    """Something typed, passed or opened cannot be used."""


class ParameterError(InputError):
    """A parameter is out of range, or several conflict. The message names them."""


class QuestionError(InputError):
    """A question cannot be read, or has no answer in some trial. `place` is an index into its text."""

    def __init__(self, message: str, place: int | None = None) -> None:
        super().__init__(message)
        self.place = place


class TooHard(ChancelabError):
    """The exact answer would take too long for these parameters."""


class NotCountable(ChancelabError):
    """The rules draw a continuous number, so their outcomes cannot be listed."""


class NoStrategy(TooHard, NotCountable):
    """The best strategy of a game is not known. `may_go_on` if a larger budget might find it."""

    def __init__(self, message: str, may_go_on: bool = False) -> None:
        super().__init__(message)
        self.may_go_on = may_go_on


class RulesError(ChancelabError):
    """A puzzle's own code failed. `file`, `line` and `trial` say where, when they are known."""

    def __init__(
        self, cause: str, file: str | None = None, line: int | None = None, trial: int | None = None
    ) -> None:
        super().__init__(cause, file, line, trial)
        self.cause, self.file, self.line, self.trial = cause, file, line, trial

    def __str__(self) -> str:
        place = [self.file, self.line and f"line {self.line}", self.trial and f"trial {self.trial:,}"]
        where = ", ".join(part for part in place if part)
        return f"{where}: {self.cause}" if where else self.cause

    def _render_traceback_(self) -> list[str]:
        """For IPython: the message has the place, and a traceback would only show Chancelab's insides."""
        return [f"{type(self).__name__}: {self}"]


class NeverMet(RulesError):
    """Counting has proved that `trial.given` sets every trial aside."""


class RulesNote(UserWarning):
    """A puzzle's rules ran, but a result may not be what was meant. The message names the line."""


class SlowRules(UserWarning):
    """A puzzle's rules could not be compiled, so they run as plain Python."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """A message for a name that does not exist, with the nearest one or else all of them."""
    names = list(known)
    shown = name if len(name) <= 60 else name[:60] + "…"
    nearest = get_close_matches(shown.lower(), names, n=1, cutoff=0.55)
    if nearest:
        return f"There is no {kind} '{shown}'. Did you mean '{nearest[0]}'?"
    if not names:
        return f"There is no {kind} '{shown}', nor any other."
    more = ", …" if len(names) > 14 else "."
    return f"There is no {kind} '{shown}'. Choose from {', '.join(names[:14])}{more}"
