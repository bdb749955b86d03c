"""`chancelab count`, and every text command on a user's own puzzle."""

import json
import shutil
import signal
import subprocess
import sys
from fractions import Fraction

import pytest
from support.puzzle_files import RESOURCES, marked_line, write_rules

from chancelab.disk.folders import puzzle_folder
from chancelab.sources.copying import new_puzzle
from chancelab_gui.cli import main


def test_count_prints_the_table_of_one_throw(capsys):
    assert main(["count", "risk-round"]) == 0
    printed = capsys.readouterr().out
    assert all(f"{ways} of 7776" in printed for ways in (2275, 2611, 2890)) and "Counted in full" in printed


def test_count_gives_exact_bounds_as_json(capsys):
    assert main(["count", "duel", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    low, high = map(Fraction, answer["measures"]["a_wins"]["bounds"])
    assert low < Fraction(4613, 24973) < high == low + Fraction(answer["unresolved"])
    assert (answer["stop"], answer["measures"]["score_a"]["bounds"]) == ("tolerance", ["3/4", "3/4"])


@pytest.mark.parametrize(
    ("body", "options", "message"),
    [
        (
            "return trial.uniform()  # here",
            [],
            "cannot be counted: its rules draw a continuous number on line {}",
        ),
        ("return 1 / 0  # here", [], "line {}: something is divided by zero"),
        ("return 1  # here", ["--seconds", "soon"], "The seconds for counting must be a number"),
    ],
)
def test_count_refuses_with_one_message(tmp_path, capsys, body, options, message):
    path = write_rules(tmp_path, body)
    assert main(["count", str(path), *options]) == 2
    assert message.format(marked_line(path)) in capsys.readouterr().err


@pytest.mark.parametrize(
    "command", ["list", "exact", "run --trials 99", "replay", "count", "sweep dice=1..2 --trials 99"]
)
def test_every_command_takes_a_file_or_a_personal_name(command, tmp_path, capsys):
    name, *options = command.split()
    elsewhere = shutil.copy(new_puzzle(puzzle_folder(), RESOURCES / "template.py"), tmp_path)
    for puzzle in (str(elsewhere), "my-puzzle"):
        assert main([name, puzzle, *options]) == 0
        assert "My puzzle" in capsys.readouterr().out
        assert main([name, puzzle, *options, "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["puzzle"] == "my-puzzle"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.parametrize("command", ["replay", "run", "count"])
def test_ctrl_c_ends_an_endless_loop(tmp_path, command):
    body = "print('looping', file=sys.stdout, flush=True)\nwhile True:\n    trial.show('again')"
    line = [sys.executable, "-m", "chancelab_gui.cli", command, write_rules(tmp_path, body, "import sys")]
    with subprocess.Popen(
        line,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job ignores it.
    ) as process:
        try:
            assert process.stdout.readline() == "looping\n"
            process.send_signal(signal.SIGINT)
            assert (process.wait(30), process.stderr.read()) == (130, "Interrupted.\n")
        finally:
            process.kill()
