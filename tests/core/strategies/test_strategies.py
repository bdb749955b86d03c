"""The best strategy, against published values and against trying every table."""

import warnings
from fractions import Fraction as F

import pytest
from support.games import Board, Riddle, pig_by_iteration
from support.puzzle_files import marked_line, write_rules
from support.truth import DATA, assert_within_error

import chancelab
from chancelab import NoStrategy, RulesError, RulesNote
from chancelab.runners.count import meter
from chancelab.runners.simulate.kernels import load_kernel
from chancelab.strategies import solving
from chancelab.workers import games

pytestmark = pytest.mark.filterwarnings("error::chancelab.SlowRules")


def case(name, **params):
    return chancelab.experiment(DATA / "decisions" / f"{name}.py", **params)


@pytest.fixture
def game(tmp_path):
    names = (f"game{number}.py" for number in range(1000))
    return lambda body, top="", **more: chancelab.experiment(
        write_rules(tmp_path, body, top, name=next(names), **more)
    )


@pytest.mark.parametrize(
    ("name", "truth"),
    [
        ("pig_turn", F(492303203, 60466176)),
        ("secretary", F(7, 20) * sum(F(1, place) for place in range(7, 20))),
        ("monty", F(2, 3)),
        ("monty_fall", F(1, 2)),
        ("dawdle", F(1, 2)),
        ("bandit", F(764547967, 125000000)),
    ],
)
def test_every_runner_plays_by_the_best_strategy(name, truth):
    played = case(name)
    goal = played.puzzle.measures[0].name
    assert played.strategy().fraction == played.exact()[goal].fraction == truth
    assert played.count()[goal].bounds == (truth, truth)
    assert_within_error(played.simulate(50_000, seed=5)[goal], float(truth))


def test_a_threshold_is_put_into_words():
    turn = case("pig_turn").strategy()
    assert turn.words == ("Hold at 20 or more, and otherwise roll. At 20, either is as good.",)
    assert [turn.advice(total).best for total in (19, 20, 21)] == [("roll",), ("hold", "roll"), ("hold",)]
    assert turn.advice(21).worths == {"roll": F(125, 6), "hold": 21}
    assert "place is 8 or more and leads is yes" in case("secretary").strategy().words[0]
    assert case("dawdle").strategy().words == ("Always go.",)
    with pytest.raises(chancelab.InputError, match="sees 1"):
        turn.advice(1)


def test_a_player_who_forgets_is_told_so():
    forgetful = case("forgetful")
    with pytest.warns(RulesNote, match="Remembering more would help.*100%"):
        answer = forgetful.exact()["wins"]
    assert answer.fraction == F(1, 2) and "Remembering" in answer.note


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("mine = trial.decide(2)\nreturn mine == trial.decide(2, player=1)", "mixed strategy"),
        ("mine = trial.decide(2)\ntrial.given(trial.coin() or mine)\nreturn mine", "given comes after"),
        ("return trial.decide(2) * trial.uniform()", "continuous"),
        ("n = 0\nwhile trial.decide(2):\n    n += 1\nreturn n", "gaining for ever"),
        ("n = trial.decide(2)\nwhile trial.coin() or n < 2:\n    pass\nreturn n", "may never end"),
        ("n = 0\nwhile trial.decide(2, sees=n):\n    n += trial.die()\nreturn n % 7", "too big"),
    ],
)
def test_what_cannot_be_solved_says_why_and_can_be_played(game, body, cause, monkeypatch):
    monkeypatch.setattr(meter, "WORK", 30_000)
    refused = game(body)
    for work in (refused.strategy, lambda: refused.count(seconds=0.05), refused.replay):
        with pytest.raises(NoStrategy, match=cause):
            work()
    assert cause in refused.unsolved()["x"]
    assert refused.replay(choices=[]).waiting.options == ("0", "1")


def test_matching_pennies_is_refused_by_a_simulation_too():
    with pytest.raises(NoStrategy, match="mixed"):
        case("pennies").simulate(10)


@pytest.mark.parametrize("players", [1, 2])
def test_an_open_game_agrees_with_trying_every_table(game, players):
    for seed in range(25):
        board = Board(seed, players)
        played = game(board.body, board.top)
        assert played.strategy().fraction == played.solved()["x"].fraction == board.best(), seed


def test_floats_enclose_what_fractions_give(game, monkeypatch):
    monkeypatch.setattr(solving, "_QUICK_FRACTIONS", 0)
    rounded = 0
    for seed in range(16):
        board = Board(seed, 2)
        played = game(board.body, board.top)
        low, high = played.strategy().bounds
        assert low <= board.best() <= high <= low + 1e-10, seed
        assert played.solved()["x"].fraction == board.best(), seed
        rounded += low < high
    assert rounded >= 8
    assert case("dawdle").strategy().mean == pytest.approx(0.5)


def test_a_strategy_never_uses_what_is_hidden(game):
    helped = 0
    for seed in range(30):
        riddle = Riddle(seed)
        played = game(riddle.body, riddle.top)
        with warnings.catch_warnings(action="ignore", category=RulesNote):
            found = played.strategy()
        assert found.fraction == played.solved()["x"].fraction == riddle.best(), seed
        assert bool(found.note) == (riddle.best(f"(early, {riddle.recalls})") > riddle.best()), seed
        helped += bool(found.note)
    assert 0 < helped < 30


