"""Presentation mode, the clicker, and hiding the answer."""

import itertools
import math
import re

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QWidget

import chancelab
from chancelab import lessons
from chancelab.lessons import Lesson, Slide, View
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.features.lessons.sources import BUNDLED, Source, bundled_path
from chancelab_gui.features.present.clicker import TRIALS, stops
from chancelab_gui.state.notices import Notice


@pytest.fixture
def app(open_window):
    app = open_window()
    app.session.appearance.reduce_motion(True)
    return app


def click(app, key="PgDown"):
    app.press(key)
    if app.tally.paced:
        app.press(key)  # A second press hurries the run to its end.
    app.settle()
    return app.window.lessons.document.index, app.player.position, app.tally.trials, app.lab.hidden


def present(app):
    app.press("F5")
    app.until(lambda: app.window.presenter.screen.size() == app.window.screen().size())
    return app.window.presenter.screen


def teach(app, *slides):
    app.window.lessons.storage.take(Source(Lesson(slides=slides)))
    app.settle()


def test_f5_fills_the_screen_and_escape_brings_the_window_back(app):
    window, size = app.window, app.window.size()
    app.click(window.presenter.button)
    assert window.isFullScreen() and not window.sidebar.isVisible() and not window.menuBar().isVisible()
    assert window.minimumSizeHint().width() <= 1024 and window.minimumSizeHint().height() <= 768
    assert window.presenter.screen.heading.title == app.lab.statement.question
    positions = []
    for key in ("Space", "Right", "Left", "Up", "Down"):
        app.press(key)
        positions.append((app.player.position, app.player.playing))
    assert positions == [(1, False), (2, False), (1, False), (0, False), (1, False)]
    app.press("Esc")
    assert not window.isFullScreen() and window.size() == size and app.play.stage.isVisible()
    app.press("Space")
    assert app.player.playing


def test_the_strip_pops_up_for_the_mouse_and_the_keyboard(app):
    screen = present(app)
    assert screen.strip is None
    QTest.mouseMove(app.window.windowHandle(), QPoint(300, 400))
    strip = screen.strip
    app.type(strip.parameters.controls["p"].editor, "50%")
    app.click(strip.run)
    app.until(lambda: app.tally.trials)
    QTest.mouseMove(app.window.windowHandle(), QPoint(320, 420))
    app.click(strip.reset)
    assert (app.lab.experiment.params["p"], app.tally.goal) == (0.5, 0)
    app.press("PgDown")
    assert not strip.isVisible()
    reached = set()
    for _ in range(30):
        app.press("Tab")
        reached.add(QApplication.focusWidget())
    assert {strip.run, strip.reset, strip.leave} <= reached and all(map(strip.isAncestorOf, reached))
    app.click(strip.leave)
    assert not app.window.isFullScreen()


def test_a_real_coins_flips_can_be_entered_while_presenting(app):
    app.lab.open(chancelab.experiment("wirefly"), 1)
    app.settle()
    strip = present(app).pop_up()
    app.click(strip.tool_toggle)
    assert strip.tool.isVisible() and not strip.parameters.isVisible()
    app.click(strip.tool.tails)
    app.click(strip.tool.heads)
    app.until(lambda: app.player.scene and not app.player.trial and not app.player.playing)
    assert strip.tool.field.text() == "TH" and app.tally.trials == 0
    app.click(strip.tool_toggle)
    assert strip.parameters.isVisible() and not strip.tool.isVisible()


def test_messages_grow_for_the_class_and_shrink_afterwards(app):
    banner = app.window.banner
    app.session.notices.show(Notice("That is the end of the lesson."))
    usual = banner.size()
    screen = present(app)
    screen.setFixedSize(1440, 1080)
    assert banner.text.font().pixelSize() == 26 and banner.width() > 1.8 * usual.width()
    app.press("Esc")
    assert banner.text.font().pixelSize() == 13 and banner.size() == usual


