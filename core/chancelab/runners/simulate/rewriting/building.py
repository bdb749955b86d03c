"""Small tools for making and searching syntax trees."""

import ast
import copy
from typing import Any, NoReturn

from chancelab.errors import RulesError

PREFIX = "_chancelab_"
"""Starts every name that the rewriting brings in. In a template, `$` stands for it."""

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
RESIZING = ("pop", "remove", "append", "extend", "insert", "clear")


def statements(template: str, place: Any, **parts: ast.AST) -> list[Any]:
    """Code that stands at `place`, with a copy of each of `parts` where the template has its name."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> Any:
            if node.id not in parts:
                return node
            part: Any = copy.deepcopy(parts[node.id])
            return in_context(part, node.ctx) if hasattr(part, "ctx") else part

    tree = ast.parse(template.replace("$", PREFIX))
    for node in ast.walk(tree):
        ast.copy_location(node, place)
    return list(Filler().visit(tree).body)


def expression(template: str, place: Any, **parts: ast.AST) -> Any:
    return statements(f"({template})", place, **parts)[0].value


def call(function: str, place: Any, *arguments: ast.expr) -> Any:
    node = expression(f"{function}()", place)
    node.args = list(arguments)
    return node


def in_context(node: Any, context: ast.expr_context) -> Any:
    node.ctx = context
    for part in [node.value] if isinstance(node, ast.Starred) else getattr(node, "elts", ()):
        if hasattr(part, "ctx"):
            in_context(part, context)
    return node


def names(node: ast.AST, context: type = ast.Load) -> set[str]:
    return {
        part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, context)
    }


def bound_in(node: ast.AST) -> set[str]:
    """All arguments and variables, those of inner scopes too."""
    return names(node, ast.Store) | {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}


def refuse(node: Any, cause: str) -> NoReturn:
    """`cause` names the construct, and then a way round it."""
    raise RulesError(cause, None, node.lineno)
