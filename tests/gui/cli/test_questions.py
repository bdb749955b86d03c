"""`--ask`, `--given`, `--spread`, `--table` and `--class-results`."""

import json

import pytest

from chancelab_gui.cli import main


@pytest.fixture
def answers(capsys):
    def both(*words):
        assert main([*words, "--json"]) == 0
        document = json.loads(capsys.readouterr().out)
        assert main(list(words)) == 0
        return document, capsys.readouterr().out

    return both


def test_every_command_answers_the_question(answers):
    asked = ("risk-round", "--ask", text := "defender_losses == 1", "--given", "attacker_losses < 2")
    truth = 2611 / (2611 + 2890)
    exact, said = answers("exact", *asked)
    assert exact["measures"][text]["fraction"] == "2611/5501" and ": less than 2”" in said
    assert (exact["ask"], exact["given"]) == ([text], "attacker_losses < 2")
    assert answers("count", *asked)[0]["measures"][text]["bounds"] == ["2611/5501"] * 2
    run = answers("run", *asked, "--trials", "5000")[0]
    assert run["measures"][text]["exact"] == truth and abs(run["rejected"] - 5000 * 2275 / 7776) < 200
    sweep, said = answers("sweep", *asked, "attack_dice=2..3", "--trials", "0")
    assert sweep["measures"][text]["exact"][1] == truth and "given attacker_losses < 2" in said


def test_spread_table_and_class(answers, tmp_path):
    (sheet := tmp_path / "class.csv").write_text("score;count\n0;15\n3;5\n6;4\n")
    more = ("--spread", "--table", "tie", "score_a", "--class-results", str(sheet), "--ask", "score_a >= 6")
    run, said = answers("run", "duel", "--trials", "3000", *more)
    assert sum(map(sum, run["table"]["trials"])) == 3000 and run["table"]["exact"][2][1] == pytest.approx(
        0.56
    )
    assert run["class"]["seen"] == "4 of 24" and run["measures"]["score_a"]["median"] == 0
    assert "1.6771" in said and "56.00%" in said and "4 or more in 1% of classes" in said
    assert answers("exact", "duel")[0]["measures"]["score_a"]["percentiles"]["95"] == 3


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["exact", "risk", "--ask", "round > 3"], "Did you mean 'rounds'?"),
        (["sweep", "risk", "attackers=1..3", "--given", "rounds"], "yes or no"),
        (["run", "duel", "--ask", "1 / score_b", "--trials", "50"], "divides by zero in trial 1"),
        (["run", "duel", "--table", "tie", "scor"], "There is no measure 'scor'"),
        (["exact", "duel", "--class-results", "missing.csv"], "missing.csv"),
    ],
)
def test_a_mistake_gets_one_message(capsys, words, cause):
    assert main(words) == 2
    printed = capsys.readouterr()
    assert cause in printed.err and not printed.out
