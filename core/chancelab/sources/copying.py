"""Starts a puzzle file of the user's own: from a template, or as a copy of another puzzle."""

import itertools
import re
from os import PathLike
from pathlib import Path

from chancelab.errors import InputError
from chancelab.model.puzzle import Puzzle
from chancelab.sources.loading import read_source


def new_puzzle(folder: str | PathLike[str], template: str | PathLike[str]) -> Path:
    """Write a copy of `template` under a name that is free."""
    return _write(Path(folder), "my_puzzle", read_source(template), "")


def copy_puzzle(puzzle: Puzzle, folder: str | PathLike[str]) -> Path:
    """Write an editable copy without the solver, which edited rules would make false.

    Runs none of a user's code, so `puzzle` may be an outline.
    """
    stem = re.sub(r"_copy(_\d+)?$", "", puzzle.id.replace("-", "_"))
    return _write(Path(folder), f"{stem}_copy", puzzle.origin.editable_source(), "copy")


def _retitled(source: str, mark: str) -> str:
    """The file as it will be saved, in UTF-8, with `mark` after the first line of its docstring."""
    source = re.sub(r"\A((?:#.*\n)?)#.*coding[:=].*\n", r"\1", source)
    title = r"""\A((?:\s*#.*\n)*\s*[rR]?("{3}|'{3})\s*\S.*?)(?: \(copy(?: \d+)?\))?\.?(?=\2|\n)"""
    return re.sub(title, lambda match: f"{match[1]} ({mark})", source, count=1) if mark else source


def _write(folder: Path, stem: str, source: str, mark: str) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for number in itertools.count(1):
            path = folder.resolve() / (f"{stem}_{number}.py" if number > 1 else f"{stem}.py")
            try:
                file = path.open("x", encoding="utf-8")
            except FileExistsError:
                continue
            try:
                with file:
                    file.write(_retitled(source, f"{mark} {number}".strip() if number > 1 else mark))
            except OSError:
                path.unlink(missing_ok=True)
                raise
            break
    except OSError as error:
        raise InputError(f"Cannot write in {folder}: {(error.strerror or str(error)).lower()}.") from error
    return path
