"""Numba reads a variable that was never set as zero, or as a null pointer. This makes the trial stray."""

import ast
from typing import Any

from chancelab.runners.simulate.rewriting.building import PREFIX, expression, names, statements


def guard_unset_variables(definition: ast.FunctionDef) -> None:
    variables = names(definition, ast.Store) - {each.arg for each in definition.args.args}
    reads: list[ast.Name] = []
    _follow(definition.body, {name for name in variables if not name.startswith(f"{PREFIX}kept")}, reads)
    if doubtful := {read.id for read in reads}:
        _Guard(doubtful, reads).generic_visit(definition)
        definition.body[:0] = statements(
            "\n".join(f"$set_{name} = False" for name in sorted(doubtful)), definition
        )


def _follow(block: list[ast.stmt], unset: set[str], reads: list[ast.Name]) -> set[str]:
    """Collects the reads that may find nothing. Gives what may still be unset after `block`."""
    for statement in block:
        updated = statement.target if isinstance(statement, ast.AugAssign) else None
        for part in ast.iter_child_nodes(statement):
            for name in () if isinstance(part, ast.stmt) else ast.walk(part):
                if (
                    isinstance(name, ast.Name)
                    and name.id in unset
                    and (name is updated or isinstance(name.ctx, ast.Load))
                ):
                    reads.append(name)
        if isinstance(statement, ast.If):
            unset = _follow(statement.body, unset, reads) | _follow(statement.orelse, unset, reads)
        elif isinstance(statement, ast.For | ast.While):
            _follow(
                statement.body,
                unset - (names(statement.target, ast.Store) if isinstance(statement, ast.For) else set()),
                reads,
            )
            _follow(statement.orelse, unset, reads)
        elif isinstance(statement, ast.Assign):
            unset = unset.difference(*(names(target, ast.Store) for target in statement.targets))
        elif isinstance(statement, ast.Return | ast.Raise | ast.Break | ast.Continue):
            return set()
    return unset


class _Guard(ast.NodeTransformer):
    def __init__(self, doubtful: set[str], reads: list[ast.Name]) -> None:
        self._doubtful, self._reads = doubtful, set(reads)

    def _marks(self, *targets: ast.expr) -> list[Any]:
        marked = set().union(*(names(target, ast.Store) for target in targets)) & self._doubtful
        return statements("\n".join(f"$set_{name} = True" for name in sorted(marked)), targets[0])

    def visit_Name(self, node: ast.Name) -> Any:
        is_doubted = node in self._reads and isinstance(node.ctx, ast.Load)
        return expression(f"($require($set_{node.id}), {node.id})[1]", node) if is_doubted else node

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Any:
        self.generic_visit(node)
        name = node.target.id
        return (
            expression(f"(SET, ($set_{name} := True))[0]", node, SET=node) if name in self._doubtful else node
        )

    def visit_Assign(self, node: ast.Assign) -> Any:
        marks = self._marks(*node.targets)
        return [self.generic_visit(node), *marks]

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        check = f"$require($set_{ast.unparse(node.target)})" if node.target in self._reads else ""
        return [*statements(check, node), self.generic_visit(node)]

    def visit_For(self, node: ast.For) -> Any:
        self.generic_visit(node)
        node.body[:0] = self._marks(node.target)
        return node
