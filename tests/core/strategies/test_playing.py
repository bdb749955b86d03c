"""Games that are played with choices, and what they keep from the player."""

import dataclasses
import pickle

import pytest
from support.puzzle_files import write_rules
from support.truth import DATA

import chancelab
from chancelab.model.decisions import By
from chancelab.workers import games


def case(name):
    return chancelab.experiment(DATA / "decisions" / f"{name}.py")


def test_choices_come_first_and_then_the_best_strategy():
    turn = case("pig_turn")
    trial = next(each for each in range(1, 50) if turn.outcome(1, each)["score"])
    held = turn.replay(1, trial, choices=["roll", "hold", "left over"])
    assert held.measures["score"] == held.steps[1].result
    assert [each.cost > 0 for each in held.decisions] == [False, True]
    went_on = turn.replay(1, trial, choices=["ROLL"])
    assert went_on.measures == turn.outcome(1, trial)
    assert [each.by for each in went_on.decisions[:2]] == [By.PERSON, By.STRATEGY]
    assert pickle.loads(pickle.dumps(held)) == held


def test_a_choice_is_an_option_or_its_words():
    monty = case("monty")
    assert (
        monty.replay(choices=[2]).decisions[0].chosen
        == monty.replay(choices=["2"]).decisions[0].chosen
        == "2"
    )
    assert [
        case("secretary").replay(choices=[each]).decisions[0].choice for each in (True, "yes", "false")
    ] == [1, 1, 0]
    with pytest.raises(chancelab.InputError, match=r"Decision 1 has no option .*4.*Choose from 1, 2, 3"):
        monty.replay(choices=[4])
    with pytest.raises(chancelab.InputError, match="no decisions"):
        chancelab.experiment("duel").replay(choices=[1])


def in_sight(replay):
    """All of it, but for what lies behind shut doors."""
    doors = [(each.position, each.picture.marks) for each in replay.pictures]
    return dataclasses.replace(replay, pictures=()), replay.drawn, doors


@pytest.mark.parametrize("monty", ["monty-hall", DATA / "decisions" / "monty.py"])
def test_nothing_tells_where_the_car_is_until_the_game_ends(monty):
    monty, sights, cars = chancelab.experiment(monty), {}, {}
    for game in range(1, 30):
        waiting = games.play(monty, 1, game, ["1"], (0,))
        assert sights.setdefault(waiting.waiting.seen, in_sight(waiting)) == in_sight(waiting)
        assert not waiting.waiting.worths
        ended = games.play(monty, 1, game, ["1", "1"], (0,))
        cars.setdefault(waiting.waiting.seen, set()).add(ended.steps[0].result)
        assert ended.decisions[1].cost == pytest.approx(1 / 3)
    assert sorted(map(sorted, cars.values())) == [[1, 2], [1, 3]]


def test_a_shuffled_deck_and_captions_stay_hidden_though_the_player_sees_all_that_is_dealt(tmp_path):
    body = """
        deck = trial.shuffle([1, 2, 3])
        trial.show(f"The deck is {trial.display.die()}.")
        first = deck[0]
        return first if trial.decide(2, sees=first) else deck[1]
    """
    assert not games.play(chancelab.experiment(write_rules(tmp_path, body)), 1, 1, [], (0,)).steps


def test_an_open_game_shows_its_draws():
    waiting = next(
        replay
        for game in range(1, 9)
        if (replay := games.play(case("pig_turn"), 1, game, ["roll"], (0,))).waiting
    )
    assert waiting.caption(waiting.end) == f"The die shows {waiting.waiting.seen[0][1]}."


def test_the_second_player_does_not_see_the_first_ones_penny():
    pennies = case("pennies")
    assert games.play(pennies, 1, 1, ["0"], (0, 1)) == games.play(pennies, 1, 1, ["1"], (0, 1))
    against_chance = [games.play(pennies, 1, game, ["0"], (0,)) for game in range(1, 12)]
    assert {each.measures["wins"] for each in against_chance} == {False, True}
    assert against_chance[0].decisions[1].by is By.CHANCE


def test_the_computer_takes_the_other_side():
    race = chancelab.experiment("pig", goal=20)
    for game in range(1, 6):
        replay = games.play(race, 1, game, ["hold"] * 20, (1,))
        assert {(each.player, each.by) for each in replay.decisions} <= {(0, By.STRATEGY), (1, By.PERSON)}
        assert replay.measures


def test_a_game_that_is_set_aside_at_once_is_dealt_again():
    assert all(games.play(case("monty_fall"), 1, game, [], (0,)).waiting for game in range(1, 15))


def test_a_played_stopping_game_ranks_the_chosen_one_among_all():
    stopping = chancelab.experiment("optimal-stopping", candidates=6, sample_size=2)
    for game in range(1, 20):
        replay = games.play(stopping, 1, game, ["pass", "take"], (0,))
        order = []
        for place, standing in enumerate(
            [*(step.standing for step in replay.steps[:2]), *replay.steps[2].standings]
        ):
            order.insert(standing - 1, place)
        assert replay.measures["chosen_rank"] == order.index(1) + 1
