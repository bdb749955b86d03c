"""The example puzzles, the template and the code in the pages on writing puzzles."""

import doctest
import itertools
import json
import math
import re
from fractions import Fraction as F

import pytest
from support.puzzle_files import RESOURCES
from support.truth import DATA, assert_within_error

import chancelab
from chancelab.model.steps import Shown
from chancelab.sources.copying import copy_puzzle

pytestmark = pytest.mark.filterwarnings("error::chancelab.SlowRules")

EVERYDAY = json.loads((DATA / "everyday" / "values.json").read_text(encoding="utf-8"))
CHUTES = next(case for case in EVERYDAY if case["file"] == "chutes.py")
KNOWN = {
    "monty_hall": {"switch_wins": 2 / 3, "stay_wins": 1 / 3},
    "birthday": {"shared": 1 - math.perm(365, 23) / 365**23},
    "coupon_collector": {"boxes": 14.7},
    "de_mere": {"six": 671 / 1296, "double_six": 1 - (35 / 36) ** 24},
    "penney": {"wins": 3 / 4, "flips": 6.5},
    "pig_turn": {"score": 492303203 / 60466176},
    "snakes_and_ladders": {"throws": float(F(CHUTES["value"]))},
}


def example(name, **params):
    return chancelab.experiment(name, **params)


@pytest.mark.parametrize("name", sorted(path.stem for path in (RESOURCES / "examples").glob("*.py")))
def test_an_example_compiles_and_gives_its_known_answer(name):
    experiment = example(name)
    run = experiment.simulate(300_000, seed=3)
    for measure, truth in KNOWN[name].items():
        assert_within_error(run[measure], truth)
        assert experiment.exact()[measure].mean == pytest.approx(truth, rel=1e-14)
    assert any(isinstance(step, Shown) for step in experiment.replay().steps)
    assert experiment.statement.story and "{" not in experiment.statement.story


@pytest.mark.parametrize(
    ("name", "params", "measure", "truth"),
    [
        ("monty_hall", {}, "switch_wins", F(2, 3)),
        ("monty_hall", {"doors": 5}, "switch_wins", F(4, 15)),
        ("birthday", {"people": 4, "days": 7}, "shared", 1 - F(7 * 6 * 5 * 4, 7**4)),
        ("de_mere", {"throws": 1, "double_throws": 2}, "double_six", 1 - F(35, 36) ** 2),
        ("penney", {"yours": "HHH", "theirs": "HHT"}, "wins", F(1, 2)),
    ],
)
def test_counting_an_example_encloses_its_known_answer(name, params, measure, truth):
    low, high = example(name, **params).count(tolerance=0.05)[measure].bounds
    assert low <= truth <= high <= low + 0.05
    assert low == high or name == "penney"


def test_penneys_solver_agrees_with_its_own_distribution_for_every_pair_of_patterns():
    patterns = ["".join(flips) for flips in itertools.product("HT", repeat=3)]
    for yours, theirs in itertools.permutations(patterns, 2):
        exact = example("penney", yours=yours, theirs=theirs).exact()
        mirrored = example("penney", yours=theirs, theirs=yours).exact()
        assert exact["wins"].fraction + mirrored["wins"].fraction == 1
        assert chancelab.Exact.of(exact["flips"].distribution).mean == pytest.approx(exact["flips"].mean)


@pytest.mark.parametrize("sides", [2, 6, 12])
def test_the_snakes_solver_agrees_with_its_distribution_and_with_the_rules(sides):
    game = example("snakes-and-ladders", sides=sides)
    exact = game.exact()["throws"]
    assert chancelab.Exact.of(exact.distribution).mean == pytest.approx(exact.mean)
    assert_within_error(game.simulate(100_000, seed=4)["throws"], exact.mean)


@pytest.mark.parametrize("name", ["monty-hall", "birthday", "coupon-collector", "snakes-and-ladders"])
def test_an_example_opens_with_its_picture_and_a_copy_keeps_them_all(name, tmp_path):
    pictures = example(name).replay().pictures
    assert pictures[0].position == 0
    assert chancelab.experiment(copy_puzzle(example(name).puzzle, tmp_path)).replay().pictures == pictures


def test_the_template_works():
    template = chancelab.experiment(RESOURCES / "template.py")
    assert template.count()["wins"].bounds == (F(81, 216), F(81, 216))
    assert_within_error(template.simulate(100_000)["total"], 10.5)


@pytest.mark.parametrize("page", ["tutorial.md", "puzzles.md", "exact.md", "tutorial-decisions.md"])
def test_the_code_in_the_docs_runs(page, tmp_path, monkeypatch):
    """The `python` blocks add up to the file that the `pycon` blocks open."""
    text = (RESOURCES.parent / "docs" / page).read_text(encoding="utf-8")
    source, session = (
        "\n".join(re.findall(rf"(?s)```{kind}\n(.*?)```", text)) for kind in ("python", "pycon")
    )
    monkeypatch.chdir(tmp_path)
    (tmp_path / re.search(r'"(\w+\.py)"', session)[1]).write_text(source, encoding="utf-8")
    failed, tried = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(session, {}, page, page, 0)
    )
    assert tried and not failed


def test_the_reference_covers_every_draw():
    text = (RESOURCES.parent / "docs" / "puzzles.md").read_text(encoding="utf-8")
    assert not [name for name in vars(chancelab.Trial) if name[0] != "_" and f"`trial.{name}" not in text]
