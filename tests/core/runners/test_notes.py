"""Notes about a user's rules: remarks made while playing, and rounding that decides a result."""

from pathlib import Path

import pytest
from support.puzzle_files import marked_line, write_rules

import chancelab
from chancelab import RulesNote
from chancelab.runners.count import meter
from chancelab.sweep import Sweep, run_sweep

MEANING = Path(__file__).parents[2] / "data" / "meaning"
TENTHS = 'Real("a", 0.1, 0, 1), Real("b", 0.3, 0, 1)'
pytestmark = pytest.mark.filterwarnings("ignore::chancelab.SlowRules")


@pytest.mark.parametrize(
    ("file", "note"),
    [("eight_stakes.py", "line 17: floating-point rounding"), ("hand_and_board.py", "line 15")],
)
def test_every_runner_gives_the_note(monkeypatch, file, note):
    monkeypatch.setattr(meter, "WORK", 30_000)  # The hand and the board would use up any budget.
    case = chancelab.experiment(MEANING / file)
    with pytest.warns(RulesNote, match=note):
        assert len(case.simulate(100).notes) == 1
    with pytest.warns(RulesNote, match=note):
        assert len(case.count(0.2).notes) == 1
    with pytest.warns(RulesNote, match=note):
        case.exact()
    with pytest.warns(RulesNote, match=note):
        assert any(case.replay(1, number).notes for number in range(1, 20))


@pytest.mark.parametrize(
    ("top", "body"),
    [
        ("", "x = 3 * game.a\nif x > game.b:  # here\n    return 1\nreturn 0"),
        ("", "x = 3 * game.a\nn = 5 if x == game.b else 7  # here\nn += 1\nreturn n"),
        ("", "n = int(game.b / game.a)  # here\nreturn trial.die(3 * n)"),
        ("", "x = n = 0\nwhile x < 1:  # here\n    x += game.a\n    n += trial.coin()\nreturn n"),
        ("def over(x, y):\n    return x > y  # here", "return 2 * over(3 * game.a, game.b)"),
        ("def thrice(x):\n    return 3 * x", "over = thrice(game.a) > game.b  # here\nreturn 2 * over"),
        ("", "trial.given(trial.coin() or 3 * game.a <= game.b)  # here\nreturn 1"),
        ("", "rare = trial.die(1000) == 777\nwon = rare and 3 * game.a > game.b  # here\nreturn int(won)"),
        ("", "seen = []\nseen.append(3 * game.a > game.b)  # here\nx = 1\nreturn x + seen[0]"),
    ],
)
def test_the_line_at_which_rounding_decides_is_named(tmp_path, top, body):
    path = write_rules(tmp_path, body, top, parameters=TENTHS)
    case = chancelab.experiment(path)
    with pytest.warns(RulesNote):
        counted = case.count()
    for notes in (case.notes, counted.notes):
        assert [(note.topic, note.line) for note in notes] == [("rounding", marked_line(path))]


@pytest.mark.parametrize(
    "body",
    [
        "return sum(game.a for _ in range(trial.die(20)))",
        "return 3 * game.a - game.b",
        "x = 1e6 + 3 * game.a\nreturn x - game.b - 1e6",
        "return int(trial.chance(3 * game.a))",
        "return trial.weighted([game.a, 1 - game.b]) + trial.streak(game.a, 3)",
        "return int(trial.chance(3 * game.a - game.b)) + trial.die()",
        "return int(round(3 * game.a, 9) > round(game.b, 9))",
        "x = game.a\nfor _ in range(99):\n    x = x * (1 - x)\nreturn x",
        "return game.a ** 10**10",
    ],
)
def test_last_digits_and_fractions_too_long_to_work_out_get_no_note(tmp_path, body):
    assert chancelab.experiment(write_rules(tmp_path, body, parameters=TENTHS)).notes == ()


def test_a_disagreement_points_to_the_note(tmp_path):
    top = "def solve(p):\n    return {'x': 0}"
    path = write_rules(tmp_path, "return 3 * game.a > game.b  # here", top, 'YesNo("x")', TENTHS)
    case = chancelab.experiment(path)
    with pytest.warns(RulesNote):
        run = case.simulate(100)
    assert f"note on rounding in line {marked_line(path)}" in case.disagreements(run)["x"]


def test_a_sweep_gives_one_note_from_any_of_its_points():
    with pytest.warns(RulesNote, match="line 17") as heard:
        result = run_sweep(Sweep.of(MEANING / "eight_stakes.py", ["goal=0.55,0.8,0.75"], trials=50))
    assert [bool(point.notes) for point in result.points.values()] == [False, True, False]
    assert sum(each.category is RulesNote for each in heard) == 1
