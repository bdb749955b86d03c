"""The exact chance at each position of a replay, and the diagram of a small chain."""

from fractions import Fraction as F
from itertools import pairwise
from pathlib import Path

import pytest
from support.puzzle_files import write_rules

import chancelab
from chancelab.model.diagram import Role
from chancelab.model.steps import Drawn

DATA = Path(__file__).parents[2] / "data"
WAYS = {total: 6 - abs(total - 7) for total in range(2, 13)}


def draws(replay):
    return [(at + 1, step.result) for at, step in enumerate(replay.steps) if isinstance(step, Drawn)]


@pytest.mark.parametrize("trial", range(1, 9))
def test_the_chance_at_craps_is_that_of_the_point(trial):
    craps = chancelab.experiment(DATA / "everyday/craps.py")
    replay = craps.replay(1, trial, outlook=True)
    *earlier, (last, _) = draws(replay)
    point = sum(draws(replay)[0][1])
    assert len(replay.outlook) == replay.end + 1 and replay.outlook[0] == 244 / 495
    assert replay.outlook[1:last] == pytest.approx([WAYS[point] / (WAYS[point] + 6)] * (last - 1))
    assert set(replay.outlook[last:]) == {replay.measures["win"]}
    diagram, trail = craps.diagram("win"), craps.trail("win", 1, trial)
    assert all(diagram.states[trail[at]].values == (("point", str(point)),) for at, _ in earlier)
    assert (trail[0], diagram.states[trail[-1]].outcome) == (0, replay.measures["win"])


def test_an_endless_chain_is_followed_too():
    replay = chancelab.experiment(DATA / "exact/tennis.py").replay(1, 3, outlook=True)

    def truth(mine, theirs):
        if mine == theirs >= 3 or (max(mine, theirs) >= 4 and abs(mine - theirs) > 1):
            return 9 / 13 if mine == theirs else float(mine > theirs)
        return 0.6 * truth(mine + 1, theirs) + 0.4 * truth(mine, theirs + 1)

    points = [won for _, won in draws(replay)]
    scores = [(sum(points[:n]), n - sum(points[:n])) for n in range(len(points) + 1)]
    assert replay.outlook[:-1] == pytest.approx([truth(*score) for score in scores], abs=1e-8)


@pytest.mark.parametrize("play", ["trial.die()", "[trial.die][0]()"], ids=["merged", "by the tree"])
def test_the_chance_follows_a_shuffle_a_streak_a_choice_and_a_condition(tmp_path, play):
    body = f"""
        deck = trial.shuffle([0, 0, 3])
        total = deck[0] + trial.streak(0.5, 1) + trial.choice([0, 1])
        trial.given(total != 1)
        return {play} <= total
    """
    experiment = chancelab.experiment(write_rules(tmp_path, body, measures='YesNo("x")'))

    def truth(totals):
        kept = [total for total in totals if total != 1]
        return sum(kept) / 6 / len(kept)

    for replay in (experiment.replay(1, trial, outlook=True) for trial in range(1, 7)):
        (deck, streak, choice), outlook = [result for _, result in draws(replay)[:3]], replay.outlook
        assert outlook[1] == pytest.approx(truth([deck[0] + more for more in (0, 1, 1, 2)]))
        assert outlook[2] == pytest.approx(truth([deck[0] + streak + more for more in (0, 1)]))
        assert replay.rejected or outlook[3] == pytest.approx((deck[0] + streak + choice) / 6)


def test_a_diagram_has_the_states_of_a_battle_and_their_arrows():
    battle = chancelab.experiment("risk", attackers=3, defenders=2)
    diagram, trail = battle.diagram("conquered"), battle.trail("conquered", 1, 1)
    assert dict(diagram.states[0].values) == {"attackers": "3", "defenders": "2"}
    leaving = sorted(arrow.chance for arrow in diagram.arrows if arrow.source == 0)
    assert leaving == [F(ways, 7776) for ways in (2275, 2611, 2890)]
    ends = {(arrow.source, arrow.target) for arrow in diagram.arrows}
    assert all(one == other or (one, other) in ends for one, other in pairwise(trail))
    assert diagram.states[trail[-1]].role is Role.FINISHED
    assert battle.changed(attackers=30, defenders=30).diagram("conquered") is None
