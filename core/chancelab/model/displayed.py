"""What lets a result show itself in a notebook, and go into pandas.

The work is done in `chancelab.notebook`, which is found by name so that only its users load it.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple, Self


class Source(NamedTuple):
    """Where a result came from: a function that gives its experiment, and its measure if it has only one."""

    experiment: Callable[[], Any]
    measure: str = ""


class Displayed:
    """`_source` is no part of the value, and is neither copied nor pickled."""

    _source: Source | None = None

    def __init_subclass__(cls, **named: Any) -> None:
        super().__init_subclass__(**named)
        cls._repr_pretty_ = Displayed._repr_pretty_  # type: ignore[method-assign]  # Or IPython prefers `repr`.

    def _coming_from(self, source: Source | None) -> Self:
        vars(self)["_source"] = source
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_source"}

    def _repr_html_(self) -> str:
        return str(import_module("chancelab.notebook.displays").html_of(self))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(import_module("chancelab.notebook.briefs").brief(self))


class Tabular(Displayed):
    def to_pandas(self, **options: Any) -> Any:
        """A `pandas.DataFrame`, as `docs/notebooks.md` lays it out. A run takes `per_trial=True`."""
        return import_module("chancelab.notebook.frames").frame_of(self, **options)
