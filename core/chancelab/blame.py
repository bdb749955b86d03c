"""Turns a failure inside a puzzle's own code into a message with the file, the line and the cause."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from chancelab.errors import ChancelabError, RulesError


def blamed(error: Exception, file: str, trial: int | None = None) -> RulesError:
    """`error` as a `RulesError`, placed at the last line of `file` that it passed through."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    line = frames[-1].lineno if frames else None
    if isinstance(error, RulesError):
        return RulesError(error.cause, error.file or file, error.line or line, error.trial or trial)
    return RulesError(f"{type(error).__name__}: {error}", file, line, trial)


@contextmanager
def blaming(file: str, trial: int | None = None) -> Iterator[None]:
    """Report what the code of `file` raises as a `RulesError`. Messages meant for users pass through."""
    try:
        yield
    except Exception as error:
        if isinstance(error, ChancelabError) and not isinstance(error, RulesError):
            raise
        raise blamed(error, file, trial) from error
