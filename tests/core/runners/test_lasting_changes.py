"""Rules that keep something from one trial to the next."""

from fractions import Fraction as F
from pathlib import Path

import pytest
from support.puzzle_files import marked_line, write_rules

import chancelab
from chancelab.model import stream
from chancelab.model.trial import Trial
from chancelab.runners.stores import stores_behind

pytestmark = pytest.mark.filterwarnings("ignore::chancelab.errors.SlowRules")

RARE = next(n for n in range(1, 10**5) if Trial(stream.trial_state(1, n)).die(5000) == 1)
CLASS = "class Urn:\n    red = 3\n    def add(self):\n        self.red += 1  # here\n"
WAYS = {
    "alias": ("U = [3]", "u = U; u[0] += 1  # here", "U[0]"),
    "global": ("N = 3\ndef add():\n    global N\n    N += 1  # here", "add()", "N"),
    "helper": ("U = {'a': [3]}\ndef add(u):\n    u.append(1)  # here", "add(U['a'])", "sum(U['a'])"),
    "default": ("def f(k, u=[3]):\n    u[0] += k  # here\n    return u[0]", "f(1)", "f(0)"),
    "object": (CLASS + "U = Urn()", "U.add()", "U.red"),
    "class": ("class U:\n    red = 3", "U.red += 1  # here", "U.red"),
    "function": ("def f(): pass\nf.n = 3", "f.n += 1  # here", "f.n"),
    "game": ("def prepare(p):\n    return {'u': [3]}", "game['u'][0] += 1  # here", "game['u'][0]"),
    "array": ("import numpy as np\nU = np.array([[3]])", "row = U[0]; row += 1  # here", "U[0, 0]"),
    "loop": ("U = [[3]]", "for row in U: row[0] += 1  # here", "U[0][0]"),
    "picked": ("U, V = [3], []", "max(U, V, key=len)[0] += 1  # here", "U[0]"),
    "library": ("import heapq\nU = [3]", "heapq.heappush(U, 1)  # here", "U[0]"),
    "set": ("U = {1, 2, 3}", "U.discard(1)  # here", "len(U)"),
    "closure": (
        "def make():\n    n = 3\n    def f(k):\n        nonlocal n\n        n += k  # here\n"
        "        return n\n    return f\nf = make()",
        "f(1)",
        "f(0)",
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_rare_change_is_refused_with_its_line_and_undone(tmp_path, way):
    top, change, result = WAYS[way]
    file = write_rules(tmp_path, f"if trial.die(5000) == 1:\n    {change}\nreturn {result}", top)
    experiment = chancelab.experiment(file)
    for run, trial in ((lambda: experiment.replay(1, RARE), RARE), (experiment.count, None)):
        with pytest.raises(chancelab.RulesError, match="outlives the trial") as raised:
            run()
        assert (raised.value.line, raised.value.trial) == (marked_line(file), trial)
        assert experiment.replay(1, RARE + 1).measures == {"x": 3}


def test_a_simulation_stops_at_the_trial_that_makes_the_change():
    experiment = chancelab.experiment(Path(__file__).parents[2] / "data" / "meaning" / "changed_global.py")
    with pytest.raises(chancelab.RulesError, match="changes URN") as raised:
        experiment.simulate(100_000, seed=1)
    assert (raised.value.line, raised.value.trial) == (16, RARE)
    assert experiment.replay(1, RARE + 1).measures == {"x": 3}


@pytest.mark.parametrize("odds", [20, 3000])
def test_a_change_that_shows_only_in_other_trials_is_refused(tmp_path, odds):
    body = f"""
    SCRATCH[0] = face = trial.die(5000)
    if face == 1:
        SEEN[0] = 1  # here
    return SEEN[0] if face > 1 and trial.die({odds}) == 1 else SCRATCH[0]
    """
    file = write_rules(tmp_path, body, "SCRATCH, SEEN = [0], [0]")
    experiment = chancelab.experiment(file)
    with pytest.raises(chancelab.RulesError, match="changes SEEN") as raised:
        for number in range(1, 100_000):
            experiment.outcome(1, number)
    assert raised.value.line == marked_line(file)
    assert Trial(stream.trial_state(1, raised.value.trial)).die(5000) == 1


@pytest.mark.parametrize(
    "top, body",
    [
        ("C = {}", "if n not in C:\n    C[n] = n * n\nreturn C[n]"),
        ("C = [0]", "while len(C) <= n:\n    C.append(len(C) ** 2)\nreturn C[n]"),
        ("C = None", "global C\nC = C or [k * k for k in range(7)]\nreturn C[n]"),
        ("S = []", "S.clear()\nS.extend([n] * n)\nreturn sum(S)"),
        ("LOG = []", "LOG.append(n)\nreturn n * n"),
    ],
)
def test_changes_that_alter_no_result_are_allowed(tmp_path, top, body):
    experiment = chancelab.experiment(write_rules(tmp_path, f"n = trial.die()\n{body}", top))
    for number in range(1, 4000):
        assert experiment.outcome(1, number) == {"x": Trial(stream.trial_state(1, number)).die() ** 2}
    assert experiment.count()["x"].bounds == (F(91, 6),) * 2


def test_a_costly_cache_is_seldom_filled_again(tmp_path):
    log = tmp_path / "fills.txt"
    top = f"""
    import time
    C = []
    def fill():
        time.sleep(0.05)
        C.append(1)
        with open({str(log)!r}, 'a') as file:
            file.write('.')
    """
    experiment = chancelab.experiment(write_rules(tmp_path, "C or fill()\nreturn C[0] + trial.die()", top))
    for number in range(1, 3000):
        experiment.outcome(1, number)
    assert len(log.read_text()) < 100


def test_tables_that_are_only_read_are_not_watched(tmp_path):
    top = "T = [[1, 2], [3]]\nD = {1: (2, 3)}\nW = ['a', 'b']\nN = 4\n"
    top += "def top(t):\n    row = t[0]\n    return row[1]"
    body = "return top(T) + len(T) + D.get(1)[0] + (trial.shuffle(W)[0] in W) + sum(T[1]) + N"
    rules = chancelab.experiment(write_rules(tmp_path, body, top)).rules
    assert stores_behind(rules.puzzle.play, rules.game) == []
