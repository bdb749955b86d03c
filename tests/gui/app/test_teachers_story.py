"""The window, from picking a puzzle to replaying a trial from a bar."""

import math

import pytest
from support.truth import assert_within_error

import chancelab
from chancelab.parsing import MAX_TRIALS
from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.library import exhibit_of


def test_a_teacher_walks_through_a_trial_runs_and_replays_a_rare_bar(open_window):
    app = open_window(seed=7)
    transport, controls = app.play.transport, app.play.run_controls
    app.pick_puzzle("RISK: a battle")
    app.settle()
    battle = chancelab.experiment("risk")
    assert (
        app.lab.experiment == battle and battle.statement.question in app.window.header.words.accessibleName()
    )
    assert app.play.results.lines[0].exact == "56.76%"
    assert "Run" in app.play.histogram.plot.data.hint

    first = battle.replay(7, 1)
    for position in (1, 2):
        app.click(transport.step)
        app.settle()
        assert app.play.stage.accessibleDescription() == first.caption(position)
    app.click(transport.back)
    app.settle()
    assert (app.player.position, app.tally.trials) == (1, 0)
    app.click(transport.end)
    assert app.play.flight.isVisible()
    app.settle()
    assert app.tally.trials == 1 and app.tally.run["margin"].mean == first.measures["margin"]

    app.click(controls.run)
    app.until(lambda: app.tally.trials >= 10)
    assert app.tally.paced and controls.run.text() == "Pause"
    app.click(controls.full_speed)
    app.until(lambda: app.tally.trials > 1_000_000)
    app.click(controls.run)
    app.settle()
    run = app.tally.run
    assert controls.count.text() == f"{run.trials:,} trials"
    assert run["margin"].histogram == battle.simulate(run.trials, 7)["margin"].histogram
    assert_within_error(run["conquered"], 0.5675928721351307)

    plot, shown = app.play.histogram.plot, []
    for _ in range(2):
        app.click(
            plot.viewport(), plot.chart.x(plot.data.bars.x_of(-10)), plot.chart.plot.y + 5
        )  # Far above the bar itself.
        app.until(lambda: app.player.replay)
        assert app.player.replay.measures["defenders_left"] == 10 and app.player.playing
        shown.append(app.player.trial)
    assert shown[0] < shown[1] and app.play.stage.standing() == "in the tally"
    assert app.tally.trials == run.trials


def test_only_the_next_new_trial_is_counted(open_window):
    app = open_window()
    app.click(app.play.run_controls.adders[1])
    app.settle()
    assert (app.tally.trials, app.player.trial, app.player.position) == (10, 1, 0)
    app.press("1")
    app.until(lambda: app.player.replay)
    assert (app.player.trial, app.tally.trials, app.play.stage.standing()) == (11, 10, "new")
    app.press("N")  # Skipping counts it.
    app.press("End")
    app.settle()
    assert (app.player.trial, app.tally.trials) == (12, 12)

    app.press("G")
    app.type(app.dialog.field, "4,711")
    app.press("End")
    app.settle()
    assert app.player.replay.measures == chancelab.experiment("duel").replay(1, 4711).measures
    assert (app.tally.trials, app.play.stage.standing()) == (12, "not in the tally")


def test_play_goes_on_trial_after_trial(open_window):
    app = open_window()
    app.player.set_speed(8.0)
    app.press("A")
    app.until(lambda: app.tally.trials >= 2)
    app.press("Space")
    app.settle()
    assert app.tally.trials in (app.player.trial, app.player.trial - 1)


def test_the_scrubber_settles_on_a_step(open_window):
    app = open_window("risk")
    scrubber = app.play.transport.scrubber
    app.click(scrubber, scrubber.width() / 2, 20)
    assert (
        app.player.position == round(app.player.position) == pytest.approx(app.player.replay.end / 2, abs=2)
    )


@pytest.mark.parametrize("text", ["1e3", "1,000", "1_000"])
def test_exactly_that_many_trials_are_run(open_window, text):
    app = open_window()
    app.tally.run_to(5000)
    app.settle()
    app.type(app.play.run_controls.exactly, text)
    app.settle()
    assert app.tally.run["score_a"].histogram == app.lab.experiment.simulate(1000)["score_a"].histogram


def test_a_number_that_the_engine_has_already_passed_is_still_met_exactly(open_window):
    app = open_window()
    app.tally.run_to()
    app.until(lambda: app.tally.trials > 1_000_000)
    wanted = app.tally.trials + 1
    app.type(app.play.run_controls.exactly, str(wanted))
    app.settle()
    assert app.tally.trials == wanted


def test_a_bar_is_not_called_certain_while_a_sliver_lies_off_the_axis(open_window):
    app = open_window("risk", attackers=200, defenders=50)
    app.lab.set_view(measure="defenders_left")
    assert app.play.histogram.plot.data.bars.describe(0, False) == ["0", "exact: >99.9999%"]


def test_a_game_given_up_at_once_is_not_called_impossible(qapp):
    experiment = chancelab.experiment("wirefly", life=200)
    assert experiment.exact()["wins"].mean > 0
    assert Scene(exhibit_of(experiment.puzzle).stage, experiment.replay(1, 1, outlook=True)).chance(0) == ""


