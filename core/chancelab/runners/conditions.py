"""Finds which call of `trial.given` set a trial aside, and words it."""

import ast
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from types import CodeType

from chancelab import wording
from chancelab.errors import RulesError
from chancelab.model import stream
from chancelab.model.ending import Condition
from chancelab.model.notes import Note, Topic
from chancelab.model.results import Run
from chancelab.model.steps import clipped
from chancelab.model.trial import Trial
from chancelab.runners.rules import Rules
from chancelab.runners.source_code import file_text, functions_behind, is_puzzle_code, parsed, syntax_of

_NAMED = 3


class WatchedTrial(Trial):
    """`unmet` is the condition that set it aside, if one has."""

    unmet: Condition | None = None

    def _put_aside(self) -> None:
        frame = sys._getframe(2)
        while frame.f_back and not is_puzzle_code(frame.f_globals):
            frame = frame.f_back
        if self.unmet is None:
            source = file_text(frame.f_globals, frame.f_code.co_filename)
            text = _text_at(source, frame.f_code, frame.f_lasti, frame.f_lineno)
            self.unmet = Condition(text, frame.f_code.co_filename, frame.f_lineno)
        super()._put_aside()


@lru_cache(maxsize=64)
def _text_at(source: str, code: CodeType, instruction: int, line: int) -> str:
    """The argument of the call that an instruction makes, or else its whole line."""
    _, last, _, end = next(islice(code.co_positions(), instruction // 2, None))
    text = "".join(source.split("\n")[line - 1 : line])
    for node in ast.walk(parsed(source)):
        if isinstance(node, ast.Call) and (node.end_lineno, node.end_col_offset) == (last, end):
            for argument in [*node.args, *(keyword.value for keyword in node.keywords)][:1]:
                written = ast.get_source_segment(source, argument) or text
                text = ast.unparse(argument) if "\n" in written else written
    return clipped(text.strip())


def has_conditions(rules: Rules) -> bool:
    """Whether the rules mention `given`, or a question has a condition."""
    if rules.asked.given:
        return True
    trees = filter(None, map(syntax_of, functions_behind(rules.puzzle.play, methods=True)))
    return any(isinstance(n, ast.Attribute) and n.attr == "given" for tree in trees for n in ast.walk(tree))


def never_met(opening: str, unmet: Iterable[Condition], advice: str = "") -> Note:
    """`opening` is such as "no trial can meet". The note is placed at the last of the conditions."""
    conditions = sorted(set(unmet), key=lambda each: (each.file, each.line))
    last = conditions[-1]
    what = f"the condition “{last.text}”"
    if conditions[1:]:
        named = [f"“{each.text}”" + f" (line {each.line})" * bool(each.line) for each in conditions[-_NAMED:]]
        what = f"all of the conditions {wording.listed(named + ['others'] * bool(conditions[_NAMED:]))}"
    cause = f"{opening} {what}, so there is nothing to measure. {advice}".strip()
    return Note(Topic.CONDITION, cause, last.file, last.line or None)


def all_set_aside(rules: Rules, run: Run) -> tuple[Note, ...]:
    """A note if a run has trials, and has kept none."""
    unmet = []
    for number in () if run.kept else run.rejected_examples:
        trial = WatchedTrial(stream.trial_state(run.seed, number), rules.puzzle.draw_cap)
        with suppress(RulesError):
            rules.play(trial, number)
        unmet += [trial.unmet] if trial.unmet else []
    advice = "If that is only rare, run more trials, or count."
    return (never_met("every trial was set aside: none has met", unmet, advice),) if unmet else ()
