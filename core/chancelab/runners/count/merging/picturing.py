"""A small chain as states and arrows to draw, and the way of one trial through it."""

from collections import defaultdict
from fractions import Fraction
from typing import Any

from chancelab import wording
from chancelab.model import diagram
from chancelab.model.diagram import MAX_STATES, Arrow, Diagram, Role
from chancelab.model.measures import Category, Measure, YesNo
from chancelab.runners.count.merging.chain import Chain
from chancelab.runners.count.merging.constants import MARK
from chancelab.runners.count.merging.decks import Deck
from chancelab.runners.count.merging.findings import fraction
from chancelab.runners.count.merging.frozen import UNSET, thaw
from chancelab.runners.count.merging.graph import Kind, spelling
from chancelab.runners.count.merging.machine import Machine, State
from chancelab.runners.count.merging.rounds import Rows, by_rounds

_LONGEST_TEXT = 24
_STRETCH = 100
_MOST_MIDWAY = 2_000
"""States, with those in the middle of a round."""


class Picture:
    """`diagram` is None if the chain is not small."""

    def __init__(self, machine: Machine, measure: Measure, label: str) -> None:
        self._chain = chain = Chain(machine)
        self._measure, self._label = measure, label
        self.diagram: Diagram | None = None
        while not chain.done and len(chain.states) <= _MOST_MIDWAY:
            chain.explore(_STRETCH)
        if not chain.done or chain.blocked:
            return
        # The start is no state of its own, unless it leads straight to an ending.
        rows: Rows = {}
        for source in range(int(chain.rows[1] is not None), len(chain.states)):
            row = rows[source] = defaultdict(Fraction)
            for target, chance in zip(*chain.rows[source] or ((), ()), strict=True):
                row[target] += fraction(chance)
        rows = by_rounds(rows, [state[0] for state in chain.states])
        if len(rows) > MAX_STATES:
            return
        self._places = places = {number: at for at, number in enumerate(rows)}
        states = [chain.states[number] for number in rows]
        shown = {
            number: self._telling([s for s in states if s[0] == number]) for number in {s[0] for s in states}
        }
        drawn = tuple(self._state(state, shown[state[0]], not at) for at, state in enumerate(states))
        arrows = (Arrow(places[source], places[to], p) for source in rows for to, p in rows[source].items())
        self.diagram = Diagram(measure.name, drawn, tuple(arrows))

    def _telling(self, states: list[State]) -> list[int]:
        """The places of the few variables that tell apart the states at one stop."""
        machine = self._chain.machine
        names = machine.layouts[machine.stops[states[0][0]]].names

        def kinds(places: list[int]) -> int:
            return len({tuple(state[1 + at] for at in places) for state in states})

        chosen: list[int] = []
        for at in sorted(range(len(names)), key=lambda at: (_is_ours(names[at]), -kinds([at]))):
            if kinds([*chosen, at]) > kinds(chosen):
                chosen.append(at)
        return sorted(chosen, key=names.__getitem__)

    def _state(self, state: State, shown: list[int], is_first: bool) -> diagram.State:
        machine, made = self._chain.machine, list[Any]()
        stop, values = machine.stops[state[0]], [thaw(form, made) for form in state[1:]]
        if stop.kind is Kind.REJECT:
            return diagram.State(Role.SET_ASIDE)
        if stop.kind is Kind.END:
            words = tuple((self._label, self._result(value)) for value in values)
            return diagram.State(Role.FINISHED, words, outcome=float(values[0]) if values else None)
        names = machine.layouts[stop].names
        unnamed = f"worked out so far on line {stop.place.line}"
        words = tuple((spelling(names[at]) or unnamed, _text(values[at])) for at in shown)
        return diagram.State(Role.START if is_first else Role.PLAYING, words, stop.place.line)

    def _result(self, value: Any) -> str:
        measure = self._measure
        if isinstance(measure, YesNo):
            return measure.yes if value else measure.no
        return measure.names[int(value)] if isinstance(measure, Category) else wording.number(value, 4)

    def places(self, entries: list[State]) -> list[int | None]:
        """The state of the diagram that play comes to from each entry, or None in the middle of an arrow.

        Nothing if one is not in the chain.
        """
        chain, found = self._chain, list[int | None]()
        stops = {state[0] for state in chain.states}
        for entry in entries:
            step = chain.machine.steps[entry[0]]
            assert step
            state = step(entry)[1][0]
            if state[0] in stops and state not in chain.numbers:
                return []
            found.append(self._places.get(chain.numbers[state]) if state[0] in stops else None)
        return found


def _is_ours(variable: str) -> bool:
    return MARK * 2 in variable


def _text(value: Any) -> str:
    if isinstance(value, Deck):
        left = zip(value.stock.items, value.counts, strict=True)
        text = ", ".join(f"{copies}×{_text(item)}" for item, copies in left if copies) or "empty"
    elif value is None or value is UNSET:
        text = "none"
    elif isinstance(value, bool):
        text = "yes" if value else "no"
    elif isinstance(value, int | float | Fraction):
        text = wording.fraction_text(value if isinstance(value, Fraction) else None) or wording.number(
            value, 4
        )
    else:
        name = vars(value).get("name") if hasattr(value, "__dict__") else None
        text = name if isinstance(name, str) else str(value)
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"
