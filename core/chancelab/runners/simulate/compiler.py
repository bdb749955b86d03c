"""Compiles a puzzle's rules and the tally into one loop, which runs without the GIL."""

import ast
import hashlib
import inspect
import sys
import threading
import warnings
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numba
import numpy as np
from numba import types

from chancelab.errors import RulesError
from chancelab.model import fingerprint, powers, roll, stream, trial
from chancelab.model.params import Choice
from chancelab.model.plain_data import is_named_tuple
from chancelab.model.puzzle import Puzzle
from chancelab.questions import formula
from chancelab.runners import deciding, stripping
from chancelab.runners.rules import Rules
from chancelab.runners.simulate import fallback, tally
from chancelab.runners.simulate.kernel_cache import KernelFolder
from chancelab.runners.simulate.native import answering, exits, recording
from chancelab.runners.simulate.native.constants import constant, frozen
from chancelab.runners.simulate.native.containers import sure
from chancelab.runners.simulate.native.deciding import choice_table
from chancelab.runners.simulate.native.overloads import CAREFUL, INLINE, by_type, jitable
from chancelab.runners.simulate.native.roll import PACKED_DICE, sorted_tables
from chancelab.runners.simulate.native.trial import begin, borrow, new_trial, within_cap
from chancelab.runners.simulate.native.words import Vocabulary, word_at
from chancelab.runners.simulate.plain import PlainKernel
from chancelab.runners.simulate.rewriting.copies import Rewriter, describe
from chancelab.runners.source_code import syntax_of

_ARRAYS = "counts, examples, sums, firsts, table, plan"
_KERNEL = f"""\
def kernel(key, first, count, cap, stop, tables, choices, {_ARRAYS}, {{arguments}}):
    game = {{game}}
    trial = new_trial(cap, stop, tables, choices)
    arrays = ({", ".join(f"borrow({name})" for name in _ARRAYS.split(", "))})
    asking = plan[{answering.ASKING}] != 0 or len(table) > 0 or first <= {tally.FIRSTS}
    for number in range(first, first + count):
        begin(trial, key, number)
        status, outcome = attempt(play, trial, game)
        if status == {exits.FINISHED} and within_cap(trial):
            if record(arrays, outcome, number, asking) != {exits.FINISHED}:
                return number, {exits.STRAYED}
        elif status == {exits.SET_ASIDE} and within_cap(trial):
            record_apart(counts, examples, sums, {tally.SET_ASIDE}, number)
        elif status == {exits.HALTED} or not within_cap(trial):
            record_apart(counts, examples, sums, {tally.UNFINISHED}, number)
        else:
            return number, status
    return first + count, {exits.FINISHED}
"""
_CALLED = (exits.attempt, borrow, new_trial, begin, within_cap, word_at, recording.record_apart)

_lock = threading.Lock()
_kernels: dict[str, Any] = {}
_by_puzzle: WeakKeyDictionary[Puzzle, dict[tuple[Any, ...], tuple[Any, Vocabulary]]] = WeakKeyDictionary()
"""Spares each point of a sweep the rewriting of the rules."""


