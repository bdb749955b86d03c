"""The window's workers end with it."""

import subprocess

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
