"""A mistake in a puzzle file never costs the window."""

import os
import subprocess
import sys

import pytest
from support import tasks
from support.puzzle_files import marked_line

import chancelab
from chancelab_gui.state import tally_machine, watchdog

SPIN = """
import os, pathlib
def spin(flood=False, deaf=False):
    pathlib.Path(__file__).with_name(f"{os.getpid()}.pid").touch()
    while True:
        if flood:
            print("again")
        if deaf:
            pow(7, 10**10)
"""
BOUNDED = 'Count("x", limits=(0, 9))'
SOLVED = SPIN + "def solve(params):\n    return {}\n"


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE_SECONDS", 0.5)
    monkeypatch.setattr(watchdog, "COMPILING_SECONDS", 0.5)
    monkeypatch.setattr(watchdog, "_LOOK_MS", 50)


def exists(pid):
    if sys.platform == "win32":
        return str(pid) in subprocess.check_output(["tasklist", "/FI", f"PID eq {pid}"], text=True)
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def spinning(file):
    """The processes that have entered the endless loop and still exist."""
    return [pid for path in file.parent.glob("*.pid") if exists(pid := int(path.stem))]


def assert_all_stop_and_the_window_lives(app, file):
    app.until(lambda: not spinning(file))
    app.settle()
    assert not spinning(file) and not app.session.watchdog.overdue and not app.session.watchdog.busy
    app.window.open_puzzle("wirefly")
    app.until(lambda: app.player.replay)


def test_a_failure_in_mid_run_offers_its_trial_whose_replay_ends_in_the_error(open_rules):
    app, file = open_rules(
        """
        face = trial.die(500)
        trial.show(f"Face {face}.")
        return np.zeros(499)[face - 1]  # here
        """,
        top="import numpy as np",
    )
    with pytest.raises(chancelab.RulesError) as raised:
        for number in range(1, 100_000):
            chancelab.experiment(file).outcome(1, number)
    number = raised.value.trial
    app.until(lambda: app.lab.puzzle.id == "rules")
    app.tally.run_to(100_000)
    app.until(lambda: f"rules.py, line {marked_line(file)}, trial {number:,}: an index" in app.notice)
    assert app.tally.trials == number - 1
    assert app.window.banner.action.text() == f"Replay trial {number:,}"
    app.click(app.window.banner.action)
    app.until(lambda: app.player.replay and app.player.replay.trial == number)
    replay = app.player.replay
    assert [replay.caption(at) for at in (1, 2)] == ["The 500-sided die shows 500.", "Face 500."]
    assert replay.end == 3 and replay.failure.line == marked_line(file)
    app.press("End")
    app.settle()
    assert "fail" in app.play.stage.accessibleDescription() and app.tally.trials == number - 1


@pytest.mark.parametrize(
    "body, top, words",
    [
        ("return 1 // 0  # here", "", "trial 1: something is divided by zero"),
        ("return 1", "def prepare(params):\n    return [][0]  # here", "an index is outside"),
        ("return random.random()  # here", "import random", "takes randomness from random"),
    ],
)
def test_a_mistake_met_at_once_is_explained_with_its_line(open_rules, body, top, words):
    app, file = open_rules(body, top=top)
    app.until(lambda: words in app.notice)
    app.settle()
    assert f"rules.py, line {marked_line(file)}" in app.notice and app.tally.trials == 0
    assert app.window.grab()


@pytest.mark.parametrize(
    "body, parts, way",
    [
        ("return 1", {"top": SPIN + "spin()"}, "Esc"),
        ("return 1", {"top": SPIN + "spin(flood=True)"}, "switch"),
        ("return 1", {"top": SPIN + "def prepare(params):\n    spin()"}, "Pause"),
        ("return spin(flood=True)", {"top": SPIN}, "Esc"),
        ("return spin(deaf=True)", {"top": SPIN}, "switch"),
        ("return spin() if trial.die(200) == 1 else 1", {"top": SPIN}, "Pause"),
        ("return spin() if trial.die(20) == 1 else 1", {"top": SOLVED, "measures": BOUNDED}, "Esc"),
    ],
    ids=["import", "printing import", "prepare", "printing replay", "one huge sum", "pilot", "warm-up"],
)
def test_an_endless_loop_is_announced_and_can_be_stopped(open_rules, monkeypatch, body, parts, way):
    if parts["top"] == SOLVED:
        monkeypatch.setattr(tally_machine, "WARM_UP_SECONDS", 0.25)
    app, file = open_rules(body, **parts)
    app.until(lambda: spinning(file) and "still running" in app.play.stage.accessibleDescription())
    if way == "Esc":
        app.press("Esc")
    elif way == "Pause":
        assert app.play.transport.play.text() == "Pause"
        app.click(app.play.transport.play)
    else:
        app.pick_puzzle("RISK: one throw")
    assert way == "switch" or "stopped" in app.notice
    assert_all_stop_and_the_window_lives(app, file)


