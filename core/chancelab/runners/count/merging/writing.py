"""Writes the Python function that takes one state through each outcome of its draw, to the next states."""

import ast
from typing import NamedTuple

from chancelab.runners.count.merging.constants import MARK
from chancelab.runners.count.merging.graph import Kind, Node, Place, predecessors, reachable, variables
from chancelab.runners.count.merging.lowering.scopes import text_of

GIVEN = "type int thaw freeze UNSET Affine locals tables dealers units loose slowly checked spin watch"
"""What the function is made with."""

_DEEPEST = 40


class Layout(NamedTuple):
    """What a state at a stop holds after its number, and the counters beside it."""

    number: int
    names: tuple[str, ...]
    counters: tuple[str, ...]


class Writer:
    """`lines` define `make`, which gives the function. `places` has the place in the rules of each line."""

    def __init__(self, layouts: dict[Node, Layout], counts: bool, watches: bool) -> None:
        self._layouts, self._counts, self._watches = layouts, counts, watches
        self.lines: list[str] = []
        self.places: list[Place] = []
        self.loose: list[tuple[Node, str]] = []
        """Each stop and variable, by its index in `loose`."""
        self.dealers: list[Node] = []
        self.size = 0

    def _add(self, depth: int, template: str, *code: str) -> None:
        """In `template`, a `$` ends each of our own names, and each `{}` takes a piece of `code`."""
        for line in template.replace("$", MARK).format(*code).split("\n"):
            self.lines.append("    " * depth + line)
            self.places.append(self._place)

    def write(self, stop: Node) -> None:
        layout, self._place = self._layouts[stop], stop.place
        forms = {name: f"form{at}{MARK}" for at, name in enumerate(layout.names)}
        self._add(0, "def make({}):", ", ".join(name + MARK for name in GIVEN.split()))
        self._add(1, "def step(state$):\n    _$, {}= state$", "".join(f"{form}, " for form in forms.values()))
        keys = sorted({name for each in stop.given for name in variables(each)})
        self._add(2, "key$ = ({})", "".join(f"{forms[name]}, " for name in keys))
        self._add(2, "table$ = tables$.get(key$)\nif table$ is None:")
        self._thaw(3, forms)
        self._add(3, "table$ = tables$[key$] = {}", self._dealing(stop))
        self._add(2, "keys$, effects$, turns$ = [], [], 0\nfor outcome$ in table$[0]:")
        self._thaw(3, forms)
        for at, name in enumerate(layout.counters):
            self._add(3, "{} = units$[{}]", name, str(at))
        if len(stop.targets) == 1 and stop.method != "fused":
            self._thaw(3, {stop.targets[0]: f"outcome{MARK}"})
        else:
            self._thaw(3, {name: f"outcome{MARK}[{at}]" for at, name in enumerate(stop.targets)})
        self._blocks(stop.next[0])
        self._add(2, "return table$, keys$, effects$, turns$")
        self._add(1, "return step")

    def _dealing(self, node: Node) -> str:
        self.dealers.append(node)
        given = ", ".join(text_of(each, node.place) for each in node.given)
        return f"dealers{MARK}[{len(self.dealers) - 1}]({given})"

    def _thaw(self, depth: int, forms: dict[str, str]) -> None:
        self._add(depth, "made$ = []")
        for name, form in forms.items():
            self._add(depth, "{0} = {1}\nif type$({0}) is not int$:\n    {0} = thaw$({0}, made$)", name, form)
            self._add(depth + 1, "if {0} is UNSET$: del {0}", name)

    def _blocks(self, first: Node) -> None:
        nodes = reachable(first, through=lambda node: not node.is_stop)
        self.size = len(nodes)
        self._order = {node: number for number, node in enumerate(nodes)}
        before = predecessors(node for node in nodes if not node.is_stop)
        self._starts = {node for node in nodes if node is first or len(before[node]) > 1}
        self._add(3, "at$, began$ = 0, turns$\nwhile True:")
        for node in nodes:
            if node in self._starts:
                self._add(4, "if at$ == {}:", str(self._order[node]))
                self._run(node, 5, node)

    def _go(self, node: Node, depth: int, block: Node) -> None:
        if node not in self._starts and depth < _DEEPEST:
            self._run(node, depth, block)
            return
        self._starts.add(node)
        self._add(depth, "at$ = {}", str(self._order[node]))
        if self._order[node] <= self._order[block]:
            self._add(depth, "turns$ += 1\nif not turns$ & 4095: spin$(turns$ - began$)\ncontinue")

    def _run(self, node: Node, depth: int, block: Node) -> None:
        while True:
            self._place = node.place
            if node.is_stop:
                self._stop(node, depth)
                return
            if node.kind is Kind.BRANCH:
                self._add(depth, "if {}:", text_of(node.code, node.place))
                self._go(node.next[0], depth + 1, block)
                self._add(depth, "else:")
                self._go(node.next[1], depth + 1, block)
                return
            if node.kind is Kind.OPEN:
                self._add(depth, "{} = {}", node.targets[0], self._dealing(node))
            elif not isinstance(node.code, ast.Pass):
                self._add(depth, "{}", text_of(node.code, node.place))
            node = node.next[0]
            if node in self._starts:
                self._go(node, depth, block)
                return

    def _stop(self, stop: Node, depth: int) -> None:
        layout, parts = self._layouts[stop], []
        for name in layout.names:
            frozen = f"freeze{MARK}({name}, seen{MARK}, loose{MARK}[{len(self.loose)}])"
            parts.append(f"{name} if type{MARK}({name}) is int{MARK} else {frozen}")
            self.loose.append((stop, name))
        self._add(depth, "watch$()" if self._watches else "pass")
        self._add(
            depth, "seen$ = {{}}\ntry:\n    keys$.append(({}, {}))", str(layout.number), ", ".join(parts)
        )
        self._add(depth, "except NameError:\n    keys$.append(slowly$({}, locals$()))", str(layout.number))
        if self._counts:
            values = (
                f"{name} if type{MARK}({name}) is Affine{MARK} else checked{MARK}({name}, {name!r}), "
                for name in layout.counters
            )
            self._add(depth, "effects$.append(({}))", "".join(values))
        self._add(depth, "break")
