"""The gallery, worked by mouse and keyboard in the real window."""

import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton
from support.pictures import inked_share

import chancelab
from chancelab import Experiment
from chancelab.sources.puzzle_files import file_entry
from chancelab_gui.drawing.theme import load_theme
from chancelab_gui.features.gallery.card import Card
from chancelab_gui.features.gallery.pictures import paint_stage, rendered
from chancelab_gui.features.gallery.replays import telling_replay
from chancelab_gui.library import exhibit_of


@pytest.fixture
def user(open_window):
    driver = open_window()
    driver.window.resize(1280, 720)
    return driver


def browse(user):
    user.press("Ctrl+L")
    user.until(user.dialog.isActiveWindow)
    return user.dialog


def offered(gallery):
    return [card.entry.id for card in gallery.grid.cards]


def drawn(user, gallery):
    """The thumbnails, once every card in sight has a current one."""
    pictures = gallery.grid.thumbnails.pictures
    seen = [card for card in gallery.grid.cards if not card.visibleRegion().isEmpty()]
    assert seen
    user.until(lambda: all(pictures.get(card.entry.ref, [None])[0] == card.look for card in seen))
    return {ref: pixmap.toImage() for ref, (_, pixmap) in pictures.items()}


def test_launching_loads_only_the_opener():
    script = "import sys, chancelab_gui.app.main_window; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert [name for name in loaded.split() if "gallery." in name] == [
        "chancelab_gui.features.gallery.feature"
    ]
    assert "digital_dice" not in loaded


def test_a_topic_and_a_search_narrow_it_and_a_click_opens_a_puzzle(user):
    user.click(next(b for b in user.window.sidebar.findChildren(QPushButton) if b.text() == "Gallery"))
    gallery = user.dialog
    assert offered(gallery)[: len(chancelab.puzzles())] == list(chancelab.puzzles())
    (voting,) = gallery.topics.findItems("Voting", Qt.MatchFlag.MatchStartsWith)
    centre = gallery.topics.visualItemRect(voting).center()
    user.click(gallery.topics.viewport(), centre.x(), centre.y())
    assert offered(gallery) == ["senators", "appeals-court", "election"]
    QTest.keyClicks(gallery.search, "paradox")
    assert offered(gallery) == ["appeals-court"] and gallery.count.text().startswith("1 of ")
    user.click(gallery.grid.cards[0])
    assert user.lab.puzzle.id == "appeals-court" and not gallery.isVisible()
    assert len(offered(browse(user))) >= len(chancelab.puzzles())


def test_the_keyboard_alone_is_enough(user):
    gallery = browse(user)
    for key in ("Down", "End", "Home", "Down", "Right", "Up"):
        user.press(key)
        assert not QApplication.focusWidget().visibleRegion().isEmpty()
    user.press("Up")
    assert gallery.search.hasFocus()
    user.press("Down")
    user.press("Right")
    user.press("Return")
    assert user.lab.puzzle.id == "wirefly"
    browse(user)
    for key in ("Down", "A", "7", "Return"):
        user.press(key)
    assert user.lab.puzzle.id == "fair-coin"


def test_a_search_without_matches_says_so_and_opens_nothing(user):
    gallery = browse(user)
    user.type(gallery.search, "zebra")
    assert gallery.nothing.isVisible() and gallery.isVisible()
    user.press("Esc")
    assert not gallery.isVisible() and user.lab.puzzle.id == "duel"


def test_thumbnails_are_drawn_on_sight_and_follow_the_theme(user):
    user.session.appearance.choose("light")
    gallery = browse(user)
    light = drawn(user, gallery)
    assert "duel" in light and "exponential" not in light and "patrol" not in light
    user.press("Down")
    user.press("End")
    assert "patrol" not in drawn(user, gallery)
    user.press("Esc")
    user.session.appearance.choose("dark")
    dark = drawn(user, browse(user))
    assert dark["duel"].pixelColor(0, 0).lightness() < 100 < light["duel"].pixelColor(0, 0).lightness()
    assert not user.notice


def test_a_file_gets_a_picture_without_being_run(user, tmp_path):
    path, trace = tmp_path / "mine.py", tmp_path / "ran"
    path.write_text(f'"""<b>Mine</b>\n\nTags: cards\n"""\nopen({str(trace)!r}, "w").close()\n')
    entry = file_entry(path)
    user.window.sidebar.library.offer([entry])
    assert inked_share(drawn(user, browse(user))[entry.ref]) > 0.1
    assert not trace.exists() and not user.notice


def test_what_has_left_the_library_leaves_no_card_or_picture(user, tmp_path):
    for name in ("first.py", "second.py"):
        (tmp_path / name).write_text('"""Mine"""')
        entry = file_entry(tmp_path / name)
        user.window.sidebar.library.offer([entry])
        gallery = browse(user)
        assert list(drawn(user, gallery)) == [entry.ref]
        user.press("Esc")
    user.until(lambda: [card.entry for card in gallery.findChildren(Card)] == [entry])


@pytest.mark.parametrize("puzzle", chancelab.puzzles())
def test_every_puzzle_has_a_thumbnail_at_twice_the_density(qapp, puzzle):
    declared = chancelab.puzzles()[puzzle]
    stage = exhibit_of(declared).stage
    replay = telling_replay(Experiment(declared, stage.poster.params))
    image = rendered(lambda c: paint_stage(c, stage(replay)), (230, 126), 2, load_theme("dark")).toImage()
    assert image.width() == 460 and inked_share(image) > 0.04
