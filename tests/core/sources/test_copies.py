"""What Copy and Edit writes for a built-in puzzle."""

import ast
import importlib
import re
from types import ModuleType

import pytest
from support.puzzle_files import DOCS

import chancelab
from chancelab import wording
from chancelab.sources.copying import copy_puzzle

MANUAL = (DOCS / "puzzles.md").read_text(encoding="utf-8")


def names_in(text):
    """The name at the start of each piece of code in a line of the manual."""
    return {re.match(r"\w*", code)[0] for code in re.findall(r"`([^`\n]+)`", text)}


def documented():
    """Each name that the manual gives, with its module."""
    names = {f"chancelab.{name}" for name in names_in(MANUAL) & set(chancelab.__all__)}
    table = re.search(r"(?m)^\| From `chancelab.wording`.*\n((?:\|.*\n)+)", MANUAL)[1]
    names |= {f"chancelab.wording.{name}" for name in re.findall(r"(?m)^\| `(\w+)", table)}
    for module, cell in re.findall(r"(?m)^\| `(chancelab\.solvers[\w.]+)` \|([^|]+)", MANUAL):
        names |= {f"{module}.{name}" for name in names_in(cell)}
    return names


def find(dotted):
    module, _, name = dotted.rpartition(".")
    return getattr(importlib.import_module(module), name)


def imported(source):
    """Each name taken from Chancelab. A whole module stands for the names used from it."""
    nodes = list(ast.walk(ast.parse(source)))
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name.startswith("chancelab"))
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("chancelab"):
            for alias in node.names:
                name, local = f"{node.module}.{alias.name}", alias.asname or alias.name
                if isinstance(find(name), ModuleType):
                    used = (part for part in nodes if isinstance(part, ast.Attribute))
                    yield from (f"{name}.{part.attr}" for part in used if ast.unparse(part.value) == local)
                else:
                    yield name


@pytest.mark.parametrize("puzzle", chancelab.puzzles())
def test_a_copy_imports_only_documented_names(puzzle, tmp_path):
    names = set(imported(copy_puzzle(chancelab.puzzles()[puzzle], tmp_path).read_text(encoding="utf-8")))
    assert names and not names - documented()


def test_every_documented_name_exists():
    assert all(find(name) is not None for name in documented())


def test_the_manuals_examples_of_wording_are_true():
    rows = re.findall(r"(?m)^\| `(\w+)\(.*` \| `(\1\(.*\))` \| `(.*?)`", MANUAL)
    assert len(rows) == sum(name.startswith("chancelab.wording.") for name in documented())
    for _, call, text in rows:
        assert eval(call, vars(wording)) == text


@pytest.mark.filterwarnings("error::chancelab.SlowRules")
@pytest.mark.parametrize(
    "puzzle", ["wirefly", "risk", "coin-game", "umbrella", "branching", "deli-queue", "burglar", "spin-game"]
)
def test_a_copy_compiles_and_gives_the_same_run(puzzle, tmp_path):
    """Each takes a second to compile, so these stand for the rest: helpers, tables, scratch and showing."""
    original = chancelab.experiment(puzzle)
    run = chancelab.experiment(copy_puzzle(original.puzzle, tmp_path)).simulate(20, seed=4, threads=1)
    for name, estimate in run.items():
        truth = sum(original.outcome(4, trial)[name] for trial in range(1, 21)) / 20
        assert estimate.mean == pytest.approx(truth, rel=1e-11, abs=1e-11)
