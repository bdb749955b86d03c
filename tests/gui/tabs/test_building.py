"""Building experiments through the real controls."""

import gc
import itertools
import weakref
from fractions import Fraction
from math import comb

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QScrollArea
from support.building import Builder
from support.puzzle_files import write_rules

import chancelab
from chancelab import lessons
from chancelab.disk.folders import puzzle_folder
from chancelab_gui.cli import main

SCORES = [25, 31, 28, 34, 29, 33, 22, 27, 24, 30, 26, 21]


@pytest.fixture
def builder(open_window):
    return Builder(open_window())


def listed(app, group):
    return [entry.title for entry in app.window.sidebar.library.entries if entry.group == group]


def test_a_new_experiment_works_at_once(open_window):
    app = open_window()
    (link,) = (
        b
        for b in app.window.sidebar.findChildren(type(app.window.sidebar.new_seed))
        if "experiment" in b.text()
    )
    app.click(link)
    builder = Builder(app, new=False)
    assert app.lab.view.tab == "build" and app.player.playing
    assert builder.answer == 1 - Fraction(2, 5) * Fraction(1, 4)
    assert builder.tab.answer.words[1:] == ("90.00%", "exact, 9 of 10 hands")


def test_keeping_on_drawing_records_the_draws_as_the_count_would_be_fixed(builder):
    builder.set("steps", 1, kind="Keep drawing")
    assert builder.answer == Fraction(3, 2)


def test_the_marbles_from_nothing(builder):
    builder.set("sources", 1, holds="5 red, 3 blue, 2 green")
    builder.set("steps", 1, count="4")
    builder.add("records")
    builder.set("records", 2, kind="the number of different kinds", name="Colours")
    builder.ask("Reds", "at least", "3")
    assert builder.answer == Fraction(comb(5, 3) * 5 + comb(5, 4), comb(10, 4))
    assert builder.tab.answer.words[2] == "exact, 11/42: 55 of 210 hands"
    assert builder.app.lab.statement.story == (
        "A bag holds 5 red, 3 blue and 2 green. Draw 4 from the bag, without putting back."
    )
    builder.app.until(lambda: builder.app.player.replay)
    builder.app.player.seek(5)
    drawn = [step.name for step in builder.app.player.replay.steps]
    assert [row.note.text() for row in builder.form.rows["records"]] == [
        str(drawn.count("red")),
        str(len(set(drawn))),
    ]


def test_the_screening_test_from_nothing(builder):
    app = builder.app
    builder.set("sources", 1, kind="A spinner", holds="ill 1%, well")
    builder.set("steps", 1, count="1")
    for number, holds in ((2, "positive 90%, negative"), (3, "positive 9%, negative")):
        builder.add("spinner")
        builder.set("sources", number, holds=holds)
    builder.add("steps")
    builder.set("steps", 2, kind="If", relation="ill", source="spinner 2", otherwise="from spinner 3")
    builder.set("records", 1, kind="whether any is", relation="ill")
    builder.add("records")
    builder.set("records", 2, kind="whether any is", relation="positive")
    builder.ask("“Ill”")
    app.click(builder.form.question.unfold)
    assert app.lab.asked.inquiry.given == "positive" and not builder.complaints
    assert builder.answer == Fraction(90, 90 + 99 * 9)


def test_two_groups_from_nothing_with_a_pasted_table(builder):
    app = builder.app
    builder.set("sources", 1, kind="My data")
    rows = "".join(f"{a}\t{b}\n" for a, b in zip(SCORES[:6], SCORES[6:], strict=True))
    QGuiApplication.clipboard().setText(f"Coached\tOthers\n{rows}")
    builder.row("sources", 1).controls["holds"].setFocus()
    app.press("Ctrl+V")
    app.choose(app.dialog.columns, "All columns together")
    assert app.dialog.found.text().startswith("12 values, from 21 to 34")
    app.click(app.dialog.confirm)
    builder.set("steps", 1, kind="Shuffle")
    builder.set("records", 1, kind="the mean", step="in group 1")
    builder.add("records")
    builder.set("records", 2, kind="the mean", step="in group 2")
    builder.add("records")
    builder.set("records", 3, kind="a formula", name="Difference")
    builder.set("records", 3, formula="Mean 1 - Mean 2")
    builder.ask("Difference", "at least", "5")
    as_far = sum(2 * sum(first) - sum(SCORES) >= 30 for first in itertools.combinations(SCORES, 6))
    assert not builder.complaints and builder.answer == Fraction(as_far, comb(12, 6))


