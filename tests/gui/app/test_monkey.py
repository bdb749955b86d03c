"""A short run of the monkey. `benchmarks/endurance.py` makes a long one."""

import pytest
from support.garbage import keeping_garbage
from support.monkey import Monkey

from chancelab_gui.features.authoring import editors


@pytest.mark.parametrize("seed", [1, 2])
def test_random_actions_raise_nothing_and_leave_a_working_window(open_window, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(editors, "has_desktop", lambda: False)
    monkeypatch.chdir(tmp_path)
    app = open_window()
    monkey = Monkey(app.window, seed, tmp_path)
    with keeping_garbage():
        for _ in range(150):
            monkey.act()
            app.qtbot.wait(monkey.random.choice((0, 0, 5, 40, 150)))
            app.until(lambda: monkey.ready)
        monkey.calm_down()
        monkey.look_at_garbage()
    assert not monkey.bugs and not monkey.garbage
    app.tally.run_to(1000)
    app.settle()
    assert (
        app.tally.run["winner"].histogram
        == app.lab.experiment.simulate(1000, app.lab.seed)["winner"].histogram
    )
