"""Decides whether a user's compiled rules can be trusted, and words the note when they cannot."""

import builtins
import re
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from chancelab.errors import RulesError
from chancelab.model import stream
from chancelab.model.axis import Axis
from chancelab.model.puzzle import Puzzle
from chancelab.model.trial import Trial
from chancelab.runners.rules import Rules
from chancelab.runners.simulate import tally
from chancelab.runners.source_code import functions_behind, module_text, text_behind

WATCHED = 200
_COST = "The rules run as plain Python instead: the results are right, but often a hundred times slower."
_TOLERATED = 5
"""One trial in so many may stray without a note."""
_COLOURS = re.compile(r"\x1b\[\d+m")
_PLACES = re.compile(r'File "([^"\n]+)", line (\d+)| at ([^\n]+?) \((\d+)\)')


_REASONS = (
    (
        r">>> setitem\(DictType[^\n]*list\(undefined",
        "the compiler cannot tell what these lists will hold. Keep counts, or start each with one item",
    ),
    (
        r">>> setitem\(DictType",
        "this dictionary mixes kinds of numbers or words. Keep to one, such as floats",
    ),
    (
        r">>> setitem\(list\(Optional",
        "a list of None can only take whole numbers. Start it with the kind of value that it will hold",
    ),
    (r">>> setitem\((?:Table|Lookup|readonly)", "this changes a constant. Change a copy, made in play"),
    (r"(the number chosen must be[^\n]*?each number)", "{}"),
    (r"(this depends on the order of a set[^\n]*?of it)", "{}"),
    (
        r"Can't unify return type",
        "this gives another kind of value than an earlier return. Give the same kind in each",
    ),
    (r"Cannot unify .* for '\$", "this mixes kinds of values, such as numbers and words. Keep to one kind"),
    (
        r"Cannot unify .* for '([^\W_]\w*?)(?:_chancelab_|\.|')",
        "{} holds different kinds of values. Use one variable for each kind",
    ),
    (
        r"attribute '(?:append|extend|add|pop|remove|update)' of type (?:Table|Lookup)",
        "this changes a constant. Change a copy, made in play",
    ),
    (
        r"attribute '(?:append|extend|insert|pop|remove)' of type (?:readonly )?array",
        "this resizes a draw. Put list(...) round the draw",
    ),
    (
        r"Unknown attribute '(\w+)'",
        "the compiler does not know .{} for this value. Write it out as a loop or a formula",
    ),
    (
        r"Cannot infer the type|imprecise type|<undefined>|\(undefined\)",
        "the compiler cannot tell what this will hold. Start it with one item",
    ),
    (
        r"items are not all of one kind",
        "the items of a constant are of several kinds. Make them all numbers, all words, or like tuples",
    ),
    (
        r"getitem\((?:Tuple|Literal)|getiter[^\n]*\(Tuple",
        "the items of this tuple or list are of different kinds. Make them alike, or unpack them",
    ),
    (
        r">>> (\w+)\(|Invalid use of (?:Function\(<[\w -]*? '?(\w+))",
        "{} does not compile for these kinds of values. Write it out with numbers, lists and loops",
    ),
)
"""For what Numba's message has in it, the construct and a way round it."""
_UNKNOWN = "the compiler does not follow this line. Split it into simpler steps with numbers, lists and loops"
_OPERATIONS = {
    "getitem": "[...]",
    "setitem": "setting an item",
    "is_in": "in",
    "same": "==",
    "eq": "==",
    "add": "+",
    "iadd": "+=",
    "mul": "*",
    "measures": "this result",
    "and_": "&",
    "or_": "|",
    "sub": "-",
}


def _lines(puzzle: Puzzle) -> dict[str, list[str]]:
    return {
        Path(each.__code__.co_filename).name: text_behind(each).split("\n")
        for each in functions_behind(puzzle.play)
    }


def _reason(message: str) -> str:
    message = _COLOURS.sub("", message)
    for pattern, reason in _REASONS[:-1]:
        if found := re.search(pattern, message):
            return reason.format(*found.groups())
    tried = [name for found in re.finditer(_REASONS[-1][0], message) for name in found.groups() if name]
    tried = [
        _OPERATIONS.get(name, name)
        for name in tried
        if name in _OPERATIONS or hasattr(builtins, name) or hasattr(np, name)
    ]
    return _REASONS[-1][1].format(tried[0]) if tried else _UNKNOWN


def _last_places(error: Exception) -> list[tuple[str, int]]:
    """Where Numba was at work, innermost first. Its message has no place if it failed unawares."""
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    places = (getattr(frame.f_locals.get("self"), "loc", None) for frame in frames)
    return [(place.filename, place.line) for place in places if getattr(place, "line", None) and place][::-1]