def test_an_impossible_sentence_says_so_in_place_and_loses_nothing(builder):
    app = builder.app
    builder.set("sources", 1, holds="5 red, 3 blue")
    before = app.lab.experiment
    builder.set("steps", 1, count="9")
    assert "holds only 8" in builder.complaints["steps", 1] and app.lab.experiment is before
    assert builder.row("steps", 1).controls["count"].property("invalid") and builder.tab.waiting.isVisible()
    app.pick_puzzle("Weighted dice duel")
    app.pick_puzzle("My experiment")
    builder = Builder(app, new=False)
    assert builder.row("steps", 1).controls["count"].text() == "9" and builder.complaints
    builder.set("sources", 1, holds="5 red, 5 blue")
    builder.ask("Reds", "exactly", "5")
    assert not builder.complaints and builder.answer == Fraction(1, 2)

    builder.set("sources", 1, kind="A die", holds="1-6")
    builder.set("steps", 1, kind="Keep drawing", relation="exactly", value="7")
    assert list(builder.complaints) == [("steps", 1)] and "never" in builder.complaints["steps", 1]


def test_a_remembered_flaw_does_not_keep_its_sentence_alive(builder):
    builder.set("sources", 1, holds="6-")
    assert builder.complaints
    app, row = builder.app, weakref.ref(builder.row("sources", 1))
    builder.tab = builder.form = None
    app.pick_puzzle("Weighted dice duel")
    app.settle()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert row() is None


def test_names_are_followed_while_they_are_typed(builder):
    builder.add("records")
    builder.set("records", 2, kind="how many are", relation="blue")
    field = builder.row("sources", 1).controls["holds"]
    field.setFocus()
    field.selectAll()
    for key in "4 cat, 1 dog":
        QTest.keyClicks(field, key)
        builder.app.until(lambda: not field.is_ahead)
    assert [each.value for each in builder.bench.design.records] == ["cat", "dog"]
    assert field.hasFocus() and field.cursorPosition() == len(field.text())
    builder.set("records", 1, name="Pets")
    assert builder.app.lab.asked.inquiry.questions == ("pets >= 1",) and builder.answer == 1
    builder.app.press("Ctrl+Z")
    builder.app.press("Ctrl+Z")
    assert field.text() == "3 red, 2 blue" and builder.answer == Fraction(9, 10)
    builder.app.press("Ctrl+Shift+Z")
    assert field.text() == "4 cat, 1 dog"


def test_a_number_becomes_a_slider_that_the_sentence_follows(builder):
    app = builder.app
    builder.slide("sources", 1, "(blue)")
    puzzle = app.lab.puzzle
    app.set_parameter("blue", "7")
    assert builder.row("sources", 1).controls["holds"].text() == "3 red, 7 blue"
    assert builder.answer == 1 - Fraction(comb(7, 2), comb(10, 2))
    builder.set("sources", 1, holds="3 red, 4 blue")
    assert app.lab.puzzle is puzzle and app.lab.experiment.params["blue"] == 4
    builder.slide("sources", 1, "Change")
    app.dialog.name.setText("Others")
    app.dialog.high.setText("none")
    app.dialog.accept()
    assert "not a number" in app.dialog.problem.text()
    app.dialog.high.setText("30")
    app.dialog.accept()
    assert [(p.name, p.default, p.high) for p in app.lab.puzzle.parameters] == [("others", 4, 30)]


def test_a_prize_becomes_a_slider_and_what_looked_for_it_follows(builder):
    app = builder.app
    builder.set("sources", 1, kind="A spinner", holds="0 70%, 5 25%, 100 5%")
    builder.set("records", 1, kind="how many are", relation="100", name="Jackpots")
    builder.add("records")
    builder.slide("sources", 1, "the 100 (slice value)")
    builder.slide("sources", 1, "(chance of 5)")
    app.set_parameter("slice_value", "40")
    assert builder.row("sources", 1).controls["holds"].text() == "0 70%, 5 25%, 40"
    assert builder.row("records", 1).controls["relation"].currentText() == "slice value"
    builder.ask("Total", "at least", "80")
    assert builder.answer == Fraction(1, 20) ** 2
    app.set_parameter("slice_value", "5")
    builder.ask("Jackpots", "exactly", "2")
    assert not builder.complaints and builder.answer == Fraction(3, 10) ** 2
    builder.set("sources", 1, holds="1 10%, 0 60%, 5 25%, 7")
    assert not builder.complaints and builder.answer == Fraction(1, 20) ** 2
    assert dict(app.lab.experiment.params) == {"chance_of_5": Fraction(1, 4), "slice_value": 7}
    builder.slide("sources", 1, "“Slice value”")
    app.click(app.dialog.fix)
    assert builder.row("records", 1).controls["relation"].currentText() == "7" and not builder.complaints


