"""`define`, and the origin of the puzzles that it makes."""

import re
import sys
import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from types import FunctionType, ModuleType
from typing import Any

from chancelab.errors import InputError, RulesError
from chancelab.model.decisions import Goal
from chancelab.model.measures import Measure
from chancelab.model.params import Parameter, Params, Presets, Text
from chancelab.model.puzzle import ONLY_HERE, Entry, Origin, Puzzle, SweepPreset
from chancelab.parsing import Number, normal_name
from chancelab.sources.declaration import DECLARED, from_module
from chancelab.sources.defined.snapshot import Snapshot
from chancelab.sources.headers import title_and_story
from chancelab.wording import capitalised

_REF = "<defined: {}>"
_SHOUTED = re.compile(rf"\b({'|'.join(filter(str.isupper, sorted(DECLARED)))})\b")


class Defined(Origin):
    lasting = False

    @property
    def has_lines(self) -> bool:
        return True

    def editable_source(self) -> str:
        raise InputError(ONLY_HERE)


def is_defined_ref(ref: str) -> bool:
    return ref.startswith(_REF.partition("{}")[0])


def define(
    play: Callable[[Any, Any], Any],
    parameters: Sequence[Parameter] = (),
    measures: Sequence[Measure] = (),
    *,
    title: str = "",
    story: Text | None = None,
    question: Text | None = None,
    opening: Text | None = None,
    aim: Goal | None = None,
    prepare: Callable[[Params], Any] | None = None,
    check: Callable[[Params], None] | None = None,
    solve: Callable[[Params], Mapping[str, Any]] | None = None,
    outlook: Callable[[Params, Sequence[Any]], Sequence[Number]] | None = None,
    verdict: Callable[[Params, Any], str] | None = None,
    histogram: str | None = None,
    presets: Presets | None = None,
    sweeps: Sequence[SweepPreset] | None = None,
    draw_cap: int | None = None,
    credit: str | None = None,
    note: str | None = None,
) -> Puzzle:
    """A puzzle whose rules are `play(trial, game)`, for `chancelab.experiment`.

    The other arguments are what a puzzle file declares under those names. The docstring of `play` gives the
    title and the story unless they are given. The puzzle keeps its own copy of these functions and of all
    that they use, as it is now: after changing any of that, call `define` again.

    Raises `RulesError` for a mistake in the declarations.
    """
    given = {name: value for name, value in locals().items() if value is not None}
    _check_kinds(play, given)
    snapshot, origin = Snapshot(play.__globals__), Defined()
    try:
        return _declared(snapshot.of(given), origin)
    finally:
        weakref.finalize(origin, _forget, snapshot.modules)


def _check_kinds(play: object, given: Mapping[str, Any]) -> None:
    """A file may use these names for anything else, so its own check passes over them."""
    if not isinstance(play, FunctionType):
        raise RulesError(f"play must be a function of trial and game, made with def, not {play!r:.60}.")
    for name, value in given.items():
        if name in DECLARED and name.upper() not in DECLARED and not callable(value):
            raise RulesError(f"{name} must be a function, not {value!r:.60}.")
    for name, kind, wanted in (("title", str, "text"), ("aim", Goal, 'a Goal, such as Goal("score")')):
        if name in given and not isinstance(given[name], kind):
            raise RulesError(f"{name} must be {wanted}, not {given[name]!r:.60}.")


def _declared(given: Mapping[str, Any], origin: Defined) -> Puzzle:
    play = given["play"]
    name = play.__name__.strip("<>")
    title, story = title_and_story(play.__doc__)
    title = given["title"] or title or capitalised(name.replace("_", " ").strip())
    module = ModuleType(name)
    vars(module).update(
        {key.upper() if key.upper() in DECLARED else key: each for key, each in given.items()}
    )
    module.__file__ = play.__code__.co_filename
    try:
        puzzle = from_module(module, Entry(normal_name(name), _REF.format(name), title, "", origin))
    except RulesError as error:
        cause = _SHOUTED.sub(lambda found: found[0].lower(), error.cause).partition(" If this one is")[0]
        raise RulesError(cause, _file_of(given, error), error.line) from None
    return replace(puzzle, story=puzzle.story or story)


def _file_of(given: Mapping[str, Any], error: RulesError) -> str | None:
    """A mistake that has a line is in the function that it names. Any other is in the call of `define`."""
    named = (each for name, each in given.items() if error.line and f" {name}(" in error.cause)
    return next((each.__code__.co_filename for each in named if isinstance(each, FunctionType)), None)


def _forget(modules: list[str]) -> None:
    for name in modules:
        sys.modules.pop(name, None)