def compile_note(puzzle: Puzzle, error: Exception) -> str:
    """Names the line of the rules that would not compile, the construct, and a way round it."""
    texts, message = _lines(puzzle), str(error)
    if isinstance(error, RulesError):
        places, why = [(error.file or puzzle.file, error.line or 0)], error.cause
    else:
        places, why = [(m[1] or m[3], int(m[2] or m[4])) for m in _PLACES.finditer(message)], _reason(message)
        places = places[::-1] if "unify return type" in message else places
        places += _last_places(error)
    for file, line in places:
        name = PureWindowsPath(file).name  # Splits at either kind of slash.
        if mixed := re.match(r"(\w+) holds different", why):  # Numba names the line where the kinds meet.
            setting = re.compile(rf"\s*{mixed[1]}\s*\S?=[^=]")
            line = max(
                (at for at, text in enumerate(texts.get(name, [])[: line - 1], 1) if setting.match(text)),
                default=line,
            )
        code = texts[name][line - 1].strip()[:120] if 0 < line <= len(texts.get(name, ())) else ""
        if code and (isinstance(error, RulesError) or not code.startswith("def ")):
            return f"{name}, line {line}, cannot be compiled ({why}): {code}\n{_COST}"
    why = (
        message
        if isinstance(error, TypeError)
        else why.replace("this line", "them").replace("Split it", "Split them")
    )
    return f"The rules in {Path(puzzle.file).name} cannot be compiled ({why}).\n{_COST}"


def straying_note(puzzle: Puzzle, strays: list[int], trials: int) -> str:
    """A note if so many of the first trials were left to Python that compiling hardly helps."""
    if len(strays) * _TOLERATED <= max(trials, _TOLERATED):
        return ""
    name, line = Path(puzzle.file).name, Counter(strays).most_common(1)[0][0]
    lines = _lines(puzzle).get(name, [])
    place, code = (
        (f"{name}, line {line},", f": {lines[line - 1].strip()[:120]}")
        if 0 < line <= len(lines)
        else (name, ".")
    )
    return (
        f"{place} often needs more than machine code can give, such as a whole number beyond ±9.2e18, "
        "a negative power of one, or a fraction among whole numbers (use floats there), "
        f"or the order of a set (use sorted){code}\n"
        "Those trials run as plain Python: the results are right, but slower."
    )


def first_trials(
    rules: Rules, kernel: tally.Kernel, count: int, pair: tuple[str, str] | None = None
) -> list[tuple[list[int], list[float]]]:
    """What `kernel` records for each of the first trials: its small whole values, and the others."""
    blank = tally.Tally(rules.measures, {measure.name: Axis(0, 1, 1) for measure in rules.measures}, 0, pair)
    records = []
    for number in range(1, count + 1):
        batch = blank.new_batch()
        kernel.run(number, 1, np.zeros(1, np.uint8), batch)
        cells = np.flatnonzero(batch.counts.reshape(-1, tally.ROW)[:, : tally.CELLS])
        records.append((cells.tolist(), batch.sums[tally.TOTAL :: tally.FIELDS].tolist()))
        if batch.counts[tally.UNFINISHED]:
            return records[:-1]
    return records


def disagreement(
    rules: Rules,
    kernel: tally.Kernel,
    truth: list[tuple[list[int], list[float]]],
    pair: tuple[str, str] | None,
) -> str:
    """A note if the compiled `kernel` does not repeat what `first_trials` gave in Python."""
    where = "one of the first trials"
    try:
        compiled = first_trials(rules, kernel, len(truth), pair)
    except Exception:
        compiled = []
    for number, (mine, theirs) in enumerate(zip(compiled, truth, strict=False), 1):
        if mine[0] != theirs[0] or not np.allclose(mine[1], theirs[1], rtol=1e-9, atol=1e-12):
            where = f"trial {number}"
            break
    else:
        if len(compiled) == len(truth):
            return ""
    return f"{Path(rules.puzzle.file).name}: the compiled rules disagree with Python on {where}.\n{_COST}"


def most_dice(rules: Rules, seed: int) -> int:
    """The largest roll of `sorted_dice` in the first trials."""
    most = 0

    class Watched(Trial):
        def sorted_dice(self, count: int, sides: int = 6) -> Any:
            nonlocal most
            most = max(most, count)
            return super().sorted_dice(count, sides)

    if any("sorted_dice" in module_text(each.__globals__) for each in functions_behind(rules.puzzle.play)):
        for number in range(1, WATCHED // 10 + 1):
            with suppress(RulesError):
                rules.play(Watched(stream.trial_state(seed, number), min(rules.puzzle.draw_cap, 20_000)))
    return most
