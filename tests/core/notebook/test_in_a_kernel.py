import base64
import io
import itertools
import re
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image
from support.kernel import Kernel
from support.puzzle_files import DOCS, RESOURCES

import chancelab

CELLS = re.findall(r"(?s)```python\n(.*?)```", (DOCS / "notebooks.md").read_text(encoding="utf-8"))
THROWS = list(itertools.product(range(1, 7), repeat=3))
SIX = Fraction(sum(6 in each for each in THROWS), len(THROWS))


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    kernel = Kernel(tmp_path_factory.mktemp("notebook"))
    yield kernel
    kernel.close()


@pytest.fixture(scope="module")
def manual(kernel):
    """What each of the manual's cells shows. The last is the first to need pandas."""
    shown = [kernel.run(cell) for cell in CELLS[:-1]]
    loaded = kernel.value("[name for name in ('pandas', 'PySide6') if name in __import__('sys').modules]")
    return [*shown, kernel.run(CELLS[-1])], loaded


def pictures(shown):
    sources = (each["src"].removeprefix("data:image/png;base64,") for each in shown.all("img"))
    return [np.asarray(Image.open(io.BytesIO(base64.b64decode(s))).convert("RGB"), int) for s in sources]


def test_the_manual_runs_compiled_with_neither_qt_nor_pandas(manual):
    shown, loaded = manual
    assert [each.printed for each in shown] == [""] * len(CELLS) and loaded == []
    assert all(0 < len(each.plain) < 200 for each in shown)


def test_exact_answers_and_a_run_are_tables(manual, kernel):
    exact, run = manual[0][:2]
    assert exact.rows[:3] == [
        ["Measure", "Exact", "Fraction"],
        ["Six", f"{float(SIX):.2%}", str(SIX)],
        ["Total (mean)", "10.5", "21/2"],
    ]
    assert run.rows[0] == ["Measure", "Estimate", "95% interval", "Exact"]
    seen = kernel.value("run['six'].mean")
    assert run.rows[1][1::2] == [f"{seen:.2%}", f"{float(SIX):.2%}"]
    assert "n = 3 · 100,000 trials, seed 1" in run.text


