"""What differs on Windows and macOS, and on a slow computer, brought about here."""

import errno
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from chancelab.disk import folders
from chancelab.workers.process import Worker
from chancelab_gui import cli, windowed
from chancelab_gui.app import display, last_words, system_fonts
from chancelab_gui.cli import pipes
from chancelab_gui.features.authoring import editors
from chancelab_gui.widgets import keys


@pytest.fixture
def boxes(monkeypatch):
    """The texts of Windows' message boxes, in a program that has no standard streams."""
    shown = []
    user32 = SimpleNamespace(MessageBoxW=lambda owner, text, title, style: shown.append(text))
    monkeypatch.setattr(last_words, "ctypes", SimpleNamespace(windll=SimpleNamespace(user32=user32)))
    monkeypatch.setattr(last_words, "sys", SimpleNamespace(platform="win32", stderr=None))
    monkeypatch.setattr(last_words, "has_no_console", False)
    return shown


def test_with_no_console_bad_input_is_shown_in_a_box(boxes):
    assert cli.main(["open", "dual"]) == 2 and not boxes
    assert windowed.main(["dual"]) == 2
    assert len(boxes) == 1 and "Did you mean 'duel'" in boxes[0]


def test_with_no_console_a_damaged_installation_is_shown_in_a_box(boxes, monkeypatch):
    monkeypatch.setitem(sys.modules, "chancelab_gui.app.request", None)
    assert windowed.main([]) == 1
    assert "Installing it again" in boxes[0] and "chancelab_gui.app.request" in boxes[0]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' boxes would wait to be closed")
def test_with_no_console_a_platform_that_cannot_start_is_shown_in_a_box(tmp_path):
    (tmp_path / "zenity").write_text('#!/bin/sh\necho "$@"\n')
    (tmp_path / "zenity").chmod(0o755)
    environment = os.environ | {"QT_QPA_PLATFORM": "no-such-platform", "PATH": str(tmp_path)}
    command = [sys.executable, "-m", "chancelab_gui.windowed"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 2 and "--text=Qt " in done.stdout


def test_it_ends_as_the_last_platform_fails_before_qt_can_wait_in_its_own_box(monkeypatch, capsys):
    monkeypatch.setattr(display, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(display, "os", SimpleNamespace(_exit=sys.exit))
    assert display._platforms("") == ["windows"]
    listen, warning = display._Listener(len(display._platforms("a;b"))), SimpleNamespace(name="QtWarningMsg")
    listen(warning, None, 'Could not find the Qt platform plugin "a" in ""')
    with pytest.raises(SystemExit, match="2"):
        listen(warning, None, 'Could not load the Qt platform plugin "b" in "" even though it was found.')
    assert capsys.readouterr().err.startswith("Error: Qt could not open the window: Could not find")


def test_windows_fonts_are_found_without_a_display(monkeypatch, tmp_path):
    environment = {"WINDIR": str(tmp_path), "LOCALAPPDATA": str(tmp_path)}
    monkeypatch.setattr(system_fonts, "os", SimpleNamespace(environ=environment))
    own = "Microsoft/Windows/Fonts/mine.ttf"
    for name in ("Fonts/arial.ttf", "Fonts/MSYH.TTC", "Fonts/desktop.ini", own):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert system_fonts.point_to_fonts() == [tmp_path / "Fonts/MSYH.TTC", tmp_path / own]
    assert environment["QT_QPA_FONTDIR"] == str(tmp_path / "Fonts")
    environment["QT_QPA_FONTDIR"] = "chosen"
    assert system_fonts.point_to_fonts() == [] and environment["QT_QPA_FONTDIR"] == "chosen"


@pytest.mark.parametrize("command", ["list", "--help", "exact duel --json", "replay duel"])
def test_a_pipe_that_windows_calls_invalid_ends_a_command_quietly(command, monkeypatch, capsys):
    def write(descriptor, data):
        if not os.path.sameopenfile(descriptor, nothing.fileno()):
            raise OSError(errno.EINVAL, "Invalid argument")
        return len(data)

    reading, writing = os.pipe()
    with (
        os.fdopen(reading),
        os.fdopen(writing, "w") as pipe,
        Path(os.devnull).open() as nothing,
        monkeypatch.context() as patch,
    ):
        patch.setattr(sys, "stdout", pipe)
        patch.setattr(sys, "__stdout__", pipe)
        patch.setattr(pipes, "os", SimpleNamespace(**vars(os) | {"write": write}))
        pipes.name_closed_pipes()
        assert cli.main(command.split()) == cli.PIPE_CLOSED
    assert not capsys.readouterr().err


def test_a_macs_arrows_reach_the_focused_control_and_otherwise_the_stage(open_window):
    app = open_window()
    app.player.seek(0)
    slider = next(each for each in app.window.sidebar.findChildren(QSlider) if each.isVisible())
    app.until(app.window.isActiveWindow)
    QTest.keyClick(app.window, Qt.Key.Key_Right, Qt.KeyboardModifier.KeypadModifier)
    app.until(lambda: app.player.resting_position > 0)
    slider.setFocus(Qt.FocusReason.TabFocusReason)
    before = slider.value()
    QTest.keyClick(slider, Qt.Key.Key_Right, Qt.KeyboardModifier.KeypadModifier)
    assert slider.value() > before


def test_no_shortcut_on_a_mac_is_one_that_the_system_keeps(open_window, monkeypatch):
    monkeypatch.setattr(keys, "sys", SimpleNamespace(platform="darwin"))
    app = open_window()
    kept = ["Ctrl+Tab", "Ctrl+Shift+Tab", "Ctrl+Space", "Ctrl+H", "Ctrl+M", "Ctrl+`", "Ctrl+Shift+Q"]
    used = [each for key in app.window.commands for each in app.window.commands[key].shortcuts()]
    assert [each for each in kept if QKeySequence(each) in used] == []
    app.press("Meta+Tab")
    assert app.lab.view.tab != "play"


def test_on_a_mac_no_launch_looks_at_documents_until_the_user_does(mac_documents, start, monkeypatch):
    looks = []
    monkeypatch.setattr(folders.platformdirs, "user_documents_path", lambda: looks.append(1) or mac_documents)
    monkeypatch.setattr(editors, "open_folder", lambda folder: True)
    start()
    app = start()
    assert not looks
    app.window.commands["puzzle-folder"].trigger()
    (folders.puzzle_folder() / "mine.py").write_text('"""Mine."""')
    app.until(lambda: "Mine" in [entry.title.rstrip(".") for entry in app.window.sidebar.library.entries])


def test_menus_keep_our_typeface_where_the_system_has_one_for_them(open_window, qapp):
    app = open_window()
    qapp.setFont(QFont("Serif"), "QMenuBar")
    app.window.commands["theme-dark"].trigger()
    assert qapp.font("QMenuBar").family() == qapp.font().family() == "Inter"


def test_a_simulation_whose_worker_is_still_loading_is_not_called_endless(open_window, monkeypatch):
    app = open_window()
    watchdog = app.session.watchdog
    with monkeypatch.context() as patch:
        patch.setattr(type(app.session.tally), "silence", 100.0)
        for warm_seconds in (0.0, 100.0):
            patch.setattr(Worker, "warm_seconds", warm_seconds)
            watchdog._look()
            assert watchdog.overdue == bool(warm_seconds)
