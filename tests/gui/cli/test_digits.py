"""`chancelab digits`."""

import json
from decimal import Decimal

import pytest

from chancelab_gui.cli import main


def test_the_digits_stand_on_one_line(capsys):
    assert main(["digits", "--digits", "38"]) == 0
    assert "0.68331582634729417978164342769171167035" in capsys.readouterr().out.splitlines()


def test_json_holds_the_bounds(capsys):
    assert main(["digits", "life=3", "--digits", "1000", "--json"]) == 0
    wins = json.loads(capsys.readouterr().out)["measures"]["wins"]
    assert wins["mean"] == pytest.approx(2 * 0.6833158263472942 - 1) and len(wins["text"]) == 1002
    assert all(bound.startswith(wins["text"]) for bound in wins["bounds"])
    assert Decimal(wins["bounds"][0]) < Decimal(wins["bounds"][1])


def test_an_exact_answer_says_why(capsys):
    assert main(["digits", "gain=2"]) == 0
    assert "no streak can win" in capsys.readouterr().out


@pytest.mark.parametrize(("line", "cause"), [("--digits 1001", "--digits"), ("life=-1", "life")])
def test_bad_input_names_its_cause(capsys, line, cause):
    assert main(["digits", *line.split()]) == 2
    assert cause in capsys.readouterr().err