def test_a_rare_events_estimate_is_drawn_on_its_own_scale(open_window):
    app = open_window()
    app.lab.open(chancelab.experiment("wirefly", life=12), 1)
    app.tally.run_to(200_000)
    app.settle()
    plot = app.play.convergence.plot
    app.until(lambda: plot.data.points and plot.data.points.trials[-1] == 200_000)
    plot.grab()
    assert plot.chart.y.low < plot.data.exact < plot.chart.y.high < 10 * plot.data.exact < 0.01


def test_the_library_ends_on_a_whole_row(open_window):
    app = open_window()
    rows = app.window.sidebar.library.list
    for height in (700, 731, 777):
        app.window.resize(1280, height)
        app.settle()
        assert rows.viewport().height() % rows.sizeHintForRow(0) == 0


def test_a_change_updates_the_answer_and_starts_a_fresh_tally(open_window):
    app = open_window()
    app.tally.run_to()
    app.until(lambda: app.tally.trials)
    app.set_parameter("p", "1/2")
    assert app.tally.trials == 0 and not app.tally.running
    app.settle()
    assert app.lab.solution.exact["a_wins"].mean == pytest.approx(1 - 0.5 * 1.045 / (1 - 0.25 * 0.027))
    app.type(app.window.sidebar.seed, "99")
    app.press("3")
    app.settle()
    assert app.tally.run["winner"].histogram == app.lab.experiment.simulate(1000, 99)["winner"].histogram


@pytest.mark.parametrize("text", ["1", "-0.1", "nan", "often"])
def test_a_bad_entry_is_explained_and_nothing_is_lost(open_window, text):
    app = open_window()
    app.press("2")
    app.settle()
    app.set_parameter("p", text)
    control = app.window.sidebar.parameters.controls["p"]
    assert (
        control.problem.isVisible()
        and "“A's chance of it” must be a probability from 0 to 0.999" in control.problem.text()
    )
    assert (control.editor.text(), app.tally.trials) == (text, 10)
    app.set_parameter("p", "20%")
    assert not control.problem.isVisible() and app.tally.trials == 10


def test_a_conflicting_value_waits_for_the_other_parameter(open_window):
    app = open_window()
    app.set_parameter("a", "8")
    assert "at most “Sides on each die”" in app.window.sidebar.parameters.controls["a"].problem.text()
    app.click(app.window.sidebar.parameters.more)
    app.set_parameter("sides", "10")
    assert (app.lab.experiment.params["a"], app.lab.experiment.params["sides"]) == (8, 10)


def test_no_snapshot_of_an_earlier_experiment_is_ever_shown(open_window):
    app = open_window()
    stale = []

    def check():
        run = app.tally.run
        if run is not None and {name: e.histogram.axis for name, e in run.items()} != app.lab.experiment.axes:
            stale.append(run)

    app.tally.changed.connect(check)
    for puzzle in ("wirefly", "risk", "duel", "risk", "wirefly"):
        app.tally.run_to(MAX_TRIALS)
        app.until(lambda: app.tally.trials)
        app.window.open_puzzle(puzzle)
    app.tally.add(10)
    app.settle()
    assert not stale and app.tally.trials == 10


def test_show_me_offers_a_win_a_loss_and_the_extreme(open_window):
    app = open_window("wirefly")
    app.tally.run_to(100_000)
    app.settle()
    menu = app.play.histogram.menu
    menu.aboutToShow.emit()
    measures = []
    for action in menu.actions():
        action.trigger()
        app.until(lambda: app.player.replay)
        measures.append(app.player.replay.measures)
    assert [each["wins"] for each in measures] == [1, 0, 1]
    assert measures[2]["wireflies"] == app.tally.run["wireflies"].highest.value


def test_the_views_of_the_histogram(open_window):
    app = open_window()
    app.session.appearance.reduce_motion(True)
    app.tally.run_to(10_000)
    app.lab.set_view(measure="score_a")
    app.settle()
    plot = app.play.histogram.plot
    assert plot.data.bars.describe(1, False)[::2] == ["3", "exact: 16.00%"]
    shares = app.tally.run["score_a"].histogram.shares
    app.press("C")
    assert plot.bar_top(2)[1] == pytest.approx(plot.chart.y(shares[1] + shares[2]))
    app.press("C")
    app.press("L")
    assert plot.bar_top(3)[1] == pytest.approx(plot.chart.y(math.log10(shares[3])))


def test_a_pinned_result_stays_while_the_parameters_change(open_window):
    app = open_window("risk")
    app.press("P")
    app.set_parameter("attackers", "12")
    app.settle()
    assert app.play.histogram.plot.data.ghost_label == "attackers=10"
    assert app.play.convergence.plot.data.ghost_exact == pytest.approx(0.5675928721351307)
    app.window.open_puzzle("duel")
    assert app.play.histogram.plot.data.ghost is None


def test_a_killed_worker_is_reported_and_the_app_lives_on(open_window):
    app = open_window()
    app.tally.run_to()
    app.until(lambda: app.tally.trials)
    kept = app.tally.trials
    app.session.lanes["engine"].worker._process.kill()
    app.until(lambda: app.notice or app.tally.trials > kept + 10**8)
    assert "stopped unexpectedly" in app.notice and app.tally.trials >= kept
    kept = app.tally.trials
    app.tally.add(10)
    app.settle()
    assert app.tally.trials == kept + 10
