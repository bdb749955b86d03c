"""Stops rules whose trials leave something behind that changes a result.

What a trial changes is put back at once, so each result is that of the file as it was loaded. The changes
live on in a *shadow*, on which each trial is played again: another result there is the mistake. A store that
has often changed to no effect, as a cache does, is *tolerated*: it keeps its changes, and only some trials
are played again without them.
"""

import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from types import FrameType
from typing import Any, NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

from chancelab.errors import RulesError
from chancelab.model import stream
from chancelab.model.ending import Played
from chancelab.model.puzzle import Puzzle
from chancelab.model.remarks import SOURCE
from chancelab.model.trial import Trial
from chancelab.runners.stores import Saved, Store, stores_behind
from chancelab.runners.twins import with_twins

Twin: TypeAlias = Callable[[], Trial]
Play: TypeAlias = Callable[[Trial, int | None, bool], Played]
State: TypeAlias = dict[Store, Saved]

_PROBE_SEED, _PROBES, _PROBE_SECONDS = 0x57A7E, 200, 0.2
_HARMLESS_CHANGES, _HARMLESS_SECONDS = 3000, 0.5
"""A store is tolerated after this many changes, or once the trials that made them have taken this long."""
_AUDIT_SHARE = 0.2


class _Module:
    """What the experiments with one puzzle share, as they share its globals."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.tolerated: State = {}
        """The stores that now hold changes, as they were without them."""
        self.owner: object = None

    def hand_to(self, owner: object) -> None:
        with self.lock:
            _restore(self.tolerated)
            self.owner, self.tolerated = owner, {}


_modules: WeakKeyDictionary[Any, _Module] = WeakKeyDictionary()


def put_back(puzzle: Puzzle) -> None:
    """Undo what trials have left in the puzzle's globals."""
    if module := _modules.get(puzzle.play):
        module.hand_to(None)


class _Change(NamedTuple):
    twin: Twin
    number: int | None