def test_the_questions_number_becomes_a_slider_and_a_number_again(builder):
    app = builder.app
    builder.slide("question", 0, "the 1")
    assert [(p.name, p.default, p.low, p.high) for p in app.lab.puzzle.parameters] == [("threshold", 1, 0, 2)]
    banner = app.window.banner
    assert banner.isVisible() and banner.geometry().bottom() < builder.tab.mapTo(app.window, QPoint()).y()
    app.set_parameter("threshold", "2")
    assert builder.answer == Fraction(3, 10)
    builder.slide("question", 0, "Change")
    app.dialog.name.setText("Wanted")
    app.dialog.accept()
    assert app.lab.asked.headline.name == "reds >= wanted" and builder.answer == Fraction(3, 10)
    builder.set("records", 1, name="Wanted")
    app.until(builder.form.problem.isVisible)
    assert "“Wanted” is taken" in builder.form.problem.text()
    app.press("Ctrl+Z")
    builder.slide("question", 0, "Change")
    app.click(app.dialog.fix)
    assert app.lab.asked.headline.name == "reds >= 2" and not app.lab.puzzle.parameters


def test_the_last_of_some_words_is_answered_with_a_chance_through_further_edits(builder):
    builder.set("records", 1, kind="the last draw")
    assert builder.answer == Fraction(3, 5)
    builder.set("sources", 1, holds="1 green, 3 gold")
    assert builder.answer == Fraction(1, 4) and not builder.complaints


def test_both_ends_of_a_range_become_sliders(builder):
    app = builder.app
    builder.set("sources", 1, kind="A die", holds="1-6")
    builder.set("records", 1, kind="the total")
    builder.slide("sources", 1, "(sides)")
    builder.slide("sources", 1, "(lowest number)")
    app.set_parameter("sides", "8")
    app.set_parameter("lowest_number", "5")
    builder.ask("Total", "at least", "15")
    assert builder.answer == Fraction(3, 16)
    assert builder.row("sources", 1).controls["holds"].text() == "5-8"
    assert app.lab.statement.story.startswith("A die shows the numbers 5 to 8.")


def test_the_shelf_opens_in_the_builder_and_an_edit_leaves_it_whole(open_window):
    app = open_window()
    app.pick_puzzle("Marbles from a bag")
    builder = Builder(app, new=False)
    assert builder.answer == Fraction(11, 42)
    builder.set("steps", 1, put_back="putting each back")
    assert builder.answer == Fraction(5, 16) and "putting each back" in app.lab.statement.story
    assert listed(app, "Not kept yet") == ["Marbles from a bag"]
    app.press("Ctrl+Z")
    assert app.lab.puzzle is chancelab.puzzles()["marbles"] and not listed(app, "Not kept yet")


def test_it_is_kept_under_my_puzzles_where_commands_find_it(builder, capsys):
    app = builder.app
    builder.set("steps", 1, count="3")
    app.click(builder.tab.keep)
    app.dialog.title.setText('Three: "of" five')
    app.dialog.accept()
    assert listed(app, "My puzzles") == ['Three: "of" five'] and not listed(app, "Not kept yet")
    assert builder.tab.keep.text() == "Kept" and not builder.tab.keep.isEnabled()
    builder.set("steps", 1, count="1")
    app.click(builder.tab.keep)
    assert [path.name for path in puzzle_folder().iterdir()] == ["three_of_five.experiment"]
    assert main(["exact", "three-of-five"]) == 0 and "3/5" in capsys.readouterr().out
    builder.set("steps", 1, count="2")
    app.click(builder.tab.discard)
    assert builder.row("steps", 1).controls["count"].text() == "1" and not listed(app, "Not kept yet")


def test_what_is_not_kept_is_still_there_after_a_restart(start):
    builder = Builder(start("duel"))
    builder.set("sources", 1, holds="9 red, 1 blue")
    builder.app.pick_puzzle("Weighted dice duel")
    app = start()
    app.pick_puzzle("My experiment")
    assert "9 red" in app.lab.statement.story


