"""Users' own puzzle files, as the library knows them without running them."""

import ast
import re
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from chancelab.disk.folders import may_list_puzzles, puzzle_folder
from chancelab.model.puzzle import Entry, Origin
from chancelab.parsing import normal_name
from chancelab.runners.source_code import first_line
from chancelab.sources.built import kept_entry
from chancelab.sources.declaration import SOLVER
from chancelab.sources.headers import header_tags, read_header
from chancelab.sources.kept import SUFFIX, is_kept_file
from chancelab.sources.loading import read_source
from chancelab.wording import capitalised

PERSONAL = "My puzzles"


@dataclass(frozen=True)
class PuzzleFile(Origin):
    path: Path

    @property
    def file(self) -> Path:
        return self.path

    def editable_source(self) -> str:
        return _without_solver(read_source(self.path))


def is_puzzle_file(ref: str | PathLike[str]) -> bool:
    """Whether `ref` names a file, so that opening it would run a program."""
    return ref.strip().lower().endswith(".py") if isinstance(ref, str) else not is_kept_file(ref)


def file_entry(path: str | PathLike[str]) -> Entry:
    """What the library shows of a puzzle file, read without running it. Raises `OSError`."""
    file = Path(path).expanduser().resolve()
    header = read_header(file)
    title = header.get("title", "")[:100] or capitalised(re.sub(r"[-_]+", " ", file.stem))
    return Entry(
        normal_name(file.stem), str(file), title, PERSONAL, PuzzleFile(file), "", *header_tags(header)
    )


def personal_entries(asked: bool = False) -> list[Entry]:
    """The files in the user's puzzle folder, by title. None of them is run.

    Unless the user `asked` for them, there are none where looking would bring up a request for consent.
    """
    if not (asked or may_list_puzzles()):
        return []
    found = []
    for path in puzzle_folder().glob("[!._]*.[pP][yY]"):
        try:
            found += [file_entry(path)] if path.is_file() else []
        except OSError:
            continue
    found += (
        kept_entry(path, PERSONAL) for path in puzzle_folder().glob(f"[!._]*{SUFFIX}") if path.is_file()
    )
    return sorted(found, key=lambda entry: (entry.title.casefold(), entry.ref))


def _without_solver(source: str) -> str:
    try:
        body = ast.parse(source).body
    except SyntaxError:
        return source
    lines = source.split("\n")
    for node in reversed(body):
        if isinstance(node, ast.FunctionDef) and node.name in SOLVER:
            del lines[first_line(node) - 1 : node.end_lineno]
    return re.sub(r"\n{4,}(?=def |class |[A-Z_]+ = )", "\n\n\n", "\n".join(lines)).rstrip() + "\n"
