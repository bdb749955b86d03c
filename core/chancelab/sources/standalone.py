"""The text of a built-in puzzle as one file: shared rules written in, the solver and its helpers left out."""

import ast
import importlib.util
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from chancelab.sources.declaration import DECLARED, SOLVER

_LIBRARY = "chancelab.library"
_WIDTH = 110
_SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(eq=False)
class _Part:
    """A top-level statement, with the comments and blank lines above it."""

    text: str
    defines: set[str]
    uses: set[str]
    is_block: bool


class _Module:
    def __init__(self, path: Path) -> None:
        text = path.read_text(encoding="utf-8")
        tree, lines = ast.parse(text), text.split("\n")
        self.doc = ast.get_docstring(tree) or ""
        self.parts: list[_Part] = []
        self.imports: dict[str, tuple[str, ast.alias]] = {}
        done = 0
        for node in tree.body:
            chunk, done = "\n".join(lines[done : node.end_lineno]), node.end_lineno or 0
            if isinstance(node, ast.Import | ast.ImportFrom):
                origin = getattr(node, "module", "")
                self.imports |= {
                    alias.asname or alias.name.split(".")[0]: (origin, alias) for alias in node.names
                }
            elif passed_on := self._passed_on(ast.unparse(node)):
                self.imports[passed_on[1].name] = passed_on
            elif not isinstance(node, ast.Expr):
                is_block = isinstance(node, ast.FunctionDef | ast.ClassDef)
                defines = {getattr(node, "name", "")} if is_block else _assigned(node)
                self.parts.append(_Part(chunk, defines, set(_free_names(node, set())), is_block))
            elif self.parts:
                self.parts[-1].text += "\n" + chunk

    def _passed_on(self, statement: str) -> tuple[str, ast.alias] | None:
        """`NAME = shared.NAME` as the import that it amounts to."""
        match = re.fullmatch(r"(\w+) = (\w+)\.\1", statement)
        if match and match[2] in self.imports:
            origin, alias = self.imports[match[2]]
            return (f"{origin}.{alias.name}", ast.alias(match[1])) if origin.startswith(_LIBRARY) else None
        return None


def _path_of(module: str) -> Path:
    spec = importlib.util.find_spec(module)
    assert spec and spec.origin
    return Path(spec.origin)


def _assigned(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Name | ast.Subscript) and isinstance(node.ctx, ast.Store):
        return {ast.unparse(node).partition("[")[0]}
    inner = (child for child in ast.iter_child_nodes(node) if not isinstance(child, _SCOPES))
    return set().union(*map(_assigned, inner))


def _free_names(node: ast.AST, local: set[str]) -> Iterator[str]:
    """The globals that `node` reads. `a.b` gives both "a" and "a.b"."""
    if isinstance(node, _SCOPES):
        arguments = ast.walk(node.args) if isinstance(node, ast.FunctionDef | ast.Lambda) else ()
        local = local | _assigned(node) | {each.arg for each in arguments if isinstance(each, ast.arg)}
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id not in local:
        yield node.id
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id not in local:
        yield f"{node.value.id}.{node.attr}"
    for child in ast.iter_child_nodes(node):
        yield from _free_names(child, local)


class _Gatherer:
    """Follows names from the declaration to the statements and imports that it needs."""

    def __init__(self, path: Path) -> None:
        main = path.stem
        self.modules = {main: _Module(path)}
        self.kept: list[_Part] = []
        self.imports: dict[str, set[str]] = defaultdict(set)
        self._new_names: dict[tuple[str, str], str] = {}
        own = self.modules[main]
        self._main = main
        self._taken = {*DECLARED - own.imports.keys(), *(name for part in own.parts for name in part.defines)}
        for name in sorted(DECLARED - set(SOLVER)):
            if (new := self.need(main, name)) != name:
                own.parts.append(_Part(f"{name} = {new}", {name}, set(), False))
                self.kept.append(own.parts[-1])

    def need(self, home: str, name: str) -> str:
        """Keep what `name` stands for in the module `home`, and give what the copy calls it."""
        if (home, name) in self._new_names:
            return self._new_names[home, name]
        module = self.modules[home] = self.modules.get(home) or _Module(_path_of(home))
        first, _, attribute = name.partition(".")
        if first in module.imports:
            origin, alias = module.imports[first]
            if not origin.startswith(_LIBRARY):
                self.imports[origin].add(ast.unparse(alias))
            elif origin.count(".") == _LIBRARY.count(".") + 1:  # A whole module of the library.
                return self.need(f"{origin}.{alias.name}", attribute) if attribute else name
            elif not attribute:
                return self.need(origin, alias.name)
            return name
        parts = [part for part in module.parts if name in part.defines]
        new = name
        if parts and home != self._main:
            while new in self._taken:
                new = ("SHARED_" if name.isupper() else "Shared" if name[0].isupper() else "shared_") + new
            self._taken.add(new)
        self._new_names[home, name] = new
        for part in parts:
            if part not in self.kept:
                self.kept.append(part)
                for used in sorted(part.uses | part.defines):
                    if (renamed := self.need(home, used)) != used:
                        part.text = re.sub(rf"(?<![\w.\"]){re.escape(used)}\b", renamed, part.text)
        return new


def standalone_source(path: Path) -> str:
    gathered = _Gatherer(path)
    doc = re.sub(r"(?m)^(Order|Number):.*\n?", "", gathered.modules[path.stem].doc).strip()
    text = f'"""{doc}\n"""\n\n{_import_lines(gathered.imports)}'
    after_block = False
    for each in reversed(gathered.modules.values()):
        for index, part in enumerate(part for part in each.parts if part in gathered.kept):
            gap = 2 if part.is_block or after_block else int(part.text.startswith("\n") or not index)
            text += "\n" * (gap + 1) + part.text.lstrip("\n")
            after_block = part.is_block
    return text + "\n"


def _import_lines(imports: dict[str, set[str]]) -> str:
    """The standard library, other packages, then Chancelab."""
    groups: list[list[str]] = [[], [], []]
    for origin, names in sorted(imports.items()):
        for package, line in (
            [(origin, _from_line(origin, sorted(names, key=lambda name: (not name.isupper(), name))))]
            if origin
            else [(n, f"import {n}") for n in sorted(names)]
        ):
            top = re.split(r"[. ]", package)[0]
            groups[0 if top in sys.stdlib_module_names else 2 if top == "chancelab" else 1].append(line)
    return "\n\n".join("\n".join(group) for group in groups if group)


def _from_line(origin: str, names: list[str]) -> str:
    line = f"from {origin} import {', '.join(names)}"
    return line if len(line) <= _WIDTH else f"from {origin} import (\n    " + ",\n    ".join(names) + ",\n)"
