"""The count on show stays right when orders cross the engine's answers."""

import os
import time

import chancelab
from chancelab.workers import host


def test_a_batch_added_during_a_run_never_sets_the_tally_back(open_window):
    app = open_window()
    app.tally.run_to()
    app.until(lambda: app.tally.trials)
    time.sleep(0.2)  # The engine gets ahead of the snapshot on show.
    app.tally.add(10)
    app.settle()
    stopped_at = app.tally.trials
    assert app.tally.counted == stopped_at
    app.tally.add(10)
    app.settle()
    assert app.tally.trials == stopped_at + 10


def test_a_new_trial_is_not_counted_once_the_tally_has_been_cut_back(open_window):
    app = open_window()
    app.tally.run_to(100)
    app.settle()
    app.player.add_one()
    app.until(lambda: app.player.replay)
    app.tally.run_to(10)
    app.press("End")
    app.settle()
    assert (app.player.trial, app.tally.trials, app.play.stage.standing()) == (101, 10, "not in the tally")


def kill_the_engine_mid_exchange(app, monkeypatch):
    """The next exchange ends the engine's process. It is under way when this returns."""
    lane = app.session.lanes["engine"]
    request = lane.request

    def fatal(function, order, **handlers):
        assert function is host.attend
        monkeypatch.undo()
        request(os._exit, 9, **handlers)

    monkeypatch.setattr(lane, "request", fatal)
    app.tally.add(10)
    app.tally.wake()


def test_an_order_given_while_the_engine_dies_goes_to_the_next_engine(open_window, monkeypatch):
    app = open_window()
    app.tally.run_to(100)
    app.settle()
    kill_the_engine_mid_exchange(app, monkeypatch)
    app.tally.add(10)
    app.tally._timer.stop()
    app.tally.wake()
    app.settle()
    assert app.tally.run["winner"].histogram == chancelab.experiment("duel").simulate(120)["winner"].histogram


def test_the_tally_stays_on_show_while_a_new_engine_catches_up(open_window, monkeypatch):
    app = open_window()
    app.tally.run_to(100)
    app.settle()
    kill_the_engine_mid_exchange(app, monkeypatch)
    app.until(lambda: "stopped unexpectedly" in app.notice)
    shown = []
    app.tally.changed.connect(lambda: shown.append(app.tally.trials))
    app.tally.add(10)
    app.settle()
    assert min(shown) == 100 and shown[-1] == 110
