"""What is written in each state, and about how much room words take."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from chancelab.model.diagram import Diagram, Role, State

TYPE, SMALL_TYPE = 14, 11
LABEL_TYPE = 12
_LONGEST = 22


class Name(NamedTuple):
    """`text` is a state's main line, and `note` a smaller one above it."""

    text: str
    note: str = ""

    @property
    def size(self) -> tuple[float, float]:
        height = 44 if self.note else 36
        return max(height, width_of(self.text, TYPE) + 18, width_of(self.note, SMALL_TYPE) + 22), height


def width_of(text: str, size: float) -> float:
    """A generous guess, made without the typeface."""
    narrow, wide = sum(map(text.count, " ,.:;/()[]'|!iIljtfr")), sum(map(text.count, "mwMW%…"))
    return size * (0.64 * len(text) - 0.27 * narrow + 0.32 * wide)


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"


def spelled_out(state: State) -> str:
    """All that is known of a state, in words."""
    if state.role is Role.SET_ASIDE:
        return "Set aside"
    if state.role is Role.FINISHED:
        return "The end" + "".join(f", {label}: {value}" for label, value in state.values)
    values = ", ".join(f"{name} = {value}" for name, value in state.values)
    if state.role is Role.START:
        return f"The start, {values}" if values else "The start"
    return (
        f"{values}, before the draw on line {state.line}"
        if values
        else f"Before the draw on line {state.line}"
    )


def names_of(diagram: Diagram) -> tuple[list[Name], str]:
    """A name for each state, and the key to them. Variables that most states have are named in the key."""
    playing = [state for state in diagram.states if state.role in (Role.START, Role.PLAYING)]
    seen = {(name, value) for state in playing for name, value in state.values}
    everywhere = {
        pair for pair in seen if len(playing) > 1 and all(pair in state.values for state in playing)
    }
    shown = {state: [pair for pair in state.values if pair not in everywhere] for state in playing}
    kinds = Counter(tuple(name for name, _ in pairs) for pairs in shown.values() if pairs)
    usual = kinds.most_common(1)[0][0] if kinds else ()
    names = [_name(state, shown.get(state, state.values), usual) for state in diagram.states]
    lines = {
        name: {s.line for s, n in zip(diagram.states, names, strict=True) if n == name} for name in names
    }
    names = [
        name._replace(note=f"line {state.line}") if len(lines[name]) > 1 and state.line else name
        for state, name in zip(diagram.states, names, strict=True)
    ]
    return names, f"In each state: {', '.join(dict.fromkeys(usual))}" if usual else ""


def _name(state: State, pairs: Sequence[tuple[str, str]], usual: tuple[str, ...]) -> Name:
    variables, values = tuple(name for name, _ in pairs), _short(", ".join(value for _, value in pairs))
    if state.role is Role.SET_ASIDE:
        return Name("Set aside")
    if state.role is Role.FINISHED:
        is_bare = values in ("Yes", "No") or not any(map(str.isalpha, values))  # "A win" needs no label.
        return Name(values, _short(", ".join(variables)) * is_bare) if pairs else Name("End")
    if not pairs:
        return Name("Start" if state.role is Role.START else f"line {state.line}")
    notes = ["start"] * (state.role is Role.START) + [_short(", ".join(variables))] * (variables != usual)
    return Name(values, " · ".join(notes))
