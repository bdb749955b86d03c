"""Keeps the tests away from the user's folders and the screen, and fails any that leaks a thread."""

import gc
import itertools
import os
import threading
import time
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

# Before NumPy is loaded. Its idle threads would spin on the core that the other tests are using.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from support import quick_numba

from chancelab.disk import folders
from chancelab_gui.app.display import ALWAYS_NEEDED, missing_libraries

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each of the many workers compiles our source again.
if advice := missing_libraries(ALWAYS_NEEDED):
    raise pytest.UsageError(advice)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Numba makes many objects, and the collector would go through all the tests' own again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def shared_folders(request, tmp_path_factory):
    """Compiled rules are keyed by their source, so one cache can serve every run of the tests."""
    cache = getattr(request.config, "cache", None)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(
            "CHANCELAB_CACHE", str(cache.mkdir("chancelab") if cache else tmp_path_factory.mktemp("cache"))
        )
        patch.setenv("CHANCELAB_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session", autouse=True)
def quick_compiling():
    with pytest.MonkeyPatch.context() as patch:
        quick_numba.install(patch)
        yield


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    """Apart from pytest's numbered folders, all of which it reads through to number another."""
    parent = tmp_path_factory.mktemp("homes")
    return (parent / f"home{number}" for number in itertools.count())


@pytest.fixture(autouse=True)
def home(homes, monkeypatch):
    """Fresh settings and an empty puzzle folder."""
    folder = next(homes)
    folder.mkdir()
    monkeypatch.setenv("CHANCELAB_HOME", str(folder))
    return folder


@pytest.fixture
def mac_documents(home, monkeypatch):
    """The Documents folder of a Mac on which no folder has been moved."""
    monkeypatch.delenv("CHANCELAB_HOME")
    monkeypatch.setattr(folders, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(folders.platformdirs, "user_config_path", lambda *_, **__: home / "settings")
    monkeypatch.setattr(folders.platformdirs, "user_documents_path", lambda: home / "Documents")
    return home / "Documents"


@pytest.fixture(autouse=True)
def no_leaked_threads():
    before = set(threading.enumerate())
    yield
    deadline = time.monotonic() + 10
    for thread in set(threading.enumerate()) - before:
        thread.join(max(0, deadline - time.monotonic()))
    assert not [thread.name for thread in set(threading.enumerate()) - before]
