"""The Count tab."""

from fractions import Fraction

from support.pictures import inked_share, render, text_faults
from support.puzzle_files import RESOURCES

from chancelab.runners.count.walk import Budget
from chancelab_gui.tabs.count import tab as count_tab


def counted(app):
    app.lab.set_view(tab="count")
    app.settle()
    tab = app.window.tabs.tab("count")
    for figure in tab.figures():
        image, texts = render(figure.paint, figure.size)
        assert not text_faults(texts, figure.size) and inked_share(image) > 0.01
    return tab


def test_a_finite_game_gives_fractions_beside_the_solver_and_a_table(open_window):
    app = open_window("risk-round")
    tab = counted(app)
    assert tab.heading.text().startswith("100%") and tab.status.text().startswith("Complete")
    assert all(line.agrees for line in tab.answers.lines) and not tab.more.isEnabled()
    (figure,) = (each for each in tab.figures() if each.view == "count")
    fractions = figure.table().column("fraction")
    assert {str(Fraction(n, 7776)) for n in (2275, 2611, 2890)} <= set(fractions)
    tab.plot.setFocus()
    app.press("Right")
    assert tab.reading.text().split(" = ")[1] in fractions


def test_an_endless_game_gives_bounds_that_tighten_when_counted_for_longer(open_window):
    app = open_window("duel")
    tab = counted(app)
    low, high = tab.progress.counted["a_wins"].bounds
    assert low < Fraction(4613, 24973) < high < low + 1e-9 and "tolerance" in tab.status.text()
    app.click(tab.more)
    app.settle()
    closer = tab.progress.counted["a_wins"].bounds
    assert low < closer[0] < Fraction(4613, 24973) < closer[1] < high


def test_a_huge_game_stops_at_its_budget_or_when_asked(open_window, monkeypatch):
    monkeypatch.setattr(count_tab, "FIRST_BUDGET", Budget(0.3, 256, 1e-12))
    app = open_window()
    app.window.open_puzzle(str(RESOURCES / "examples" / "birthday.py"))
    app.until(lambda: app.lab.puzzle.id == "birthday")
    tab = counted(app)
    before = tab.progress.counted.unresolved
    assert "budget of 0.3 seconds" in tab.status.text()
    app.click(tab.more)
    app.click(tab.stop)
    assert not tab.counting and "tab" not in app.session.lanes.busy()
    assert 0 < tab.progress.counted.unresolved <= before


def test_continuous_draws_cannot_be_counted(open_window):
    app = open_window("malt-shop")
    tab = counted(app)
    assert tab.heading.text() == "This puzzle cannot be counted" and "continuous" in tab.status.text()
    assert not (app.notice or tab.figures() or tab.more.isEnabled())
