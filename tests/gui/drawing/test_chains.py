"""The picture of a chain of states."""

from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise

import pytest
from PySide6.QtCore import QPointF, QRectF
from support import chains
from support.pictures import render, text_faults

import chancelab
from chancelab.model.diagram import Arrow, Diagram, Role, State
from chancelab_gui.drawing.chain.layout import lay_out
from chancelab_gui.drawing.chain.painting import paint_chain
from chancelab_gui.drawing.chain.words import names_of
from chancelab_gui.drawing.chances import chance_text


@cache
def laid_out(chain):
    return lay_out(chain())


@pytest.mark.parametrize("chain", chains.CHAINS)
def test_every_arrow_joins_its_states_and_carries_its_fraction_in_the_clear(qapp, chain):
    layout, diagram = laid_out(chain), chain()
    states, labels = ([QRectF(*box) for box in boxes] for boxes in (layout.states, layout.labels))
    assert not [pair for pair in combinations(states + labels, 2) if pair[0].intersects(pair[1])]
    for arrow, drawn, curve, label in zip(
        diagram.arrows, layout.shown.arrows, layout.curves, labels, strict=True
    ):
        assert (drawn.source, layout.shown.states[drawn.target]) == (
            arrow.source,
            diagram.states[arrow.target],
        )
        points = [QPointF(*point) for point in curve]
        touched = [
            [at for at, box in enumerate(states) if box.adjusted(-9, -9, 9, 9).contains(p)] for p in points
        ]
        assert drawn.source in touched[0] and drawn.target in touched[-1]
        others = [box.adjusted(4, 4, -4, -4) for at, box in enumerate(states) if at not in drawn[:2]]
        assert not any(box.contains(point) for box in others for point in points)
        assert any(label.adjusted(-12, -12, 12, 12).contains(point) for point in points)
    size = (900, 360)
    texts = render(lambda c: paint_chain(c, c.area, layout, True), size)[1]
    assert not text_faults(texts, size) and min(place.height() for _, place in texts) > 6
    assert [text for text, _ in texts[: len(labels)]] == [str(arrow.chance) for arrow in diagram.arrows]


def test_a_gamblers_fortunes_lie_in_order_on_a_line():
    layout = laid_out(chains.ruin)
    row = sorted(zip(layout.states, layout.names, strict=True))
    assert [name.text for _, name in row] == ["No", *"123456789", "Yes"]
    assert len({round(y + h / 2) for (_, y, _, h), _ in row}) == 1


def test_a_battle_is_drawn_round_by_round_and_followed_so():
    def arrows(diagram):
        names = [state.outcome if state.is_ending else state.values for state in diagram.states]
        return {(names[source], names[target]): chance for source, target, chance in diagram.arrows}

    battle = chancelab.experiment("risk", attackers=4, defenders=3)
    diagram = battle.diagram("conquered")
    assert arrows(diagram) == arrows(chains.risk(4, 3))
    for trial in range(1, 20):
        replay, route = battle.replay(1, trial), battle.route("conquered", 1, trial)
        visited = [0, *(state for reached in route for state in reached)]
        assert len(route) == replay.end + 1 and set(pairwise(visited)) <= {a[:2] for a in diagram.arrows}
        assert diagram.states[visited[-1]].outcome == replay.measures["conquered"]
        assert len(visited) - 1 == replay.measures["rounds"]


def test_a_chain_too_dense_to_read_is_refused():
    states = tuple(State(Role.PLAYING, (("n", str(n)),), 3) for n in range(12))
    arrows = tuple(Arrow(a, b, Fraction(1, 12)) for a in range(12) for b in range(12))
    assert lay_out(Diagram("x", states, arrows)) is None


def test_states_with_the_same_values_are_told_apart_by_their_lines():
    states = [
        State(Role.PLAYING, (("goal", "9"), ("n", n)), line) for n, line in (("1", 5), ("1", 8), ("2", 5))
    ]
    assert names_of(Diagram("x", tuple(states), ())) == (
        [("1", "line 5"), ("1", "line 8"), ("2", "")],
        "In each state: n",
    )


def test_a_chance_is_written_exactly_or_marked_as_rounded():
    chances = [(2, 4), (1, 1), (20_000, 60_000), (12_345, 100_000), (100_000, 314_159), (10**30 - 1, 10**30)]
    assert [chance_text(*each) for each in chances] == ["2/4", "1", "1/3", "0.12345", "≈31.83%", ">99.9999%"]
