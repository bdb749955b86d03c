"""The Explain, Sweep and Rules in code tabs."""

import inspect
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from support.pictures import render, text_faults
from support.puzzle_files import write_rules

import chancelab
from chancelab.sweep import Sweep, sweepable
from chancelab_gui.drawing.plots.base import paint_chart
from chancelab_gui.drawing.plots.sweep import SweepChart
from chancelab_gui.tabs.sweep.ranges import usual_values


def open_tab(app, key):
    app.lab.set_view(tab=key)
    app.settle()
    return app.window.tabs.tab(key)


def test_explain_steps_through_pages_with_the_current_numbers(open_window):
    app = open_window("risk")
    tab = open_tab(app, "explain")
    assert tab.page_count > 3 and not tab.back.isEnabled()
    app.press("Right")
    app.click(tab.next)
    assert app.lab.view.page == 3 and tab.view.accessibleDescription().startswith(tab.pages[2].title)
    assert app.player.position == 0
    before = [page.formulas for page in tab.pages]
    app.set_parameter("attackers", "17")
    app.settle()
    assert [page.formulas for page in tab.pages] != before and tab.number == 3


def test_a_sweep_fills_in_and_a_click_opens_that_point(open_window):
    app = open_window("wirefly")
    tab = open_tab(app, "sweep")
    series = tab.result.series["wins"]
    assert tab.result.done and series.exact[:2] == pytest.approx([1, 0.6833158263472942])
    assert np.abs(series.mean - series.exact).max() < 0.025
    plot = tab.plot
    for width, advises in ((440, False), (900, True)):
        chart = partial(paint_chart, partial(SweepChart, interactive=True), plot.data)
        texts = render(chart, (width, 300))[1]
        assert plot.data.heading in [text for text, _ in texts] and not text_faults(texts, (width, 300))
        assert any("click a point" in text for text, _ in texts) == advises
    app.click(plot.viewport(), plot.chart.x(3), plot.chart.plot.cy)
    app.settle()
    assert (app.lab.view.tab, app.lab.experiment.params["life"]) == ("play", 3)
    assert app.tally.run["wins"].mean == series.mean[2]


def test_two_ranges_give_a_map_or_curves_and_measures_overlay(open_window):
    app = open_window("risk")
    app.lab.set_view(sweep=("attackers=1..4", "defenders=1..3"), sweep_trials=0)
    tab = open_tab(app, "sweep")
    assert tab.plot.data.is_map and tab.result.series["conquered"].exact[0, 0] == pytest.approx(15 / 36)
    tab.plot.setFocus()
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Right):
        QTest.keyClick(tab.plot, key)
    assert tab.plot.accessibleDescription().startswith("Attacking armies: 2; Defending armies: 1")
    app.type(tab.rows[1].values, "1,3")
    app.click(tab.chips["rounds"])
    app.settle()
    assert len(tab.plot.data.curves()) == 4 and len(tab.figures()[0].table().rows) == 8


def test_bare_rules_get_a_question_and_no_controls_for_a_sweep(open_window, tmp_path):
    app = open_window(write_rules(tmp_path, "return trial.die()"))
    assert "What is the average of" in app.window.header.words.text()
    tab = open_tab(app, "sweep")
    assert tab.controls.isHidden() and "PARAMETERS" in tab.plot.data.hint


def test_only_the_ready_made_sweep_on_show_is_lit(open_window):
    app = open_window("risk-campaign")
    app.lab.set_view(sweep_trials=0)
    tab = open_tab(app, "sweep")
    assert [each.isChecked() for each in tab.presets] == [True, False]
    app.click(tab.presets[1])
    assert [each.isChecked() for each in tab.presets] == [False, True]


def test_a_sweeps_figure_names_its_measure_and_gives_a_chance_its_own_scale(open_window):
    app = open_window("risk")
    app.lab.set_view(sweep=("attackers=1..30", "defenders=5,10"), sweep_trials=0)
    tab = open_tab(app, "sweep")

    def words():
        return {text for text, _ in render(tab.figures()[0].paint, (860, 480))[1]}

    assert {"The territory falls", "Defending armies: 5", "100%"} <= words()
    app.click(tab.chips["attackers_left"])
    assert {"20", "50%", "100%"} <= words()


@pytest.mark.parametrize(
    ("text", "reason"), [("9..2", "empty"), ("0..1e9", "life” must be"), ("x", "not a number")]
)
def test_a_bad_range_is_refused_and_the_plot_stays(open_window, text, reason):
    app = open_window("wirefly")
    app.lab.set_view(sweep_trials=0)
    tab = open_tab(app, "sweep")
    kept = tab.result
    app.type(tab.rows[0].values, text)
    assert reason in tab.problem.text() and tab.problem.isVisible() and tab.result is kept


def test_a_long_sweep_can_be_stopped_and_ends_when_the_tab_is_left(open_window):
    app = open_window("risk")
    app.lab.set_view(tab="sweep", sweep=("attackers=1..50",), sweep_trials=10**9)
    tab = app.window.tabs.tab("sweep")
    app.until(lambda: tab.result.progress > 0.2)
    app.click(tab.stop)
    app.settle()
    assert not tab.result.done
    app.click(tab.stop)
    assert not app.session.settled
    open_tab(app, "play")


def test_a_pinned_sweep_stays_as_a_ghost(open_window):
    app = open_window("wirefly")
    app.lab.set_view(sweep_trials=0)
    tab = open_tab(app, "sweep")
    app.press("P")
    app.set_parameter("heads", "70%")
    app.settle()
    (ghost,), (curve,) = tab.plot.data.ghost, tab.plot.data.curves()
    assert ghost.series.exact[1] == pytest.approx(0.6833158263472942) != curve.series.exact[1]

    slide = app.session.capture()
    app = open_window()
    app.session.restore(slide, slide.experiment())
    app.settle()
    (reopened,) = app.window.tabs.tab("sweep").plot.data.ghost
    assert reopened.series.exact == pytest.approx(ghost.series.exact)


@pytest.mark.parametrize("puzzle", chancelab.puzzles())
def test_every_parameter_has_a_usual_range_that_can_be_swept(puzzle):
    experiment = chancelab.experiment(puzzle)
    for parameter in sweepable(experiment.puzzle):
        sweep = Sweep.of(experiment, f"{parameter.name}={usual_values(experiment, parameter.name)}")
        assert 2 <= sweep.size <= 70, parameter.name


def test_the_rules_tab_shows_the_function_that_runs(open_window):
    app = open_window("wirefly")
    tab = open_tab(app, "rules")
    assert inspect.getsource(app.lab.puzzle.play) in tab.code.toPlainText()
    app.window.open_puzzle("duel")
    app.settle()
    assert inspect.getsource(app.lab.puzzle.play) in tab.code.toPlainText()