def test_the_histogram_has_the_shape_of_three_dice_in_both_themes(manual):
    light, dark = pictures(manual[0][1])
    assert light.mean() > 200 and dark.mean() < 60
    red, green, blue = np.moveaxis(light, 2, 0)
    is_blue = (blue > red + 90) & (blue > green)
    edges = np.flatnonzero(np.diff(is_blue.any(axis=0))).reshape(-1, 2)
    heights = np.array([is_blue[:, left + (right - left) // 6].sum() for left, right in edges])
    truth = np.bincount(list(map(sum, THROWS)))[3:]
    assert heights / heights.sum() == pytest.approx(truth / truth.sum(), abs=0.005)


def test_a_sweep_is_a_plot_and_its_numbers(manual):
    sweep = manual[0][2]
    assert len(pictures(sweep)) == 2
    assert [row[:2] for row in sweep.rows[1:]] == [[f"{n}", f"{1 - (5 / 6) ** n:.2%}"] for n in range(1, 5)]


def test_a_replay_is_a_player_in_a_sandbox(manual, kernel):
    replay = manual[0][3]
    assert [each["sandbox"] for each in replay.all("iframe")] == ["allow-scripts"] * 2
    assert all("<script" in each["srcdoc"] for each in replay.all("iframe")) and not replay.all("script")
    faces = kernel.value("dice.replay(1, 5).steps[0].result")
    assert replay.rows[-1] == ["1", "The 3 dice show {}, {} and {}.".format(*faces)]


def test_a_cell_and_a_file_have_the_same_trials(manual, kernel, tmp_path):
    declared = 'PARAMETERS = [Integer("n", 3, 1, 10)]\nMEASURES = [YesNo("six"), Count("total")]\n'
    (file := tmp_path / "dice.py").write_text(CELLS[0].partition("puzzle =")[0] + declared)
    totals = [chancelab.experiment(file).outcome(1, number)["total"] for number in range(1, 1001)]
    assert (
        kernel.value("first['total'].tolist()")
        == totals
        == kernel.value("run['total'].firsts[:1000].tolist()")
    )


def test_helpers_from_other_cells_are_as_they_were_at_each_define(manual, kernel):
    kernel.run("import math\nfrom typing import NamedTuple\nclass Pay(NamedTuple):\n    x: int\nEXTRA = [0]")
    kernel.run("%env UNUSED=1\ndef worth(face):\n    return math.floor(face / 2) + EXTRA[0]")
    kernel.run("def rules(trial, game):\n    return Pay(worth(trial.die()) * ~(trial.die() == 6))")
    making = "made.append(chancelab.experiment(chancelab.define(rules, measures=[Count('x')])))"
    kernel.run(f"made = []\n{making}\nEXTRA[0] = 10")
    kernel.run(f"def worth(face):\n    return face + EXTRA[0]\n{making}\nEXTRA[0] = 99")
    for at, values in enumerate([[0, 1, 1, 2, 2, 3], range(11, 17)]):
        assert kernel.value(f"made[{at}].exact()['x'].fraction.as_integer_ratio()") == (
            (Fraction(sum(values), 6) * Fraction(5, 6)).as_integer_ratio()
        )
        assert set(kernel.value(f"made[{at}].simulate(500)['x'].firsts.tolist()")) == {0, *values}


def test_mistakes_notes_and_conditions_name_the_cell(manual, kernel):
    helper = kernel.run(
        "\ndef share(trial):\n    trial.given(trial.die() > 3)\n    return 1 / (trial.die() - 1)"
    )
    kernel.run("def risky(trial, game):\n    return share(trial)")
    kernel.run("e = chancelab.experiment(chancelab.define(risky, measures=[chancelab.Amount('x')]))")
    error = kernel.run("e.simulate(1000)", may_fail=True).error
    assert re.fullmatch(rf"RulesError: Cell In\[{helper.number}\], line 3, trial \d+: .*by zero.*", error)
    verdict = kernel.value("e.replay(1, next(n for n in range(1, 99) if not e.outcome(1, n))).verdict")
    assert f"line 2 of Cell In[{helper.number}], “trial.die() > 3”" in verdict
    slow = kernel.run(
        "import statistics\ndef slow(trial, game):\n    return statistics.mean([trial.coin()])\n"
        "_ = chancelab.experiment(chancelab.define(slow, measures=[YesNo('x')])).simulate(10)"
    )
    assert f"Cell In[{slow.number}], line 3, cannot be compiled" in slow.printed


def test_users_text_stays_text(manual, kernel):
    words = '<img src=x onerror="1"> & $1 </table>'
    kernel.run(
        f"W = {words!r}\n"
        "def told(trial, game):\n    trial.show(W)\n"
        "    return trial.decide((W, 'b')) == W, trial.die(2) - 1\n"
        "measures = [YesNo('x', W), chancelab.Category('c', W, names=[W, 'b'])]\n"
        "e = chancelab.experiment(chancelab.define(told, measures=measures, title=W, story=W))"
    )
    for each in ("e", "e.puzzle", "e.exact()", "e.count()['x']", "e.strategy()", "e.replay()"):
        shown = kernel.run(each)
        assert words in shown.text and any(words in cell for row in shown.rows for cell in row)
        assert not any("onerror" in attributes for _, attributes in shown.tags)


def test_a_wrong_solver_is_not_shown_in_silence(manual, kernel):
    wrong = "chancelab.define(play, puzzle.parameters, puzzle.measures, solve=lambda params: {'six': 0.5})"
    assert "Something is wrong" in kernel.run(f"chancelab.experiment({wrong}).simulate(10_000)['six']").text


def test_a_strategy_is_drawn(manual, kernel):
    file = RESOURCES.parent / "tests" / "data" / "decisions" / "pig_turn.py"
    shown = kernel.run(f"chancelab.experiment({str(file)!r}, cap=30).strategy()")
    assert "Hold at 20 or more" in shown.text and len(pictures(shown)) == 2


@pytest.mark.parametrize(
    ("qt", "cause"),
    [("raise ImportError('no Qt here')", "no Qt here"), ("import os; os._exit(9)", "exit status 9")],
)
def test_tables_stand_in_where_qt_cannot_start(manual, kernel, tmp_path, qt, cause):
    (tmp_path / "PySide6.py").write_text(qt)
    kernel.run(f"import sys\nsys.path.insert(0, {str(tmp_path)!r})\nchancelab.notebook.painter.stop()")
    try:
        shown = kernel.run("dice.exact()")
    finally:
        kernel.run("del sys.path[0]")
    assert cause in shown.text and not shown.all("img")
    assert ["10", f"{27 / 216:.2%}"] in shown.rows
