"""The odds desk, the tables of one throw and a campaign's territories, in the real window."""

from fractions import Fraction

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from support.pictures import explain_pages, render, text_faults
from support.risk import BruteForce, battle, marched, marginal
from support.truth import share_tolerance

import chancelab
from chancelab.library.featured._risk_panels import Result, desk_answers, map_window
from chancelab_gui.app.launch import launch
from chancelab_gui.app.request import read_request
from chancelab_gui.drawing.kit import Box
from chancelab_gui.library.featured.risk.desk.figures import chart_of
from chancelab_gui.library.featured.risk_campaign.passing import Route
from chancelab_gui.state.settings import Settings


def keys(app, text):
    """Each key goes wherever the keyboard is by then, with no pause for events."""
    for key in text.split():
        app.press(key)


def desk_at(app, typed):
    keys(app, f"Ctrl+K {typed}")
    app.settle()
    return app.window.tabs.currentWidget()


def panel(app, key):
    app.lab.set_view(tab=key)
    app.settle()
    return app.window.tabs.currentWidget()


def said(picture):
    return picture.accessibleDescription()


def armies(app):
    return app.lab.experiment.params["attackers"], app.lab.experiment.params["defenders"]


def drawn(figure):
    texts = render(figure.paint, figure.size)[1]
    assert not text_faults(texts, figure.size), figure.view
    return [text for text, _ in texts]


def test_one_shortcut_reaches_the_odds_and_loses_no_key(open_window):
    app = open_window("duel")
    app.window.sidebar.seed.setFocus()
    desk = desk_at(app, "1 2 Tab 9")
    assert app.lab.experiment == battle(12, 9) and app.tally.trials == 0
    assert f"falls: {1 - BruteForce(battle().values, float).failure(12, 9):.2%}" in said(desk.answer)
    assert app.window.sidebar.parameters.controls["attackers"].editor.text() == "12"

    keys(app, "Ctrl+K 1 0 Tab 7")
    assert not said(desk.answer), "an answer to the battle before"
    app.settle()
    assert "79.98%" in said(desk.answer) and "80% takes 11 " in said(desk.details)
    assert "✓ 50%" in (texts := drawn(desk.figures()[0])) and "✓ 80%" not in texts

    desk_at(app, "2 0 0 Tab 5 0")
    assert "2.7e-22" in said(desk.answer) and "100%" not in said(desk.answer)
    app.set_parameter("defenders", "3")
    assert desk.entry.defenders.text() == "3"


def test_the_shortcut_reveals_a_hidden_answer(open_window):
    app = open_window("risk")
    app.lab.set_hidden(True)
    desk_at(app, "1 2 Tab 3")
    assert armies(app) == (12, 3) and app.tally.trials == 0


def test_the_shortcut_leaves_a_presentation(open_window):
    app = open_window("duel")
    app.window.presenter.enter()
    desk_at(app, "4 Tab 2")
    assert app.window.presenter.screen is None and armies(app) == (4, 2)


def test_an_entry_that_is_no_battle_hides_the_answers(open_window):
    app = open_window("risk")
    desk = desk_at(app, "Backspace")
    assert said(desk.answer) == "Type the number of attackers that can fight." and not said(desk.details)
    keys(app, "0 Tab 4 D")
    assert "from 1 to 5,000" in said(desk.answer) and armies(app) == (10, 10)
    desk_at(app, "6")
    assert armies(app) == (6, 4) and "falls" in said(desk.answer)


def test_losses_run_to_the_end_of_the_battle_and_back(open_window):
    app = open_window("risk")
    desk = desk_at(app, "6 Tab 4")
    keys(app, "A E")
    app.click(desk.entry.losses[0, 2])
    assert armies(app) == (4, 1) and not desk.entry.losses[0, 2].isEnabled()
    keys(app, "D")
    app.settle()
    assert said(desk.answer).startswith("Conquered, with 4 attackers left")
    left = marginal(BruteForce(battle().values, float).endings(6, 4), lambda a, d, rounds: a)
    assert f"worse for the defender: {left[4] + left[5] + left[6]:.2%}" in said(desk.luck)
    assert not any(button.isEnabled() for button in desk.entry.losses.values())

    keys(app, "U Shift+A Shift+A")
    assert said(desk.answer).startswith("Held, with 1 defender left")
    keys(app, "Ctrl+Z U U U U U")
    assert armies(app) == (6, 4) and not desk.entry.undo.isEnabled() and not desk.result[0].text()


def test_how_unlucky_was_a_typed_result(open_window):
    app = open_window("risk")
    desk = desk_at(app, "1 Tab 1")
    app.type(desk.result[1], "1")
    app.settle()
    assert "worse for the attacker: 58.33%" in said(desk.luck)
    app.type(desk.result[1], "0")
    assert "not how this battle can end" in said(desk.luck)


