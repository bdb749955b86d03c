"""Chooses how an experiment's trials are played: as machine code if possible, else as plain Python."""

from typing import TYPE_CHECKING

from chancelab.errors import QuestionError, RulesError
from chancelab.runners.repeatability import check_rules
from chancelab.runners.rules import Rules
from chancelab.runners.simulate import fallback, tally
from chancelab.runners.simulate.plain import PlainKernel

if TYPE_CHECKING:
    from chancelab.runners.simulate.compiler import CompiledKernel


def load_kernel(
    rules: Rules, seed: int, pair: tuple[str, str] | None = None, prompt: bool = False
) -> tally.Kernel:
    """Compile the rules, or fetch them from the cache. The first call also loads Numba.

    A user's rules run as plain Python if they do not compile, or then give other results.
    """
    puzzle = rules.puzzle
    if puzzle.origin.trusted:
        return _compiled(rules, seed, pair, prompt)
    checked, plain = check_rules(rules, seed), PlainKernel(rules, seed)
    try:
        truth = fallback.first_trials(rules, plain, checked + 1)
    except (RulesError, QuestionError):
        return plain  # The run is about to stop at this mistake, so compiling would be wasted.
    try:
        compiled = _compiled(rules, seed, pair, prompt)
    except Exception as error:
        plain.note = fallback.compile_note(puzzle, error)
    else:
        plain.note = fallback.disagreement(rules, compiled, truth, pair)
        compiled.note = fallback.straying_note(puzzle, compiled.strays, len(truth))
    return plain if plain.note else compiled


def _compiled(rules: Rules, seed: int, pair: tuple[str, str] | None, prompt: bool) -> "CompiledKernel":
    from chancelab.runners.simulate.compiler import CompiledKernel

    return CompiledKernel(rules, seed, pair=pair or (), prompt=prompt)
