"""The states that play can reach, found breadth first, and the arrows between them."""

from collections.abc import Callable
from typing import Any

from chancelab.errors import RulesError
from chancelab.runners import endless
from chancelab.runners.count.merging.draws import Table
from chancelab.runners.count.merging.flow import EXACT, Row, finished, flow
from chancelab.runners.count.merging.frozen import UNSET, arrays_in
from chancelab.runners.count.merging.graph import Kind, Node
from chancelab.runners.count.merging.machine import Machine, Setting, State
from chancelab.runners.count.merging.signals import Caution, Retry, TooMany, Unmergeable
from chancelab.runners.count.meter import Meter
from chancelab.runners.printing import printing

_STATE_BYTES = 330
_ARROW_BYTES = 16
_ITEM_BYTES = 10
_ARRAY_WORK = 3
_TURNS_IN_A_LOOK = 65
_MOST_LOOKS = 100_000
_LARGEST_FUSED = 1_500_000


class Looker:
    """Takes the place of the clock that loops in a user's helpers look at now and then."""

    def __init__(self, meter: Meter) -> None:
        self.looks, self._meter = 0, meter

    def look(self) -> None:
        self.looks += 1
        self._meter.spend(_TURNS_IN_A_LOOK / 8)
        if self.looks > _MOST_LOOKS:
            raise Unmergeable("a loop goes on and on without a draw")


class Chain:
    """Attributes:
    states: All that have been found, the first `len(rows)` of them explored.
    rows: The arrows from each; None for an ending, or if its draw has too many outcomes.
    effects: For each arrow, the counters that it leaves, in terms of those that it found.
    blocked: A draw that has too many outcomes.
    work, bytes: What it has taken so far.
    """

    def __init__(self, machine: Machine, first: list[State] | None = None) -> None:
        self.machine = machine
        self.states = [machine.state(machine.entries[0], {})] if first is None else first
        self.numbers = {state: number for number, state in enumerate(self.states)}
        self.rows: list[Row | None] = []
        self.effects: list[list[tuple[Any, ...]]] = []
        self.blocked: Node | None = None
        self.arrows = self.bytes = 0
        self.work = 0.0

    @property
    def done(self) -> bool:
        return len(self.rows) == len(self.states)

    def add(self, state: State) -> int:
        """Gives its number."""
        if self.numbers.setdefault(state, len(self.states)) == len(self.states):
            self.states.append(state)
        return self.numbers[state]

    def at(self, kind: Kind) -> list[int]:
        """The states that are endings of one kind."""
        stops = {number for number, stop in enumerate(self.machine.stops) if stop.kind is kind}
        return [number for number, state in enumerate(self.states) if state[0] in stops] if stops else []

    def explore(self, work: float) -> None:
        """Do about this much more. Raises `RulesError` at a mistake in the rules."""
        meter, looker = self.machine.setting.meter, Looker(self.machine.setting.meter)
        began, memory = meter.work, meter.bytes
        clock, heard = endless.clock.set(looker), printing.set(False)  # type: ignore[arg-type]
        try:
            while not self.done and meter.work < began + work:
                looker.looks = 0
                self._explore_some(looker)
        except Exception as error:
            if isinstance(error, RulesError) and error.line:
                raise
            self.machine.blame(error)
        finally:
            endless.clock.reset(clock)
            printing.reset(heard)
            self.work += meter.work - began
            self.bytes += meter.bytes - memory

    def _depth(self) -> int:
        """The fewest draws that can lead through the next state to be explored."""
        depths = {0: 0}
        for state, row in enumerate(self.rows):
            for target in row[0] if row else ():
                depths.setdefault(target, depths.get(state, 0) + 1)
        self.machine.setting.meter.spend(self.arrows / 4)
        return depths.get(len(self.rows), 0)

    def _explore_some(self, looker: Looker) -> None:
        machine, states, numbers, rows = self.machine, self.states, self.numbers, self.rows
        freezer, steps, sizes = machine.setting.freezer, machine.steps, machine.sizes
        found, frozen, bulk, arrows, onward, work = len(states), freezer.size, freezer.bulk, 0, 0, 0.0
        while work < 200 and len(rows) < len(states) and not looker.looks:
            state, row, effects = states[len(rows)], None, []
            if step := steps[state[0]]:
                try:
                    table, reached, effects, turns = step(state)
                except TooMany:
                    self.blocked, work = machine.stops[state[0]], work + 100
                except Exception:
                    if self._depth() <= machine.setting.puzzle.draw_cap:
                        raise
                    self.blocked = machine.stops[state[0]]  # No real trial comes this far.
                else:
                    targets = []
                    for each in reached:
                        targets.append(number := numbers.setdefault(each, len(states)))
                        if number == len(states):
                            states.append(each)
                    row = targets, table.chances
                    arrows += len(targets)
                    work += 1 + len(targets) * (0.7 + sizes[state[0]] / 25) + turns / 8
                    if freezer.bulk:
                        work += _ARRAY_WORK * len(targets) * arrays_in([*state, *table.values[:1]])
                        onward += sum(steps[each[0]] is not None for each in reached)
            rows.append(row)
            self.effects.append(effects)
        self.arrows += arrows
        items, new = freezer.size - frozen, len(states) - found
        each = _STATE_BYTES + _ITEM_BYTES * items // (arrows or 1) + (freezer.bulk - bulk) // (onward or 1)
        memory = new * each + arrows * _ARROW_BYTES * (1 + 4 * machine.counts)
        machine.setting.meter.spend(work + items / 6, memory)


def fused(setting: Setting, node: Node) -> Callable[..., Table]:
    """Gives the tables of a fused draw, each by solving its region as a small chain."""
    region, names = node.detail, sorted(node.reads)
    machine = Machine(setting, [region.start])

    def table(*inputs: Any) -> Table:
        if any(setting.freezer.fixed(each) is UNSET for each in inputs):
            raise Retry(Caution.UNFUSED, region.subject)
        chain = Chain(machine, [machine.state(machine.entries[0], dict(zip(names, inputs, strict=True)))])
        try:
            chain.explore(_LARGEST_FUSED)
        except Unmergeable:
            raise Retry(Caution.UNFUSED, region.subject) from None
        finally:
            setting.meter.bytes -= len(chain.states) * _STATE_BYTES
        if chain.blocked or not chain.done:
            raise TooMany
        visits = finished(flow(chain.rows, len(chain.states), {0: 1}, EXACT, setting.meter)).visits
        ends = chain.at(Kind.END)
        return Table([chain.states[end][1:] for end in ends], [visits[end] for end in ends])

    return table
