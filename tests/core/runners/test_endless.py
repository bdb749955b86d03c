"""Rules in plain Python that never end."""

import pytest
from support.puzzle_files import marked_line, write_rules

import chancelab
from chancelab.runners import endless

RUNNERS = {
    "replay": lambda experiment: experiment.replay(1, 1),
    "simulate": lambda experiment: experiment.simulate(100, seed=1),
    "count": lambda experiment: experiment.count(),
}


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(endless, "PATIENCE_SECONDS", 0.2)
    monkeypatch.setattr(endless, "DRAW_CAP", 6000)


@pytest.mark.parametrize("runner", RUNNERS)
@pytest.mark.parametrize(
    "loop",
    [
        "n = trial.die()\nwhile n:  # here\n    for _ in range(63):\n        n += 1",
        "next(n for n in itertools.count() if n < 0)  # here",
        "while True:  # here\n    try:\n        trial.coin()\n    except BaseException:\n        pass",
        "while trial.die() < 7:  # here\n    pass",
    ],
    ids=["nested", "generator", "swallowing", "drawing"],
)
def test_an_endless_loop_is_reported_with_its_line(tmp_path, loop, runner):
    file = write_rules(tmp_path, f"{loop}\nreturn 1", "import itertools\nDRAW_CAP = 6000")
    with pytest.raises(chancelab.RulesError, match="never to end") as raised:
        RUNNERS[runner](chancelab.experiment(file))
    assert (raised.value.line, raised.value.trial) == (marked_line(file), 1)


def test_the_stages_of_a_run_do_not_each_wait(tmp_path, capsys):
    body = "print('.', file=sys.stdout)\nwhile True:\n    pass"
    with pytest.raises(chancelab.RulesError, match="never to end"):
        chancelab.experiment(write_rules(tmp_path, body, "import sys")).simulate(100)
    assert capsys.readouterr().out.count(".") <= 2


def test_prepare_and_loops_that_draw_may_take_their_time(tmp_path):
    wait = "for _ in range(400):\n        time.sleep(0.001)"
    top = f"import time\ndef prepare(params):\n    {wait}\n    return 1"
    file = write_rules(tmp_path, f"{wait}\n        trial.coin()\nreturn game", top)
    assert chancelab.experiment(file).outcome(1, 1) == {"x": 1}


@pytest.mark.parametrize("cap, odds, ends", [(100, 0, False), (6000, 0.1, True)])
def test_a_small_cap_or_some_unfinished_trials_are_no_mistake(tmp_path, cap, odds, ends):
    body = f"if trial.chance({odds}):\n    return 1\nwhile True:\n    trial.coin()"
    rules = chancelab.experiment(write_rules(tmp_path, body, f"DRAW_CAP = {cap}")).rules
    assert {rules.trial(1, number).finished for number in range(1, 40)} == {False, ends}
