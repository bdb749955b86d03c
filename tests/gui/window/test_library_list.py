"""The sidebar's list of puzzles, and its groups that fold."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from chancelab.sources import catalogue
from chancelab_gui.state.settings import Settings
from chancelab_gui.widgets.basics import button
from chancelab_gui.window.folding_list import is_heading
from chancelab_gui.window.library_list import LibraryList

FEATURED = [
    "Weighted dice duel",
    "Wirefly Hive",
    "RISK: one throw",
    "RISK: a battle",
    "RISK: a campaign",
    "Pig: roll or hold?",
]


def items(library):
    return [library.list.item(place) for place in range(library.list.count())]


def unfolded(library):
    return [item.text() for item in items(library)]


def in_sight(library):
    view = library.list.viewport().rect()
    return [
        item.text() for item in items(library) if view.contains(library.list.visualItemRect(item).center())
    ]


def heading(library, name):
    return next(item for item in items(library) if is_heading(item) and item.text() == name)


def draft(version, group="Not kept yet"):
    return catalogue.entries()["duel"]._replace(
        id="draft", ref=f"{version}" * 100_000, title="My draft", group=group
    )


@pytest.fixture
def library(qtbot):
    made = LibraryList(Settings())
    qtbot.addWidget(made)
    made.resize(250, 300)
    made.show()
    made.offer([*catalogue.entries().values()])
    made.select("duel")
    return made


def test_the_first_screen_has_the_featured_games_and_every_heading(open_window):
    app = open_window()
    app.window.slots.library_foot.add(link := button("A link", role="link"))
    app.until(link.isVisible)
    app.window.resize(1280, 720)
    app.settle()
    library = app.window.sidebar.library
    others = list(dict.fromkeys(entry.group.upper() for entry in library.entries))[1:]
    assert in_sight(library) == ["FEATURED", *FEATURED, *others] and "DIGITAL DICE" in others
    assert link.y() >= library.list.geometry().bottom()
    spoken = heading(library, "DIGITAL DICE").data(Qt.ItemDataRole.AccessibleTextRole)
    assert spoken == "Digital Dice, 29 puzzles, folded"


def test_a_puzzle_that_is_opened_at_launch_is_in_sight(start):
    assert "Could it be guessing?" in in_sight(start("guessing").window.sidebar.library)


def test_a_click_folds_a_group_and_the_next_launch_remembers(open_window):
    app = open_window()
    library = app.window.sidebar.library
    for name in ("EXAMPLES", "FEATURED"):
        app.click_row(heading(library, name))
    assert app.lab.puzzle.id == "duel"
    assert "Monty Hall" in unfolded(library) and "Wirefly Hive" not in unfolded(library)
    app.set_parameter("p", "1/2")
    assert "Wirefly Hive" not in unfolded(library)
    assert unfolded(open_window("penney").window.sidebar.library) == unfolded(library)


def test_the_keyboard_folds_and_passes_headings_without_opening_anything(open_window):
    app = open_window("pig")
    library, opened = app.window.sidebar.library, []
    library.chosen.connect(opened.append)
    library.list.setFocus()
    before = unfolded(library)
    for keys in ("Down", "Up", "End"):
        app.press(keys)
    for unfold, fold in (("Right", "Left"), ("Space", "Return")):
        app.press(unfold)
        assert "Monty Hall" in unfolded(library)
        app.press(fold)
        assert unfolded(library) == before
    assert not opened and [item.text() for item in library.list.selectedItems()] == FEATURED[-1:]
    for keys in ("Right", "Down", "Left"):
        app.press(keys)
    assert opened == ["birthday"] and library.list.currentItem().text() == "EXAMPLES"


def test_opening_a_puzzle_unfolds_its_group(library):
    library.select("parrondo")
    assert any(text.endswith("Parrondo's paradox") for text in in_sight(library))
    assert "Monty Hall" not in unfolded(library)


def test_a_search_looks_through_folded_groups_and_leaves_them_folded(library):
    before = unfolded(library)
    QTest.keyClicks(library.search, "monty")
    assert unfolded(library) == ["EXAMPLES", "Monty Hall"]
    QTest.keyClicks(library.search, "zzz")
    assert unfolded(library) == ["No puzzle matches"]
    library.search.clear()
    assert unfolded(library) == before


def test_the_list_stays_put_when_entries_change_a_little(library):
    shipped = [*catalogue.entries().values()]
    library.select("parrondo")
    library.select(draft(1).ref)
    library.offer([*shipped, draft(1)])
    assert in_sight(library)[-2:] == ["NOT KEPT YET", "My draft"]
    library.list.verticalScrollBar().setValue(14)
    before = in_sight(library)
    library.select(draft(2).ref)
    library.offer([*shipped[1:], draft(2)])
    QApplication.processEvents()
    assert in_sight(library) == before
    assert [item.text() for item in library.list.selectedItems()] == ["My draft"]


def test_damaged_settings_only_lose_the_folding(qtbot):
    settings = Settings()
    settings.set("folded_groups", [["Featured"], 7, "Examples"])
    library = LibraryList(settings)
    qtbot.addWidget(library)
    library.offer([*catalogue.entries().values()])
    assert "Wirefly Hive" in unfolded(library) and "Monty Hall" not in unfolded(library)
