"""The cost of asking: `python benchmarks/questions.py`. Exits 1 on a miss.

Each question takes turns with its puzzle, and its rate is the median ratio over the rounds. The drag is made
of real mouse events in the real window, with 10 million trials in the tally.
"""

import math
import resource
import statistics
import tempfile
import time

import screen
from report import Report

import chancelab
from chancelab.runners.simulate import compiler

ROUNDS, SECONDS = 31, 0.1
FRAME_MS = 1000 / 60
DRAG_SECONDS = 5
ASKED = {
    "duel": (
        "score_a >= 6",
        "not tie",
        "score_a - score_b > 2 and score_b / (score_a + 1) < 0.3",
        ("score_a", "score_b"),
    ),
    "risk": ("rounds >= 10", "conquered", "attackers_left / rounds", ("rounds", "margin")),
    "wirefly": ("wireflies > 3", "wins", "wireflies * wireflies", ("wins", "wireflies")),
    "malt-shop": ("gap <= 7.321", "met", "gap / 60 + met", ("met", "gap")),
}


def rates(report: Report) -> None:
    for puzzle, (sentence, given, formula, pair) in ASKED.items():
        plain = chancelab.experiment(puzzle)
        kinds = {
            "a sentence": (plain.ask(sentence), ()),
            "with a condition": (plain.ask(sentence, given=given), ()),
            "a formula": (plain.ask(formula), ()),
            "a two-way table": (plain, pair),
        }

        def seconds(experiment, two_way, trials):
            started = time.perf_counter()
            experiment.simulate(trials, threads=1, two_way=two_way)
            return time.perf_counter() - started

        for each in kinds.values():
            seconds(*each, 10)
        trials = round(10**6 * SECONDS / seconds(plain, (), 10**6))
        for name, each in kinds.items():
            ratios = [seconds(plain, (), trials) / seconds(*each, trials) for _ in range(ROUNDS)]
            report.at_least(f"{puzzle}, {name}, against its own rate", statistics.median(ratios), 0.8)


def recompiling(report: Report) -> None:
    """Each of the two shapes of question is compiled once, when it is first asked."""
    duel = chancelab.experiment("duel")

    def ask(threshold):
        for text in (f"score_a >= {threshold}", f"score_b - score_a < {threshold}"):
            duel.ask(text, given=f"score_b != {threshold + 1}").simulate(100)

    ask(0)
    before = len(compiler._kernels)
    for threshold in range(1, 51):
        ask(threshold)
    added = len(compiler._kernels) - before
    report.check("Kernels compiled for 100 changed thresholds", str(added), "0", not added)


def memory(report: Report) -> None:
    asked = chancelab.experiment("duel").ask("score_a >= 6", given="not tie")
    peaks = []
    for trials in (10**6, 3 * 10**8):
        asked.simulate(trials, history=True, two_way=("score_a", "score_b"))
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    report.under("Growth of peak memory from a million trials to 300 million", peaks[1] - peaks[0], 2, "MB")


def drag(window):
    """To and fro, a move for each frame. Each is timed until the window has been painted with its answer."""
    from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
    from PySide6.QtGui import QMouseEvent
    from PySide6.QtWidgets import QApplication

    session, plot, figures = window.session, window.play.histogram.plot, {}
    lab, left, none = session.lab, Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton

    def send(kind, share, changed, held):
        place = QPointF(plot.chart.plot.x + share * plot.chart.plot.w, plot.chart.plot.bottom - 8)
        event = QMouseEvent(
            kind, place, plot.mapToGlobal(place), changed, held, Qt.KeyboardModifier.NoModifier
        )
        QApplication.sendEvent(plot.viewport(), event)

    for puzzle, params, measure in (
        ("risk", {"attackers": 30, "defenders": 30}, "margin"),
        ("malt-shop", {}, "gap"),
    ):
        lab.open(chancelab.experiment(puzzle, **params))
        lab.set_view(measure=measure)
        session.tally.run_to(10**7)
        yield lambda: session.settled
        send(QEvent.Type.MouseMove, 0.05, none, none)
        send(QEvent.Type.MouseButtonPress, 0.05, left, left)
        began, costs, moves, answered = time.perf_counter(), [], [], []

        def move(began=began, costs=costs, moves=moves, answered=answered):
            now, before = time.perf_counter(), lab.asked
            moves.append(now)
            send(QEvent.Type.MouseMove, 0.5 - 0.4 * math.cos(4 * (now - began)), none, left)
            QApplication.sendPostedEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
            if lab.asked is not before:
                costs.append(1000 * (time.perf_counter() - now))
                answered.append(
                    lab.followed in session.tally.run.measures and lab.followed in lab.solution.exact
                )

        timer = QTimer(window, interval=16, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(move)
        timer.start()
        yield DRAG_SECONDS
        timer.stop()
        send(QEvent.Type.MouseButtonRelease, 0.6, left, none)
        dropped = time.perf_counter()
        yield lambda: session.settled
        rate = (len(moves) - 1) / (moves[-1] - moves[0])
        figures[puzzle] = rate, sorted(costs), sum(answered) / len(answered), time.perf_counter() - dropped
    screen.tell(figures=figures)


def dragging(report: Report) -> None:
    with screen.display() as environment, tempfile.TemporaryDirectory() as home:
        figures = screen.drive(drag, environment | {"CHANCELAB_HOME": home})["figures"]
    for puzzle, (rate, costs, answered, refill) in figures.items():
        report.check(f"{puzzle}: frames a second in a drag", f"{rate:.0f}", "60", rate >= 59.5)
        report.under(
            f"{puzzle}: from a move to its painted answer, median", statistics.median(costs), FRAME_MS, "ms"
        )
        report.note(f"{puzzle}: the same, 95th percentile", f"{costs[len(costs) * 95 // 100]:.1f} ms")
        report.note(f"{puzzle}: moves that the tally answers exactly", f"{answered:.0%}")
        report.note(f"{puzzle}: from letting go to the refilled tally", f"{refill:.2f} s")


if __name__ == "__main__":
    report = Report()
    for part in (memory, rates, recompiling, dragging):
        part(report)
    report.finish()