def test_a_compiled_loop_in_mid_run_is_stopped_by_pause_and_the_tally_stays(open_rules):
    body = "x = trial.die(200_000)\nwhile x < 3:\n    x = x * x % 3\nreturn 1"
    app, _ = open_rules(body, top="def solve(params):\n    return {}", measures=BOUNDED)
    app.until(lambda: app.lab.puzzle.id == "rules")
    app.tally.run_to()
    app.until(lambda: app.tally.trials > 1000 and app.session.watchdog.overdue)
    app.click(app.play.run_controls.run)
    app.settle()
    busy = []
    app.session.lanes["engine"].request(
        tasks.threads_in_the_rules, on_value=busy.append, on_error=busy.append
    )
    app.until(lambda: busy)
    assert busy == [[]]
    assert app.tally.trials > 1000 and not app.session.watchdog.busy


@pytest.mark.parametrize("tab", ["sweep", "count"])
def test_an_endless_loop_under_another_tab_is_announced_and_stopped(open_rules, tab):
    # Only a sweep reaches another n, and only counting is sure to meet the rare chance.
    body = "return spin() if game.n > 1 or trial.chance(1e-12) else 1"
    app, file = open_rules(body, top=SOLVED, measures=BOUNDED, parameters='Integer("n", 1, 1, 2)')
    app.until(lambda: app.lab.puzzle.id == "rules")
    app.lab.set_view(tab=tab, sweep=("n=2,1",))
    app.until(lambda: spinning(file) and "still running" in app.notice)
    app.press("Esc")
    assert app.window.tabs.tab(tab).stop.text() != "Stop" or not app.window.tabs.tab(tab).stop.isEnabled()
    app.lab.set_view(tab="play")
    assert_all_stop_and_the_window_lives(app, file)


@pytest.mark.parametrize("way", ["Esc", "Stop"])
def test_a_sweep_that_sticks_in_a_late_trial_is_announced_and_stopped(open_rules, way):
    # A continuous draw, or working out the exact answer would meet the loop before any trial did.
    body = "return spin() if game.n > 1 and trial.uniform() < 2e-5 else 1"
    app, file = open_rules(body, top=SOLVED, measures=BOUNDED, parameters='Integer("n", 1, 1, 2)')
    app.until(lambda: app.lab.puzzle.id == "rules")
    app.lab.set_view(tab="sweep", sweep=("n=2,1",), sweep_trials=10**7)
    tab = app.window.tabs.tab("sweep")
    app.until(lambda: spinning(file) and "still running" in app.notice)
    assert tab.result.points[0,].trials > 0
    app.press("Esc") if way == "Esc" else app.click(tab.stop)
    app.until(lambda: not app.session.watchdog.overdue)
    assert_all_stop_and_the_window_lives(app, file)


def test_escape_stops_the_rules_wherever_the_keyboard_is(open_rules):
    app, file = open_rules("return spin()", top=SPIN)
    for widget in (app.play.histogram.plot, app.play.run_controls.exactly, app.window.sidebar.library.list):
        app.until(lambda: spinning(file) and app.session.watchdog.overdue)
        widget.setFocus()
        app.press("Esc")
        assert not app.session.watchdog.busy
        app.until(lambda: not spinning(file))
        app.click(app.play.transport.play)


def test_an_endless_loop_of_draws_ends_as_an_unfinished_trial(open_rules):
    app, _ = open_rules("while True:\n    trial.coin()", top="DRAW_CAP = 3000")
    app.until(lambda: app.lab.puzzle.id == "rules" and app.player.replay)
    app.press("End")
    assert "Unfinished" in app.play.stage.accessibleDescription()


def test_a_crash_of_the_worker_is_reported_and_the_next_trial_plays(open_rules):
    app, _ = open_rules(
        "return os._exit(3) if game.crash else 1", top="import os", parameters='Flag("crash", True)'
    )
    app.until(lambda: "stopped unexpectedly (exit status 3)" in app.notice)
    app.lab.change(crash=False)
    app.until(lambda: app.player.replay)
    assert app.player.replay.measures == {"x": 1}


def test_rules_that_do_not_compile_run_with_a_note_and_a_conflict_is_shown(open_rules):
    top = """
    from fractions import Fraction
    def check(params):
        if params.n == 3:
            raise ParameterError("n must not be three.")
    """
    app, file = open_rules(
        "return float(Fraction(game.n, 2))  # here", top=top, parameters='Integer("n", 1, 1, 5)'
    )
    app.until(lambda: app.lab.puzzle.id == "rules")
    app.tally.run_to()
    app.until(lambda: f"line {marked_line(file)}, cannot be compiled" in app.notice)
    app.until(lambda: app.tally.trials > 100)
    assert app.tally.run["x"].mean == 0.5
    engine = app.session.lanes["engine"].worker.pid
    app.set_parameter("n", "3")
    app.until(lambda: app.notice == app.play.stage.accessibleDescription() == "“N” must not be three.")
    app.until(lambda: not exists(engine))
    app.set_parameter("n", "4")
    app.until(lambda: app.player.replay)
    assert app.player.replay.measures == {"x": 2}
