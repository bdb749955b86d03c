"""The run's state machine, against a scripted engine and clock. Nothing here waits."""

import random
import subprocess
import sys
from types import SimpleNamespace

import pytest
from support.puzzle_files import write_rules

import chancelab
from chancelab import Run
from chancelab.parsing import MAX_TRIALS
from chancelab.runners.simulate.simulation import Status
from chancelab.workers.host import PAUSE
from chancelab_gui.state.tally_machine import DEAF_SECONDS, WARM_UP_SECONDS, TallyMachine

DUEL = chancelab.experiment("duel")
ASKED = [
    DUEL,
    DUEL.ask("score_a > score_b"),
    DUEL.ask(given="not tie"),
    DUEL.ask("score_a > score_b", given="tie"),
]


def run_of(experiment, seed, trials):
    """Its estimates say only under which condition they were tallied."""
    estimate = SimpleNamespace(history=[0], given=experiment.inquiry.given)
    return Run(seed, trials, 0, (), {each.name: estimate for each in experiment.measures})


class Bench(TallyMachine):
    """Its engine hears an order only in `answer`, and plays trials only in `work`."""

    def __init__(self, experiment=DUEL):
        self.now, self.due, self.order = 0.0, None, None
        self.held, self.done, self.target = None, 0, 0
        self.errors, self.paces, self.kills, self.stuck = [], [], 0, 0
        super().__init__(lambda: self.now)
        self.begin(experiment, 1)

    def _send(self, order):
        assert self.order is None, "one order at a time"
        self.order = order

    def _kill_engine(self):
        self.order, self.held, self.done, self.target = None, None, 0, 0
        self.kills += 1

    def _wake_in(self, seconds):
        self.due = None if seconds is None else self.now + seconds

    def _tell_change(self):
        pass

    def _tell_error(self, error):
        self.errors.append(error)

    def _tell_stuck(self):
        self.stuck += 1

    def tick(self):
        if self.due is not None:
            self.now, self.due = max(self.now, self.due), None
            self.wake()

    def work(self, trials=MAX_TRIALS):
        self.done = min(self.target, self.done + trials)

    def answer(self, error=None):
        order, self.order = self.order, None
        if order.fresh:
            self.held, self.done, self.target = order.fresh[:2], 0, 0
        self.paces.append(order.paced)
        assert self.held is not None, "a new engine must be told the experiment"
        if order.target is not None:
            self.target = self.done if order.target == PAUSE else max(order.target, self.done)
        self.answered(Status(run_of(*self.held, self.done), paced=order.paced, error=error))

    def exchange(self, trials=MAX_TRIALS):
        self.tick()
        if self.order:
            self.answer()
        self.work(trials)

    def settle(self):
        for _ in range(20):
            self.exchange()
        assert self.settled and self.order is None and self.due is None


def test_the_machine_needs_no_qt():
    script = "import sys, chancelab_gui.state.tally_machine; print('PySide6' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_the_rules_are_compiled_once_the_controls_have_rested():
    bench = Bench()
    assert bench.due == WARM_UP_SECONDS
    bench.tick()
    assert bench.order == ((DUEL, 1, None), 0, False, None)


def test_a_snapshot_of_the_last_experiment_is_never_shown():
    bench = Bench()
    bench.run_to()
    bench.exchange(500)
    bench.tick()
    bench.begin(DUEL, 2)
    bench.answer()
    assert bench.run is None and bench.trials == bench.goal == 0
    bench.settle()
    assert (bench.run.seed, bench.trials, bench.target) == (2, 0, 0)


def test_a_snapshot_from_before_the_latest_order_does_not_undo_that_order():
    bench = Bench()
    bench.run_to()
    bench.exchange(500)
    bench.pause()
    bench.tick()
    bench.run_to(2000)
    bench.answer()
    assert (bench.trials, bench.goal) == (500, 2000)
    bench.settle()
    assert bench.trials == 2000


def test_an_exact_number_that_the_engine_has_passed_is_run_again():
    bench = Bench()
    bench.run_to()
    bench.exchange(5000)
    bench.run_to(1000)
    bench.settle()
    assert bench.trials == 1000


