"""Pictures in `trial.show`: what a replay keeps of them, and that the other runners leave them out."""

import ast
import pickle
import pickletools
from fractions import Fraction as F

import pytest
from support.puzzle_files import marked_line, write_rules

import chancelab
from chancelab.runners.replay import recording
from chancelab.runners.stripping import Stripper

pytestmark = pytest.mark.filterwarnings("error::chancelab.SlowRules")


def replay_of(folder, body, top=""):
    return chancelab.experiment(write_rules(folder, body + "\nreturn 1", top)).replay()


def shown(folder, picture):
    return replay_of(folder, f"trial.show({picture})", "import numpy as np").pictures[0].picture


def test_pictures_alone_join_the_step_before(tmp_path):
    body = """
trial.show(Grid(4))
trial.coin()
trial.show(Grid(4, 1))
trial.show("Words.", Scores({"a": 1}), Grid(4, 2), Grid(9))
trial.show(Grid(4, title="Other"))"""
    replay = replay_of(tmp_path, body)
    assert replay.steps[1:] == (("Words.",),)
    assert [showing[:2] for showing in replay.pictures] == [(0, 0), (1, 0), (2, 1), (2, 0), (2, 2), (2, 3)]


def test_a_picture_is_a_copy_with_nothing_of_the_users_in_it(tmp_path):
    top = """
class Card(str):
    def __str__(self):
        return self
class Hand(Row):
    pass"""
    body = 'cards = [Card("<b>ace")]\ntrial.show(Hand(cards, title=cards[0]))\ncards[0] = "two"'
    pictures = replay_of(tmp_path, body, top).pictures
    assert (pictures[0].picture.things, pictures[0].picture.title) == (("<b>ace",), "<b>ace")
    names = {value for _, value, _ in pickletools.genops(pickle.dumps(pictures))}
    assert not names & {"Card", "Hand"}


def test_a_file_whose_tables_are_watched_still_shows(tmp_path):
    body = "trial.coin()\nif trial.showing:\n    trial.show('Words.', Row(CARDS))\nlist.copy(CARDS)"
    replay = replay_of(tmp_path, body, "CARDS = [1, 2]")
    assert replay.caption(2) == "Words." and replay.pictures[0].picture.things == ("1", "2")


@pytest.mark.parametrize(
    ("picture", "field", "expected"),
    [
        ("Scores({1: -1234, 'b': 0.25, 'c': np.bool_(True)})", "values", ("−1,234", "0.25", "Yes")),
        ("Row([('A', 'S'), (10, 'H')])", "things", ("A S", "10 H")),
        ("Row('abc', face_down=0)", "hidden", {0}),
        ("Row('abc', face_down=True)", "hidden", {0, 1, 2}),
        ("Row({'up': 1, 'hole': 2}, face_down='hole')", "hidden", {1}),
        ("Row(trial.dice(3), marks={np.int64(2): 'Last'})", "marks", ((2, "Last"),)),
        ("Doors('abc', opened=[1, 3])", "hidden", {1}),
        ("Grid(3, lit={1, 3})", "lit", {0, 2}),
        ("Grid(3, lit=[False, True, False])", "lit", {1}),
        ("Grid(3, lit=np.array([False, True, False, False]))", "lit", {0}),
        ("Grid(np.eye(2) > 0)", "lit", {0, 3}),
        ("Grid([[1, 2], [3, 4]], marked=(1, 0))", "marked", {2}),
        ("Grid([[1, 2], [3, 4]], lit=np.argwhere(np.eye(2)))", "lit", {0, 3}),
        ("Grid(7, columns=3)", "rows", (3, 3, 1)),
        ("Track(range(-2, 3), [-2, 2])", "tokens", (("1", -2), ("2", 2))),
        ("Walk((1, 2))", "points", ((1, 2),)),
        ("Walk(k * k for k in range(3))", "points", ((0,), (1,), (4,))),
    ],
)
def test_everyday_arguments_are_understood(tmp_path, picture, field, expected):
    assert getattr(shown(tmp_path, picture), field) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("'Total', 7", "takes one caption"),
        ("Scores([1, 2])", "needs a dictionary of scores"),
        ("Scores(dict.fromkeys(range(13)))", "12 scores at most, and this has 13"),
        ("Scores({}), Scores({})", "takes one Scores"),
        ("Row(5)", "needs a list of things, not 5"),
        ("Row(range(10**9))", "60 things at most"),
        ("Doors('abc', opened=0)", "no door 0. They run from 1 to 3"),
        ("Grid(1025)", "1,024 cells at most"),
        ("Grid(9, lit=[True])", "9 of them, not 1"),
        ("Grid(9, columns=0)", "columns is a whole number"),
        ("Calendar(365, marked=366)", "no day 366"),
        ("Board(100, 101)", "no square 101. They run from 0 to 100"),
        ("Board(100, 1, {0: 5})", "no square 0"),
        ("Track(151)", "150 squares after its start at most"),
        ("Track(2.5)", "the number of its last square"),
        ("Walk(float('nan'))", "needs numbers"),
        ("Walk([1, (2, 3)])", "all be numbers"),
        ("Grid(1), Row([]), Walk(0), Track(1)", "room for Scores and 3 other pictures"),
    ],
)
def test_a_bad_picture_is_reported_with_its_line(tmp_path, arguments, message):
    path = write_rules(tmp_path, f"trial.coin()\ntrial.show({arguments})  # here\nreturn 1")
    with pytest.raises(chancelab.RulesError, match=message) as caught:
        chancelab.experiment(path).replay()
    assert caught.value.line == marked_line(path)


