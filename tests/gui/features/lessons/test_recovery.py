"""Unsaved work survives a crash, however many windows are open."""

import json
import shutil
import subprocess
import sys

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton
from support.lessons import answer, asking, titles
from support.release import RELEASE

from chancelab import lessons
from chancelab.disk.folders import settings_folder
from chancelab.lessons import Lesson, Slide
from chancelab_gui.features.lessons import recovery
from chancelab_gui.features.lessons.drafts import Draft, DraftFile

OTHER_WINDOW = """
import sys
from chancelab_gui.features.lessons.drafts import Draft, DraftFile
file = DraftFile()
file.write(Draft(sys.argv[1]))
print("written", flush=True)
sys.stdin.read()
"""


def text_of(title):
    return lessons.dumps(Lesson(title, [Slide("duel", notes="Mine")]))


def leave_draft(text):
    file = DraftFile()
    file.write(Draft(text))
    file.release()


def drafts():
    files = (settings_folder() / "drafts").glob("*.json")
    return [lessons.loads(json.loads(file.read_bytes())["text"]) for file in files]


def test_a_draft_is_left_to_its_living_window_and_comes_back_once_that_is_killed(start):
    command = [sys.executable, "-c", OTHER_WINDOW, text_of("Theirs")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        assert other.stdout.readline()
        assert not start().window.lessons.document.is_open
        assert not start().window.lessons.document.is_open  # The first has quit in between.
        other.kill()
    document = start().window.lessons.document
    assert (document.name, document.modified, document.slides[0].notes) == ("Theirs", True, "Mine")


def test_steady_typing_does_not_put_the_draft_off(start, monkeypatch):
    assert recovery.DRAFT_MS <= 4000
    monkeypatch.setattr(recovery, "DRAFT_MS", 300)
    app = start("duel")
    app.press("Ctrl+D")
    for _ in range(300):
        QTest.keyClicks(app.window.lessons.panel.notes, "x")
        app.qtbot.wait(5)
        if drafts():
            break
    assert drafts()[0].slides[0].notes.startswith("x")


def test_saving_or_giving_up_leaves_no_draft(start, three):
    app = start(three)
    app.press("Del")
    app = start()
    assert titles(app) == ["B", "C"] and len(drafts()) == 1
    app.press("Ctrl+S")
    assert not asking(app) and not drafts()
    app.press("Del")
    app.window.close()
    answer(app, "Don’t save")
    assert titles(start()) == ["B", "C"] and not drafts()


def test_a_recovered_draft_does_not_overwrite_what_was_saved_since(start, three):
    start(three).press("Del")
    lessons.save(Lesson("Newer", [Slide("risk")]), three)
    app = start()
    app.press("Ctrl+S")
    assert asking(app) and lessons.load(three).title == "Newer"
    app.dialog.reject()


def test_the_drafts_of_two_windows_both_come_back(start):
    for title in ("One", "Two"):
        leave_draft(text_of(title))
    app = start()
    first = app.window.lessons.document.name
    app.click(next(each for each in app.window.findChildren(QPushButton) if each.text() == "Open it"))
    answer(app, "Don’t save")
    assert {first, app.window.lessons.document.name} == {"One", "Two"}


@pytest.mark.parametrize(
    "text", ["[[experiment\nnotes = 'Mine'", text_of("Big").replace("Mine", "Mine" * 300_000)], ids=len
)
def test_a_draft_that_will_not_open_is_kept_as_text(start, text):
    leave_draft(text)
    app = start()
    app.until(lambda: app.notice)
    (kept,) = (settings_folder() / "drafts").glob("*.toml")
    assert kept.read_bytes().decode() == text and kept.name in app.notice


def test_the_unsaved_lesson_in_the_settings_of_release_1_opens_whole(start):
    settings_folder().mkdir(parents=True)
    shutil.copy(RELEASE / "settings.json", settings_folder())
    for _ in range(2):
        app = start()
        app.settle()
        document = app.window.lessons.document
        assert titles(app) == ["Our class", "Then the duel", "Even armies"] and document.modified
        assert document.current.notes == "Never saved: “vote first”.\nThen run it."
        assert (document.slides[0].puzzle, document.path.name) == ("birthday", "example.toml")
        assert (app.lab.puzzle.id, app.tally.trials, app.player.trial) == ("risk", 500, 2)
        assert app.session.appearance.choice == "dark" and len(drafts()) == 1