def test_the_strip_stays_away_when_the_stage_is_clicked_and_then_replaced(app):
    screen = present(app)
    app.click(screen.stage)
    app.press("H")
    app.press("Ctrl+Tab")
    assert screen.strip is None and screen.hasFocus()


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080), (3840, 2160)])
def test_type_is_large_on_every_screen(app, size, monkeypatch):
    app.tally.run_to(1000)
    app.lab.set_guess("45%")
    present(app)
    app.window.resize(*size)
    app.settle()
    screen, heights, text = app.window.presenter.screen, {}, Canvas.text

    def measure(c, x, y, words, size=14, *args, **options):
        heights[words] = size * c.painter.transform().m22()
        return text(c, x, y, words, size, *args, **options)

    monkeypatch.setattr(Canvas, "text", measure)
    assert screen.grab().size().toTuple() == size
    assert heights["18.47%"] > size[1] / 18 and heights["45%"] > size[1] / 30
    assert heights[app.lab.statement.question] > size[1] / 25
    assert heights[app.player.replay.caption(0)] > size[1] / 40
    parts = [part.geometry() for part in (screen.heading, screen.stage, screen.numbers, screen.histogram)]
    assert all(map(screen.rect().contains, parts))
    assert not any(one.intersects(other) for one, other in itertools.combinations(parts, 2))


def test_a_long_trial_takes_few_presses_and_a_short_one_skips_nothing():
    assert stops(9) == list(range(10))
    for end in (13, 14, 80, 200_001):
        assert stops(end) == sorted(set(stops(end))) and len(stops(end)) < 8 and stops(end)[-1] == end


def test_the_clicker_steps_runs_reveals_goes_on_and_comes_back(app):
    assert chancelab.experiment("duel").replay(1, 1).end == 3
    teach(app, Slide("duel", step=0, hidden=True), Slide("duel", {"p": 0.5}, trials=10))
    app.press("F5")
    app.press("Q")
    app.type(QApplication.focusWidget(), "a half")
    assert [click(app) for _ in range(5)] == [
        (0, 1, 0, True),
        (0, 2, 0, True),
        (0, 3, 1, True),
        (0, 3, TRIALS, True),
        (0, 3, TRIALS, False),
    ]
    shown = app.window.presenter.screen.numbers.accessibleDescription()
    assert "exact 18.47%" in shown and "Our guess: a half" in shown
    assert click(app)[::2] == (1, 10) and not app.lab.guess
    assert click(app)[0] == 1 and "end of the lesson" in app.notice
    assert [click(app, "PgUp") for _ in range(3)] == [
        (0, 3, TRIALS, False),
        (0, 3, TRIALS, True),
        (0, 2, TRIALS, True),
    ]
    assert app.lab.guess == "a half"


def test_with_no_lesson_the_clicker_goes_on_to_the_explanation(app):
    for _ in range(4):
        click(app)
    assert app.tally.trials == TRIALS
    click(app)
    pages = app.window.tabs.currentWidget().page_count
    seen = [app.lab.view.page]
    for key in ["PgDown"] * pages + ["PgUp"] * pages:
        click(app, key)
        seen.append(app.lab.view.page)
    assert seen == [*range(1, pages + 1), *range(pages, 0, -1), 1] and app.lab.view.tab == "play"


def test_experiments_share_out_the_pages_and_keep_a_shared_secret(app):
    explain = [Slide("duel", view=View("explain", page=page)) for page in (2, 4)]
    teach(app, Slide("duel", hidden=True, trial=5), Slide("duel", hidden=True, trials=9), *explain)
    app.lab.set_guess("40%")
    assert click(app)[::3] == (1, True) and app.lab.guess == "40%"
    click(app)
    assert [(click(app)[0], app.lab.view.page) for _ in range(3)] == [(2, 2), (2, 3), (3, 4)]


