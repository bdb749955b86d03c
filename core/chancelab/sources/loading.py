"""Runs a puzzle file. What runs is always the text now on disk: nothing is cached by date."""

import ast
import builtins
import codecs
import dataclasses
import hashlib
import io
import re
import sys
import threading
import tokenize
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from chancelab.errors import InputError, RulesError
from chancelab.model.puzzle import Entry, Puzzle
from chancelab.runners.adjusting import BUILTINS, adjusted
from chancelab.runners.failures import SOURCE, blamed
from chancelab.runners.printing import puzzle_print
from chancelab.sources.declaration import from_module
from chancelab.sources.headers import title_and_story

MAX_BYTES = 1_000_000

_lock = threading.RLock()
_loaded: dict[Path, tuple[Puzzle, dict[Path, bytes]]] = {}


def has_run(path: str) -> bool:
    """Whether this process has run the file."""
    return Path(path) in _loaded


def run_file(file: Path, describe: Callable[[Path], Entry]) -> Puzzle:
    """Run the puzzle at a resolved path, unless it is unchanged since this process last did."""
    with _lock:
        puzzle, contents = _loaded.get(file, (None, {}))
        if puzzle and all(each.is_file() and _read(each) == data for each, data in contents.items()):
            return puzzle
        run = _Run()
        module = run.module(file)
        entry, (title, story) = describe(file), title_and_story(module.__doc__)
        entry = entry._replace(title=title or entry.title)
        try:
            puzzle = from_module(module, entry)
        except RulesError as error:
            raise RulesError(error.cause, error.file, error.line or _line_of(error.cause, module)) from None
        version = hashlib.sha256(b"\0".join(run.contents.values())).hexdigest()[:16]
        puzzle = dataclasses.replace(puzzle, story=puzzle.story or story, version=version)
        _loaded[file] = puzzle, run.contents
        return puzzle


def _line_of(cause: str, module: ModuleType) -> int | None:
    """Where the file sets the constant that a complaint about its declaration names first."""
    name, source = re.search(r"[A-Z_]{4,}", cause), vars(module)[SOURCE]
    place = name and not cause.endswith("missing.") and re.search(rf"(?m)^{name[0]}\b", source)
    return source.count("\n", 0, place.start()) + 1 if place else None


def _read(file: Path) -> bytes:
    try:
        if not file.is_file():
            problem = "it is not a file" if file.exists() else "there is no such file"
            raise InputError(f"Cannot open {file}: {problem}.")
        with file.open("rb") as opened:
            data = opened.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot open {file}: {(error.strerror or str(error)).lower()}.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"Cannot open {file}: a puzzle file may have {MAX_BYTES:,} bytes at most.")
    return data


def _decoded(data: bytes, file: Path) -> str:
    """As Python reads a file, and also UTF-16, which some Windows programs save."""
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else None
    not_text = RulesError("this is not a text file, so it is not a puzzle.", str(file))
    if encoding is None and b"\0" in data:
        raise not_text
    try:
        encoding = encoding or tokenize.detect_encoding(io.BytesIO(data).readline)[0]
        text = data.decode(encoding)
    except (SyntaxError, UnicodeError, LookupError) as error:
        line = data.count(b"\n", 0, error.start) + 1 if isinstance(error, UnicodeDecodeError) else None
        raise RulesError("the text cannot be read. Save the file as UTF-8.", str(file), line) from None
    if "\0" in text:
        raise not_text
    return re.sub(r"\r\n?", "\n", text).removesuffix("\x1a")


def read_source(path: str | PathLike[str]) -> str:
    """The text of a puzzle file, without running it."""
    return _decoded(_read(Path(path)), Path(path))


def compiled(source: str, file: str) -> CodeType:
    try:
        return compile(adjusted(ast.parse(source, file)), file, "exec", dont_inherit=True)
    except RecursionError:  # Python reads deeper nesting than can be rewritten, such as hundreds of `elif`.
        return compile(source, file, "exec", dont_inherit=True)


def puzzle_builtins() -> dict[str, Any]:
    return vars(builtins) | BUILTINS | {"print": puzzle_print}


class _Run:
    """One run of a puzzle file, and of the files beside it that it imports."""

    def __init__(self) -> None:
        self.contents: dict[Path, bytes] = {}
        self._modules: dict[Path, ModuleType] = {}

    def module(self, file: Path) -> ModuleType:
        if file in self._modules:
            return self._modules[file]
        self.contents[file] = _read(file)
        source = _decoded(self.contents[file], file)
        try:
            code = compiled(source, str(file))
        except SyntaxError as error:
            cause = f"Python cannot read this line ({type(error).__name__}: {error.msg})."
            raise RulesError(cause, str(file), error.lineno) from None
        except (RecursionError, MemoryError):
            raise RulesError("the code is nested too deeply for Python to read.", str(file)) from None
        # No import can find this name, so unpickling something of the user's never runs the file.
        module = ModuleType(f"chancelab_file_{hashlib.sha256(bytes(file)).hexdigest()[:16]}")
        own_builtins = puzzle_builtins() | {"__import__": self._import}
        vars(module).update({"__file__": str(file), "__builtins__": own_builtins, SOURCE: source})
        sys.modules[module.__name__] = self._modules[file] = module
        try:
            exec(code, vars(module))
        except (Exception, SystemExit) as error:
            raise blamed(error, str(file)) from error
        return module

    def _import(
        self, name: str, scope: Any = None, local: Any = None, names: Any = (), level: int = 0
    ) -> Any:
        taken = name in sys.stdlib_module_names or name in ("chancelab", "numpy", "numba")
        if not level and not taken and name.isidentifier() and scope and SOURCE in scope:
            neighbour = Path(scope["__file__"]).with_name(f"{name}.py")
            if str(neighbour) != scope["__file__"] and neighbour.is_file():
                return self.module(neighbour)
        return builtins.__import__(name, scope, local, names, level)
