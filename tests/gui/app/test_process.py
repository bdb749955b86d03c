"""The application as a process: how it starts, and how it ends."""

import os
import signal
import subprocess
import sys

import pytest

from chancelab_gui.app import display

# Runs the real application. Once `condition` holds of its session it says so, and does `then`.
SCRIPT = """
import sys, threading
from chancelab_gui.cli import main
from chancelab_gui.app.display import start_qt

app = start_qt()
from PySide6.QtCore import QTimer

def look():
    for window in app.topLevelWidgets():
        session = getattr(window, "session", None)
        if session and window.isVisible() and hasattr(window, "tabs"):
            if not session.tally.running:
                session.tally.run_to()
            if {condition}:
                timer.stop()
                print("there", flush=True)
                {then}

timer = QTimer(interval=20, timeout=look)
timer.start()
status = main(["open", "risk"])
assert not [thread for thread in threading.enumerate() if thread.name.startswith("chancelab")]
sys.exit(status)
"""
RUNNING, COMPILING = "session.tally.trials", "session.player.replay and session.lab.solution.exact"


def launch(condition, then="pass", **environment):
    command = [sys.executable, "-c", SCRIPT.format(condition=condition, then=then)]
    return subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def assert_ends(process, status):
    """Workers share the error pipe, so it closes only when the last of them is gone."""
    errors = process.communicate(timeout=90)[1]
    assert process.returncode == status and "Traceback" not in errors, errors


def test_closing_during_a_run_is_clean():
    assert_ends(launch(RUNNING, "window.close()"), 0)


def test_closing_during_a_compile_is_clean(tmp_path):
    assert_ends(launch(COMPILING, "window.close()", CHANCELAB_CACHE=str(tmp_path)), 0)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signals to send to one process")
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_no_worker_outlives_an_interrupted_or_killed_app(name, status):
    process = launch(RUNNING)
    assert process.stdout.readline() == "there\n"
    process.send_signal(getattr(signal, name))
    assert_ends(process, status)


def test_two_copies_run_at_once_on_damaged_settings(home):
    (home / "settings").mkdir()
    (home / "settings" / "settings.json").write_bytes(b'{"theme": [\xff')
    for process in [launch(RUNNING, "window.close()") for _ in range(2)]:
        assert_ends(process, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_says_what_to_do():
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    done = subprocess.run(
        [sys.executable, "-m", "chancelab_gui.cli"], env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.strip()) == (2, f"Error: {display.NO_DISPLAY}")


def test_a_platform_that_cannot_start_gives_a_message_and_no_abort():
    environment = os.environ | {"QT_QPA_PLATFORM": "no-such-platform"}
    done = subprocess.run(
        [sys.executable, "-m", "chancelab_gui.cli"], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 2 and done.stderr.startswith("Error: Qt ")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system libraries")
def test_missing_libraries_are_named_with_their_packages(monkeypatch):
    monkeypatch.setattr(
        display, "_loads", lambda name: not name.startswith(("libxcb-cursor", "libxcb-icccm"))
    )
    advice = display.missing_libraries(display.NEEDED_ON_X11)
    assert "sudo apt install libxcb-cursor0 libxcb-icccm4\n" in advice
    assert advice.endswith("sudo dnf install xcb-util-cursor xcb-util-wm")


def test_the_workers_can_start_before_anything_slow_is_imported():
    slow = {"pyqtgraph", "numba", "gmpy2", "chancelab_gui.window.frame"}
    code = f"import sys, chancelab_gui.cli, chancelab_gui.app.launch; print(*{slow} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.split() == []
