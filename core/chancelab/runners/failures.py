"""Turns a failure inside a puzzle's own code into a message with the file, the line and the cause."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from types import FrameType

from chancelab.errors import ChancelabError, RulesError
from chancelab.model.remarks import CELLS
from chancelab.model.remarks import SOURCE as SOURCE
from chancelab.model.trial import Trial

_IN_WORDS: dict[type[BaseException], str] = {
    IndexError: "an index is outside its list or array; positions count from 0",
    KeyError: "a dictionary has no such key",
    ZeroDivisionError: "something is divided by zero",
    RecursionError: "a function calls itself too deeply, perhaps without end",
    MemoryError: "the rules need more memory than there is",
    OverflowError: "a number is too large",
    UnboundLocalError: "a variable is used before it has been given a value",
    ImportError: "something cannot be imported",
    AssertionError: "an assert failed",
}
_USUAL_DRAWS = {
    "choices": "trial.choice(items, weights)",
    "random": "trial.uniform(), or trial.chance(p) for a yes or no",
    "gauss": "trial.normal(mean, sd)",
}
_USUAL_IMPORTS = {
    "np": "import numpy as np",
    "numpy": "import numpy",
    "chancelab": "import chancelab",
    "Fraction": "from fractions import Fraction",
    "NamedTuple": "from typing import NamedTuple",
    "Counter": "from collections import Counter",
}


def blamed(error: BaseException, file: str, trial: int | None = None) -> RulesError:
    """`error` as a `RulesError`, placed at the last line of the puzzle's code that it passed through."""
    places = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == file or SOURCE in frame.f_globals
    ]
    frame, line = places[-1] if places else (None, None)
    file = frame.f_code.co_filename if frame else file
    if isinstance(error, RulesError):
        return RulesError(error.cause, error.file or file, error.line or line, error.trial or trial)
    return RulesError(_cause(error, frame), file, line, trial)


def _cause(error: BaseException, frame: FrameType | None) -> str:
    if isinstance(error, SystemExit):
        return "the code calls exit(). To end a trial, return its measures from play."
    technical = f"{type(error).__name__}: {error!s:.300}".removesuffix(": ")
    words = next((words for kind, words in _IN_WORDS.items() if isinstance(error, kind)), None)
    if words:
        return f"{words} ({technical})."
    if isinstance(error, NameError) and error.name:
        if frame and CELLS in frame.f_globals:
            advice = _advice(error.name, []).replace(" at the top of the file", "")
            cause = f"the name '{error.name}' had no value when define was called."
            return f"{cause} {advice or 'Give it one.'} Then call define again."
        known = [*frame.f_locals, *frame.f_globals] if frame else []
        return f"the name '{error.name}' is not defined. {_advice(error.name, known)}".strip()
    if isinstance(error, AttributeError) and error.name:
        if isinstance(error.obj, Trial) and error.name in _USUAL_DRAWS:
            return f"trial has no draw called '{error.name}'. Use {_USUAL_DRAWS[error.name]}."
        if isinstance(error.obj, Trial):
            return _no_such("trial has no draw", error.name, [n for n in vars(Trial) if n[0] != "_"])
        if type(error.obj).__name__ == "Game" and hasattr(error.obj, "_fields"):
            return _no_such("PARAMETERS declares nothing", error.name, error.obj._fields)
    return technical


def _no_such(start: str, name: str, known: list[str]) -> str:
    return f"{start} called '{name}'." + (f" Choose from {', '.join(known)}." if known else "")


def _advice(name: str, known: list[str]) -> str:
    if name in sys.modules["chancelab"].__all__:
        return f"Add 'from chancelab import {name}' at the top of the file."
    if name in ("random", "secrets"):
        return "Take randomness from trial instead, as in trial.die() or trial.uniform()."
    if name in _USUAL_IMPORTS or name in ("math", "itertools", "collections", "statistics", "sys"):
        return f"Add '{_USUAL_IMPORTS.get(name, 'import ' + name)}' at the top of the file."
    nearest = get_close_matches(name, known, n=1, cutoff=0.7)
    return f"Did you mean '{nearest[0]}'?" if nearest else ""


@contextmanager
def blaming(file: str, trial: int | None = None) -> Iterator[None]:
    """Report what the code of `file` raises as a `RulesError`. Messages meant for users pass through."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if isinstance(error, ChancelabError) and not isinstance(error, RulesError):
            raise
        raise blamed(error, file, trial) from error
