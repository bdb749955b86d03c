"""Questions, conditions, spread, two measures and the class's results, through the real controls."""

import math
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from support.driving import drag
from support.pictures import render, text_faults
from support.puzzle_files import write_rules

import chancelab
from chancelab import lessons
from chancelab.building import storing
from chancelab.building.design import Design, Record, Source, Step
from chancelab.lessons import Lesson, Observed
from chancelab_gui.drawing.plots.base import paint_chart
from chancelab_gui.drawing.plots.histogram import HistogramChart
from chancelab_gui.drawing.plots.two_way import TwoWayChart
from chancelab_gui.drawing.plots.two_way_data import TwoWayData


def filled(app, trials=1000, measure=""):
    app.lab.set_view(measure=measure)
    app.tally.run_to(trials)
    app.settle()
    return app


def at(plot, value):
    """The pixel of a value, low in the histogram."""
    chart = plot.chart
    return QPoint(round(chart.x(plot.data.bars.x_of(value))), round(chart.plot.bottom - 6))


def cell(plot, row, column):
    """The pixel of a row's and a column's slots. None is beside the table."""
    rows, columns = plot.chart.slots
    x = plot.chart.plot.x - 12 if column is None else plot.chart.x(columns.index(column) + 0.5)
    return x, plot.chart.plot.y - 8 if row is None else plot.chart.y(rows.index(row) + 0.5)


def outcomes(app, trials):
    return [app.lab.experiment.outcome(app.lab.seed, number) for number in range(1, trials + 1)]


def words(plot, size=(800, 390)):
    kind = HistogramChart if hasattr(plot.data, "bars") else TwoWayChart
    texts = render(partial(paint_chart, kind, plot.data), size)[1]
    assert not text_faults(texts, size)
    return " | ".join(text for text, _ in texts)


def test_a_drag_across_the_bars_is_answered_before_the_button_is_let_go(open_window):
    app = filled(open_window("risk"), 3000, "rounds")
    plot, rounds, answers = app.play.histogram.plot, [each["rounds"] for each in outcomes(app, 3000)], []
    chances = app.lab.experiment.exact()["rounds"].distribution

    def look():
        name = app.lab.asked.headline.name
        answers.append((name, app.tally.run[name].mean, app.lab.solution.exact[name].mean))

    drag(plot.viewport(), [at(plot, 8), at(plot, 9), at(plot, 10), at(plot, 40)], meanwhile=look)
    for answer, text, top in zip(
        answers, ("8 <= rounds <= 9", "8 <= rounds <= 10", "rounds >= 8"), (9, 10, 99), strict=True
    ):
        exact = pytest.approx(sum(p for value, p in chances.items() if 8 <= value <= top))
        assert answer == (text, sum(8 <= each <= top for each in rounds) / 3000, exact)
    app.settle()
    assert app.play.results.lines[0].label == "Rounds: at least 8" and app.tally.trials == 3000
    assert app.play.convergence.plot.data.points.mean[-1] == answers[-1][1] and app.player.trial == 1

    drag(plot.viewport(), [at(plot, 7.5), at(plot, 9), at(plot, 9.6)])
    assert (
        app.lab.asked.inquiry.questions == ("rounds >= 10",)
        and app.play.question.question.first.text() == "10"
    )
    app.click(plot.viewport(), at(plot, 11).x(), at(plot, 11).y())
    assert rounds[app.player.trial - 1] == 11


def test_a_threshold_inside_a_bar_is_not_rounded_to_its_edge(open_window):
    app = filled(open_window("malt-shop"), 5000)
    clause = app.play.question.question
    app.choose(clause.measure, "Minutes between arrivals")
    app.choose(clause.relation, "at most")
    app.type(clause.first, "7,321")
    assert app.lab.asked.inquiry.questions == ("gap <= 7321",)
    app.type(clause.first, "7.321")
    assert app.play.histogram.plot.data.answer[0].text.startswith("≈")
    app.settle()
    hits = sum(each["gap"] <= 7.321 for each in outcomes(app, 5000))
    assert f"{hits:,} of 5,000 trials" in words(app.play.histogram.plot)
    assert app.lab.solution.exact["gap <= 7.321"].mean == pytest.approx(1 - (1 - 7.321 / 30) ** 2)


