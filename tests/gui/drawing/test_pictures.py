"""The ready pictures on the general stage."""

import pytest
from support.pictures import inked_share, render, text_faults
from support.puzzle_files import write_rules

import chancelab
from chancelab.runners.replay.retelling import replay_to_the_end
from chancelab_gui.drawing.stage.base import LARGEST, SMALLEST
from chancelab_gui.drawing.stage.general import general_stage
from chancelab_gui.drawing.stage.scene import Scene

pytestmark = pytest.mark.usefixtures("qapp")
SIZES = [tuple(map(int, size)) for size in (SMALLEST, LARGEST)]
TOP = """
LONG = "The 1234567890 very long words of somebody's own <b>"
CARDS = [rank + suit for rank in "A 2 3 4 5 6 7 8 9 10 J Q K".split() for suit in "♠♥♦♣"]
"""
# Each is shown for n = 0, 1 and 2.
PICTURES = {
    "scores": 'Scores({"You": n, "Dealer": "bust"})',
    "most-scores": "Scores({f'{k} {LONG}': (LONG, 10**14 + n, -1e-9, 10**400)[k % 4] for k in range(12)})",
    "hand": 'Row(CARDS[33:36 + n], face_down=[0] if n < 2 else [], title="Dealer"), Scores({"Total": n})',
    "two-hands": 'Row(CARDS[:2 + n], title="You"), Row({"Up": "K♥", "Hole": "3♣"}, face_down=n < 2)',
    "marbles": 'Row(["red", "Blue", "green", "Queen of hearts", 0.25], marks={n: "Drawn"})',
    "pack": 'Row(CARDS, face_down=range(20 * n), marks={n: "Top"})',
    "most-things": "Row(dict(enumerate([LONG] * 60, 9**9)), n + 9**9, {k + 9**9: LONG for k in range(9)})",
    "shrinking": "Row([LONG, 10**14][:2 - n])",
    "most-doors": 'Doors(["goat", "car", LONG] * 8, range(1, 9 * n), {1: LONG, 2: "Switch", 24: "Yours"})',
    "twenty-doors": 'Doors(["goat"] * 19 + ["car"], [7, 8, 20][: n + 1], {7: "Your pick", 8: "Switch"})',
    "noughts": 'Grid([["X", "O", ""], ["", "X", ""], ["O", "", "X" * (n > 1)]], marked=(n, n))',
    "most-cells": "Grid(1024, lit=range(1, 1 + 300 * n), marked=1024 - n)",
    "life": "Grid([[(row * column + n) % 3 == 0 for column in range(32)] for row in range(32)])",
    "wordy-cells": "Grid([LONG, 10**9] * 25, lit=n, columns=10)",
    "one-column": "Grid(32, lit=n + 1, columns=1), Grid(50, lit=n + 1, columns=50)",
    "month": "Calendar(31, lit=[3, 9], marked=n + 1), Scores(dict.fromkeys('abcdefghijkl', n))",
    "track": 'Track(12, {"Hare": 3 * n, "Tortoise": n}, {3: 7, 10: 5})',
    "longest-track": "Track(range(-75, 76), {f'{LONG[k:]}': k * n for k in range(6)}, {-70: 70})",
    "small-board": 'Board(30, {"Ann": 3 * n, "Bob": 0}, {3: 22, 27: 1, 11: 26, 21: 9})',
    "most-squares": "Board(150, [75 * n] * 6, {k: 151 - k for k in range(2, 149, 4)})",
    "fortune": 'Walk(10 + (-1) ** n * n, levels={"Ruin": 0, "Goal": 20})',
    "plane": "Walk([(k % 7 - k // 9, k * k % 11) for k in range(1 + 14 * n)])",
    "longest-walk": "Walk([1e96 * (k % 977) for k in range(5000 * n)], levels={LONG: 0, 1: 0, 2: 1, 3: 2})",
    "narrow-walk": "Walk(1000 + n / 1000, 1e-30)",
    "all": "Board(100, n), Walk(n), Row(CARDS[:5], marks={n: 'Here'}), Scores({'Round': n})",
    "three-rows": "Row(CARDS, n, title=1), Track(9, [n] * 6, {3: 5}), Doors('abc', n + 1, {1: 'x'})",
}


def scene_of(folder, body, **declared):
    experiment = chancelab.experiment(write_rules(folder, body + "\nreturn 1", TOP, **declared))
    return Scene(general_stage(experiment.puzzle.measures), replay_to_the_end(experiment.rules, 1, 1))


def shown_thrice(folder, pictures):
    scene = scene_of(folder, f"for n in range(3):\n    trial.die()\n    trial.show('Words.', {pictures})")
    assert scene.replay.end == 7 and scene.replay.pictures and not scene.replay.failure
    return scene


