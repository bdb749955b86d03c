"""Reads a puzzle from the top-level names of its module, and checks them."""

import inspect
import keyword
from dataclasses import replace
from types import FunctionType, ModuleType
from typing import Any

from chancelab.errors import InputError, RulesError
from chancelab.model.axis import MAX_BARS
from chancelab.model.decisions import Goal
from chancelab.model.measures import Amount, Category, YesNo
from chancelab.model.params import Parameter, Presets, resolve
from chancelab.model.puzzle import Entry, Puzzle, SweepPreset
from chancelab.model.trial import NO_LIMIT
from chancelab.runners.deciding import players_of
from chancelab.wording import listed

_REQUIRED = {"parameters": "PARAMETERS", "measures": "MEASURES", "play": "play"}
_FUNCTIONS = {
    "play": ("trial", "game"),
    "prepare": ("params",),
    "check": ("params",),
    "solve": ("params",),
    "outlook": ("params", "steps"),
    "verdict": ("params", "outcome"),
    "story": ("params",),
    "question": ("params",),
    "opening": ("params",),
}
_TEXTS = ("story", "question", "opening", "credit", "note", "histogram")
_CONSTANTS: dict[str, tuple[Any, str]] = dict.fromkeys(_TEXTS, (str, "text")) | {
    "parameters": (object, ""),
    "measures": (object, ""),
    "presets": (Presets | None, "made with Presets(...)"),
    "sweeps": (list | tuple, "a list of SweepPreset(...)"),
    "draw_cap": (int, "a whole number"),
}

DECLARED = frozenset({*_FUNCTIONS, *map(str.upper, _CONSTANTS)})
"""The top-level names of a module that mean something to Chancelab."""

SOLVER = ("solve", "outlook")
"""Those that edited rules would make false."""


def from_module(module: ModuleType, entry: Entry) -> Puzzle:
    """The puzzle that a module declares. Each field is a function in lower case or a constant in upper."""
    file = module.__file__ or entry.ref
    found: dict[str, Any] = {}
    for name, arguments in _FUNCTIONS.items():
        if callable(getattr(module, name, None)):
            found[name] = _function(getattr(module, name), name, arguments, file)
    for name, (kind, wanted) in _CONSTANTS.items():
        if hasattr(module, name.upper()):
            value = found[name] = getattr(module, name.upper())
            if not isinstance(value, kind) and not (name in _FUNCTIONS and callable(value)):
                raise RulesError(f"{name.upper()} must be {wanted}, not {value!r:.60}.", file)
    for name, spelled in _REQUIRED.items():
        if name not in found:
            raise RulesError(f"a puzzle needs PARAMETERS, MEASURES and play, and {spelled} is missing.", file)
    found["parameters"] = _declarations(found["parameters"], "PARAMETERS", (Parameter,), file)
    found["measures"] = _declarations(found["measures"], "MEASURES", (YesNo, Amount, Category), file)
    if not found["measures"]:
        raise RulesError("MEASURES needs at least one measure.", file)
    found["sweeps"] = tuple(found.get("sweeps", ()))
    found.setdefault("histogram", found["measures"][0].name)
    puzzle = _with_goal(Puzzle(entry, file, **found), module)
    if not all(isinstance(sweep, SweepPreset) for sweep in puzzle.sweeps):
        raise RulesError("SWEEPS must be a list of SweepPreset(...).", file)
    if not 1 <= puzzle.draw_cap <= NO_LIMIT:
        raise RulesError(f"DRAW_CAP must be from 1 to {NO_LIMIT:,}.", file)
    for measure in puzzle.measures:
        if isinstance(measure, Category) and not 1 <= len(measure.names) <= MAX_BARS:
            raise RulesError(f"the category {measure.name} needs from 1 to {MAX_BARS} names.", file)
    try:
        resolve(puzzle.parameters, {})
    except (InputError, TypeError, KeyError) as error:
        problem = f"a bound names no parameter: {error}." if isinstance(error, KeyError) else error
        raise RulesError(f"PARAMETERS is not consistent: {problem}", file) from None
    try:
        puzzle.measure(puzzle.histogram)
    except InputError as error:
        raise RulesError(f"HISTOGRAM must name a measure. {error}", file) from None
    return puzzle


def _with_goal(puzzle: Puzzle, module: ModuleType) -> Puzzle:
    """A built-in puzzle can be played only if it has a goal, as it may share its rules with another."""
    goals = {name: each for name, each in vars(module).items() if isinstance(each, Goal)}
    if len(set(goals.values())) > 1:
        raise RulesError(f"a puzzle has one Goal at most, and this has {listed(list(goals))}.", puzzle.file)
    for name, goal in goals.items():
        try:
            measure = puzzle.measure(str(goal.measure))
        except InputError as error:
            raise RulesError(f"{name} must name a measure. {error}", puzzle.file) from None
        if isinstance(measure, Category):
            raise RulesError(f"{name} must name a measure that has a mean, not a category.", puzzle.file)
        puzzle = replace(puzzle, goal=Goal(measure.name, lowest=bool(goal.lowest), label=str(goal.label)))
    return replace(puzzle, players=players_of(puzzle.play)) if goals or not puzzle.origin.exhibit else puzzle


def _function(function: Any, name: str, arguments: tuple[str, ...], file: str) -> Any:
    try:
        inspect.signature(function).bind(*arguments)
    except (TypeError, ValueError):
        line = function.__code__.co_firstlineno if isinstance(function, FunctionType) else None
        advice = "" if name == "play" else " If this one is a helper of your own, give it another name."
        cause = f"Chancelab calls this function as {name}({', '.join(arguments)}).{advice}"
        raise RulesError(cause, file, line) from None
    return function


def _declarations(items: Any, name: str, kinds: tuple[type, ...], file: str) -> tuple[Any, ...]:
    example = 'Integer("people", 23, 2, 100)' if name == "PARAMETERS" else 'YesNo("wins")'
    if not isinstance(items, list | tuple) or not all(isinstance(item, kinds) for item in items):
        raise RulesError(f"{name} must be a list of declarations, such as [{example}].", file)
    names = [item.name for item in items]
    for each in names:
        if not isinstance(each, str) or not each.isidentifier() or keyword.iskeyword(each) or each[0] == "_":
            raise RulesError(f"{each!r} in {name} must be a name that a Python variable could have.", file)
        if names.count(each) > 1:
            raise RulesError(f"{name} has two entries called '{each}'.", file)
    return tuple(items)