def test_a_figure_carries_the_whole_experiment(builder, start, tmp_path):
    app = builder.app
    builder.set("sources", 1, holds='3 "{a} <b>", 2 it\'s')
    slide = app.session.capture()
    lessons.save(lessons.Lesson(slides=(slide, slide)), tmp_path / "two.toml")
    assert (tmp_path / "two.toml").read_text(encoding="utf-8").count("[[built]]") == 1
    assert (
        main(["export", str(tmp_path / "two.toml"), "--view", "stage", "-o", str(tmp_path / "stage.png")])
        == 0
    )
    other = start(tmp_path / "stage.png")
    other.until(lambda: other.lab.puzzle is app.lab.puzzle)
    assert other.lab.asked == app.lab.asked and not QApplication.activeModalWidget()


def test_tab_meets_every_control_in_the_order_of_reading(builder):
    builder.add("die")
    builder.add("steps")
    builder.set("steps", 2, kind="Keep drawing")
    wanted = [
        each for rows in builder.form.rows.values() for row in rows for each in row.stops if each.isVisible()
    ]
    wanted[0].setFocus()
    met = []
    while builder.form.isAncestorOf(focused := QApplication.focusWidget()):
        met.append(focused)
        QTest.keyClick(focused, Qt.Key.Key_Tab)
    assert [each for each in met if each in wanted] == wanted
    assert {*builder.form.adders.values(), builder.form.question.lead} <= set(met)
    assert all(each.accessibleName() or each.text() for each in met)


def test_ten_thousand_values_come_from_a_csv_file(builder, tmp_path):
    values = [Fraction(37 * n % 1000, 10) for n in range(10_000)]
    lines = (f"{n};{float(value)}".replace(".", ",") for n, value in enumerate(values, 1))
    (tmp_path / "data.csv").write_text("Pupil;Height\n" + "\n".join(lines), encoding="utf-16")
    builder.set("sources", 1, kind="My data")
    builder.app.click(builder.row("sources", 1).controls["data"])
    builder.app.dialog.open_file(str(tmp_path / "data.csv"))
    builder.app.click(builder.app.dialog.confirm)
    builder.set("steps", 1, count="1")
    builder.set("records", 1, kind="the mean")
    assert builder.answer == sum(values) / 10_000


def test_the_last_trial_is_not_asked_about_measures_that_it_lacks(builder):
    app = builder.app
    app.until(lambda: app.player.replay)
    app.player.seek(app.player.replay.end)
    builder.set("sources", 0, holds="2 green, 1 white")
    app.settle()
    assert not app.notice and app.player.replay.measures.keys() == {m.name for m in app.lab.puzzle.measures}


@pytest.mark.parametrize("arriving", ["puzzle", "lesson"])
def test_a_file_on_its_way_waits_for_the_dialog_about_what_is_on_show(builder, tmp_path, qtbot, arriving):
    app = builder.app
    if arriving == "puzzle":
        path, lane = write_rules(tmp_path, "return 1"), app.session.lanes["loader"]
    else:
        path, lane = tmp_path / "long.toml", app.session.lanes["lessons"]
        slide = lessons.Slide.of(chancelab.experiment("duel"), notes="Look. " * 500)
        lessons.save(lessons.Lesson("Long", [slide] * 12), path)
    app.window.lessons.storage.open(path)
    app.click(builder.tab.keep)
    qtbot.waitUntil(lambda: bool(lane._answers) or not lane.busy, timeout=30_000)
    qtbot.wait(20)
    assert app.session.workbench.is_open and lane.silence == 0
    app.dialog.title.setText("Mine")
    app.dialog.accept()
    assert listed(app, "My puzzles") == ["Mine"]
    qtbot.waitUntil(lambda: not app.session.workbench.is_open)
    assert app.lab.puzzle.entry.ref == (str(path) if arriving == "puzzle" else "duel")


def test_the_sentences_wrap_alike_whether_or_not_they_scroll(builder):
    """Otherwise wrapping and the scroll bar could undo each other without end, which crashes Qt."""
    window, widths, scrolls = builder.app.window, set(), set()
    builder.add("spinner"), builder.add("steps"), builder.add("records")
    bar = builder.tab.findChild(QScrollArea).verticalScrollBar()
    for height in (600, 640, 680):
        for more in (0, 1):
            window.resize(1400, height + more * bar.maximum())
            QTest.qWait(20)
            widths.add(builder.form.width()), scrolls.add(bar.maximum() > 0)
    assert scrolls == {True, False} and len(widths) == 1
