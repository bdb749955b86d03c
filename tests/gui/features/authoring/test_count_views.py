"""The Count tab's pictures of every outcome and of the states."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from support.exports import export, picture, subject_of
from support.pictures import render, text_faults
from support.puzzle_files import RESOURCES

from chancelab import InputError, lessons
from chancelab.lessons import Lesson
from chancelab.model.steps import Drawn

TWO_DICE = "total = sum(trial.dice(2))\nreturn total, total == 7"
BAG = "return trial.sample(['red'] * 3 + ['blue'] * 2, 2).count('red') == 2"
CRAPS = RESOURCES.parent / "tests" / "data" / "everyday" / "craps.py"


def count_tab(app, file=None, **view):
    if file:
        app.until(lambda: app.lab.puzzle.file == str(file))
    app.lab.set_view(tab="count", **view)
    app.settle()
    tab = app.window.tabs.tab("count")
    tab.picture.repaint()
    return tab


def words_of(figure):
    texts = render(figure.paint, figure.size)[1]
    assert not text_faults(texts, figure.size)
    return [text for text, _ in texts]


def choose(app, tab, view):
    app.click(tab.switch, *tab.switch.tabRect(tab.switch.views.index(view)).center().toTuple())
    tab.picture.repaint()


def test_two_dice_make_a_grid_whose_cells_replay_without_being_counted(open_rules):
    app, file = open_rules(TWO_DICE, measures='Count("total"), YesNo("seven")')
    tab = count_tab(app, file)
    assert tab.switch.views[:2] == ["grid", "list"] and tab.answer.text() == "mean 7"
    grid, listed = map(words_of, tab.figures()[:2])
    assert grid[-36:] == [str(a + b) for a, b in product(range(1, 7), repeat=2)] and "3, 4" in listed
    assert grid[0] == "Seven: 6 of 36 equally likely outcomes, so 6/36 = 1/6 ≈ 16.67%"
    cell, zoom = tab.picture.spots[6 * 2 + 4], tab.picture.zoom
    assert "Total is 8 in 5 of 36" in cell.words
    app.click(tab.picture, zoom * cell.box.cx, zoom * cell.box.cy)
    app.until(lambda: app.player.replay)
    app.player.seek(app.player.replay.end)
    app.settle()
    assert app.lab.view.tab == "play" and app.player.replay.steps == (Drawn("dice", (2, 6), (3, 5)),)
    assert (app.player.scene.heading(0), app.player.standing) == ("Outcome 3, 5", "not counted")
    assert app.tally.trials == 0


def test_a_tree_multiplies_its_branches_and_is_kept_in_lessons_and_files(open_rules, tmp_path):
    app, file = open_rules(BAG, measures='YesNo("both")')
    tab = count_tab(app, file)
    tree = tab.figures()[0]
    assert {"3/5 × 2/4 = 3/10", "2/5 × 1/4 = 1/10", "Draw 2"} <= set(words_of(tree))
    assert tree.table().column("fraction") == ["3/10", "3/10", "3/10", "1/10"]
    for suffix in ("png", "svg", "pdf"):
        (path,) = export(app, "count-tree", tmp_path / f"tree.{suffix}")
        assert picture(path).std() > 5
    assert not subject_of(app, "count-tree").caveat
    assert "format = 1" in lessons.dumps(Lesson(slides=[app.session.capture()]))
    choose(app, tab, "list")
    saved = lessons.dumps(Lesson(slides=[app.session.capture()]))
    assert "format = 2" in saved and lessons.loads(saved).slides[0].view.count == tab.view == "list"
    with pytest.raises(InputError, match="count must be one of"):
        lessons.loads(saved.replace('"list"', '"bush"'))
    tab.picture.setFocus()
    app.press("Return")
    app.until(lambda: app.player.replay and app.player.replay.title == "Outcome red, red")


def test_a_presented_outcome_plays_on_the_puzzles_own_stage(open_window):
    app = open_window("risk-round", attack_dice=1, defence_dice=1)
    assert count_tab(app).view == "grid"
    app.press("F5")
    board = app.window.presenter.screen.board
    app.until(lambda: board.accessibleDescription().endswith("every outcome"))
    app.click(board, 0.52 * board.width(), 0.5 * board.height())
    app.until(lambda: app.player.replay and not app.player.trial)
    attack, defence = map(int, app.player.replay.title.removeprefix("Outcome ").split(", "))
    assert app.player.replay.measures["defender_losses"] == (attack > defence)
    assert app.window.presenter.screen.stage.isVisible()


def test_the_states_of_craps_light_up_as_a_trial_is_stepped(open_window):
    app = open_window()
    app.session.appearance.reduce_motion(True)
    app.window.open_puzzle(str(CRAPS))
    tab = count_tab(app, CRAPS)
    assert tab.view == "states" and "244/495" in tab.answer.text()
    chances = Counter(subject_of(app, "count-states").figure.table().column("fraction"))
    assert (chances["2/9"], chances["1/6"], chances["25/36"]) == (1, 6, 2)
    for trial in range(1, 6):
        app.player.show(trial, 0)
        app.settle()
        scene, point = tab.picture.scene, None
        for step in app.player.replay.steps:
            app.press("Right")
            if type(step) is Drawn:
                total = sum(step.result)
                wins, loses = ((point,), (7,)) if point else ((7, 11), (2, 3, 12))
                ways = {"Yes": wins, "No": loses}
                name = next((end for end in ways if total in ways[end]), str(point or total))
                totals = ways.get(name) or ({*range(13)} - {point, 7} if point else (total,))
                point = point or total
            move = scene.move(app.player.position)
            assert scene.layout.names[move.target].text == name
            throws = sum(a + b in totals for a, b in product(range(1, 7), repeat=2))
            assert scene.layout.shown.arrows[move.arrow].chance == Fraction(throws, 36)
    assert app.player.scene.caption(app.player.position) in words_of(subject_of(app, "count-trial").figure)
    choose(app, tab, "bars")
    assert not app.window.commands["step"].isEnabled()