def test_pausing_keeps_the_number_asked_for():
    bench = Bench()
    bench.run_to(9000)
    bench.exchange(100)
    bench.toggle()
    assert not bench.settled
    bench.settle()
    assert bench.trials == bench.counted == 100
    bench.toggle()
    bench.settle()
    assert bench.trials == 9000


def test_an_error_is_told_once_and_only_to_someone_who_asked_for_trials():
    bench, error = Bench(), chancelab.RulesError("no")
    bench.tick()
    bench.answer(error)
    assert not bench.errors and bench.due is None
    bench.add(10)
    bench.tick()
    bench.answer(error)
    assert bench.errors == [error] and bench.settled and bench.due is None


def test_an_earlier_run_is_on_show_at_once_and_stops_the_engine():
    bench = Bench()
    bench.run_to()
    bench.exchange(50)
    bench.begin(DUEL, 2, run_of(DUEL, 2, 700))
    assert bench.trials == 700
    bench.settle()
    assert (bench.trials, bench.target) == (700, 0)
    bench.add(10)
    while bench.running:
        bench.exchange(300)
        assert bench.trials >= 700
    assert bench.trials == 710


def test_a_users_rules_that_will_not_pause_are_killed_after_a_moment(tmp_path):
    bench = Bench(chancelab.experiment(write_rules(tmp_path, "return 1")))
    bench.run_to()
    bench.exchange(40)
    bench.exchange()
    bench.tick()
    asked = bench.now
    bench.pause()
    while not bench.kills:
        bench.tick()
    assert DEAF_SECONDS <= bench.now - asked < 2 * DEAF_SECONDS
    assert bench.settled and bench.trials == 40 and bench.silence is None


@pytest.mark.parametrize("seed", range(200))
def test_whatever_happens_the_tally_is_this_experiments_and_ends_at_the_number_asked_for(seed):
    chance, bench, current = random.Random(seed), Bench(), 1

    asked = DUEL

    def reask():
        nonlocal asked
        bench.reask(asked := chance.choice(ASKED), None, chance.choice([0, 0.15]))

    def die():
        bench.lost(chancelab.ChancelabError("died"))

    for _ in range(60):
        if chance.random() < 0.08:
            current += 1
            bench.begin(asked, current)
        moves = [bench.tick, bench.tick, lambda: bench.work(chance.randrange(400))]
        moves += [bench.answer] * 4 + [die, lambda: bench.answered(None)] if bench.order else []
        wishes = [bench.toggle, bench.pause, bench.abandon, bench.reset, bench.full_speed]
        wishes += [lambda: bench.add(10), lambda: bench.run_to(chance.randrange(1000))]
        wishes += [reask] * 2
        chance.choice(wishes if chance.random() < 0.3 else moves)()
        assert bench.run is None or (bench.run.seed, bench.run["tie"].given) == (current, asked.inquiry.given)
        assert bench.settled or bench.order or bench.due is not None, "nothing would ever move it on"
    bench.run_to(777)
    for _ in range(30):
        bench.exchange(500)
    assert bench.settled and bench.trials == 777 and asked.headline.name in bench.run.measures


@pytest.mark.parametrize("asked", ASKED[1:])
def test_a_new_question_is_answered_by_the_same_number_of_trials(asked):
    bench = Bench()
    bench.add(900)
    bench.settle()
    bench.reask(asked, None, 0.15)
    assert bench.trials == (0 if asked.inquiry.given else 900) and bench.counted == 900 and not bench.settled
    assert bench.due == bench.now + 0.15
    while not bench.settled:
        bench.exchange(400)
    assert bench.trials == 900 and asked.headline.name in bench.run.measures


def test_a_watched_run_catches_up_at_full_speed_and_then_goes_on_at_its_pace():
    bench = Bench()
    bench.toggle()
    bench.exchange(500), bench.exchange(0)
    bench.paces.clear()
    bench.reask(ASKED[1], None)
    for _ in range(5):
        bench.exchange(300)
    assert bench.trials > 500 and bench.paced and not bench.paces[0] and bench.paces[-1]


def test_a_question_that_fails_costs_no_trials():
    bench = Bench()
    bench.add(900)
    bench.settle()
    bench.reask(ASKED[1], None)
    bench.tick()
    bench.answer(error := chancelab.QuestionError("divides by zero"))
    assert bench.errors == [error] and bench.settled
    bench.reask(DUEL, None)
    bench.settle()
    assert bench.trials == 900
