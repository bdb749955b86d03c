"""A puzzle: its declaration, its entry in the library, and where it comes from."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from chancelab.errors import InputError, unknown
from chancelab.model.decisions import Goal
from chancelab.model.displayed import Displayed
from chancelab.model.measures import Measure, YesNo, is_averaged
from chancelab.model.params import Parameter, Params, Presets, Text
from chancelab.model.remarks import CELLS
from chancelab.model.trial import DRAW_CAP, Trial
from chancelab.parsing import Number, normal_name

ONLY_HERE = (
    "A puzzle from chancelab.define exists only in the program that made it. To use it in another process, "
    "call define there. To save it, or to open it in the window, write it as a puzzle file."
)


class Origin(ABC):
    """Where a puzzle comes from, and what follows from that. The kinds are in `chancelab.sources`."""

    trusted = False
    """Whether Chancelab wrote its code. Any other runs only in workers, with consent and checks."""

    proven = False
    """Whether tests cover all its numbers. Its arithmetic then needs no checks, and its bars are pinned."""

    lasting = True
    """Whether its ref opens it again, also in another process."""

    @property
    def story(self) -> str:
        """The story to search in, if it is known without loading the puzzle."""
        return ""

    @property
    def exhibit(self) -> str:
        """Where in the library its own stage is, such as "featured.duel".

        A puzzle without one has every draw recorded, for the general stage.
        """
        return ""

    @property
    def file(self) -> Path | None:
        """The user's file to edit and to watch, if there is one."""
        return None

    @property
    def has_lines(self) -> bool:
        """Whether the user has its code to look at, so that the number of a line means something."""
        return self.file is not None

    @property
    def opening(self) -> tuple[tuple[str, ...], str]:
        """The questions and the condition that the window opens it with."""
        return (), ""

    def rules_text(self) -> str:
        """The rules to show, if they are not the text of `play` and what it calls."""
        return ""

    @abstractmethod
    def editable_source(self) -> str:
        """The text of a copy, without the solver. Runs none of the puzzle's code."""


class Entry(NamedTuple):
    """What the library knows of a puzzle without loading it.

    `ref` opens it: the id of a built-in puzzle, the path of a file, or a built experiment written out whole.
    That of a puzzle from `define` only names it.
    `tags` are shown, and `course_words` only searched.
    """

    id: str
    ref: str
    title: str
    group: str
    origin: Origin
    number: str = ""
    tags: tuple[str, ...] = ()
    course_words: tuple[str, ...] = ()


class SweepPreset(NamedTuple):
    """A sweep offered in one click. `ranges` are written as on the command line: "life=1..10"."""

    title: str
    ranges: tuple[str, ...]
    measures: tuple[str, ...] = ()
    params: Mapping[str, Any] = {}


@dataclass(frozen=True, eq=False)
class Puzzle(Displayed):
    """Parameters, rules and measures. `docs/puzzles.md` describes each field.

    `version` is a digest of a puzzle file or a built experiment, and empty for any other. `players` are
    those who make decisions, in a puzzle that can be played.
    """

    entry: Entry
    file: str
    parameters: tuple[Parameter, ...]
    measures: tuple[Measure, ...]
    play: Callable[[Trial, Any], Any]
    prepare: Callable[[Params], Any] | None = None
    check: Callable[[Params], None] | None = None
    solve: Callable[[Params], Mapping[str, Any]] | None = None
    outlook: Callable[[Params, Sequence[Any]], Sequence[Number]] | None = None
    verdict: Callable[[Params, Any], str] | None = None
    story: Text = ""
    question: Text = ""
    opening: Text = ""
    credit: str = ""
    note: str = ""
    histogram: str = ""
    presets: Presets | None = None
    sweeps: tuple[SweepPreset, ...] = field(default=())
    draw_cap: int = DRAW_CAP
    version: str = ""
    goal: Goal | None = None
    players: tuple[int, ...] = ()

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def title(self) -> str:
        return self.entry.title

    @property
    def origin(self) -> Origin:
        return self.entry.origin

    @property
    def line(self) -> int | None:
        """Where `play` begins in `file`."""
        code = getattr(self.play, "__code__", None)
        return code.co_firstlineno if code and code.co_filename == self.file else None

    @property
    def headline(self) -> Measure:
        """The measure that answers the question: the first that has a mean."""
        return next(filter(is_averaged, self.measures), self.measures[0])

    @property
    def aim(self) -> Goal:
        """The goal that it declares, or else to have the headline high."""
        return self.goal or Goal(self.headline.name)

    @property
    def follows_rules(self) -> bool:
        """Whether the chance from here may be worked out from its rules."""
        return isinstance(self.headline, YesNo) and not (self.outlook or self.origin.trusted)

    def measure(self, name: str) -> Measure:
        for measure in self.measures:
            if normal_name(measure.name) == normal_name(name):
                return measure
        raise InputError(unknown("measure", name, [measure.name for measure in self.measures]))

    def parameter(self, name: str) -> Parameter:
        for parameter in self.parameters:
            if normal_name(parameter.name) == normal_name(name):
                return parameter
        raise InputError(unknown("parameter", name, [parameter.name for parameter in self.parameters]))

    def __getstate__(self) -> dict[str, Any]:
        if CELLS in getattr(self.play, "__globals__", ()):
            raise InputError(ONLY_HERE)
        return super().__getstate__()

    def __repr__(self) -> str:
        return f"Puzzle({self.id!r})"