def test_luck_follows_the_losses(open_window):
    app = open_window("risk")
    desk = desk_at(app, "2 3 Tab 1 7")
    keys(app, "Shift+A Shift+A E Shift+A Shift+A Shift+A")
    app.settle()
    assert armies(app) == (12, 16) and "worse for the attacker: 0.49%" in said(desk.luck)
    keys(app, "A")
    app.settle()
    assert "No round ends just there" in said(desk.luck)


def test_a_path_is_typed_fought_and_taken_back(open_window):
    app = open_window("risk")
    desk = desk_at(app, "7 Tab")
    QTest.keyClicks(desk.entry.defenders, "2 3c 1")
    app.settle()
    campaign = chancelab.experiment(
        "risk-campaign", attackers=7, territories=[2, 3, 1], own_rules="2:capital"
    )
    assert app.lab.experiment == campaign and app.window.tabs.currentWidget() is desk
    assert desk.entry.defenders.text() == "2 3c 1" and desk.entry.defenders.hasFocus()
    ends = marched(7, [(2, {}), (3, {"defence_dice": 3}), (1, {})], float)
    past = [sum(chance for end, chance in ends.items() if end[0] > place) for place in range(3)]
    assert f"Every territory falls: {past[2]:.2%}" in said(desk.answer)
    assert f"Territory 2 (capital): {past[1]:.2%}" in said(desk.path)
    figures = {figure.view: figure for figure in desk.figures()}
    assert figures["odds-path"].table().column("Gets past") == pytest.approx(past)
    assert {row[:2]: row[2] for row in figures["odds-map"].table().rows}[7, 2] == pytest.approx(past[2])
    assert all(map(drawn, figures.values()))

    keys(app, "Shift+D")
    app.settle()
    assert app.lab.experiment == campaign.changed(attackers=6, territories=[3, 1], own_rules="1:capital")
    assert (desk.entry.attackers.text(), desk.entry.defenders.text()) == ("6", "3c 1")
    assert f"exactly that result: {2890 / 7776:.2%}" in said(desk.luck).lower()
    keys(app, "Shift+A Shift+A A Shift+D D")
    assert "Too few are left" in said(desk.answer)
    keys(app, "U U U U U U")
    assert app.lab.experiment == campaign
    assert desk_at(app, "") is desk and app.lab.experiment == campaign
    desk_at(app, "5 Tab 4")
    assert app.lab.experiment == battle(5, 4) and not desk.path.isVisible()


def test_a_long_path_leaves_the_whole_map_in_sight(open_window):
    app = open_window("risk-campaign")
    app.window.resize(1280, 720)
    desk = desk_at(app, "")
    assert desk.map.visibleRegion().boundingRect() == desk.map.rect()


def test_the_rules_are_chosen_on_the_desk(open_window):
    app = open_window("risk")
    desk = desk_at(app, "1 0 Tab 6")

    def tick(menu, key):
        next(action for action in menu.actions() if action.data() == key).trigger()

    desk.rules.retreat.setFocus()
    keys(app, "End Backspace 2 Return")
    app.settle()
    assert "80.02%" in said(desk.answer) and desk.rules.retreat.hasFocus()
    for key in ("capital", "bunker", "zombies-defending", "bunker"):
        tick(desk.rules.menu, key)
    assert app.lab.experiment == battle(10, 6, retreat_at=2, rules="capital+zombies")
    assert said(desk.rules.sets) == "Capital + zombies"
    tick(desk.rules.menu, "classic")
    assert app.lab.experiment == battle(10, 6, retreat_at=2)

    desk_at(app, "9 Tab 2 Space 3")
    desk.path.setFocus()
    for key in ("wall", "bunker", "fortification"):
        keys(app, "Down Return")
        assert desk.path.menu.isVisible()
        desk.path.menu.hide()
        tick(desk.path.menu, key)
    assert app.lab.experiment.params["own_rules"] == "2:fortification+wall"
    assert desk.entry.defenders.text() == "2 3fw"
    app.lab.change(defence_dice=4, own_rules="")
    desk_at(app, "9 Tab 3 w")
    assert "A wall adds a die" in said(desk.answer)


@pytest.mark.parametrize("size", [(3, 2), (60, 45), (1000, 1153), (5000, 20)])
def test_the_map_has_a_number_for_the_battle_and_its_neighbours(size):
    p = battle(*size).values
    chart = chart_of(p, dict(desk_answers(p, map_window(p), Result(p, None), ("odds", "endings"))), [size])
    texts = render(chart.paint, (400, 300))[1]
    assert not text_faults(texts, (400, 300))
    place = chart.graph(Box(0, 0, 400, 282))(*size)
    (shown,) = (text for text, box in texts if box.contains(*place))
    assert int(shown) == min(int(100 * battle(*size).exact()["conquered"].mean), 99) and len(texts) > 15 * 15


def test_the_map_opens_a_battle_by_mouse_and_by_keyboard(open_window):
    app = open_window("risk")
    desk = desk_at(app, "")
    app.click(desk.map, *desk.map.place((3, 3)))
    assert armies(app) == (3, 3) and said(desk.map) == "3 against 3: 47.03%"
    desk.map.setFocus()
    keys(app, "Right Right Up Up")
    assert said(desk.map) == "5 against 5: 50.62%" and armies(app) == (3, 3)
    keys(app, "Return")
    assert armies(app) == (5, 5) and desk.entry.attackers.text() == "5"
    app.settle()
    rows = {row[:2]: row[2] for row in desk.figures()[1].table().rows}
    assert round(rows[10, 7], 6) == 0.799833


