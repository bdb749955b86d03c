"""Worker processes can be cancelled, survive errors, and never outlive their parent."""

import os
import queue
import subprocess
import sys

import pytest
from support import tasks

import chancelab
from chancelab.workers import host
from chancelab.workers.process import Job, Worker


class Listening(Worker):
    def __init__(self):
        self.heard = queue.SimpleQueue()
        super().__init__("test", lambda job, kind, value: self.heard.put((job, kind, value)))

    def begin(self, function, *args):
        self.submit(job := Job(function, *args))
        return job

    def next_of(self, job):
        return next(
            answer[1:] for answer in iter(lambda: self.heard.get(timeout=60), None) if answer[0] is job
        )

    def result(self, function, *args):
        job = self.begin(function, *args)
        kind, value = self.next_of(job)
        if kind == "error":
            raise value
        assert self.next_of(job)[0] == "done"
        return value


@pytest.fixture
def worker():
    made = Listening()
    yield made
    made.close()


def test_printing_and_errors_do_not_disturb_a_worker(worker):
    first = worker.result(os.getpid)
    assert worker.result(print, "noise") is None
    with pytest.raises(chancelab.ChancelabError, match="ZeroDivisionError"):
        worker.result(divmod, 1, 0)
    with pytest.raises(chancelab.InputError, match="Did you mean 'duel'"):
        worker.result(chancelab.experiment, "dual")
    assert worker.result(os.getpid) == first != os.getpid()


@pytest.mark.parametrize("endless", [tasks.count_for_ever, tasks.spin_for_ever])
def test_a_newer_job_cancels_one_that_would_never_end(worker, endless):
    assert worker.next_of(worker.begin(endless)) == ("value", 0)
    assert worker.result(abs, -3) == 3


def test_a_crash_is_reported_and_the_next_job_runs(worker):
    with pytest.raises(chancelab.ChancelabError, match="stopped unexpectedly"):
        worker.result(os._exit, 9)
    assert worker.result(abs, -3) == 3


def test_a_worker_that_cannot_start_says_so(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    worker = Listening()
    with pytest.raises(chancelab.ChancelabError, match="stopped unexpectedly"):
        worker.result(abs, -3)
    worker.close()


def test_switching_in_the_middle_of_a_compile_asks_for_a_fresh_process(monkeypatch, tmp_path):
    monkeypatch.setenv("CHANCELAB_CACHE", str(tmp_path))
    worker = Listening()
    first, second = (host.Order((chancelab.experiment(name), 1, 1), 10) for name in ("risk", "duel"))
    assert worker.result(host.attend, first).run is None
    assert worker.result(host.attend, second) is None
    worker.close()


def test_no_worker_outlives_a_parent_that_is_killed():
    """The worker shares its parent's error pipe, which closes only once both are gone."""
    code = (
        f"import sys, time; sys.path[:] = {sys.path!r}\n"
        "from chancelab.workers.process import Job, Worker; from support import tasks\n"
        "Worker('test', lambda *_: print('spinning', flush=True)).submit(Job(tasks.spin_for_ever))\n"
        "time.sleep(600)"
    )
    parent = subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert parent.stdout.readline().strip() == b"spinning"
    parent.kill()
    assert parent.communicate(timeout=60) == (b"", b"")


def test_an_answer_that_cannot_be_read_ends_its_job(worker):
    endless = "(type('Odd', (), {'__reduce__': lambda _: (int, ('x',))})() for _ in iter(int, 1))"
    with pytest.raises(chancelab.ChancelabError, match="could not be read"):
        worker.result(eval, endless)
    assert worker.result(abs, -3) == 3
