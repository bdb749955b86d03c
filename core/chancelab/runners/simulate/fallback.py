"""Decides whether a user's compiled rules can be trusted, and words the note when they cannot."""

import re
from pathlib import Path, PureWindowsPath

import numpy as np

from chancelab.errors import RulesError
from chancelab.model.axis import Axis
from chancelab.model.puzzle import Puzzle
from chancelab.runners.simulate import tally
from chancelab.runners.source_code import functions_behind, module_text

_COST = "The rules run as plain Python instead: the results are right, but often a hundred times slower."
_PLACES = re.compile(r'File "([^"\n]+)", line (\d+)| at ([^\n]+?) \((\d+)\)')


def compile_note(puzzle: Puzzle, error: Exception) -> str:
    """Names the first line of the rules that the compiler's message mentions."""
    texts = {
        Path(each.__code__.co_filename).name: module_text(each.__globals__).split("\n")
        for each in functions_behind(puzzle.play)
    }
    if isinstance(error, RulesError):
        places, why = [(error.file or puzzle.file, error.line or 0)], f" ({error.cause})"
    else:
        places, why = [(m[1] or m[3], int(m[2] or m[4])) for m in _PLACES.finditer(str(error))], ""
    for file, line in [*places, (puzzle.file, puzzle.line or 0)]:
        name = PureWindowsPath(file).name  # Splits at either kind of slash.
        if 0 < line <= len(texts.get(name, ())):
            code = texts[name][line - 1].strip()[:120]
            return f"{name}, line {line}, cannot be compiled{why}: {code}\n{_COST}"
    return f"{Path(puzzle.file).name} cannot be compiled{why}.\n{_COST}"


def first_trials(puzzle: Puzzle, kernel: tally.Kernel, count: int) -> list[tuple[list[int], list[float]]]:
    """What `kernel` records for each of the first trials: its small whole values, and the others."""
    blank = tally.Tally(puzzle.measures, {measure.name: Axis(0, 1, 1) for measure in puzzle.measures}, 0)
    records = []
    for number in range(1, count + 1):
        batch = blank.new_batch()
        kernel.run(number, 1, np.zeros(1, np.uint8), batch)
        cells = np.flatnonzero(batch.counts.reshape(-1, tally.ROW)[:, : tally.CELLS])
        records.append((cells.tolist(), batch.sums[tally.TOTAL :: tally.FIELDS].tolist()))
        if batch.counts[tally.UNFINISHED]:
            return records[:-1]
    return records


def disagreement(puzzle: Puzzle, kernel: tally.Kernel, truth: list[tuple[list[int], list[float]]]) -> str:
    """A note if the compiled `kernel` does not repeat what `first_trials` gave in Python."""
    where = "one of the first trials"
    try:
        compiled = first_trials(puzzle, kernel, len(truth))
    except Exception:
        compiled = []
    for number, (mine, theirs) in enumerate(zip(compiled, truth, strict=False), 1):
        if mine[0] != theirs[0] or not np.allclose(mine[1], theirs[1], rtol=1e-9, atol=1e-12):
            where = f"trial {number}"
            break
    else:
        if len(compiled) == len(truth):
            return ""
    return (
        f"{Path(puzzle.file).name}: the compiled rules disagree with Python on {where}. The usual cause is "
        f"a whole number beyond ±9.2e18, which overflows once compiled.\n{_COST}"
    )
