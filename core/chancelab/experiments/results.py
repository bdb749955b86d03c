"""What ties a result to its experiment, so that a notebook can label it and show the exact answer too."""

import weakref
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from chancelab.model.displayed import Displayed, Source, Tabular
from chancelab.model.exact import Exact
from chancelab.model.notes import Note

T = TypeVar("T", bound=Displayed)


class ExactAnswers(Tabular, dict[str, Exact]):
    """A `dict` that also knows why it lacks each measure that it does. It is pickled as a plain one."""

    unsolved: Mapping[str, str] = {}
    notes: tuple[Note, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class Recall:
    """Gives an experiment, or an equal one once that is gone. So no result keeps a large count alive."""

    def __init__(self, experiment: Any) -> None:
        self._alive: Callable[[], Any] = weakref.ref(experiment)
        self._parts = type(experiment), experiment.puzzle, experiment.params, experiment.inquiry

    def __call__(self) -> Any:
        kind, puzzle, params, inquiry = self._parts
        return self._alive() or kind(puzzle, params).asking(inquiry)

    def marking(self, result: T) -> T:
        """Also each measure of it, unless a solver has given one answer for several."""
        parts: Mapping[str, Displayed] = result if isinstance(result, Mapping) else {}
        for name, part in parts.items():
            is_shared = sum(each is part for each in parts.values()) > 1
            part._coming_from(None if is_shared else Source(self, name))
        return result._coming_from(Source(self))


def source_of(result: Displayed) -> tuple[Any, str]:
    """Its experiment, if that is known, and its measure."""
    return (result._source.experiment(), result._source.measure) if result._source else (None, "")
