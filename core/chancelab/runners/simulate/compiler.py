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
from types import ModuleType
from typing import Any
from weakref import WeakKeyDictionary

import numba
import numpy as np
from numba import types
from numba.extending import overload

from chancelab.model import roll, stream, trial
from chancelab.model.measures import Measure, is_whole
from chancelab.model.plain_data import is_named_tuple
from chancelab.model.puzzle import Puzzle
from chancelab.runners.rules import Rules
from chancelab.runners.simulate import native, native_roll, native_tally, tally
from chancelab.runners.simulate.everyday_helpers import HELPERS
from chancelab.runners.simulate.kernel_cache import KernelFolder
from chancelab.runners.simulate.rewrite import Rewriter, describe

_KERNEL = """\
def kernel(key, first, count, cap, stop, tables, counts, examples, sums, {arguments}):
    game = {game}
    trial = new_trial(cap, stop, tables)
    for number in range(first, first + count):
        begin(trial, key, number)
        outcome = play(trial, game)
        if within_cap(trial):
            {names}, = in_order(outcome)
{records}
        else:
            record_unfinished(counts, examples, sums, 0, 0, number)
"""

_lock = threading.Lock()
_kernels: dict[str, Any] = {}
_by_puzzle: WeakKeyDictionary[Puzzle, dict[tuple[Any, ...], Any]] = WeakKeyDictionary()
"""Spares each point of a sweep the rewriting of the rules."""


class CompiledKernel:
    """Plays stretches of one experiment's trials into batches."""

    note = ""
    parallel = True

    def __init__(self, rules: Rules, seed: int) -> None:
        puzzle = rules.puzzle
        namespace: dict[str, Any] = {}
        self._leaves: list[Any] = []
        game = _flatten(rules.game, self._leaves, namespace)
        self._key, self._cap = np.uint64(stream.seed_key(seed)), puzzle.draw_cap
        self._tables = native_roll.sorted_tables()
        blank = tally.Batch(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))
        signature = tuple(map(numba.typeof, self._arguments(1, 0, np.zeros(1, np.uint8), blank)))
        shape = (game, signature, *namespace.values())
        known = _by_puzzle.setdefault(puzzle, {})
        if shape not in known:
            known[shape] = _kernel(
                puzzle, _source(puzzle.measures, game, len(self._leaves)), namespace, signature
            )
        self._run = known[shape]

    def _arguments(self, first: int, count: int, stop: Any, batch: tally.Batch) -> tuple[Any, ...]:
        return (self._key, first, count, self._cap, stop, self._tables, *batch, *self._leaves)

    def run(self, first: int, count: int, stop: Any, batch: tally.Batch) -> None:
        self._run(*self._arguments(first, count, stop, batch))


def _kernel(puzzle: Puzzle, source: str, namespace: dict[str, Any], signature: tuple[Any, ...]) -> Any:
    classes = [describe(value) for value in namespace.values()]
    rewriter = Rewriter(native.may_go_on, HELPERS)
    play = rewriter.copy(puzzle.play, is_rules=True)
    names = [measure.name for measure in puzzle.measures]
    parts = [_engine_digest(), source, str(signature), *names, *classes, *rewriter.fingerprint]
    digest = hashlib.sha256("\0".join(parts).encode()).hexdigest()[:24]
    with _lock:
        if digest not in _kernels:
            for copy in rewriter.copies:
                # Numba links by name, so two versions of the rules must not share one.
                copy.__qualname__ = f"{copy.__name__}_{digest}"
                native.jitable(copy, boundscheck=True)
            called = {"play": play, "in_order": _orderer(names)}
            _kernels[digest] = _compile(digest, source, namespace | called, signature)
        return _kernels[digest]


def _flatten(value: Any, leaves: list[Any], namespace: dict[str, Any]) -> str:
    """Source that rebuilds `value` from plain arguments. Only plain types are sure to hit the cache."""
    if is_named_tuple(value):
        name = f"Game{len(namespace)}"
        namespace[name] = type(value)
        return f"{name}({', '.join(_flatten(field, leaves, namespace) for field in value)})"
    leaves.append(int(value) if isinstance(value, IntEnum) else value)
    argument = f"given{len(leaves) - 1}"
    return f"borrow({argument})" if isinstance(value, np.ndarray) else argument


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

    def in_order(outcome: Any) -> Any:
        raise NotImplementedError

    def choose(outcome: Any) -> Any:
        if isinstance(outcome, types.BaseNamedTuple):
            return eval(f"lambda outcome: ({', '.join(f'outcome.{name}' for name in names)},)", {})
        return (
            (lambda outcome: outcome)
            if isinstance(outcome, types.BaseTuple)
            else (lambda outcome: (outcome,))
        )

    overload(in_order, inline="always", strict=False)(choose)
    return in_order


def _compile(digest: str, source: str, namespace: dict[str, Any], signature: tuple[Any, ...]) -> Any:
    module = ModuleType(f"chancelab_kernel_{digest}")
    sys.modules[module.__name__] = module
    helpers = (native.borrow, native.new_trial, native.begin, native.within_cap)
    recorders = (native_tally.record_unfinished, native_tally.record_amount, native_tally.record_whole)
    vars(module).update(namespace, **{helper.__name__: helper for helper in (*helpers, *recorders)})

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
    modules = (stream, trial, roll)
    files = [
        *sorted(Path(__file__).parent.glob("*.py")),
        *(Path(inspect.getfile(module)) for module in modules),
    ]
    versions = f"{numba.__version__} {np.__version__} {sys.version} {tally.ROW}".encode()
    return hashlib.sha256(versions + b"".join(file.read_bytes() for file in files)).hexdigest()
