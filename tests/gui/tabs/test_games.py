"""Playing a game in the window, and looking at its strategy."""

import csv

import pytest
from support.exports import export
from support.pictures import painted_words, render, text_faults
from support.truth import DATA

import chancelab
from chancelab import lessons
from chancelab.workers import games
from chancelab_gui.cli import main
from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.library import exhibit_of


def go_to(app, tab):
    app.session.appearance.reduce_motion(True)
    app.lab.set_view(tab=tab)
    arrive(app)
    return app.window.tabs.currentWidget()


def arrive(app):
    """At the next decision, or the end."""
    if app.lab.is_playing:
        app.until(lambda: app.player.replay)
        app.press("End")
    app.settle()


def choose(app, key):
    app.press(key)
    arrive(app)


def test_monty_hall_by_click_and_key_is_counted_apart_from_the_tally(open_window):
    app = open_window("monty-hall")
    tab = go_to(app, "game")
    assert app.player.replay.caption(0) == "Make your choice."
    tab.stage.repaint()
    door = tab.stage.options[1]
    app.click(tab.stage, door.cx, door.cy)
    arrive(app)
    words = painted_words(lambda c: app.player.scene.paint(c, app.player.position), (900, 500))
    assert "You pick door 2" in words and "car" not in words
    choose(app, "2")
    assert "2: 33.3%, where" in tab.panel.accessibleDescription()
    (result,) = app.session.games.results
    assert result.costs == (pytest.approx(1 / 3), 0) and app.tally.counted == 0
    app.press("Left")
    app.press("End")
    assert len(app.session.games.results) == 1
    choose(app, "N")
    assert app.lab.view.choices == () and app.player.replay.waiting
    go_to(app, "play")
    assert (app.player.trial, app.player.is_new, app.player.replay.match) == (1, True, None)


def test_a_game_is_saved_in_a_lesson_and_exported(start, tmp_path):
    app = start("pig", goal=20)
    tab = go_to(app, "game")
    app.choose(tab.sides, "Two people")
    arrive(app)
    for key in "212":
        choose(app, key)
    played = app.player.replay
    assert {each.player for each in played.decisions} == {0, 1}
    export(app, "game", tmp_path / "game.svg")
    export(app, "game-choices", tmp_path / "choices.csv")
    with (tmp_path / "choices.csv").open(encoding="utf-8-sig") as file:
        assert [row["Chose"] for row in csv.DictReader(file)] == ["hold", "roll", "hold"]
    lessons.save(lessons.Lesson("", [app.session.capture()]), tmp_path / "lesson.toml")
    for name in ("lesson.toml", "game.svg"):
        again = start(tmp_path / name)
        again.until(lambda again=again: again.lab.is_playing and again.player.at_end)
        assert again.player.replay == played and not again.session.games.results


def test_a_lesson_saved_after_playing_is_still_format_1(open_window):
    app = open_window("optimal-stopping")
    go_to(app, "game")
    choose(app, "1")
    assert app.session.capture().format == 2
    go_to(app, "play")
    assert app.session.capture().format == 1


def test_a_change_of_parameter_starts_another_game_and_undo_brings_it_back(open_window):
    app = open_window("optimal-stopping")
    go_to(app, "game")
    choose(app, "1")
    before = app.player.replay
    app.lab.change(candidates=7)
    arrive(app)
    assert (app.lab.view.choices, app.player.replay.params.candidates) == ((), 7)
    app.session.history.undo()
    arrive(app)
    assert app.player.replay == before


def test_the_class_plays_while_presenting_and_a_hidden_answer_stays_hidden(open_window):
    app = open_window("optimal-stopping")
    go_to(app, "game")
    app.lab.set_hidden(True)
    app.press("F5")
    choose(app, "2")
    screen = app.window.presenter.screen
    assert app.player.replay.measures["interviews"] == 1 and screen.stage.isVisible()
    assert "39.8" not in painted_words(screen.game.paint, (300, 500)) + screen.game.accessibleDescription()
    app.lab.set_hidden(False)
    assert "39.8%" in painted_words(screen.game.paint, (300, 500))
    app.press("Esc")


def test_the_strategy_is_words_or_a_map_that_can_be_cut(open_window, tmp_path):
    app = open_window("risk", attackers=4, defenders=3)
    tab = go_to(app, "strategy")
    cut = tab.found.cut
    assert {cut.dimensions[at].name for at in cut.free} == {"attack (1st)", "attack (2nd)"}
    app.choose(tab.fixed[0], "3")
    app.settle()
    assert "attackers 3" in tab.found.cut.fixed_text and app.session.capture().view.strategy == (
        "at attackers=3",
    )
    export(app, "strategy", tmp_path / "map.svg")
    (figure,) = tab.figures()
    assert "attackers = 4" in figure.note and "defence =" not in figure.note
    app.window.open_puzzle("pig-turn")
    app.settle()
    assert tab.rule.text().startswith("Hold at 20 or more")


def test_a_game_that_cannot_be_solved_can_be_played(start):
    app = start(DATA / "decisions" / "pennies.py")
    app.until(lambda: app.lab.puzzle.players)
    assert "mixed strategy" in go_to(app, "strategy").summary.text()
    go_to(app, "game")
    choose(app, "1")
    assert len(app.session.games.results) == 1 and not app.notice


@pytest.mark.parametrize(
    ("puzzle", "params"),
    [
        ("risk", {"attackers": 4, "defenders": 4, "defence": "one"}),
        ("optimal-stopping", {}),
        ("pig", {"goal": 20}),
        ("monty-hall", {"doors": 9}),
    ],
)
def test_every_step_of_a_played_game_is_legible(qapp, puzzle, params):
    experiment, choices = chancelab.experiment(puzzle, **params), []
    exhibit = exhibit_of(experiment.puzzle)
    while True:
        replay = games.play(experiment, 3, 1, choices, (0, 1))
        scene = Scene(exhibit.game_stage or exhibit.stage, replay)
        for position in {0, max(0, replay.end - 1.5), max(0, replay.end - 1), replay.end}:
            _, texts = render(lambda c, scene=scene, position=position: scene.paint(c, position), (800, 450))
            assert position % 1 or not text_faults(texts, (800, 450))
        if not replay.waiting:
            break
        choices.append(replay.waiting.options[len(choices) % 3 == 2])
    assert choices


def test_the_commands(capsys, tmp_path):
    def run(*words):
        status, told = main(list(map(str, words))), capsys.readouterr()
        return status, " ".join((told.out + told.err).split())

    assert "Hold at 20 or more" in run("strategy", DATA / "decisions" / "pig_turn.py")[1]
    assert "pick 1, opened 2 3 1 33.33%, 3 66.67%" in run("strategy", "monty-hall")[1]
    assert '"fraction": "2/3"' in run("strategy", "monty-hall", "--json")[1]
    assert "1: 33.33%" in run("replay", "monty-hall", "--choice", 1, "--choice", 1)[1]
    for puzzle, cause in (("duel", "no decisions"), (DATA / "decisions" / "pennies.py", "mixed strategy")):
        status, told = run("strategy", puzzle)
        assert status == 2 and cause in told
