"""The exact answers of one experiment: from its solver, from laws already known, or from its rules."""

from collections import deque
from collections.abc import Collection, Generator, Iterator, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from chancelab.errors import QuestionError, RulesError, TooHard, unknown
from chancelab.model.exact import Distribution, Exact, Unknown
from chancelab.model.measures import Measure, YesNo, is_whole, limits_of
from chancelab.model.two_way import TwoWay
from chancelab.questions.deriving import NEVER, derived
from chancelab.runners.failures import blaming
from chancelab.runners.rules import Rules

if TYPE_CHECKING:  # Like the compiler, the merging of states is imported when it is needed.
    from chancelab.runners.count.solving import Solving

Found = dict[str, Exact | Unknown]

_LEFT_OUT = Unknown("The puzzle's solver gives no answer for this.")


def exact_only(found: Mapping[str, Exact | Unknown]) -> dict[str, Exact]:
    return {name: answer for name, answer in found.items() if isinstance(answer, Exact)}


class Answers:
    """`unasked` are those of the experiment without its questions. `solving` is the last count made."""

    def __init__(self, rules: Rules, unasked: "Answers | None" = None) -> None:
        self._rules, self._unasked = rules, unasked
        self.solving: Solving | None = None

    @cached_property
    def all(self) -> Found:
        return deque(self.finding(), maxlen=1)[0]

    def finding(self, measures: Collection[str] | None = None) -> Iterator[Found]:
        """The answers so far, after each short stretch of work."""
        if "all" in vars(self):
            yield {name: each for name, each in self.all.items() if measures is None or name in measures}
            return
        found = {
            name: each for name, each in self.from_solver.items() if measures is None or name in measures
        }
        settled = yield from self._from_unasked(found, everything=measures is None)
        wanted = [
            name for name, each in found.items() if name not in settled and self._is_left_to_rules(each)
        ]
        if wanted:
            from chancelab.runners.count.solving import Solving

            known = {name: each for name, each in found.items() if name not in wanted}
            yield known
            solving = Solving(self._rules, wanted)
            for _ in solving.work():
                yield known | solving.answers
            found |= {
                name: each
                for name, each in solving.answers.items()
                if isinstance(each, Exact) or found[name] is _LEFT_OUT
            }
            for name in (name for name in wanted if settled and isinstance(found[name], Unknown)):
                rough = self._derived(self._rules.measure(name), exact_only(settled))
                found[name] = rough if isinstance(rough, Exact) else found[name]
            self.solving = solving if measures is None else self.solving
        if measures is None:
            self.all = found
        yield found

    def _from_unasked(self, found: Found, everything: bool) -> Generator[Found, None, Found]:
        """With no condition, the puzzle's own measures are as they were. Gives those."""
        if self._unasked is None or self._rules.asked.given:
            return {}
        asked, own = self._rules.asked, Found()
        needed = None if everything else set().union(*(asked.formulas[name].names for name in found))
        for own in self._unasked.finding(needed):
            yield {name: each for name, each in found.items() if isinstance(each, Exact)} | own
        found |= {name: each for name, each in own.items() if name in found}
        for measure in asked.added:
            if found.get(measure.name) is _LEFT_OUT:  # A count may give a fraction where a cut list cannot.
                found[measure.name] = self._derived(measure, exact_only(own), whole_lists=True) or _LEFT_OUT
        return own

    def _is_left_to_rules(self, answer: Exact | Unknown) -> bool:
        """Where a built-in solver gives up, so would counting."""
        gave_up = isinstance(answer, Unknown) and answer is not NEVER
        return answer is _LEFT_OUT or (gave_up and not self._rules.puzzle.origin.trusted)

    def _derived(
        self, measure: Measure, known: Mapping[str, Exact], whole_lists: bool = False
    ) -> Exact | Unknown | None:
        with blaming(self._rules.puzzle.file):
            return derived(
                self._rules.asked, measure, known, partial(_listed, self._rules, measure.name), whole_lists
            )

    @cached_property
    def from_solver(self) -> Found:
        """What the puzzle's own solver says, and what follows from that."""
        names = [measure.name for measure in self._rules.measures]
        try:
            if self._unasked is None:
                return dict.fromkeys(names, _LEFT_OUT) | self._solved(names)
            own = self._unasked.from_solver
            found = {
                m.name: self._derived(m, exact_only(own)) or self._excuse(m, own)
                for m in self._rules.measures
            }
            return dict.fromkeys(names, NEVER) if any(each is NEVER for each in found.values()) else found
        except TooHard as error:
            return dict.fromkeys(names, Unknown(str(error)))

    def _excuse(self, measure: Measure, own: Found) -> Unknown:
        answers = (own[name] for name in sorted(self._rules.asked.formulas[measure.name].names))
        return next((each for each in answers if isinstance(each, Unknown)), _LEFT_OUT)

    def _solved(self, names: list[str]) -> Found:
        puzzle, answers = self._rules.puzzle, Found()
        with blaming(puzzle.file):
            for name, answer in (puzzle.solve(self._rules.values) if puzzle.solve else {}).items():
                if name not in names:
                    raise RulesError(
                        f"solve gives an answer for no measure. {unknown('measure', name, names)}"
                    )
                measure = puzzle.measure(name)
                if not isinstance(answer, Exact | Unknown):
                    answer = Exact.chance(answer) if isinstance(measure, YesNo) else Exact(answer)
                if isinstance(answer, Exact):
                    answer.whole, answer.limits = is_whole(measure), limits_of(measure, self._rules.values)
                answers[name] = answer
        return answers

    def two_way(self, rows: str, columns: str) -> TwoWay | Unknown:
        """The pair is asked about as one more question, whose answer is the number of its cell."""
        rules, cell = self._rules.paired(rows, columns)
        try:
            answer = deque(Answers(rules, self._unasked or self).finding([cell.name]), maxlen=1)[0][cell.name]
            chances = answer.distribution if isinstance(answer, Exact) else None
        except (QuestionError, TooHard) as error:
            return Unknown(str(error))
        if chances is None:
            return (
                answer if isinstance(answer, Unknown) else Unknown("It has too many ways to count quickly.")
            )
        axes = self._rules.axes[rows], self._rules.axes[columns]
        cells: Any = np.zeros((axes[0].bars + 2, axes[1].bars + 2), dtype=object)
        for number, chance in chances.items():
            cells.flat[int(number)] = chance
        return TwoWay((rows, columns), axes, cells)


def _listed(rules: Rules, name: str) -> Distribution | None:
    from chancelab.runners.count.solving import Solving

    solving = Solving(rules, [name])
    deque(solving.work(), maxlen=0)
    return answer.distribution if isinstance(answer := solving.answers[name], Exact) else None
