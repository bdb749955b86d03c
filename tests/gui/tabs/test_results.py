"""The words beside the numbers claim no more than is known."""

import json
from functools import partial
from types import SimpleNamespace

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from support.pictures import render, text_faults
from support.puzzle_files import write_rules

import chancelab
from chancelab.workers import jobs
from chancelab_gui.cli import main
from chancelab_gui.drawing.plots.bars import Bars
from chancelab_gui.tabs.play.results import paint_headline, result_lines

DIE = "face = trial.integer(1, game.n)\nreturn face == 1, face"


def solved(experiment):
    return [*jobs.solve(experiment, experiment.puzzle.headline.name, None)][-1]


def lines_of(experiment, run, hidden=False):
    lab = SimpleNamespace(
        asked=experiment,
        exact_hidden=False,
        statement=experiment.statement,
        solution=solved(experiment),
        hidden=hidden,
    )
    return result_lines(lab, run)


def drawn(line, width):
    def paint(line, c):
        paint_headline(c, c.area, line)

    texts = render(partial(paint, line), (width, 84))[1]
    assert not text_faults(texts, (width, 84))
    return " | ".join(text for text, _ in texts)


@pytest.fixture(scope="module")
def wrong(tmp_path_factory):
    """Its solver is right about the headline, and wrong about the other measure."""
    solver = "def solve(p): return {'one': 1 / p.n, 'x': p.n / 2}"
    measures = "YesNo('one', 'Within π'), Count('x', 'Face')"
    return write_rules(tmp_path_factory.mktemp("wrong"), DIE, solver, measures, "Integer('n', 6, 2, 9)")


def test_the_headline_warns_of_any_measure_at_any_size(qapp, wrong):
    experiment = chancelab.experiment(wrong)
    run = experiment.simulate(10_000)
    for line in lines_of(experiment, run):
        assert all("Something is wrong" in drawn(line, width) for width in (210, 400, 600))
    assert "Within π" in drawn(lines_of(experiment, run)[0], 400)
    assert "wrong" not in drawn(lines_of(experiment, run, hidden=True)[0], 400)


@pytest.mark.parametrize("command", [["run", "--trials", "10.000"], ["sweep", "n=5..6"]])
def test_the_command_line_warns(wrong, capsys, command):
    line = [command[0], str(wrong), *command[1:]]
    assert main(line) == 0 and "Something is wrong" in capsys.readouterr().out
    assert main([*line, "--json"]) == 0
    out, err = capsys.readouterr()
    document = json.loads(out)
    assert list(document.get("points", [document])[0]["disagreements"]) == ["x"] and "Face" in err


def test_means_and_intervals():
    rare = chancelab.experiment("wirefly", life=20)
    wins, army = lines_of(rare, rare.simulate(10))[:2]
    assert (army.label, army.interval, army.reach) == ("Winning army (mean)", "no spread seen", "–")
    assert (wins.label, wins.interval, wins.reach) == ("You win", "0% to 28%", "≤ 28%")


def test_a_rare_event_and_the_bars_off_the_axis():
    dishes = chancelab.experiment("dishwasher", workers=2, dishes=16, threshold=15)
    run = dishes.simulate(10_000, 25)
    assert lines_of(dishes, run)[0].reach == "≤ 0.057%"
    axis = run["named_breaks"].histogram.axis
    assert (axis.low, axis.bars, axis.label(0), axis.label(16)) == (1, 15, "0", "16")
    ticks = [text for _, text in Bars.of("named_breaks", solved(dishes), run).ticks((-1, 17), 40)]
    assert ticks == [str(value) for value in range(17)]


SKY = 'Category("sky", names=["Sunny all day", "Fog", "Thunderstorms", "Hail", "Light showers", "Snow"])'


@pytest.mark.parametrize("unit", [120, 50, 20])
def test_a_category_is_never_labelled_with_its_place(unit, tmp_path, qapp):
    weather = chancelab.experiment(write_rules(tmp_path, "return trial.integer(0, 5)", measures=SKY))
    ticks, names = Bars.of("sky", solved(weather), None).ticks((0.4, 6.6), unit), weather.measures[0].names
    assert len(ticks) == 6 if unit > 20 else 0 < len(ticks) < 6
    assert all(names[round(x) - 1].startswith(text.rstrip("…")) and text[0].isalpha() for x, text in ticks)


def test_with_only_a_category_the_headline_is_a_chance_and_the_lesson_has_nothing_new(open_window, tmp_path):
    app = open_window()
    file = write_rules(tmp_path, "return trial.weighted([5, 1, 2, 1, 3, 1])", measures=SKY)
    app.lab.open_puzzle(chancelab.experiment(file).puzzle)
    app.until(lambda: app.session.settled)
    for _ in range(2):
        line = result_lines(app.lab, None)[0]
        assert (line.label, line.remark) == ("Sky: Sunny all day", "5/13")
        assert not app.session.capture().inquiry
        app.lab.ask('sky == "Fog"')
        assert app.session.capture().ask == ('sky == "Fog"',)
        app.press("Ctrl+Z")
        app.until(lambda: app.session.settled and not app.lab.inquiry)


def test_the_exact_distribution_also_names_a_bar_off_the_axis(tmp_path):
    path = write_rules(tmp_path, "return trial.integer(1, 6)", measures="Count('x', span=(2, 4))")
    bars = Bars.of("x", solved(chancelab.experiment(path)), None)
    assert [bars.label(column.slot) for column in bars.columns] == ["1", "2", "3", "4", "over 4"]


def test_a_game_that_cannot_be_lost_is_certain_from_the_start():
    assert set(chancelab.experiment("spin-game", p21=0.3, p22=0.7).replay(1, 2, outlook=True).outlook) == {1}


def test_a_mean_without_proven_bounds_is_not_given(tmp_path):
    body = "x = 1\nwhile trial.chance(0.5):\n    x += 1\nreturn x == 1, x, x * x"
    measures = "YesNo('one'), Count('x'), Count('square')"
    solution = solved(chancelab.experiment(write_rules(tmp_path, body, "", measures)))
    assert {name: exact.mean for name, exact in solution.exact.items()} == {"one": 0.5, "x": 2}
    assert "could change the mean" in solution.unsolved["square"]


def test_the_sidebar_speaks_of_labels_and_of_the_rules_in_force(open_window):
    app = open_window("risk")
    panel = app.window.sidebar.parameters
    app.set_parameter("attackers", "0")
    assert panel.controls["attackers"].problem.text().startswith("“Attacking armies” must be")
    app.lab.change(attack_sides=8)
    assert panel.presets.currentIndex() == -1
    panel.presets.setCurrentIndex(1)
    panel.presets.activated.emit(1)
    assert app.lab.experiment == chancelab.experiment("risk", rules="capital")


def test_the_odds_desk_never_runs_numbers_together(open_window):
    app = open_window("risk")
    app.press("Ctrl+K")
    app.settle()
    desk = app.window.tabs.currentWidget()
    paths = {"3 4": (3, 4), "3,4,1,10": (3, 4, 1, 10), "12/4": (12, 4), "1,200": (1200,), "1.000": (1000,)}
    for typed in ("3v4", "10000", *paths):
        desk.entry.defenders.setFocus()
        desk.entry.defenders.selectAll()
        for key in typed:
            QTest.keyClick(QApplication.focusWidget(), key)
        assert (" must " in desk.answer.accessibleDescription()) == (typed not in paths), typed
        assert typed not in paths or desk.fight.now.path.held == paths[typed]
    assert app.lab.experiment.params["defenders"] == 1000