def test_the_best_defence_is_shown_and_one_out_of_reach_is_explained(open_window):
    app = open_window("risk", defence="optimal")
    desk, truth = desk_at(app, "6 Tab 5"), BruteForce(battle(defence="optimal").values)
    assert desk.policy.isVisible() and said(desk.policy).startswith("Throw 1 die")
    for attack, dice, _ in desk.figures()[2].table().rows:
        assert dice == truth.dice(6, 5, (*map(int, attack.split("-")), 1))
    for rules in ({"rules": "capital"}, {"attack_dice": 4, "defence_dice": 4, "attack_sides": 12}):
        app.lab.change(**rules)
        app.settle()
        assert all(drawn(figure) and figure.view.startswith("odds") for figure in desk.figures())
    app.lab.change(attackers=1000, defenders=1000)
    app.settle()
    assert "would take too long" in said(desk.answer) and not desk.figures()


def test_counting_on_the_territory_holds_everywhere_and_is_remembered(open_window, lanes):
    app = open_window("risk")
    desk = desk_at(app, "")
    QTest.keyClick(desk.rules.pickers["counting"], Qt.Key.Key_Down)
    app.settle()
    assert "47.99%" in said(desk.answer) and "80% takes 15 " in said(desk.details)
    assert desk.figures()[1].table().rows[0][:3] == (2, 1, pytest.approx(15 / 36))
    assert any("W(10, 10)" in each for page in explain_pages(app.lab.experiment) for each in page.formulas)
    desk_at(app, "1")
    assert "from 2 to" in said(desk.answer)
    desk_at(app, "3 Shift+A")
    assert said(desk.answer).startswith("Held") and desk.entry.attackers.text() == "1"

    app.window.commands["defaults"].trigger()
    assert app.lab.experiment == battle(counting="territory")
    app.pick_puzzle("RISK: a campaign")
    assert app.lab.experiment.params["counting"] == "territory"
    app.settle()
    for params, counting in (({}, "territory"), ({"attackers": "5"}, "fighting")):
        window, _ = launch(read_request("risk", params, None), lanes, Settings())
        assert window.session.lab.experiment.params["counting"] == counting
        window.close()
        window.deleteLater()
    QApplication.processEvents()


def test_the_tables_agree_three_ways_and_a_row_opens_its_throw(open_window):
    app = open_window("risk-round")
    tab = panel(app, "tables")
    rows = tab.figures()[0].table().rows
    assert [row[4] for row in rows] == [21, 15, 91, 125, 441, 855, 161, 55, 581, 420, 295, 2275, 2611, 2890]
    for *_, formula, ways, throws, simulated, trials in rows:
        assert formula == ways / throws and trials == 1_000_000
        assert abs(simulated - formula) <= share_tolerance(formula, trials)
    assert said(tab.choice).startswith("Two dice") and "4.7 points" in said(tab.choice)
    assert all(drawn(figure) for figure in tab.figures())

    app.lab.change(ties="attacker")
    app.until(lambda: tab.figures())
    assert tab.figures()[0].table().rows[0][4] == 15
    row = tab.view.rows[1]
    app.click(tab.view, row.cx * tab.view.zoom, row.cy * tab.view.zoom)
    assert app.lab.view.tab == "play"
    assert app.lab.experiment == chancelab.experiment(
        "risk-round", attack_dice=2, defence_dice=1, ties="attacker"
    )


def test_each_territory_has_its_exact_chance_beside_the_tally(open_window):
    app = open_window("risk-campaign", attackers=7, territories=[2, 1, 3])
    tab = panel(app, "territories")
    app.click(tab.run_controls.adders[2])
    app.settle()
    taken = BruteForce(app.lab.experiment.values).taken(7, (2, 1, 3))
    played = [app.lab.experiment.outcome(1, trial)["taken"] for trial in range(1, 1001)]
    table = tab.figures()[0].table()
    for past, exact, simulated in zip(
        (1, 2, 3), table.column("Gets past"), table.column("Simulated"), strict=True
    ):
        assert exact == float(sum(chance for count, chance in taken.items() if count >= past))
        assert simulated == sum(count >= past for count in played) / 1000

    app.lab.change(attackers=300, territories=[7] * 42)
    app.settle()
    assert None not in tab.figures()[0].table().column("Gets past") and "42" in drawn(tab.figures()[0])


@pytest.mark.parametrize("count", [1, 8, 15, 42])
def test_any_row_of_territories_fits(count):
    rare = Fraction(1, 10**30)
    route = Route([1000] * count, [(1 - rare, rare)] * count, [123_456_789] * count, 10**9, "")
    assert not text_faults(render(route.paint, (950, 430))[1], (950, 430))