def test_the_lead_asks_for_a_yes_or_for_a_no(open_window):
    app = open_window("duel")
    bar = app.play.question
    assert bar.lead.currentText() == "What is the chance of" and bar.question.relation.isHidden()
    app.choose(bar.lead, "What is the chance of not")
    app.choose(bar.condition.measure, "“Tie”")
    app.choose(bar.condition.relation, "is false")
    assert app.lab.asked.inquiry == (("not a_wins",), "not tie")
    app.choose(bar.lead, "What is the chance of")
    assert app.lab.asked.headline.name == "a_wins"


def test_the_average_given_that_the_territory_falls(open_window):
    app = filled(open_window("risk"))
    bar, kept = app.play.question, [each for each in outcomes(app, 1000) if each["conquered"]]
    app.choose(bar.lead, "What is the average of")
    app.choose(bar.question.measure, "Attackers left")
    app.choose(bar.condition.measure, "“The territory falls”")
    app.settle()
    assert app.play.results.lines[0].exact == "4.7432" and app.tally.run.kept == len(kept)
    assert app.tally.run["attackers_left"].mean == pytest.approx(
        np.mean([each["attackers_left"] for each in kept])
    )
    said = f"the {len(kept)} trials given “The territory falls”"
    assert said in words(app.play.histogram.plot) and said in app.play.results.accessibleDescription()
    app.player.show(app.tally.run.rejected_examples[0], math.inf)
    app.settle()
    assert app.player.standing == "set aside" and app.play.histogram.plot.data.marked is None

    app.set_parameter("attackers", "5")
    assert app.lab.asked == chancelab.experiment("risk", attackers=5).ask("attackers_left", given="conquered")
    app.press("Ctrl+Z"), app.press("Ctrl+Z")
    app.settle()
    assert app.lab.asked.inquiry == (("attackers_left",), "") and app.tally.run.kept == 1000
    app.click(bar.clear)
    assert (
        app.lab.asked is app.lab.experiment and bar.question.measure.currentText() == "“The territory falls”"
    )


def test_a_wrong_formula_stays_to_be_corrected(open_window):
    app = filled(open_window())
    app.press("F")
    field = app.play.question.question.formula
    app.type(field, "score_a > scor_b")
    assert "character 11" in app.notice and "'score_b'" in app.notice and field.cursorPosition() == 10
    assert field.text() == "score_a > scor_b" and not app.lab.asked.inquiry
    app.type(field, "score_a / score_b")
    app.settle()
    assert "divides by zero" in app.notice
    app.type(field, "score_a - score_b")
    app.settle()
    assert (app.tally.trials, app.lab.measure, app.notice) == (1000, "score_a - score_b", "")
    plot = app.play.histogram.plot
    drag(plot.viewport(), [at(plot, 1), at(plot, 4), at(plot, 99)])
    app.settle()
    assert (
        app.lab.measure == "score_a - score_b"
        and app.tally.run[app.lab.followed].mean == app.tally.run["a_wins"].mean
    )


def test_a_users_file_is_asked_in_its_workers(open_window, tmp_path):
    path = write_rules(
        tmp_path, "a, b = trial.die(), trial.die()\nreturn a + b, a", measures='Count("total"), Count("a")'
    )
    app = open_window()
    app.window.open_puzzle(str(path))
    app.until(lambda: app.lab.puzzle.origin.file)
    app.lab.ask("total >= 10", given="a == 6", table=("a", "total"))
    filled(app, 600)
    assert app.play.results.lines[0].exact == "50.00%" and app.lab.exact_table.at(6, 7) == pytest.approx(
        1 / 6
    )
    app.lab.set_view(tab="count")
    app.settle()
    assert "total >= 10" in app.window.tabs.currentWidget().figures()[0].title + str(
        app.window.tabs.currentWidget().progress.counted
    )
    app.window.open_puzzle("duel")
    assert not app.lab.asked.inquiry and app.lab.pair is None


def test_the_sweep_follows_the_question(open_window):
    app = open_window("risk-round")
    app.lab.ask(
        "defender_losses == 1",
        given="attacker_losses < 2",
        tab="sweep",
        sweep=("attack_dice=2..3",),
        sweep_trials=0,
    )
    app.settle()
    result = app.window.tabs.currentWidget().result
    assert result.points[(1,)].exact["defender_losses == 1"].mean == pytest.approx(2611 / (2611 + 2890))


