"""A sliced graph, ready to run from any of its states."""

import re
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from itertools import count
from typing import Any, NoReturn, TypeAlias

from chancelab.errors import QuestionError, RulesError
from chancelab.model.puzzle import Puzzle
from chancelab.runners.count.merging.constants import MARK, Constants
from chancelab.runners.count.merging.counters import Affine, exactly
from chancelab.runners.count.merging.draws import CERTAIN, Dealer, Table
from chancelab.runners.count.merging.frozen import UNSET, Freezer, Loose, Seen, in_order, thaw
from chancelab.runners.count.merging.graph import Kind, Node, Place, liveness, reachable, variables
from chancelab.runners.count.merging.order import Uses
from chancelab.runners.count.merging.signals import Caution, Hints, Retry, Unmergeable
from chancelab.runners.count.merging.writing import Layout, Writer
from chancelab.runners.count.meter import Meter
from chancelab.runners.failures import blamed

State: TypeAlias = tuple[Any, ...]
"""The number of a stop, and the frozen value of each variable that is live there."""

Step: TypeAlias = Callable[[State], tuple[Table, list[State], list[tuple[Any, ...]], int]]
"""Gives the draw's table; for each outcome the next state and its counters; and the turns of loops taken."""

_LONGEST_LOOP = 3_000_000
_files = count()


@dataclass
class Setting:
    """What the machines of one count share. `watch` raises if the rules have changed a global."""

    puzzle: Puzzle
    constants: Constants
    freezer: Freezer
    meter: Meter
    hints: Hints
    watch: Callable[[], None] | None
    fused: Callable[["Setting", Node], Callable[..., Table]]


class Machine:
    """Play starts at an *entry*, a stop whose one outcome leads to a node. The first is the rules' start."""

    def __init__(self, setting: Setting, starts: Iterable[Node], counters: Iterable[str] = ()) -> None:
        self.setting, self._counters = setting, frozenset(counters)
        self.entries = [Node(Kind.DRAW, node.place, method="entry", next=[node]) for node in starts]
        nodes = reachable(*self.entries)
        live = liveness(nodes)
        self.stops = [node for node in nodes if node.is_stop]
        self.layouts = {
            stop: self._layout(number, stop, live[stop]) for number, stop in enumerate(self.stops)
        }
        self.counts = any(layout.counters for layout in self.layouts.values())
        self.steps: list[Step | None] = [
            partial(self._first_step, s) if s.kind is Kind.DRAW else None for s in self.stops
        ]
        self.sizes = [0] * len(self.stops)
        self._uses = Uses(setting.constants)
        self._shapes: dict[tuple[Node, str], Loose] = {}
        self._dealers: dict[Node, Callable[..., Any]] = {}
        self._places: dict[str, list[Place]] = {}
        self._is_fused = any(stop.method == "fused" for stop in self.stops)

    def _layout(self, number: int, stop: Node, live: frozenset[str]) -> Layout:
        """A draw's arguments come first, so that their forms alone are the key to its table."""
        first = stop.targets if stop.kind is Kind.END else sorted(variables(stop.code))
        names = [*first, *sorted(live.difference(first))]
        counters = [name for name in names if name in self._counters]
        return Layout(number, tuple(name for name in names if name not in counters), tuple(counters))

    def state(self, stop: Node, values: dict[str, Any]) -> State:
        layout, seen = self.layouts[stop], Seen()
        freeze = self.setting.freezer.freeze
        forms = (
            freeze(values[name], seen, self._loose(stop, name)) if name in values else UNSET
            for name in layout.names
        )
        return layout.number, *forms

    def _loose(self, stop: Node, name: str) -> Loose:
        if (stop, name) not in self._shapes:
            find = cache(partial(self._uses.is_orderless, [stop], name))
            self._shapes[stop, name] = in_order if self.setting.hints.forbid(Caution.ORDER, None) else find
        return self._shapes[stop, name]

    def _first_step(self, stop: Node, state: State) -> Any:
        """Each step is compiled when it is first taken."""
        setting, number = self.setting, self.layouts[stop].number
        writer = Writer(self.layouts, self.counts, bool(setting.watch))
        writer.write(stop)
        self._places[file := f"<merged {next(_files)}>"] = writer.places
        made: dict[str, Any] = {}
        try:
            exec(compile("\n".join(writer.lines), file, "exec"), setting.constants.namespace, made)
        except (SyntaxError, RecursionError, MemoryError):
            raise Unmergeable("the rules are nested too deeply") from None
        self.sizes[number] = writer.size
        self.steps[number] = step = made["make"](
            *(type, int, thaw, setting.freezer.freeze, UNSET, Affine, locals, {}),
            [self._dealer(node) for node in writer.dealers],
            [Affine({at: 1}) for at in range(len(self.layouts[stop].counters))],
            [self._loose(*each) for each in writer.loose],
            lambda at, values: self.state(self.stops[at], values),
            *(_checked, self._spin, setting.watch),
        )
        return step(state)

    def _dealer(self, node: Node) -> Callable[..., Any]:
        setting = self.setting
        if node.method == "entry":
            return lambda: CERTAIN
        if node not in self._dealers:
            if node.method == "fused":
                self._dealers[node] = setting.fused(setting, node)
            else:
                dealer = Dealer(node, setting.constants, setting.freezer, setting.meter)
                self._dealers[node] = dealer.open if node.kind is Kind.OPEN else dealer.table
        return self._dealers[node]

    def _spin(self, turns: int) -> None:
        self.setting.meter.spend(0)
        if turns > _LONGEST_LOOP / 30 and not self.setting.hints.forbid(Caution.IDLE, None):
            raise Retry(Caution.IDLE)
        if turns > _LONGEST_LOOP:
            raise Unmergeable("a loop goes on and on without a draw")

    def blame(self, error: BaseException) -> NoReturn:
        """Raise what a step raised as a `RulesError`, at its line in the rules."""
        if isinstance(error, NameError) and (self._is_fused or self.counts):
            raise Retry(Caution.UNFUSED if self._is_fused else Caution.STATE) from None
        frames = traceback.walk_tb(error.__traceback__)
        places = [
            self._places[name][line - 1]
            for frame, line in frames
            if (name := frame.f_code.co_filename) in self._places
        ]
        found = blamed(error, self.setting.puzzle.file)
        if not places or isinstance(error, QuestionError):
            raise error
        file, line = (found.file, found.line) if found.line else places[-1][:2]
        raise RulesError(re.sub(rf"{MARK}+\w*", "", found.cause), file, line) from error


def _checked(value: Any, name: str) -> Any:
    try:
        exactly(value)
    except Retry:
        raise Retry(Caution.STATE, name) from None
    return value
