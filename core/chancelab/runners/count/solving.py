"""Exact answers for the measures that have no solver, within a fixed amount of work."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from chancelab.errors import NeverMet, NoStrategy, NotCountable, QuestionError
from chancelab.model.exact import Exact, Unknown
from chancelab.model.measures import YesNo
from chancelab.model.notes import Note, Topic
from chancelab.parsing import Number
from chancelab.questions.deriving import NEVER
from chancelab.runners.count.counting import Count
from chancelab.runners.count.meter import fixed_meter
from chancelab.runners.count.results import TOLERANCE, Finding, Stop, bounds_text, unchecked_text
from chancelab.runners.rules import Rules

_FIRST_DRAWS = 200
_MOSTLY_UNRESOLVED = 0.99


class Solving:
    """`answers` fills in as `work` is gone through, which raises `RulesError` at a mistake in the rules."""

    def __init__(self, rules: Rules, measures: Iterable[str]) -> None:
        self._rules, self._names = rules, list(measures)
        self.count = Count(rules, TOLERANCE, self._names)
        self.answers: dict[str, Exact | Unknown] = {}
        self.notes: tuple[Note, ...] = ()

    def work(self) -> Iterator[None]:
        try:
            for _ in self.count.run(fixed_meter(), _FIRST_DRAWS, distributions=False):
                self._gather()
                yield
        except NoStrategy as error:
            self.answers = dict.fromkeys(self._names, Unknown(str(error), error.may_go_on))
        except NotCountable:
            self.answers = dict.fromkeys(
                self._names, Unknown("Rules that draw a continuous number cannot be counted.")
            )
        except NeverMet as proof:
            self.answers = dict.fromkeys(self._names, NEVER)
            self.notes = (Note(Topic.CONDITION, proof.cause, proof.file or "", proof.line),)
        except QuestionError as error:
            self.answers = dict.fromkeys(self._names, Unknown(str(error)))
        else:
            self.answers = {}
            self._gather()

    def _gather(self) -> None:
        for name in self._names:
            if name not in self.answers and self.count.is_settled(name):
                found, is_chance = (
                    self.count.finding(name),
                    isinstance(self._rules.measure(name), YesNo),
                )
                if exact := found.answer(is_chance, partial(self._distribution, name)):
                    said = (note.cause for note in self._rules.adviser.notes)
                    exact.note = " ".join(
                        filter(None, [exact.note, unchecked_text(self.count.unchecked), *said])
                    )
                self.answers[name] = exact or Unknown(
                    self._reason(found, is_chance), may_go_on=self._may_go_on
                )

    @property
    def _may_go_on(self) -> bool:
        return self.count.stop in (Stop.WORK, Stop.MEMORY, Stop.TIME)

    def _distribution(self, name: str) -> Mapping[Any, Number] | None:
        self.count.list_values(fixed_meter(), name)
        return self.count.finding(name).listed

    def _reason(self, found: Finding, is_chance: bool) -> str:
        said = [found.why, found.endless_text]
        if self.count.tree.ledger.unfinished and self.count.cause:
            said.append("Some trials pass the cap on draws.")
        if found.bounds and found.unresolved < _MOSTLY_UNRESOLVED:
            said.append(f"Proven so far: {bounds_text(*found.bounds, is_chance)}.")
        return " ".join(filter(None, said)) or "It has too many ways to count quickly."
