"""The window's workers end with it, and are not taken for stuck while they start."""

import subprocess
import threading
from types import SimpleNamespace

import pytest
from support import tasks

from chancelab.workers import process
from chancelab_gui.state import lanes as lanes_module
from chancelab_gui.state.lanes import Lanes


def test_closing_starts_no_process(qtbot, monkeypatch):
    lanes, answers, started = Lanes(), [], []
    for name in "abcd":
        lanes[name].request(abs, -1, on_value=answers.append, on_error=answers.append)
    qtbot.waitUntil(lambda: answers == [1] * 4, timeout=60_000)
    workers, popen = [lanes[name].worker for name in "abcd"], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(a) or popen(*a, **k))
    lanes.close()
    qtbot.waitUntil(lambda: not any(worker.pid for worker in workers), timeout=60_000)
    assert not started


@pytest.fixture
def clock(monkeypatch):
    """Stands still unless a test moves it."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    for module in (process, lanes_module):
        monkeypatch.setattr(module, "time", clock)
    return clock


def test_a_cold_start_is_no_silence(qtbot, clock, monkeypatch, tmp_path):
    may_start, popen = threading.Event(), subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: may_start.wait() and popen(*a, **k))
    lanes = Lanes()
    try:
        lane = lanes["replay"]
        lane.request(tasks.import_when_told, tmp_path, "colorsys", on_value=pytest.fail, on_error=pytest.fail)
        clock.now += 60
        assert lane.silence == 0
        may_start.set()
        qtbot.waitUntil((tmp_path / "waiting").exists, timeout=60_000)
        clock.now += 60
        assert lane.silence > 0
        (tmp_path / "told").touch()
        qtbot.waitUntil(lambda: lane.silence == 0, timeout=60_000)
        clock.now += 4
        assert lane.silence == 4
    finally:
        may_start.set()
        lanes.close()
