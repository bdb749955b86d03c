"""Follows one real trial through a chain, for the exact chance from each of its draws."""

from collections.abc import Iterator
from typing import Any

from chancelab.model.trial import Trial
from chancelab.runners.count.merging import decks
from chancelab.runners.count.merging.chain import Chain
from chancelab.runners.count.merging.flow import ROUNDED, Row, finished, flow
from chancelab.runners.count.merging.frozen import thaw
from chancelab.runners.count.merging.graph import Kind, Node
from chancelab.runners.count.merging.lowering.scopes import text_of
from chancelab.runners.count.merging.machine import Machine, State
from chancelab.runners.count.merging.planning import Planner
from chancelab.runners.count.merging.twins import twin_of
from chancelab.runners.count.meter import Meter
from chancelab.runners.printing import printing

_TAKES = ("read", "pop", "cut")
_NEGLIGIBLE = 1e-9
_FIRST_LOOK = 20_000


class Follower:
    """Has a machine in which play may also start just after any draw. Raises `Retry` as machines do."""

    def __init__(self, planner: Planner, meter: Meter, measure: str, counting: bool) -> None:
        self._program, nodes = planner.lowered
        after = [node.call.after if node.call else node.next[0] for node in nodes if _is_real_draw(node)]
        self.machine: Machine = planner.machine(meter, measure, counting=counting, entries=after)
        self._entries = dict(zip(after, self.machine.entries[1:], strict=True))
        self._code: dict[Any, Any] = {}

    def states(self, trial: Trial) -> dict[int, State]:
        """Plays the lowered rules on `trial`. Gives the state after each draw, by the random numbers used."""
        heard = printing.set(False)
        try:
            return dict(self._play(trial))
        finally:
            printing.reset(heard)

    def _play(self, trial: Trial) -> Iterator[tuple[int, State]]:
        node, scope = self._program.start, dict(self._program.constants.namespace)

        def run(code: Any, mode: str) -> Any:
            if code not in self._code:
                self._code[code] = compile(text_of(code, node.place), "<followed>", mode)
            return eval(self._code[code], scope)

        while node.next:
            after = node.call.after if node.call else node.next[0]
            if node.call:
                scope[node.call.target] = getattr(trial, node.call.method)(*run(node.call.arguments, "eval"))
                if (top := self._program.twins.get(node.call.target)) is not None:
                    scope[twin_of(node.call.target)] = min(scope[node.call.target], top)
            elif node.kind is Kind.DO:
                run(node.code, "exec")
            elif node.kind is Kind.BRANCH:
                after = node.next[not run(node.code, "eval")]
            elif node.method in _TAKES:
                deck, place = run(node.code, "eval")
                known = (
                    decks.cut(deck, place, True)
                    if node.method == "cut"
                    else decks.card(deck, place, node.method == "pop")
                )
                scope.update(zip(node.targets, next(known)[0], strict=True))
            else:
                drawn = getattr(trial, node.method)(*run(node.code, "eval"))
                scope[node.targets[0]] = decks.dealt(drawn, node.detail) if node.kind is Kind.OPEN else drawn
            if _is_real_draw(node):
                yield trial._draws, self.machine.state(self._entries[after], scope)
            node = after


def _is_real_draw(node: Node) -> bool:
    return bool(node.call) or node.kind is Kind.OPEN or (node.kind is Kind.DRAW and node.method not in _TAKES)


def chances_from(chain: Chain, states: list[State]) -> list[Any]:
    """From each state, the chance of a yes among the trials that finish; None if none does."""
    starts, work = list(map(chain.add, states)), _FIRST_LOOK
    while True:
        chain.explore(work)
        yes, no, unknown = _backwards(chain)
        if all(unknown[at] <= _NEGLIGIBLE * (yes[at] + no[at]) for at in starts):
            return [_share(yes[at], no[at], unknown[at]) for at in starts]
        if chain.done:
            return []
        work *= 3


def _share(yes: Any, no: Any, unknown: Any) -> Any:
    if not (yes or no):
        return None
    return int(bool(yes)) if not (unknown or (yes and no)) else float(yes / (yes + no))


def _backwards(chain: Chain) -> list[list[Any]]:
    """The chances of a yes, a no and an unexplored state. Each flows back from its own ends."""
    size, meter = len(chain.states), chain.machine.setting.meter
    rows: list[Row] = [([], []) for _ in range(size)]
    for state, row in enumerate(chain.rows):
        for target, chance in zip(*row or ((), ()), strict=True):
            rows[target][0].append(state)
            rows[target][1].append(chance)
    ends = {at: bool(thaw(chain.states[at][1], [])) for at in chain.at(Kind.END)}
    closed = {*ends, *chain.at(Kind.REJECT)}
    frontier = [
        at for at in range(size) if at not in closed and (at >= len(chain.rows) or not chain.rows[at])
    ]
    sources = [at for at in ends if ends[at]], [at for at in ends if not ends[at]], frontier
    return [
        finished(flow(rows, size, dict.fromkeys(each, 1), ROUNDED, meter, proven=False)).visits
        for each in sources
    ]