def test_spread_dots_bars_and_zoom(open_window):
    app = filled(open_window(), 250, "score_a")
    plot, scores = app.play.histogram.plot, [each["score_a"] for each in outcomes(app, 250)]
    assert f"SD | {np.std(scores, ddof=1):.3f} | (1.677) | Median | 0 | (0)" in words(plot)
    for key in ("normal", "percentiles", "counts"):
        app.window.commands[key].trigger()
    assert plot.data.normal == pytest.approx((0.75, 1.677051)) and "| 100 |" in words(plot)
    app.press("D")
    dots = plot.chart.dots
    assert sorted(dots.trials.tolist()) == list(range(1, 251)) and len(plot._scatter.data) == 250
    for index in (7, 249):
        app.click(plot.viewport(), *dots.places[index])
        assert app.player.trial == dots.trials[index]
    app.press("D"), app.press("W")
    assert [each.trials for each in plot.data.bars.columns][:2] == [
        sum(a <= s <= a + 3 for s in scores) for a in (0, 6)
    ]
    assert plot.data.bars.columns[0].exact == pytest.approx(0.96)
    app.press("Shift+W")
    whole, place = plot.chart.x.unit, QPointF(at(plot, 3))
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(
        plot.viewport(), QWheelEvent(place, plot.mapToGlobal(place), QPoint(), QPoint(0, 240), *none)
    )
    assert plot.chart.x.unit > 1.5 * whole and app.lab.view.zoom[0] < 3 < app.lab.view.zoom[1]
    app.press("-"), app.press("-")
    assert (app.lab.view.zoom, app.lab.view.bar_width) == ((), 0)


def test_two_measures_together(open_window):
    app = filled(open_window("de-mere"))
    app.click(app.play.convergence.table)
    app.settle()
    card, trials = app.play.table, outcomes(app, 1000)
    plot, (down, across) = card.plot, app.lab.pair
    counts = Counter((each[down], each[across]) for each in trials)
    assert plot.data.cells[1:3, 1:3].tolist() == [
        [counts[row, column] for column in (0, 1)] for row in (0, 1)
    ]
    assert f"{counts[1, 0] + counts[1, 1]}" in words(plot).split(" | ") and "1,000" in words(plot)
    app.click(plot.viewport(), *cell(plot, 2, 1))
    assert (trials[app.player.trial - 1][down], trials[app.player.trial - 1][across]) == (1, 0)
    app.player.seek(0)
    card.ways["thousand"].trigger()
    both = (1 - (5 / 6) ** 4) * (1 - (35 / 36) ** 24)
    assert abs(plot.data.cells[2, 2] - 1000 * both) < 1 and plot.data.cells.sum() == 1000
    app.click(plot.viewport(), *cell(plot, 1, None))
    app.settle()
    assert app.lab.asked.inquiry.given == f"not {down}" and app.tally.run.kept == counts[0, 0] + counts[0, 1]
    plot.setFocus()
    app.press("Down"), app.press("Return")
    assert not app.lab.asked.inquiry
    app.click(card.close_button)
    assert app.play.convergence.isVisible() and not card.isVisible()


def test_amounts_make_a_heat_map_or_a_scatter_plot(open_window):
    app = filled(open_window("patrol"), 700)
    app.press("T")
    app.settle()
    plot = app.play.table.plot
    assert not plot.chart.is_table and plot.data.cells.sum() == 700 and not app.play.table.exact.isEnabled()
    assert "of 700 trials" in words(plot, (640, 420))
    row = plot.data.slots[0][3]
    app.play.table.ways["scatter"].trigger()
    x, y = plot.chart.dots.places[99]
    app.click(plot.viewport(), x, y)
    shown = outcomes(app, app.player.trial)[-1]
    for name, axis, slots, place in zip(
        app.lab.pair, plot.data.axes, plot.data.slots, plot.chart.value_at((x, y))[::-1], strict=True
    ):
        assert shown[name] == pytest.approx(
            axis.low + (place + slots[0] - 1) * axis.width, abs=axis.width / 2
        )
    app.player.seek(0)
    in_row = plot.data.cells[row].sum()
    app.click(plot.viewport(), *cell(plot, row, None))
    app.settle()
    assert app.tally.run.kept == in_row