class Watch:
    def __init__(self, puzzle: Puzzle, game: Any) -> None:
        self._puzzle = puzzle
        self._module = _modules.setdefault(puzzle.play, _Module())
        with self._module.lock:
            put_back(puzzle)
            self.stores = stores_behind(puzzle.play, game)
            self._first = _save(self.stores)
        self._token = object()
        self._shadow: State = {}
        self._latest: dict[Store, _Change] = {}
        self._wear: dict[Store, float] = defaultdict(float)
        self._refusals: dict[int, RulesError] = {}
        self._audit_due = 0.0

    def play(self, play: Play, trial: Trial, number: int | None, heard: bool) -> Played:
        if number and (known := self._refusals.get(trial._start)) and not trial.showing:
            raise RulesError(known.cause, known.file, known.line, known.trial)
        module = self._module
        with module.lock:
            if module.owner is not self._token:
                module.hand_to(self._token)
            trial, twin = with_twins(trial)
            began = time.perf_counter()
            try:
                played = play(trial, number, heard)
            except BaseException:
                self._undo(self._changed())
                raise
            changed = self._changed()
            if changed or self._shadow or (module.tolerated and began > self._audit_due):
                self._play = play
                try:
                    self._examine(played, _Change(twin, number), changed, began)
                except RulesError as error:
                    self._refusals[trial._start] = RulesError(
                        error.cause, error.file, error.line, error.trial
                    )
                    raise
                finally:
                    del self._play  # It refers back to this watch.
            return played

    def _changed(self) -> list[Store]:
        tolerated = self._module.tolerated
        return [s for s, saved in self._first.items() if s not in tolerated and s.differs_from(saved)]

    def _undo(self, stores: Iterable[Store]) -> None:
        for store in stores:
            store.restore(self._first[store])

    def _examine(self, played: Played, this: _Change, changed: list[Store], began: float) -> None:
        tolerated, left = self._module.tolerated, _save(changed)
        self._undo(changed)
        if fresh := [store for store in changed if store not in self._latest]:
            self._attempt(this.twin)
            again = self._changed()
            self._undo(again)
            for store in fresh:
                if store not in again:  # Other code changed it, such as `solve`.
                    self._first[store] = left.pop(store)
                    store.restore(self._first[store])
        self._latest.update(dict.fromkeys(left, this))
        if self._shadow:
            self._compare(this, played, self._shadow)
        if fresh := [store for store in left if store not in self._shadow or not self._wear[store]]:
            self._shadow = left | self._shadow
            self._compare(this, played, self._shadow)
        if tolerated and (started := time.perf_counter()) > self._audit_due:
            self._audit(this, played)
            self._audit_due = started + (time.perf_counter() - started) / _AUDIT_SHARE
        wear = max((time.perf_counter() - began) / _HARMLESS_SECONDS, 1 / _HARMLESS_CHANGES)
        if fresh:
            self._probe()
        for store in left:
            self._wear[store] += wear
            if self._wear[store] >= 1 and store not in fresh and store in self._shadow:
                tolerated[store] = self._first[store]
                store.restore(self._shadow.pop(store))

    def _attempt(self, twin: Twin) -> Played | None:
        with suppress(RulesError):
            return self._play(twin(), 1, False)
        return None

    def _compare(self, this: _Change, expected: Played | None, shadow: State) -> None:
        """Play a trial on the shadow, which moves on."""
        _restore(shadow)
        try:
            played = self._attempt(this.twin)
        finally:
            self._shadow = _save(self._changed())
            self._undo(self._shadow)
        if played != expected:
            self._judge(this, shadow | _save(self._module.tolerated))
        for store in self._shadow:
            self._latest.setdefault(store, this)

    def _probe(self) -> None:
        """A change that made no difference to its own trial may make one to others."""
        deadline = time.perf_counter() + _PROBE_SECONDS
        for number in range(1, _PROBES + 1):
            state = stream.trial_state(_PROBE_SEED, number)
            probe = _Change(with_twins(Trial(state, self._puzzle.draw_cap))[1], None)
            self._compare(probe, self._on({}, probe.twin, warm=True), self._shadow)
            if time.perf_counter() > deadline:
                break

    def _audit(self, this: _Change, played: Played) -> None:
        if self._on({}, this.twin) != played:
            kept = _save(self._module.tolerated)
            self._judge(this, kept)
            raise self._refusal(next(iter(kept)), this)

    def _on(self, state: State, twin: Twin, warm: bool = False) -> Played | None:
        """A play on the file as it was loaded, but for `state`; if `warm`, with what is tolerated too."""
        kept = {} if warm else _save(self._module.tolerated)
        self._undo(kept)
        _restore(state)
        try:
            return self._attempt(twin)
        finally:
            self._undo(self._changed())
            _restore(kept)

    def _judge(self, this: _Change, state: State) -> None:
        """Raise `RulesError` if `state` makes a difference to this trial, naming the store that does."""
        truth = self._on({}, this.twin)
        for store, saved in state.items():
            if self._on({store: saved}, this.twin) != truth and self._on(state, this.twin) != truth:
                raise self._refusal(store, this)
        if state and self._on(state, this.twin) != truth:
            raise self._refusal(next(iter(state)), this)

    def _refusal(self, store: Store, this: _Change) -> RulesError:
        self._module.hand_to(self._token)
        change = self._latest.get(store, this)
        file, line = self._line_that_changes(store, change.twin)
        _restore(self._first)
        self._shadow, self._latest = {}, {}
        self._wear.clear()
        cause = (
            f"this changes {store.name}, which outlives the trial, so the same draws gave two different "
            "results. Keep nothing from one trial to the next: change a copy made in play, as with list(...)."
        )
        return RulesError(cause, file, line, change.number or this.number)

    def _line_that_changes(self, store: Store, twin: Twin) -> tuple[str, int | None]:
        place: tuple[str, int | None] = self._puzzle.file, self._puzzle.line
        found = False

        def trace(frame: FrameType, event: str, _: Any) -> Any:
            nonlocal place, found
            if found or SOURCE not in frame.f_globals:
                return None
            found = store.differs_from(self._first[store])
            running = frame.f_back if event == "return" else frame
            if not found and running and SOURCE in running.f_globals:
                place = running.f_code.co_filename, running.f_lineno
            return trace

        before = sys.gettrace()
        sys.settrace(trace)
        try:
            self._attempt(twin)
        finally:
            sys.settrace(before)
        return place if found else (self._puzzle.file, self._puzzle.line)


def _save(stores: Iterable[Store]) -> State:
    return {store: store.save() for store in stores}


def _restore(state: State) -> None:
    for store, saved in state.items():
        store.restore(saved)
