"""Compiles a puzzle's rules and the tally into one loop, which runs without the GIL."""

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
from typing import Any
from weakref import WeakKeyDictionary

import numba
import numpy as np
from numba import types

from chancelab.errors import RulesError
from chancelab.model import powers, roll, stream, trial
from chancelab.model.measures import Measure, is_whole
from chancelab.model.params import Choice
from chancelab.model.plain_data import is_named_tuple
from chancelab.model.puzzle import Puzzle
from chancelab.questions import formula
from chancelab.runners import stripping
from chancelab.runners.rules import Rules
from chancelab.runners.simulate import fallback, tally
from chancelab.runners.simulate.kernel_cache import KernelFolder
from chancelab.runners.simulate.native import answering, exits, recording
from chancelab.runners.simulate.native.constants import constant, frozen
from chancelab.runners.simulate.native.containers import sure
from chancelab.runners.simulate.native.overloads import CAREFUL, INLINE, by_type, jitable
from chancelab.runners.simulate.native.roll import PACKED_DICE, sorted_tables
from chancelab.runners.simulate.native.trial import begin, borrow, new_trial, within_cap
from chancelab.runners.simulate.native.words import Vocabulary, word_at
from chancelab.runners.simulate.plain import PlainKernel
from chancelab.runners.simulate.rewriting.copies import Rewriter, describe

_KERNEL = f"""\
def kernel(key, first, count, cap, stop, tables, counts, examples, sums, firsts, table, plan, {{arguments}}):
    game = {{game}}
    trial = new_trial(cap, stop, tables)
    asking = plan[{answering.ASKING}] != 0 or len(table) > 0 or first <= {tally.FIRSTS}
    for number in range(first, first + count):
        begin(trial, key, number)
        status, outcome = attempt(play, trial, game)
        if asking and status == {exits.FINISHED} and within_cap(trial):
            status = answer(counts, examples, sums, firsts, table, plan, outcome, number)
        if status == {exits.FINISHED} and within_cap(trial):
            {{names}}, = outcome
{{records}}
        elif status == {exits.SET_ASIDE} and within_cap(trial):
            record_apart(counts, examples, sums, 0, {tally.SET_ASIDE}, number)
        elif status == {exits.HALTED} or not within_cap(trial):
            record_apart(counts, examples, sums, 0, {tally.UNFINISHED}, number)
        else:
            return number, status
    return first + count, {exits.FINISHED}
"""
_CALLED = (exits.attempt, borrow, new_trial, begin, within_cap, word_at)
_RECORDERS = (recording.record_apart, recording.record_amount, recording.record_whole)

_lock = threading.Lock()
_kernels: dict[str, Any] = {}
_by_puzzle: WeakKeyDictionary[Puzzle, dict[tuple[Any, ...], tuple[Any, Vocabulary]]] = WeakKeyDictionary()
"""Spares each point of a sweep the rewriting of the rules."""


class CompiledKernel:
    """Plays stretches of one experiment's trials into batches. Python plays those that stray."""

    note = ""
    parallel = True

    def __init__(self, rules: Rules, seed: int, checked: bool | None = None) -> None:
        """The arithmetic is `checked` unless the puzzle is ours, whose tests bound its numbers."""
        puzzle = rules.puzzle
        checked = not puzzle.origin.trusted if checked is None else checked
        many_dice = not puzzle.origin.trusted and fallback.most_dice(rules.unasked, seed) > PACKED_DICE
        self._plain, self._tables = PlainKernel(rules, seed), sorted_tables()
        self._key, self._cap = np.uint64(stream.seed_key(seed)), puzzle.draw_cap
        self.strays: list[int] = []
        """The line at which each of the first trials that strayed did so, or 0."""
        game = _Game(rules.game, puzzle)
        self._leaves = [0 if isinstance(leaf, str) else leaf for leaf in game.leaves]
        blank = tally.Batch(*(np.zeros(0, kind) for kind in (np.int64, np.int64, float, float, np.int64)))
        self._plan = answering.Plan.of(rules.asked, puzzle.measures)
        signature = tuple(map(numba.typeof, self._arguments(1, 0, np.zeros(1, np.uint8), blank)))
        shape = (
            game.source,
            self._plan.shape,
            signature,
            checked,
            many_dice,
            frozenset(game.vocabulary.words),
            *game.classes,
            *map(describe, game.namespace.values()),
        )
        known = _by_puzzle.setdefault(puzzle, {})
        if shape not in known:
            known[shape] = (
                _kernel(puzzle, game, self._plan.shape, signature, checked, many_dice),
                game.vocabulary,
            )
        self._run, vocabulary = known[shape]
        self._leaves = [
            vocabulary.type.places[leaf] if isinstance(leaf, str) else leaf for leaf in game.leaves
        ]

    def _arguments(self, first: int, count: int, stop: Any, batch: tally.Batch) -> tuple[Any, ...]:
        return (
            self._key,
            first,
            count,
            self._cap,
            stop,
            self._tables,
            *batch,
            self._plan.numbers,
            *self._leaves,
        )

    def run(self, first: int, count: int, stop: Any, batch: tally.Batch) -> None:
        end = first + count
        while first < end and not stop[0]:
            first, status = self._run(*self._arguments(first, end - first, stop, batch))
            if first < end:
                if len(self.strays) < fallback.WATCHED:
                    self.strays.append(max(status - exits.LINES, 0))
                self._plain.run(first, 1, stop, batch)
                first += 1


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
    asked: answering.Shape,
    signature: tuple[Any, ...],
    checked: bool,
    many_dice: bool,
) -> Any:
    names = [measure.name for measure in puzzle.measures]
    source = _source(puzzle.measures, game.source, len(game.leaves))
    rewriter = Rewriter(game.vocabulary, _orderer(names), many_dice)
    play = rewriter.copy(puzzle.play, is_rules=True)
    parts = [_engine_digest(), source, f"{asked} {signature} {checked} {game.vocabulary.type}", *names]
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
                game.namespace | {"play": compiled, "answer": answering.answerer(asked)},
                signature,
            )
        return _kernels[digest]


def _source(measures: Sequence[Measure], game: str, leaves: int) -> str:
    records = [
        f"            record_whole(counts, examples, sums, {row}, value{row}, number)"
        if is_whole(measure)
        else f"            record_amount(counts, examples, sums, {row}, value{row}, number)"
        for row, measure in enumerate(measures)
    ]
    return _KERNEL.format(
        arguments=", ".join(f"given{index}" for index in range(leaves)),
        game=game,
        names=", ".join(f"value{row}" for row in range(len(measures))),
        records="\n".join(records),
    )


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
    vars(module).update(namespace, **{helper.__name__: helper for helper in (*_CALLED, *_RECORDERS)})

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
    modules = (stream, trial, roll, stripping, powers, formula)
    files = [
        *sorted(Path(__file__).parent.rglob("*.py")),
        *(Path(inspect.getfile(module)) for module in modules),
    ]
    versions = f"{numba.__version__} {np.__version__} {sys.version} {tally.ROW}".encode()
    return hashlib.sha256(versions + b"".join(file.read_bytes() for file in files)).hexdigest()
