"""What Python means in a puzzle file, where NumPy or hashing would make it mean something else."""

import os
import subprocess
import sys

import pytest
from support.puzzle_files import marked_line, write_rules

import chancelab

NUMPY = "import math\nimport numpy as np"


def result(folder, body, top=""):
    return chancelab.experiment(write_rules(folder, body, top, 'Count("x")')).outcome(1, 1)["x"]


@pytest.mark.parametrize(
    "code, value",
    [
        ("~(d[0] == 6)", 1),
        ("~d[0]", -2),
        ("(~(d == 6)).sum()", 3),
        ("d[0].item() + d.sum().astype(float) + d.mean().round(1) + (d[0] == 1).any() + d[0].size", 7),
    ],
)
def test_what_worked_on_numpys_scalars_still_does(tmp_path, code, value):
    assert result(tmp_path, f"d = trial.dice(3, 1)\nreturn {code}") == value


@pytest.mark.parametrize(
    "body, value",
    [
        ("return (c[0] == 2) + (c[1] == 2)", 2),
        ("return (c[0] == 3) - (c[1] == 2)", -1),
        ("return -(c[0] == 2)", -1),
        ("return c[0] ** 70 + (c[0] << 70)", 3 * 2**70),
        ("n = c[0]\nn *= 2**62\nreturn n", 2**63),
        ("return math.prod(np.full(70, 2)) + sum(np.full(9, 100, np.int8))", 2**70 + 900),
        ("return (np.full(1, 100, np.int8) * c[0])[0]", 200),
        (
            "k = [0, 1]\nc[k.pop()] += 5\nv = c\nv[:1] *= 3\nv += 1\nreturn c[0] * 100 + c[1] * 10 + len(k)",
            781,
        ),
    ],
)
def test_numpys_whole_numbers_do_pythons_arithmetic(tmp_path, body, value):
    assert result(tmp_path, f"c = np.full(2, 2)\n{body}", NUMPY) == value


@pytest.mark.parametrize("line", ["c[0] *= 2**62", "c[0] // (c[1] - 2)"])
def test_what_python_refuses_is_reported_with_its_line(tmp_path, line):
    with pytest.raises(chancelab.RulesError) as raised:
        result(tmp_path, f"c = np.full(2, 2)\n{line}  # here\nreturn 1", NUMPY)
    assert raised.value.line == marked_line(tmp_path / "rules.py")


def test_a_file_may_compile_its_own_helper(tmp_path):
    top = f"{NUMPY}\nimport numba\n@numba.njit\ndef f(d):\n    return sum([k * k for k in d])"
    assert result(tmp_path, "return f(trial.dice(3, 1))", top) == 3


@pytest.mark.parametrize(
    "code",
    [
        "{64, 8, 33, 1, -5, 16}",
        "{k * 37 % 101 for k in range(30)}",
        "{len('abcdefgh'), 0, 16, 24, 7, 32}",
        "set(range(0, 900, 64)) | {8, 3}",
        "set(range(0, 900, 8)) & set(range(0, 900, 12))",
        "frozenset([(1, 2), (9, 0), (3, 3.5)])",
    ],
)
def test_sets_of_numbers_keep_pythons_order(tmp_path, code):
    assert result(tmp_path, f"s = {code}\nreturn list(s) == {list(eval(code))}") == 1


def test_sets_of_words_have_one_order_in_every_process(tmp_path):
    body = """
    s = {"ant", "bee", "cat", "dog", "eel"}
    grown, groups, d = {0}, defaultdict(set), dict.fromkeys("uvwxyz")
    grown.update("pqrs", [None, ("a", 1)])
    groups[0] |= s
    for each in (s, grown, groups[0], s - {"ant"}, s.copy(), set.union(s, "xy"), frozenset(s) | s, set(Suit),
                 {w + "s" for w in s}, d.keys() - {"u"}, {frozenset("ab"), frozenset("cd"), frozenset("e")}):
        assert isinstance(each, (set, frozenset))
        trial.show(f"{each} {[*each]} {max(each, key=lambda _: 0)}")
    trial.show(s.pop() + s.pop())
    return len(s)
    """
    top = "from collections import defaultdict\nfrom enum import Enum\nSuit = Enum('Suit', 'C D H S')"
    code = "import chancelab, sys; print(chancelab.experiment(sys.argv[1]).replay(1, 1).steps)"
    line = [sys.executable, "-c", code, write_rules(tmp_path, body, top)]
    told = {subprocess.check_output(line, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "123"}
    assert len(told) == 1 and b"antbee" in told.pop()
