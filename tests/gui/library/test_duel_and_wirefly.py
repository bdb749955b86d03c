"""The duel's and Wirefly's own tabs, and flips typed in."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from support.pictures import explain_pages, inked_share, render, text_faults

import chancelab
from chancelab_gui.drawing.typeset import typeset

CORNERS = {
    "duel": [
        {"p": 0, "q": 0},
        {"a": 1, "b": 100, "sides": 100, "p": 0.5, "q": 1e-9},
        {"a": 100, "b": 1, "sides": 100, "p": 0.999, "q": 1e-9},
        {"a": 99, "b": 100, "sides": 100, "p": 0.999, "q": 0.999, "first_roll_scores": True},
    ],
    "wirefly": [
        {"life": 0},
        {"life": 1},
        {"power": 1},
        {"life": 200, "heads": 0.01},
        {"life": 30, "heads": "1/3", "power": 10, "gain": 3},
        {"life": 5, "power": 10, "gain": 9},
    ],
}


def open_tab(app, key):
    app.lab.set_view(tab=key)
    app.settle()
    tab = app.window.tabs.tab(key)
    tab.repaint()
    return tab


def middle(picture, key):
    box = picture.spots[key].box
    return round(box.cx * picture.zoom), round(box.cy * picture.zoom)


def test_the_duels_fractions_rule_and_grid(open_window):
    app = open_window("duel")
    assert "42.0%" in app.lab.solution.highlights.values()
    tab = open_tab(app, "scores")
    app.click(tab.copiers[0])
    assert QGuiApplication.clipboard().text() == "4613/24973"
    QTest.mouseMove(tab.grid, QPoint(*middle(tab.grid, (0, 0))))
    assert "a tie. 80.00% × 70.00% = 56.00%" in tab.grid.accessibleDescription()
    tab.grid.setFocus()
    app.press("Right")
    assert "A scores 3 and B scores 0: A wins" in tab.grid.accessibleDescription()
    app.click(tab.switch)
    app.settle()
    assert app.lab.experiment.values.first_roll_scores
    assert min(tab.figures()[0].table().column("A's score")) == 1


def test_digits_are_proven_copied_and_follow_the_life(open_window):
    app = open_window("wirefly")
    tab = open_tab(app, "digits")
    app.click(tab.copy)
    copied = QGuiApplication.clipboard().text()
    assert copied.startswith("0.68331582634729417978164342769171167035") and len(copied) == 1002
    assert tab.status.text().startswith("1,000 significant digits proven")
    app.click(tab.table, *middle(tab.table, 1))
    app.settle()
    assert app.lab.experiment.values.life == 1 and "exact" in tab.status.text()


def test_paths_are_stepped_through_and_added_up(open_window):
    app = open_window("wirefly")
    tab = open_tab(app, "paths")
    assert tab.title.text() == "a(2, 6) = 3 paths" and tab.overlay.isChecked()
    seen = []
    for _ in range(4):
        app.click(tab.next)
        seen.append(tab.paths[tab.number])
    assert seen == [(1, 1, 1, 1), (1, 1, 2), (1, 2, 1), (1, 1, 1, 1)] and not tab.overlay.isChecked()
    for end, equation in (("7", "2·a(2, 6) = 2·3 = 6"), ("8", "2·a(2, 7) − a(2, 4) = 2·6 − 1 = 11")):
        app.type(tab.end, end)
        assert tab.grid.accessibleDescription().endswith(f"a(2, {end}) = {equation}")
    app.type(tab.end, "102")
    app.type(tab.which, str(tab.paths.count))
    assert tab.number == tab.paths.count - 1 > 10**28
    app.type(tab.end, "1")
    assert "N must be" in app.notice and tab.paths.heads == 100
    app.click(tab.add_up)
    assert tab.paths.heads == 0 and tab.end.text() == "2"
    app.until(lambda: tab.paths.heads >= 1)
    app.lab.set_view(tab="play")
    assert tab.add_up.text() == "Add them up"


def test_the_map_follows_the_seed_and_replays_a_win(open_window):
    app = open_window("wirefly")
    tab = open_tab(app, "walks")
    app.lab.set_seed(9)
    app.settle()
    assert f"first {tab.walks.trials:,} trials of seed 9" in tab.source.text()
    tab.repaint()
    app.click(tab.map, *middle(tab.map, (2, 4)))
    app.until(lambda: app.player.replay)
    assert app.lab.view.tab == "play" and app.player.replay.measures == {"wins": True, "wireflies": 4}


def test_a_class_adds_its_flips_one_at_a_time(open_window):
    app = open_window("wirefly")
    height = app.play.stage.height()
    app.click(app.play.stage_tool.toggle)
    entry, player = app.play.stage_tool.tool, app.player
    QTest.keyClicks(entry.field, "h t h")
    app.until(lambda: player.replay and len(player.replay.steps) == 3)
    player.seek(player.replay.end)
    assert app.play.stage.standing() == "not counted" and app.play.stage.height() == height
    assert "still open" in app.play.stage.accessibleDescription()
    assert player.scene.chance(player.position) == "Chance from here: 36.7%"
    app.click(entry.heads)
    assert player.resting_position == 3 and player.playing
    app.click(entry.heads)
    app.until(lambda: player.replay)
    player.seek(player.replay.end)
    assert player.replay.measures == {"wins": True, "wireflies": 3} and app.tally.counted == 0
    QTest.keyClicks(entry.field, "x")
    assert "'x' is neither" in app.notice and entry.field.text() == "h t hHHx"
    app.click(entry.undo)
    assert not app.notice
    app.pick_puzzle("Weighted dice duel")
    assert not app.play.stage_tool.isVisible() and not app.play.stage_tool.toggle.isVisible()


@pytest.mark.parametrize(
    ("puzzle", "keys"), [("duel", ["scores"]), ("wirefly", ["digits", "paths", "walks"])]
)
def test_every_figure_is_legible_at_the_corners(open_window, puzzle, keys):
    app = open_window(puzzle)
    for params in [{}, *CORNERS[puzzle]]:
        app.lab.open(chancelab.experiment(puzzle, **params))
        for key in keys:
            figures = open_tab(app, key).figures()
            assert figures[0].view == key and not app.notice
            for figure in figures:
                image, texts = render(figure.paint, figure.size)
                assert figure.view.partition("-")[0] == key and figure.table().rows
                assert not text_faults(texts, figure.size) and inked_share(image) > 0.003, (
                    params,
                    figure.view,
                )


@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize(
    ("puzzle", "params"), [(p, params) for p in CORNERS for params in CORNERS[p]], ids=str
)
def test_explain_pages_hold_at_the_corners(puzzle, params):
    for page in explain_pages(chancelab.experiment(puzzle, **params)):
        assert not text_faults(render(page.picture, (440, 330))[1], (440, 330)), page.title
        assert set(typeset(page.formulas)) == set(page.formulas)