def test_a_cost_is_made_low_and_a_count_that_is_not_seen_is_no_secret(game):
    body = """
        throws = 0
        while True:
            throws += 1
            if trial.die(trial.decide((4, 6))) <= 2:
                return trial.coin(), throws
    """
    played = game(body, 'ANY_NAME = Goal("throws", lowest=True)', measures='YesNo("heads"), Count("throws")')
    assert (played.strategy().fraction, played.strategy().words) == (2, ("Always choose 4.",))
    assert played.ask("throws >= 3").exact()["throws >= 3"].mean == pytest.approx(1 / 4)


def test_an_option_that_may_never_end_is_not_taken(game):
    body = """
        if trial.decide(("safe", "trap")) == "safe":
            return 1
        while trial.coin():
            while True:
                trial.coin()
        return 100
    """
    assert game(body).strategy().advice().worths == {"safe": 1, "trap": None}


def test_cards_that_are_seen_are_counted(game):
    """With two reds and two blacks, stopping at will is worth 2/3."""
    body = """
        deck, gain = trial.shuffle([1, 1, -1, -1]), 0
        for turn in range(4):
            if trial.decide(("stop", "turn"), sees=(turn, gain)) == "stop":
                break
            gain += deck[turn]
        return gain
    """
    played = game(body)
    assert played.strategy().fraction == F(2, 3)
    assert not games.play(played, 1, 1, [], (0,)).steps


def test_the_order_of_what_is_seen_is_kept(game):
    body = """
        dice = trial.dice(2, 3)
        seen = [dice[0], dice[1]]
        return dice[trial.decide(2, sees=seen)]
    """
    assert game(body).exact()["x"].fraction == F(22, 9)


def test_compiled_rules_find_every_choice_in_their_table(game):
    body = """
        word, dice = trial.choice(["low", "high"]), trial.dice(2, 2)
        share = game.p * trial.die(3)
        sees = (word, dice, share, (dice[0] == 1, None), sorted(dice), -dice[1])
        bet = trial.decide([each for each in (-1, 1, 2) if each != dice[0]], sees=sees)
        return bet * (dice[0] - dice[1] + share - (word == "low"))
    """
    played = game(body, parameters='Probability("p", 0.1)')
    run = played.simulate(300, seed=2)
    assert run["x"].mean == pytest.approx(sum(played.outcome(2, trial)["x"] for trial in range(1, 301)) / 300)
    assert not load_kernel(played.rules, 2).strays


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("trial.decide([])", "from 1 to 1,000 options"),
        ("trial.decide(10**9)", "from 1 to 1,000 options"),
        ("trial.decide(2, player=2)", "player must be 0 or 1"),
        ("trial.decide(2, sees=len)", "numbers, words or tuples"),
        ("1 / (1 - trial.decide(2))", "divided by zero"),
    ],
)
def test_a_mistake_behind_any_choice_names_its_line(tmp_path, line, cause):
    path = write_rules(tmp_path, f"trial.decide(1)\nreturn {line}  # here")
    with pytest.raises(RulesError, match=cause) as raised:
        chancelab.experiment(path).strategy()
    assert raised.value.line == marked_line(path)


def test_a_goal_must_name_a_measure(game):
    with pytest.raises(RulesError, match="AIM must name a measure"):
        game("return trial.decide(2)", 'AIM = Goal("y")')


def test_a_method_of_the_users_own_is_no_decision(game):
    played = game(
        "return Bot().decide(trial.die())", "class Bot:\n    def decide(self, n):\n        return n"
    )
    assert not played.puzzle.players and played.exact()["x"].mean == 3.5


def test_a_longer_search_goes_on_where_the_fixed_work_gave_up(monkeypatch):
    monkeypatch.setattr(meter, "WORK", 3000)
    monkeypatch.setattr(solving, "_QUICK_FRACTIONS", 0)
    race, told = case("pig", goal=16), []
    assert "too big" in race.unsolved()["first_wins"]
    low, high = race.strategy(seconds=60, progress=told.append).bounds
    assert low - 1e-13 < pig_by_iteration(16)(0, 0, 0) < high + 1e-13 and told[-1].states > told[0].states
    assert race.exact()["first_wins"].mean == pytest.approx(float(low), abs=1e-12)
    assert case("pig", goal=16).count(seconds=60)["first_wins"].bounds == (low, high)


def test_pigs_solver_agrees_with_its_rules_where_holding_pays():
    solver, rules = chancelab.experiment("pig", goal=40).strategy(), case("pig", goal=40).strategy()
    assert solver.bounds[0] <= rules.bounds[0] <= rules.bounds[1] <= solver.bounds[1]
    mine, theirs = (found.sheets[1] for found in (solver, rules))
    rows = {mine.seen_at(row): row for row in range(len(mine))}
    pairs = [(rows[seen], row) for row in range(len(theirs)) if (seen := theirs.seen_at(row)) in rows]
    ours, others = map(list, zip(*pairs, strict=True))
    assert len(pairs) == len(rows) and mine.choices.any()
    assert abs(mine.worths[ours] - theirs.worths[others]).max() < 1e-12


@pytest.mark.parametrize(
    "params", [{"attackers": 4, "defenders": 3}, {"attackers": 3, "defenders": 3, "rules": "capital"}]
)
def test_the_best_defence_from_the_rules_is_that_of_the_solver(params):
    best = chancelab.experiment("risk", defence="optimal", **params).exact()["conquered"].mean
    assert chancelab.experiment("risk", **params).strategy().mean == pytest.approx(best, rel=1e-12)


def test_the_best_stopping_passes_over_as_many_as_the_solver_says():
    stopping = chancelab.experiment("optimal-stopping", candidates=11, sample_size=4)
    assert stopping.strategy().fraction == stopping.exact()["success"].fraction
    assert stopping.strategy().words == ("Take when place is 5 or more and rank is 1, and otherwise pass.",)