def test_the_classs_results_stand_beside_the_simulation(open_window, tmp_path):
    app = filled(open_window(), 500, "score_a")
    before = app.tally.run["score_a"].histogram.counts
    app.press("K")
    dialog = app.dialog
    dialog.text.setPlainText("0\n3\nthree\n4")
    app.click(dialog.confirm)
    assert (
        dialog.isVisible()
        and "three" in dialog.problems.text()
        and "4 cannot happen" in dialog.problems.text()
    )
    (sheet := tmp_path / "class.csv").write_bytes(
        "Score;Count\r\n0;15\r\n3,0;5\r\n;\r\n6;4\r\n".encode("utf-16")
    )
    dialog.load(str(sheet))
    dialog.guesses.setText("1 2 2")
    app.click(dialog.confirm)
    assert app.lab.observed == Observed("score_a", (0, 3, 6), (15, 5, 4), guesses=(1, 2, 2))
    app.lab.ask("score_a >= 6")
    app.settle()
    plot = app.play.histogram.plot
    assert plot.data.ours[1:4] == (15, 5, 4) and app.tally.run["score_a"].histogram.counts == before
    assert "Chance alone gives 4 or more in 1% of classes." in words(plot) and plot.data.guesses == (1, 2, 2)
    tables = {each.view: each.table() for each in app.play.figures() if each.table}
    assert tables["histogram"].column("Our class")[:3] == [15, 5, 4]
    assert tables["results"].column("Our class")[0] == 4 / 24

    saved = lessons.loads(lessons.dumps(Lesson(slides=[app.session.capture()]))).slides[0]
    app.window.open_puzzle("risk"), app.window.open_puzzle("duel")
    assert app.lab.observed == saved.observed and app.lab.asked.inquiry == saved.inquiry
    said = words(filled(app, 500, "score_a").play.histogram.plot)
    later = open_window("buses")
    later.session.restore(saved, saved.experiment())
    later.settle()
    assert words(later.play.histogram.plot) == said


def test_the_classs_results_for_a_formula_wait_while_the_tally_is_refilled(open_window):
    app, formula = filled(open_window("duel"), 500), "score_a * score_b"
    app.lab.ask(formula)
    app.lab.set_view(measure=formula)
    app.lab.set_observed(Observed(formula, (0, 6), (3, 1)))
    assert app.tally.refilling and formula not in app.tally.run.measures
    tables = {each.view: each.table() for each in app.play.figures() if each.table}
    assert tables["results"].column("Our class")[0] == 1.5
    app.settle()
    assert app.tally.trials == 500 and "Our class: " in words(app.play.histogram.plot)


def test_only_the_exact_answer_can_be_hidden(open_window):
    app = filled(open_window(), 1000, "score_a")
    app.lab.ask("score_a >= 3", table=("tie", "score_a"), table_exact=True, normal=True, percentiles=True)
    app.settle()
    app.press("P"), app.press("Shift+H")
    app.lab.set_guess("30%, 50")
    plot, line = app.play.histogram.plot, app.play.results.lines[0]
    assert line.exact == "?" and line.estimate.endswith("%") and plot.data.bars.trials == 1000
    assert all(math.isnan(each.exact) for bars in (plot.data.bars, plot.data.ghost) for each in bars.columns)
    assert "exact" not in words(plot) + words(app.play.table.plot) and "1.677" not in words(plot)
    assert app.play.convergence.plot.data.exact is None and app.play.convergence.plot.data.guesses == (
        0.3,
        0.5,
    )
    tables = [each.table() for each in app.play.figures() if each.table]
    assert len(tables) == 5 and not any("exact" in str(each).lower() for each in tables)
    app.lab.set_view(tab="explain")
    assert app.window.tabs.currentWidget() is app.window.tabs.veil
    app.press("Shift+H")
    assert app.play.results.lines[0].exact == "20.00%"


@pytest.mark.parametrize("size", [(1010, 540), (1280, 720)])
def test_the_longest_sentence_fits_the_window(open_window, size):
    app = filled(open_window("deli-queue"), 20)
    app.window.resize(*size)
    app.lab.ask(
        "100.5 <= max_visit_seconds <= 2000", given="mean_visit_seconds < 10 or mean_visit_seconds > 900"
    )
    app.lab.set_view(measure="max_visit_seconds", table=("max_queue", "mean_queue"))
    app.settle()
    bar = app.play.question
    assert (app.window.width(), app.window.height()) == size and bar.isVisible()
    parts = [
        each
        for clause in (bar.question, bar.condition)
        for each in (clause.measure, clause.relation, clause.first, clause.second)
    ]
    QApplication.processEvents()
    boxes = [QRect(each.mapTo(bar, QPoint()), each.size()) for each in (bar.lead, *parts, bar.clear)]
    assert all(map(bar.rect().contains, boxes)) and not any(
        a.intersects(b) for a, b in combinations(boxes, 2)
    )
    assert bar.question.measure.width() > 100 < bar.condition.measure.width()
    for plot in (app.play.histogram.plot, app.play.table.plot):
        words(plot, (plot.width(), plot.height()))