def test_the_clicker_goes_through_guess_trial_run_and_exact_answer(app):
    ours = lessons.Observed("score_a", (0, 3), (20, 4))
    teach(
        app,
        Slide(
            "duel",
            step=0,
            exact_hidden=True,
            ask=("score_a >= 3",),
            observed=ours,
            view=View(measure="score_a"),
        ),
    )
    screen = present(app)
    click(app)
    field = screen.strip.guess.field
    assert field.hasFocus() and not screen.strip.geometry().intersects(screen.heading.geometry())
    QTest.keyClicks(field, "50%")
    while not app.player.at_end:
        click(app)
    assert (app.lab.guess, app.tally.trials, screen.histogram.data.bars.trials) == ("50%", 1, 1)
    click(app)
    line, bar = screen.numbers.lines[0], screen.histogram.data.bars.columns[0]
    assert (
        (line.label, line.exact) == ("A's score: at least 3", "?")
        and bar.trials > 79_000
        and math.isnan(bar.exact)
    )
    click(app)
    assert (
        screen.numbers.lines[0].exact == "20.00%"
        and screen.histogram.data.answer[-1].text == "our class: 4 of 24"
    )
    click(app, "PgUp")
    assert app.lab.exact_hidden and app.lab.guess == "50%"
    app.press("T"), app.press("Shift+A")
    assert screen.table.isVisible() and screen.strip.question.question.measure.hasFocus()


@pytest.mark.parametrize("name", BUNDLED)
def test_page_down_alone_carries_a_bundled_lesson(app, name):
    app.window.commands[f"lesson-{name}"].trigger()
    app.press("F5")
    slides, screen, shown = lessons.load(bundled_path(name)).slides, app.window.presenter.screen, []
    for _ in range(100):
        app.until(lambda: not app.player.loading and "explain" not in app.session.lanes.busy())
        if screen.heading.title not in shown:
            shown.append(screen.heading.title)
            assert app.lab.view.tab == slides[len(shown) - 1].view.tab
        app.press("PgDown")
        if app.notice:
            break
    assert shown == [slide.title for slide in slides] and app.notice == "That is the end of the lesson."


def everything_said(app, monkeypatch):
    """All that is painted, written, spoken or offered in a menu."""
    said, text = [app.window.windowTitle()], Canvas.text
    with monkeypatch.context() as patch:
        patch.setattr(Canvas, "text", lambda c, *a, **k: (said.append(a[2]), text(c, *a, **k))[1])
        if screen := app.window.presenter.screen:
            screen.board._draw()
        app.window.grab()
    for menu in app.window.findChildren(QMenu):
        menu.aboutToShow.emit()
    said += [action.text() for action in app.window.findChildren(QAction)]
    for widget in filter(QWidget.isVisible, app.window.findChildren(QWidget)):
        said += [widget.toolTip(), widget.accessibleName(), widget.accessibleDescription()]
        said += [getattr(widget, name)() for name in ("text", "toPlainText") if hasattr(widget, name)]
    return "\n".join(said)


@pytest.mark.parametrize("presenting", [False, True])
def test_nothing_gives_away_a_hidden_answer(app, presenting, monkeypatch):
    answers = re.compile(r"18\.[45]\d*%|56\.[01]\d*%|25\.[45]\d*%|4613|0\.857|Chance from here|SECRET")
    teach(app, Slide("duel", notes="SECRET", trials=200_000, step=0))
    if presenting:
        present(app)
    app.press("P")
    told = everything_said(app, monkeypatch)
    assert "18.47%" in told and "Chance from here" in told
    assert ("SECRET" in told) != presenting
    app.press("H")
    for _ in range(app.window.tabs.bar.count()):
        app.settle()
        assert not answers.findall(everything_said(app, monkeypatch))
        app.window.tabs.cycle(1)


def test_the_answer_is_revealed_beside_the_guess(app, monkeypatch):
    teach(app, Slide("duel", notes="It is 18.5%", hidden=True))
    panel, bar = app.window.lessons.panel, app.window.presenter.guess
    assert not panel.notes.toPlainText()
    app.click(panel.peek)
    assert panel.notes.toPlainText() == "It is 18.5%" and not app.window.isWindowModified()
    app.press("Q")
    QTest.keyClicks(bar.field, "<b>45%")
    app.click(bar.reveal)
    assert not bar.isVisible() and {"Our guess: <b>45%", "18.47%"} <= {
        *everything_said(app, monkeypatch).split("\n")
    }
    app.press("Space")
    assert app.player.playing


def test_the_notes_keep_the_page_keys(app):
    teach(app, Slide("duel", step=0))
    app.window.lessons.panel.notes.setFocus()
    app.press("PgDown")
    assert app.player.position == 0
    QTest.keyClick(app.window.lessons.panel.notes, Qt.Key.Key_Escape)
    app.press("PgDown")
    assert app.player.position == 1
