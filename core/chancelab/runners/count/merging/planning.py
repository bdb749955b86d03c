"""From a puzzle's rules to the machine for one of its measures."""

import ast
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from chancelab.model.decisions import Offer
from chancelab.model.puzzle import Puzzle
from chancelab.questions.inquiry import Asked
from chancelab.runners.count.merging.chain import fused
from chancelab.runners.count.merging.counters import find_counters
from chancelab.runners.count.merging.decks import Deck
from chancelab.runners.count.merging.draws import Opening
from chancelab.runners.count.merging.effects import Effects
from chancelab.runners.count.merging.frozen import Freezer
from chancelab.runners.count.merging.fusing import fuse
from chancelab.runners.count.merging.graph import Kind, Node, Program, assigned, liveness, reachable
from chancelab.runners.count.merging.lowering.expressions import HANDS
from chancelab.runners.count.merging.lowering.program import lowered
from chancelab.runners.count.merging.machine import Machine, Setting
from chancelab.runners.count.merging.order import Needs, Uses
from chancelab.runners.count.merging.signals import Caution, Hints, Retry, Unmergeable
from chancelab.runners.count.merging.slicing import needed, sliced
from chancelab.runners.count.merging.twins import add_twins
from chancelab.runners.count.meter import Meter
from chancelab.runners.game import for_python
from chancelab.runners.stores import stores_behind
from chancelab.runners.watch import put_back

_MOST_RETRIES = 200
_LOWERING = (Caution.WHOLE, Caution.OPAQUE)


class Lowered(NamedTuple):
    program: Program
    nodes: list[Node]


class Planner:
    """Keeps what has been learnt about one experiment's rules."""

    def __init__(
        self, puzzle: Puzzle, game: Any, asked: Asked, choose: Callable[[Offer], int] | None
    ) -> None:
        """Decisions are made by `choose`, or with None are draws at which a strategy is to be found."""
        self.puzzle, self.hints, self._asked, self._choose = puzzle, Hints(), asked, choose
        self._game = for_python(puzzle, game)
        self._labels: dict[Hashable, int] = {}
        self._retries = 0
        self._lowered: Lowered | None = None
        self.watch = None if puzzle.origin.trusted else _watching(puzzle, self._game)

    def heed(self, retry: Retry) -> None:
        self._retries += 1
        if self._retries > _MOST_RETRIES:
            raise Unmergeable("the rules are too intricate")
        if retry.hint[0] in _LOWERING and retry.hint not in self.hints:
            self._lowered = None
        self.hints.add(retry.hint)

    @property
    def lowered(self) -> Lowered:
        while self._lowered is None:
            try:
                program = lowered(
                    self.puzzle, self._game, self._asked, self._choose, self.hints, self._labels
                )
            except Retry as retry:
                self.heed(retry)
                continue
            program.twins = add_twins(reachable(program.start), program.constants)
            nodes = reachable(program.start)
            effects = Effects(nodes, program.constants)
            for node in nodes if self.watch else ():
                node.keep |= effects.may_change_anything(node)
            self._lowered = Lowered(program, nodes)
        return self._lowered

    def machine(
        self,
        meter: Meter,
        measure: str = "",
        also: Iterable[Node] = (),
        counting: bool = True,
        entries: Iterable[Node] = (),
    ) -> Machine:
        """The machine for a measure, or for running the nodes `also`. Play may also start at `entries`."""
        program, nodes = self.lowered
        wanted = (program.results[measure],) if measure else ()
        if self.hints.forbid(Caution.IDLE, None):
            also = [*also, *(node for node in nodes if node.kind is Kind.DRAW)]
        onward = sliced(nodes, needed(nodes, wanted, also))
        starts = [onward[node] for node in (program.start, *entries)]
        kept = reachable(*starts)
        for node in kept:
            if node.kind is Kind.END:
                node.targets, node.reads = wanted, frozenset(wanted)
        self._study_draws(kept, Uses(program.constants))
        counters = find_counters(kept, self.hints) if counting else set()
        live = liveness(kept)
        if not any(counters & live[node] for node in kept if node.kind is Kind.DRAW):
            counters = set()
        entrances = [Node(Kind.DO, node.place, ast.Pass(), next=[node]) for node in starts]
        fuse(entrances[0], reachable(*entrances), counters, program.constants, self.hints)
        freezer = Freezer(program.constants.shared, (Deck,))
        setting = Setting(self.puzzle, program.constants, freezer, meter, self.hints, self.watch, fused)
        return Machine(setting, entrances, counters)

    def _study_draws(self, nodes: list[Node], uses: Uses) -> None:
        takes = [node for node in nodes if node.kind is Kind.DRAW and node.targets[1:]]
        for node in nodes:
            if node.kind is Kind.DRAW and (node in takes or node.method in HANDS):
                node.detail = uses.needs(node, is_hand=node.method not in ("read", "pop"))
        for node in nodes:
            if node.kind is Kind.OPEN:
                keys = [take.detail.keys for take in takes if take.targets[1] == node.targets[0]]
                needs = Needs(keys=None if None in keys else tuple(key for each in keys for key in each))
                node.detail = Opening(
                    needs, node.detail, self.hints.forbid(Caution.REMEMBER, node.targets[0])
                )

    def unchecked(self) -> list[Node]:
        """The nodes that might fail, and that no measure depends on."""
        program, nodes = self.lowered
        used = set().union(*(needed(nodes, [name]) for name in program.results.values()))
        return [node for node in nodes if node not in used and not _cannot_fail(node, nodes)]

    def behind(self, node: Node) -> set[Node]:
        return needed(self.lowered.nodes, (), [node])


def _cannot_fail(node: Node, nodes: list[Node]) -> bool:
    """The usual statements that only feed a caption: a copy, a count, or a list of what has happened."""

    def is_simple(value: ast.AST) -> bool:
        parts = value.elts if isinstance(value, ast.List | ast.Tuple) else [value]
        return all(isinstance(part, ast.Name | ast.Constant) for part in parts)

    def always(name: str, kind: Callable[[ast.expr], bool]) -> bool:
        settings = [assigned(each) for each in nodes if name in each.writes and each.method != "forget"]
        return bool(settings) and all(found and kind(found[1]) for found in settings)

    match node.code:
        case ast.Pass() | ast.Module():
            return True
        case ast.Assign(targets=[ast.Name()], value=value):
            return is_simple(value)
        case ast.Expr(
            value=ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="append"), args=[item])
        ):
            return is_simple(item) and always(name, lambda value: isinstance(value, ast.List))
    return False


def _watching(puzzle: Puzzle, game: Any) -> Callable[[], None] | None:
    """A check that no global has changed, unless the rules plainly cannot change one."""
    put_back(puzzle)
    saved = [(store, store.save()) for store in stores_behind(puzzle.play, game)]

    def watch() -> None:
        for store, before in saved:
            if store.differs_from(before):
                for each, first in saved:
                    each.restore(first)
                raise Unmergeable(f"the rules change {store.name}")

    return watch if saved else None
