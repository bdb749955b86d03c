"""A window with a puzzle file open in it."""

import pytest
from support.puzzle_files import write_rules

from chancelab_gui.state import tally_machine


@pytest.fixture(autouse=True)
def no_warm_up(monkeypatch):
    """Compiling each file ahead of need would take most of these tests' time."""
    monkeypatch.setattr(tally_machine, "WARM_UP_SECONDS", 1000)


@pytest.fixture
def open_rules(open_window, tmp_path):
    """Call as `write_rules`, without the folder. Gives the driver and the file, which is still loading."""

    def open_(body, **parts):
        app, file = open_window(), write_rules(tmp_path.resolve(), body, **parts)
        app.window.open_puzzle(str(file))
        return app, file

    return open_