class CompiledKernel:
    """Plays stretches of one experiment's trials into batches. Python plays those that stray."""

    note = ""
    parallel = True

    def __init__(
        self,
        rules: Rules,
        seed: int,
        checked: bool | None = None,
        pair: Sequence[str] = (),
        prompt: bool = False,
    ) -> None:
        """The arithmetic is `checked` unless the puzzle is ours, whose tests bound its numbers.

        Batches must have a table of the `pair`. A `prompt` kernel uses the puzzle's usual code if it can.
        """
        puzzle, self._rules, self._pair = rules.puzzle, rules, pair
        self._checked = not puzzle.origin.proven if checked is None else checked
        self._many_dice = not puzzle.origin.trusted and fallback.most_dice(rules.unasked, seed) > PACKED_DICE
        self._plain, self._tables = PlainKernel(rules, seed), sorted_tables()
        self._choices = choice_table(rules.adviser.known if rules.adviser.is_needed else None)
        self._key, self._cap = np.uint64(stream.seed_key(seed)), puzzle.draw_cap
        self.strays: list[int] = []
        """The line at which each of the first trials that strayed did so, or 0."""
        self._code = self._load(loose=prompt and self._plan(loose=True).is_usual)

    def _plan(self, loose: bool) -> answering.Plan:
        return answering.Plan.of(
            self._rules.asked, self._rules.puzzle.measures, self._pair, loose, self._checked
        )

    @property
    def can_be_quicker(self) -> bool:
        return self._code.plan.layout != self._plan(loose=False).layout

    def quicken(self) -> None:
        """Compile code for just what is asked. Other threads may go on running meanwhile."""
        self._code = self._load(loose=False)

    def _load(self, loose: bool) -> "_Code":
        puzzle, plan = self._rules.puzzle, self._plan(loose)
        game = _Game(self._rules.game, puzzle)
        blank = tally.Batch(*(np.zeros(0, kind) for kind in (np.int64, np.int64, float, float, np.int64)))
        unnamed = _Code(None, plan, [0 if isinstance(leaf, str) else leaf for leaf in game.leaves])
        arguments = (self._key, 1, 0, *self._arguments(unnamed, np.zeros(1, np.uint8), blank))
        signature = tuple(map(numba.typeof, arguments))
        shape = (
            game.source,
            plan.layout,
            signature,
            self._checked,
            self._many_dice,
            frozenset(game.vocabulary.words),
            *game.classes,
            *map(describe, game.namespace.values()),
        )
        known = _by_puzzle.setdefault(puzzle, {})
        if shape not in known:
            known[shape] = (
                _kernel(puzzle, game, plan.layout, signature, self._checked, self._many_dice),
                game.vocabulary,
            )
        run, vocabulary = known[shape]
        return _Code(
            run,
            plan,
            [vocabulary.type.places[leaf] if isinstance(leaf, str) else leaf for leaf in game.leaves],
        )

    def _arguments(self, code: "_Code", stop: Any, batch: tally.Batch) -> tuple[Any, ...]:
        """All but the first three."""
        return self._cap, stop, self._tables, self._choices, *batch, code.plan.numbers, *code.leaves

    def run(self, first: int, count: int, stop: Any, batch: tally.Batch) -> None:
        assert len(batch.table) or not self._pair
        end, code = first + count, self._code
        arguments = self._arguments(code, stop, batch)
        while first < end and not stop[0]:
            first, status = code.run(self._key, first, end - first, *arguments)
            if first < end:
                if len(self.strays) < fallback.WATCHED:
                    self.strays.append(max(status - exits.LINES, 0))
                self._plain.run(first, 1, stop, batch)
                first += 1


class _Code(NamedTuple):
    run: Any
    plan: answering.Plan
    leaves: list[Any]


class _Game:
    """`source` rebuilds the game from plain arguments, its `leaves`. Only those are sure to hit the cache."""

    def __init__(self, game: Any, puzzle: Puzzle) -> None:
        options = (each for param in puzzle.parameters if isinstance(param, Choice) for each in param.options)
        self.vocabulary = Vocabulary(each for each in options if isinstance(each, str))
        self.leaves: list[Any] = []
        self.classes: list[type] = []
        self.namespace: dict[str, Any] = {"WORD": self.vocabulary.word("")}
        try:
            self.source = self._flatten(game)
        except TypeError as error:
            if not isinstance(puzzle.prepare, FunctionType):
                raise
            code = puzzle.prepare.__code__
            last = max(line or 0 for *_, line in code.co_lines())
            raise RulesError(
                f"part of game cannot be a constant, as {error}", code.co_filename, last
            ) from error

    def _named(self, value: Any) -> str:
        self.namespace[name := f"Part{len(self.namespace)}"] = value
        return name

    def _flatten(self, value: Any) -> str:
        if is_named_tuple(value):
            self.classes.append(type(value))
            return f"{self._named(type(value))}({', '.join(map(self._flatten, value))})"
        if isinstance(value, tuple) and not all(isinstance(each, int | float) for each in value):
            return f"({''.join(f'{self._flatten(each)}, ' for each in value)})"
        if isinstance(value, list | dict | set | frozenset | range):
            return self._named(constant(value, self.vocabulary))
        argument = f"given{len(self.leaves)}"
        if isinstance(value, np.ndarray):
            self.leaves.append(np.asarray(value))
            return f"borrow({argument})"
        frozen(value, self.vocabulary)
        self.leaves.append(int(value) if isinstance(value, IntEnum) else value)
        return f"word_at(WORD, {argument})" if isinstance(value, str) else argument


