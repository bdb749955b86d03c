"""Finds the decisions in a puzzle's code, and says what the runners need of whoever makes them."""

import ast
from collections.abc import Iterator, Mapping
from types import FunctionType
from typing import Any, NamedTuple, Protocol

from chancelab.model.decisions import Offer
from chancelab.model.fingerprint import place_of
from chancelab.model.notes import Note
from chancelab.model.strategy import Progress, Strategy
from chancelab.runners.source_code import functions_behind, references, scope_of, syntax_of
from chancelab.runners.stripping import trial_argument

_ARGUMENTS = ("options", "sees", "player")
_LONGEST_NAME = 24


class Site(NamedTuple):
    """One call of `trial.decide`.

    `names` are the parts of `sees` as they are written, which `is_tuple` of them or else its one part.
    `player` is None unless it is written as a number.
    """

    line: int
    names: tuple[str, ...]
    is_tuple: bool
    player: int | None


class Adviser(Protocol):
    """Knows the best strategy of one experiment, or why there is none."""

    @property
    def is_needed(self) -> bool:
        """Whether the trials of a run make decisions."""

    @property
    def sites(self) -> Mapping[int, Site]: ...

    @property
    def known(self) -> Strategy | None:
        """Solves the game within a fixed amount of work, if that has not been tried."""

    @property
    def excuse(self) -> str:
        """Why no strategy is `known`."""

    @property
    def is_open(self) -> bool:
        """Whether it is sure that nothing which matters is hidden from a player."""

    @property
    def notes(self) -> tuple[Note, ...]: ...

    def strategy(self) -> Strategy:
        """Raises `NoStrategy` or `RulesError` if none is `known`."""

    def choose(self, offer: Offer) -> int:
        """Raises as `strategy` does."""

    def solving(self, meter: Any) -> Iterator[Progress]:
        """Solves the game within the budget of a `Meter`, in short stretches. Raises likewise."""


def arguments_of(call: ast.Call) -> dict[str, ast.expr] | None:
    """In the order written. None unless they are plainly those of `trial.decide`."""
    found = dict(zip(_ARGUMENTS, call.args, strict=False)) | {
        str(each.arg): each.value for each in call.keywords
    }
    is_plain = len(found) == len(call.args) + len(call.keywords) and found.keys() <= set(_ARGUMENTS)
    has_stars = any(isinstance(each, ast.Starred) for each in call.args)
    return found if is_plain and "options" in found and not has_stars else None


def parts_seen(sees: ast.expr | None) -> tuple[list[ast.expr], bool]:
    """Its parts, and whether it is the tuple of those."""
    if isinstance(sees, ast.Tuple | ast.List) and not any(isinstance(e, ast.Starred) for e in sees.elts):
        return sees.elts, True
    return ([sees], False) if sees else ([], True)


def sites_of(play: Any, playing: bool) -> dict[int, Site]:
    """By their places. Unless someone is `playing`, what is only there for that is left out."""
    found = {}
    for function, node, trial in _attributes(play, playing):
        call, attribute = (node, node.func) if isinstance(node, ast.Call) else (None, node)
        if call and _is_of_trial(attribute, trial, "decide"):
            given = arguments_of(call) or {}
            parts, is_tuple = parts_seen(given.get("sees"))
            player = given.get("player", ast.Constant(0))
            number = player.value if isinstance(player, ast.Constant) and player.value in (0, 1) else None
            place = place_of(function.__code__.co_filename, call.end_lineno, call.end_col_offset)
            names = tuple(map(_name_of, parts))
            found[place] = Site(call.lineno, names, is_tuple, None if number is None else int(number))  # type: ignore[arg-type]
    return found


def number_decisions(definition: ast.AST, file: str, trial: str | None) -> None:
    """For compiled rules, which cannot see where they are: each call is told its place."""
    for node in ast.walk(definition):
        if (
            isinstance(node, ast.Call)
            and isinstance(node.func, ast.Attribute)
            and _is_of_trial(node.func, trial, "decide")
        ):
            place = ast.Constant(place_of(file, node.end_lineno, node.end_col_offset))
            node.func.attr, node.args = "decide_at", [ast.copy_location(place, node), *node.args]


def players_of(play: Any) -> tuple[int, ...]:
    written = {site.player for site in sites_of(play, playing=True).values()}
    return tuple(player for player in (0, 1) if player in written or None in written)


def minds_the_player(play: Any) -> bool:
    """Whether the rules test `trial.playing`, and so see to it that what they show gives nothing away."""
    return any(_is_of_trial(node, trial, "playing") for _, node, trial in _attributes(play, playing=True))


def _name_of(part: ast.expr) -> str:
    match part:
        case ast.Call(func=ast.Name(id="tuple" | "list" | "sorted" | "int" | "bool"), args=[inner]):
            return _name_of(inner)
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name.replace("_", " ").strip()
    text = ast.unparse(part)
    return text[: _LONGEST_NAME - 1] + "…" if text[_LONGEST_NAME:] else text


def _is_of_trial(node: ast.AST, trial: str | None, name: str) -> bool:
    if not (isinstance(node, ast.Attribute) and node.attr == name):
        return False
    return (getattr(node.value, "id", None) or getattr(node.value, "attr", "")) in (trial, "trial")


def _attributes(play: Any, playing: bool) -> Iterator[tuple[FunctionType, ast.AST, str | None]]:
    """Each call and attribute in the code that `play` can reach, with its function and the trial's name."""
    waiting, seen = functions_behind(play)[:1], set()
    while waiting:
        function = waiting.pop()
        if function in seen or not (definition := syntax_of(function)):
            continue
        seen.add(function)
        trial = (
            trial_argument(definition, function is play) if isinstance(definition, ast.FunctionDef) else None
        )
        nodes = set(_walk(definition, trial, playing))
        yield from ((function, node, trial) for node in nodes if isinstance(node, ast.Call | ast.Attribute))
        for node, value in references(definition, scope_of(function)):
            if node in nodes:
                is_function = isinstance(getattr(value, "__wrapped__", value), FunctionType)
                waiting += functions_behind(value, methods=True)[: 1 if is_function else None]


def _walk(node: ast.AST, trial: str | None, playing: bool) -> Iterator[ast.AST]:
    yield node
    parts = list(ast.iter_child_nodes(node))
    if not playing and isinstance(node, ast.If | ast.IfExp):
        test = node.test.values[0] if isinstance(getattr(node.test, "op", None), ast.And) else node.test  # type: ignore[attr-defined]
        if _is_of_trial(test, trial, "playing"):
            parts = list(node.orelse) if isinstance(node, ast.If) else [node.orelse]
    for part in parts:
        yield from _walk(part, trial, playing)
