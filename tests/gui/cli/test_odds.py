"""`chancelab odds`."""

import json

import pytest
from support.risk import battle, marched

from chancelab_gui.cli import main


@pytest.fixture
def odds(capsys):
    def run(line):
        assert main(["odds", *line.split()]) == 0
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in line else " ".join(out.split())

    return run


def test_it_says_how_the_attackers_are_counted(odds):
    fighting, standing = odds("10 10"), odds("10 10 --on-territory")
    assert "10 attackers that can fight" in fighting and "falls 56.76%" in fighting
    assert "10 attackers on the territory" in standing and "falls 47.99%" in standing
    assert "80% 14 " in fighting and "80% 15 " in standing


def test_a_near_certainty_shows_its_chance_of_failing(odds):
    text = odds("200 50")
    assert "2.7e-22" in text and "100%" not in text


def test_luck_on_paper(odds):
    text = odds("2 1 --on-territory --result 1 1")
    assert "worse for the attacker 58.33%" in text and "worse for the defender 100%" in text


def test_luck_in_mid_battle(odds):
    text = odds("23 17 --result 12 16")
    assert "worse for the attacker 0.49%" in text and "once 12 armies have fallen" in text
    assert "worse for the attacker 0.75%" in odds("23 17 stop_at=12 --result 12 16")


def test_a_retreat_and_combined_rules(odds):
    assert "falls 80.02%" in odds("10 6 retreat_at=2") and "falls 72.96%" in odds("10 6 stop_at=2")
    assert odds("9 4 rules=capital+zombies --json") == odds("9 4 defence_dice=3 ties=attacker --json")


def test_a_path(odds):
    assert "against 1,200 defenders Outcome" in odds("2 1,200")
    found = odds("8 2 3:capital 1 retreat_at=1 --json")
    assert found == odds("8 2,3c,1 retreat_at=1 --json") and found["puzzle"] == "risk-campaign"
    ends = marched(8, [(2, {}), (3, {"defence_dice": 3}), (1, {})], float, retreat_at=1)
    past = [sum(chance for end, chance in ends.items() if end[0] > place) for place in range(3)]
    assert [each["past"]["value"] for each in found["path"]] == pytest.approx(past)
    assert f"2 3 capital {past[1]:.2%}" in odds("8 2 3c 1 retreat_at=1")


def test_the_best_defence_is_spelt_out(odds):
    assert "Throw 1 die" in odds("10 10 defence=optimal")
    assert "Otherwise throw 3." in odds("10 10 defence=optimal rules=capital")


def test_json_counts_as_the_player_does(odds):
    fighting = odds("12 9 rules=bunker --result 3 0 --json")
    standing = odds("13 9 rules=bunker --result 4 0 --on-territory --json")
    chance = battle(12, 9, modifier="bunker").exact()["conquered"].mean
    assert fighting["measures"]["conquered"]["mean"] == fighting["odds"]["conquest"]["value"] == chance
    assert standing["luck"] == fighting["luck"] and standing["odds"]["conquest"]["value"] == chance
    assert standing == odds("13 9 rules=bunker --result 4 0 counting=territory --json")
    for name in ("attackers_left", "attackers_given_conquest"):
        assert standing["odds"][name] == fighting["odds"][name] + 1
    assert [n["attackers"] for n in standing["needed"]] == [n["attackers"] + 1 for n in fighting["needed"]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("0 5", "attackers must be a whole number from 1 to 5000"),
        ("1 5 --on-territory", "at least 2 on the territory"),
        ("5 many", "defenders must be"),
        ("-3 5", "attackers must be a whole number from 1 to 5000"),
        ("5 5 --jsn", "No such option"),
        ("5 5 stop_at=5", "below attackers"),
        ("5 5 defense=one", "Did you mean 'defence'"),
        ("5 5 --result 0 0", "not how this battle can end"),
        ("9 5 retreat_at=4 --result 1 2", "3 to 4 attackers"),
        ("9 3 4 --result 1 2", "one territory"),
        ("9 3 4x", "each letter must stand for a rule"),
        ("9 3 0", "defenders must be a whole number from 1 to 5,000"),
        ("9 5001", "from 1 to 5000"),
        ("9 3 4:bunker+fortification", "cannot be combined"),
        ("9 3 rules=wall defence_dice=4", "A wall adds a die"),
        ("5 5 --result 6 0", "In the result"),
        ("900 900 defence=optimal attack_dice=4 defence_dice=4", "too long"),
    ],
)
def test_bad_input_gets_one_clear_message(capsys, line, cause):
    assert main(["odds", *line.split()]) == 2
    out, err = capsys.readouterr()
    assert not out and cause in err and err.count("\n") == 1