def _kernel(
    puzzle: Puzzle,
    game: _Game,
    layout: answering.Layout,
    signature: tuple[Any, ...],
    checked: bool,
    many_dice: bool,
) -> Any:
    names = [measure.name for measure in puzzle.measures]
    source = _KERNEL.format(
        arguments=", ".join(f"given{at}" for at in range(len(game.leaves))), game=game.source
    )
    rewriter = Rewriter(game.vocabulary, _orderer(names), many_dice)
    play = rewriter.copy(puzzle.play, is_rules=True)
    parts = [_engine_digest(), source, f"{layout} {signature} {checked} {game.vocabulary.type}"]
    parts += [] if _returns_in_order(puzzle) else names
    parts += [*map(describe, game.namespace.values()), *rewriter.fingerprint]
    digest = hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:24]
    options = CAREFUL if checked else INLINE | {"boundscheck": True}
    with _lock:
        if digest not in _kernels:
            for number, copy in enumerate([play, *rewriter.copies]):
                # Numba links by name, so two versions of the rules must not share one.
                copy.__qualname__ = f"{copy.__name__}_{number}_{digest}"
            for copy in rewriter.copies:
                jitable(copy, options)
            compiled = numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **options)(play)
            _kernels[digest] = _compile(
                digest,
                source,
                game.namespace | {"play": compiled, "record": answering.recorder_for(layout)},
                signature,
            )
        return _kernels[digest]


def _returns_in_order(puzzle: Puzzle) -> bool:
    """Whether `play` plainly returns tuples, so that the names of its measures are no part of the code."""
    definition = syntax_of(puzzle.play)
    returns = [node for node in ast.walk(definition) if isinstance(node, ast.Return)] if definition else []
    return bool(returns) and all(isinstance(node.value, ast.Tuple) for node in returns)


def _orderer(names: Sequence[str]) -> Any:
    """A compiled function that gives the measures of an outcome as a tuple, as `read_outcome` does."""

    def measures(outcome: Any) -> Any:
        if isinstance(outcome, types.BaseNamedTuple):
            parts = [f"outcome.{name}" for name in names]
        elif isinstance(outcome, types.BaseTuple):
            parts = [f"outcome[{index}]" for index in range(len(outcome))]
        else:
            parts = ["outcome"]
        return eval(
            f"lambda outcome: ({''.join(f'sure({part}), ' for part in parts)})", globals() | {"sure": sure}
        )

    return by_type(measures)


def _compile(digest: str, source: str, namespace: dict[str, Any], signature: tuple[Any, ...]) -> Any:
    module = ModuleType(f"chancelab_kernel_{digest}")
    sys.modules[module.__name__] = module
    vars(module).update(namespace, **{helper.__name__: helper for helper in _CALLED})

    def build(file: Path | None) -> Any:
        exec(compile(source, str(file or "<kernel>"), "exec"), vars(module))
        dispatcher = numba.njit(nogil=True, cache=file is not None, no_cfunc_wrapper=True)(module.kernel)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", numba.NumbaWarning)
            dispatcher.compile(signature)
        dispatcher.disable_compile()
        return dispatcher

    folder = KernelFolder(digest)
    try:
        kernel = build(folder.open(source))
    except OSError:  # A cache that cannot be written only costs time.
        return build(None)
    folder.seal()
    return kernel


@cache
def _engine_digest() -> str:
    """Changes with anything, outside the rules, that goes into a kernel."""
    modules = (stream, trial, roll, stripping, powers, formula, fingerprint, deciding)
    files = [
        *sorted(Path(__file__).parent.rglob("*.py")),
        *(Path(inspect.getfile(module)) for module in modules),
    ]
    versions = f"{numba.__version__} {np.__version__} {sys.version} {tally.ROW}".encode()
    return hashlib.sha256(versions + b"".join(file.read_bytes() for file in files)).hexdigest()
