"""Puzzle files, scripts and command lines written against release 1.0 keep working."""

import importlib
import inspect
import json

import pytest
from support.release import RELEASE, assert_same_trials, assert_still_holds, released

import chancelab
from chancelab_gui.cli import main

COPIES = released("puzzles.json")
COMMANDS = {
    line: printed
    for name in ("list", "exact", "run", "replay", "sweep", "count", "odds", "digits")
    for line, printed in released(f"commands/{name}.json").items()
}


def test_every_copy_is_kept():
    assert len(COPIES) == 34 and COPIES.keys() == {path.name for path in (RELEASE / "puzzles").glob("*.py")}


@pytest.mark.filterwarnings("error::chancelab.SlowRules")
@pytest.mark.parametrize("name", COPIES)
def test_a_copied_puzzle_compiles_and_gives_the_same_trials(name):
    assert_same_trials(chancelab.experiment(RELEASE / "puzzles" / name), COPIES[name])


@pytest.mark.parametrize(
    ("module", "names"), released("names.json").items(), ids=lambda value: f"{value!s:.40}"
)
def test_a_public_module_keeps_its_names_and_their_arguments(module, names):
    found = importlib.import_module(module)
    assert not [name for name in names if not hasattr(found, name)]
    for name, arguments in names.items():
        if arguments is not None:
            now = inspect.signature(getattr(found, name)).parameters
            assert list(now)[: len(arguments)] == arguments, name
            assert all(each.default is not each.empty for each in list(now.values())[len(arguments) :]), name


@pytest.mark.parametrize("line", COMMANDS)
def test_a_command_prints_all_the_json_that_it_did(line, capsys):
    assert main([*line.split(), "--json"]) == 0
    now, then = json.loads(capsys.readouterr().out), COMMANDS[line]
    if line == "list":  # The library may grow.
        old = {puzzle["id"] for puzzle in then["puzzles"]}
        now["puzzles"] = [puzzle for puzzle in now["puzzles"] if puzzle["id"] in old]
    assert_still_holds(now, then)


def test_an_exported_table_has_the_same_json(qapp, tmp_path):
    path = tmp_path / "table.json"
    assert (
        main(["export", "duel", "--view", "results", "--seed", "7", "--trials", "500", "-o", str(path)]) == 0
    )
    assert_still_holds(json.loads(path.read_bytes()), released("commands/export-table.json"))