def test_results_that_break_the_condition_are_named_and_not_judged(open_window):
    app = filled(open_window("wirefly"), 300, "wireflies")
    app.lab.ask("2 <= wireflies <= 5", given="wins")
    app.settle()
    app.press("K")
    dialog = app.dialog
    dialog.text.setPlainText("2\n2\n3\nLoss\nloss\n4")
    app.qtbot.waitUntil(lambda: "0 cannot happen" in dialog.problems.text())
    assert "Enter only those given “You win”." in dialog.how.text()
    app.click(dialog.confirm)
    assert app.lab.observed == Observed("wireflies", (0, 2, 3, 4), (2, 2, 1, 1), "wins")
    said = words(app.play.histogram.plot)
    assert "0 cannot happen, given “You win”." in said and "Chance alone" not in said


@pytest.mark.parametrize(
    ("puzzle", "measure", "typed"), [("duel", "", "30% 50 0.25"), ("malt-shop", "gap", "30% 50 25%")]
)
def test_guesses_at_the_chance_are_marked_on_its_plot(open_window, puzzle, measure, typed):
    app = filled(open_window(puzzle), 100, measure)
    app.lab.ask(f"{measure} <= 12" if measure else "score_a > score_b")
    app.press("K")
    app.dialog.guesses.setText(typed)
    app.click(app.dialog.confirm)
    app.settle()
    assert app.play.convergence.plot.data.guesses == (0.3, 0.5, 0.25)
    assert not app.play.histogram.plot.data.guesses
    app.press("K")
    assert app.dialog.guesses.text() == typed
    app.dialog.reject()


def test_a_typed_number_is_entered_by_a_click_elsewhere(open_window):
    app = filled(open_window("risk"), 100, "rounds")
    app.lab.ask("rounds <= 45")
    field, window = app.play.question.question.first, app.window
    field.setFocus(), field.selectAll()
    app.qtbot.keyClicks(field, "12")
    adder = app.play.run_controls.adders[2]
    QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=adder.mapTo(window, QPoint(9, 9)))
    app.settle()
    assert app.lab.asked.headline.name == "rounds <= 12" and app.tally.trials == 1100


def test_mistakes_are_told_in_the_words_on_the_screen(open_window):
    app = open_window("risk")
    app.lab.ask("rounds <= 45")
    clause = app.play.question.question
    app.type(clause.first, "abc")
    assert "needs a number here" in app.notice
    app.press("F")
    app.type(clause.formula, "Attackers left > 3")
    assert "“Attackers left” is written attackers_left." in app.notice


def test_hiding_the_answer_hides_how_many_were_set_aside(open_window):
    app = filled(open_window("risk"), 200)
    app.lab.ask(given="conquered")
    app.settle()
    assert "set aside" in app.play.run_controls.rate.text()
    app.press("H")
    assert not any("set aside" in each.note for each in app.play.figures())
    assert app.play.run_controls.rate.text().startswith("from seed")


def test_the_trials_come_back_after_a_question_that_they_cannot_answer(open_window):
    app = filled(open_window("risk"), 200)
    app.lab.ask("attackers_left / defenders_left")
    app.until(lambda: app.play.run_controls.count.text() == "No answer")
    assert "divides by zero" in app.notice
    app.press("Shift+F")
    app.settle()
    assert app.play.run_controls.count.text() == "200 trials"


def test_a_short_window_gives_the_question_bars_room_back(open_window):
    app = open_window("risk")
    app.window.resize(1100, 600)
    app.until(app.play.question.isHidden)
    app.press("Shift+A")
    assert app.play.question.isVisible()
    app.click(app.play.question.dismiss)
    assert app.play.question.isHidden()


def test_values_far_apart_make_a_table_without_its_empty_rows(qapp):
    prizes = Design(
        "Prizes",
        sources=(Source("spinner", "0 70%, 5 25%, 100 5%"),),
        steps=(Step("draw", 1, "2"),),
        records=(Record("total"), Record("highest")),
    )
    exact = chancelab.experiment(storing.ref_of(prizes)).two_way("highest", "total")
    exact = replace(exact, cells=exact.cells.astype(float))
    data = TwoWayData(exact=exact, labels=("Total prize money won at the fair", "Total"))
    texts = render(partial(paint_chart, partial(TwoWayChart, interactive=True), data), (440, 180))[1]
    assert {"49%", "35%", "105", "200"} <= {text.replace(".0", "") for text, _ in texts}
    assert not text_faults(texts, (440, 180))
