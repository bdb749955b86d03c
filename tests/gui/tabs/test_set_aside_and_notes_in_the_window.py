"""Trials set aside, and notes about the rules, in the window."""

from pathlib import Path

import pytest
from support.puzzle_files import marked_line, write_rules

from chancelab_gui.tabs.play import examples


def opened(open_window, path):
    app = open_window()
    app.window.open_puzzle(str(path))
    app.until(lambda: app.lab.puzzle.origin.file)
    app.settle()
    return app


def test_a_trial_set_aside_lands_in_no_bar_and_can_be_replayed(open_window, tmp_path):
    body = "die = trial.die()\ntrial.given(die >= game.least)  # here\nreturn die"
    path = write_rules(tmp_path, body, measures='Count("x")', parameters='Integer("least", 5, 1, 7)')
    app = opened(open_window, path)
    app.tally.run_to(3000)
    app.settle()
    run, plot = app.tally.run, app.play.histogram.plot
    assert app.play.results.lines[0].exact == "5.5" and not app.play.results.lines[0].wrong
    examples.show_another(app.session, dict(examples.offers(app.session))["A trial that was set aside"])
    app.until(lambda: app.player.replay and app.player.replay.rejected)
    app.until(lambda: plot.data.bars.rejected == run.rejected > 1800)
    assert sum(column.share for column in plot.data.bars.columns) == pytest.approx(1)
    assert plot.data.marked is None
    app.set_parameter("least", "7")
    app.until(lambda: f"line {marked_line(path)}: no trial can meet" in app.notice)
    app.set_parameter("least", "6")
    assert "no trial can meet" not in app.notice


def test_the_warning_points_to_the_note_on_rounding(open_window):
    app = opened(open_window, Path(__file__).parents[2] / "data" / "meaning" / "eight_stakes.py")
    app.tally.run_to(1000)
    app.settle()
    assert app.notice.count("eight_stakes.py, line 17: floating-point rounding") == 1
    app.until(lambda: app.play.results.lines[0].wrong)
    assert "note on rounding in line 17" in app.play.results.lines[0].wrong[0][1]
