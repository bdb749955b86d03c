"""The private modules that hold the copies of a user's functions, each made to look like a puzzle file."""

import ast
import itertools
import sys
from collections.abc import Mapping
from pathlib import PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any

from chancelab.errors import RulesError
from chancelab.model.remarks import CELLS, SOURCE
from chancelab.sources.defined import cells
from chancelab.sources.loading import puzzle_builtins

_INSTALLED = {"site-packages", "dist-packages"}
_numbers = itertools.count(1)


def is_users(names: Mapping[str, Any]) -> bool:
    """Whether these are the globals of a notebook, a script or a module that is not installed."""
    name, file = str(names.get("__name__")), names.get("__file__")
    if SOURCE in names or name.startswith("namedtuple_"):
        return False
    if name == "__main__" or getattr(sys.modules.get(name), "__dict__", None) is not names:
        return True
    is_known = name.partition(".")[0] in (*sys.stdlib_module_names, "chancelab", "numpy", "numba")
    return str(file).endswith(".py") and not is_known and _INSTALLED.isdisjoint(PurePath(str(file)).parts)


class Scope:
    """Stands in for one of the user's modules, whose globals are `live`."""

    def __init__(self, live: Mapping[str, Any], texts: dict[str, str]) -> None:
        """`texts` has that of each cell by its name, for all the scopes of a puzzle."""
        self.live, self._texts = live, texts
        self.module = ModuleType(f"chancelab_defined_{next(_numbers)}")
        self.names = vars(self.module)
        self.names |= {name: live[name] for name in ("__file__", "__package__") if name in live}
        self.names |= {"__builtins__": puzzle_builtins(), SOURCE: "", CELLS: texts}
        self.lines: list[str] = []
        """What a file with these functions would say, for the checks that read a whole file."""
        self._functions: list[tuple[FunctionType, cells.Written, str]] = []
        sys.modules[self.module.__name__] = self.module

    def adopt(self, function: FunctionType) -> None:
        code = function.__code__
        if found := cells.written(code):
            self._functions.append((function, found, self._named(code.co_filename, found.text)))
            self.lines += map(ast.unparse, found.nodes)
        else:
            file = code.co_filename + " as it was run" * (not code.co_filename.startswith("<"))
            function.__code__ = cells.renamed(code, self._named(file, ""))
            _refuse_unread(function.__code__)
            self.lines.append(_worst_case(code))

    def finish(self, with_numpy: bool) -> None:
        """Adjust the functions, as only now is it known what they work with."""
        text = self.names[SOURCE] = "\n".join(["import numpy"] * with_numpy + self.lines) + "\n"
        for function, found, file in self._functions:
            function.__code__ = cells.adjusted_code(function.__code__, found, file, text)

    def _named(self, file: str, text: str) -> str:
        """Cells that are run without a history all have the same number."""
        first = cells.cell_name(file)
        names = itertools.chain([first], (f"{first} ({number})" for number in itertools.count(2)))
        return next(name for name in names if self._texts.setdefault(name, text) == text)


def _refuse_unread(code: CodeType) -> None:
    """These would mean something else than in a file."""
    for each in cells.instructions(code):
        is_decision = each.opname in ("LOAD_ATTR", "LOAD_METHOD") and each.argval == "decide"
        if is_decision or each.opname == "UNARY_INVERT":
            cause = (
                f"{'trial.decide' if is_decision else '~'} needs the text of {code.co_name}, which Python "
                "has not kept or which has been edited since. Run it from a notebook's cell or from a file."
            )
            raise RulesError(cause, code.co_filename, each.positions and each.positions.lineno)


def _worst_case(code: CodeType) -> str:
    """Stands in for a function with no text: it may change whatever it names."""
    lines = ["def _():", "pass"]
    for each in cells.instructions(code):
        if isinstance(name := each.argval, str) and name.isidentifier() and each.opname != "LOAD_CONST":
            if each.opname in ("STORE_GLOBAL", "DELETE_GLOBAL"):
                lines.append(f"global {name}")
            elif each.opname in ("STORE_ATTR", "DELETE_ATTR"):
                lines.append(f"_.{name} = _")
            elif "GLOBAL" in each.opname or each.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                lines.append(f"{name}._ = _")
    return "\n    ".join(dict.fromkeys(lines))