def look(scene, position, size=SIZES[0], theme="light"):
    image, texts = render(lambda c: scene.paint_picture(c, c.area, position), size, theme)
    assert position % 1 or not text_faults(texts, size), position
    return image, texts


def words(scene, position):
    return [text for text, _ in look(scene, position)[1]]


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_is_legible_and_moves(tmp_path, name):
    scene = shown_thrice(tmp_path, PICTURES[name])
    before, during, after = (look(scene, position)[0].copy(0, 0, 660, 190) for position in (3, 3.4, 4))
    assert before != during != after
    for position, size in ((0, SIZES[0]), (6, SIZES[0]), (7, SIZES[1])):
        assert inked_share(look(scene, position, size, "dark")[0]) > 0.01


@pytest.mark.parametrize(
    "draw", ["chance(0.3)", "dice(40)", "sample(CARDS, 13)", "streak(0.9)", "normal()", "choice(CARDS)"]
)
def test_draws_are_legible_beside_a_picture(tmp_path, draw):
    scene = scene_of(tmp_path, f"trial.show(Grid(9), Scores({{'n': 1}}))\ntrial.{draw}\ntrial.{draw}")
    assert all("9" in words(scene, position) for position in range(4))


def test_nothing_is_seen_early_and_a_picture_stays_until_it_is_replaced(tmp_path):
    body = """
trial.coin()
trial.show("Dealt.", Row(["ace", "king"], face_down=[1]), Scores({"Pot": 77}))
trial.coin()
trial.show("Turned.", Row(["ace", "king"]))"""
    scene = scene_of(tmp_path, body)
    seen = [{"ace", "king", "77"} & set(words(scene, position)) for position in range(6)]
    assert seen == [set(), set(), *[{"ace", "77"}] * 2, *[{"ace", "king", "77"}] * 2]


def test_a_picture_that_joins_a_draw_waits_for_it_to_land(tmp_path):
    scene = scene_of(
        tmp_path, "trial.show(Scores({'n': 'old'}))\ntrial.die()\ntrial.show(Scores({'n': 'new'}))"
    )
    assert "old" in words(scene, 0.45) and "new" in words(scene, 1)


@pytest.mark.parametrize("square", [16, 6], ids=["the-head", "the-tail"])
def test_a_token_hops_to_a_snake_and_slides_down_it(tmp_path, square):
    body = "trial.show(Board(100, dict(Q=13), {16: 6}))\ntrial.show('', Board(100, dict(Q=%d), {16: 6}))"
    scene = scene_of(tmp_path, body % square)
    squares = {text: place.center() for text, place in look(scene, 0)[1]}

    def nearest_to_token(position):
        token = [place.center() for text, place in look(scene, position)[1] if text == "Q"][-1]
        left = [name for name in squares if name.isdigit() and squares[name].x() < token.x()]
        return min(left, key=lambda name: (squares[name] - token).manhattanLength())

    assert [nearest_to_token(position) for position in (0.15, 0.3, 0.48, 1)] == ["14", "15", "16", "6"]


def test_a_calendar_names_the_day(tmp_path):
    scene = scene_of(tmp_path, "trial.show('', Calendar(365, 60))\ntrial.show('', Calendar(366, marked=60))")
    assert "1 Mar" in words(scene, 1) and "29 Feb" in words(scene, 2)


@pytest.mark.parametrize(
    ("last", "heading"), [("trial.given(False)", "Set aside"), ("trial.show(Grid(0))", "rules.py, line 11")]
)
def test_a_trial_with_pictures_says_why_it_has_no_result(tmp_path, last, heading):
    scene = scene_of(tmp_path, f"trial.show(Board(100, 5))\ntrial.die()\n{last}")
    assert "100" in words(scene, 1) and heading in words(scene, 2)


@pytest.mark.parametrize("picture", ["", "trial.show(Grid(1))"])
@pytest.mark.parametrize("draw", ["sample(range(10, 99), 5)", "choice([(11, 12, 13, 14, 15)])"])
def test_the_trail_keeps_a_whole_hand(tmp_path, picture, draw):
    scene = scene_of(tmp_path, f"{picture}\nfor _ in range(9):\n    trial.{draw}")
    trail = " ".join(text for text, place in look(scene, 9)[1] if place.top() > 200)
    assert trail.endswith(" ".join(map(str, scene.replay.steps[-1].result)))


def test_the_trail_counts_what_it_leaves_out_of_a_whole_pack(tmp_path):
    scene = scene_of(tmp_path, "pack = trial.shuffle(52)")
    *cards, rest = [text for text, place in look(scene, 1)[1] if place.top() > 200]
    assert (
        cards == list(map(str, scene.replay.steps[0].result[: len(cards)])) and len(cards) + int(rest) == 52
    )
