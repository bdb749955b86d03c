"""What the text commands say of trials set aside, and of notes about the rules."""

import json
from pathlib import Path

import pytest
from support.puzzle_files import marked_line, write_rules

from chancelab_gui.cli import main

STAKES = str(Path(__file__).parents[2] / "data" / "meaning" / "eight_stakes.py")


@pytest.fixture
def path(tmp_path):
    body = "die = trial.die()\ntrial.given(die >= game.least)  # here\nreturn die"
    return write_rules(tmp_path, body, measures='Count("x")', parameters='Integer("least", 5, 1, 7)')


def test_each_command_says_what_was_set_aside(path, capsys):
    def answers(command, *options):
        assert main([command, str(path), *options, "--json"]) == 0
        document = json.loads(capsys.readouterr().out)
        assert main([command, str(path), *options]) == 0
        return document, capsys.readouterr().out

    run, text = answers("run", "--trials", "900", "--histogram", "x")
    assert sum(bar["trials"] for bar in run["measures"]["x"]["histogram"]) == 900 - run["rejected"]
    assert f"Set aside: {run['rejected']} trials" in text
    count, text = answers("count")
    assert count["rejected"] == "2/3" and "(2/3) of trials are set aside" in text
    replay, text = answers("replay", "least=7")
    assert replay["rejected"] and not replay["unfinished"] and "“die >= game.least”" in text
    assert replay["condition"]["line"] == marked_line(path)
    sweep, text = answers("sweep", "least=1,7", "--trials", "50")
    assert [point["rejected"] for point in sweep["points"]] == [0, 50] and "Set aside: 50 of 100" in text


def test_a_condition_that_is_never_met_gets_a_message(path, capsys):
    for command, status in ((["count"], 2), (["run", "--trials", "50", "--histogram", "x"], 0)):
        assert main([*command, str(path), "least=7"]) == status
        assert f"line {marked_line(path)}: no trial can meet" in capsys.readouterr().err


@pytest.mark.parametrize(
    "command", [["run", "--trials", "50"], ["count"], ["exact"], ["sweep", "goal=0.8,1", "--trials", "50"]]
)
def test_a_note_goes_to_standard_error_and_into_json(command, capsys):
    assert main([command[0], STAKES, *command[1:], "--json"]) == 0
    printed = capsys.readouterr()
    assert [(note["topic"], note["line"]) for note in json.loads(printed.out)["notes"]] == [("rounding", 17)]
    assert printed.err.count("eight_stakes.py, line 17: floating-point rounding") == 1