@pytest.mark.parametrize("words", ["", "'Words.', "])
def test_pictures_use_up_a_replays_room(tmp_path, monkeypatch, words):
    monkeypatch.setattr(recording, "_ROOM", 5_000)
    replay = replay_of(
        tmp_path, f"for _ in range(50):\n    trial.coin()\n    trial.show({words}Grid(1000, True))"
    )
    assert len(replay.pictures) == 5 and len(replay.steps) + replay.skipped == (100 if words else 50)


@pytest.mark.parametrize(
    ("call", "left"),
    [
        (
            "f'{n}', chancelab.Scores({f'p{k}': v for k, v in enumerate(xs)}), Row([str(x) for x in xs])",
            "pass",
        ),
        ("Row(xs, marks={trial.die(): f'{xs.pop():{trial.coin()}}'})", "trial.die()\nxs.pop()\ntrial.coin()"),
        ("Row(f'{trial.die()}!' for _ in xs)", "[trial.die() for _ in xs]"),
        ("Row(map(trial.die, xs))", "list(map(trial.die, xs))"),
        ("Row([any(trial.coin() for _ in xs)])", "any((trial.coin() for _ in xs))"),
        ("*[Row('ab') if trial.coin() else 'words']", "trial.coin()"),
        ("Mine(xs)", "Mine(xs)"),
    ],
)
def test_only_draws_and_side_effects_are_left_of_a_show(call, left):
    scope = {"chancelab": chancelab, "Row": chancelab.Row, "Mine": type("Mine", (chancelab.Row,), {})}
    assert ast.unparse(Stripper("trial", scope).visit(ast.parse(f"trial.show({call})"))) == left


def test_rules_with_pictures_compile_and_count_and_keep_their_draws(tmp_path):
    body = """
faces = [0]
board = Board(100, 0, JUMPS)
trial.show("Start.", board, chancelab.Scores({f"Die {k}": trial.die(2) for k in range(2)}))
trial.show(Row(f"{trial.coin()}" for _ in range(2)), Scores({'First': (first := trial.die(3))}))
trial.show(Grid(9, lit=[k for k in range(1, 10) if k < first], title=f"{faces.append(trial.die(4))}"))
return 10 * first + faces[-1]"""
    path = write_rules(tmp_path, body, "import chancelab\nJUMPS = {4: 14}", 'Count("x", limits=(11, 34))')
    experiment = chancelab.experiment(path)
    replays = [experiment.replay(5, trial) for trial in range(1, 41)]
    told = [10 * replay.steps[5].result + replay.steps[6].result for replay in replays]
    assert experiment.simulate(40, seed=5)["x"].mean == pytest.approx(sum(told) / 40)
    assert experiment.count()["x"].bounds == (F(45, 2), F(45, 2))
