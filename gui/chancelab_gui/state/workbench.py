"""Built experiments while they are being changed: what has been typed, and what is not kept yet."""

from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from chancelab import Experiment, InputError
from chancelab.building.design import Design, Flaw
from chancelab.building.storing import design_in, is_built_ref, ref_of
from chancelab.disk.folders import visit_puzzle_folder
from chancelab.model.puzzle import Entry
from chancelab.questions.inquiry import Inquiry
from chancelab.sources import catalogue
from chancelab.sources.built import Built, built_entry, title_of
from chancelab.sources.kept import free_path, write_design
from chancelab.sources.puzzle_files import personal_entries
from chancelab_gui.state.carrying import as_shown
from chancelab_gui.state.history import History
from chancelab_gui.state.lab import Lab
from chancelab_gui.state.settings import Settings

_SETTING = "unkept"
_REMEMBERED_CHARACTERS = 2_000_000
_SAVE_MS = 1500


class _State(NamedTuple):
    """The experiment that last made sense, and what has been `typed` since if that does not."""

    ref: str
    params: Mapping[str, Any]
    inquiry: Inquiry
    typed: Design | None = None
    flaw: Flaw | None = None


class Draft:
    """One experiment through all its edits. It came from the kept file `home`, if from any."""

    def __init__(self, bench: "Workbench", state: _State, home: Built | None = None) -> None:
        self._bench, self.state, self.home = bench, state, home

    def snapshot(self) -> _State:
        return self._bench.state_of(self)

    def revert(self, state: _State) -> None:
        self._bench.put_back(self, state)


class Workbench(QObject):
    """The lab always shows an experiment that works. A half-finished one waits here, with its `flaw`."""

    changed = Signal()
    """`design` or `flaw` may have changed."""
    listed = Signal()
    """The experiments that are kept, or those that are not, have changed."""

    def __init__(self, lab: Lab, history: History, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self._lab, self._history, self._settings = lab, history, settings
        saved: list[object] = settings.get(_SETTING, [])
        self._drafts = [Draft(self, _State(str(ref), {}, Inquiry())) for ref in saved if is_built_ref(ref)]
        self._entries: dict[str, Entry] = {}  # As last listed, so that an edit does not read them all again.
        self._busy = False
        self._saving = QTimer(self, singleShot=True, interval=_SAVE_MS)
        self._saving.timeout.connect(self._save)
        for signal in (lab.experiment_changed, lab.reasked):
            signal.connect(self._follow_lab)

    @property
    def _draft(self) -> Draft | None:
        ref = self._lab.puzzle.entry.ref
        return next((each for each in self._drafts if each.state.ref == ref), None)

    @property
    def is_open(self) -> bool:
        return isinstance(self._lab.puzzle.origin, Built)

    @property
    def flaw(self) -> Flaw | None:
        return self._draft.state.flaw if self._draft else None

    @property
    def design(self) -> Design:
        """As it is to be seen: with the sliders where they now stand, and the question now asked."""
        from chancelab.building.editing import with_values

        lab, origin, state = self._lab, self._lab.puzzle.origin, self._draft and self._draft.state
        assert isinstance(origin, Built)
        design, params, inquiry = origin.design, dict(lab.experiment.params), lab.asked.inquiry
        if state and state.typed:
            design = state.typed
            params = {name: value for name, value in params.items() if value != state.params.get(name)}
        if not (state and state.typed and state.inquiry == inquiry):
            design = replace(design, ask="".join(lab.inquiry.questions[:1]), given=inquiry.given)
        return with_values(design, params)

    # Editing

    def start(self) -> None:
        """Open a new experiment."""
        from chancelab.building.editing import STARTER
        from chancelab.building.slots import free_name

        others = [each.title for each in (*self.unkept(), *personal_entries()) if each.ref != ref_of(STARTER)]
        design = replace(STARTER, title=free_name(STARTER.title, others))
        self._lab.open_puzzle(catalogue.trusted(ref_of(design)))

    def edit(self, design: Design, name: str, ongoing: bool = False) -> None:
        """Show `design` if it makes sense. An `ongoing` edit is undone together with the one before."""
        if design != self.design:
            draft = self._draft or self._new_draft()
            self._history.record(name, draft, ongoing)
            self._try(draft, design)

    def _new_draft(self) -> Draft:
        lab = self._lab
        state = _State(lab.puzzle.entry.ref, lab.experiment.params, lab.asked.inquiry)
        self._drafts.append(Draft(self, state, self._kept_as(state.ref)))
        return self._drafts[-1]

    def _try(self, draft: Draft, design: Design) -> None:
        lab = self._lab
        try:
            asked = _asked(self._experiment_of(design), design)
        except Flaw as flaw:
            bare = copy(flaw)  # The history keeps it, and a traceback would keep the whole form with it.
            draft.state = _State(draft.state.ref, lab.experiment.params, lab.asked.inquiry, design, bare)
            self.changed.emit()
        else:
            self._show(draft, _State(asked.puzzle.entry.ref, asked.params, asked.inquiry), asked)

    def _experiment_of(self, design: Design) -> Experiment:
        """If only the numbers of sliders differ, it is the same puzzle with other parameters."""
        from chancelab.building.editing import with_values
        from chancelab.building.plan import plan_of

        puzzle = self._lab.puzzle
        assert isinstance(puzzle.origin, Built)
        before, values = puzzle.origin.design, vars(plan_of(design).defaults)
        if replace(with_values(before, values), ask=design.ask, given=design.given) == design:
            with suppress(InputError):
                return Experiment(puzzle, values)
        is_shelved = not is_built_ref(puzzle.entry.ref)
        if is_shelved and design.story == before.story:  # Ours, and perhaps no longer true.
            is_same = (design.sources, design.steps) == (
                with_values(before, values).sources,
                with_values(before, values).steps,
            )
            design = replace(design, story=design.story * is_same, tags=())
        return Experiment(catalogue.trusted(ref_of(design)), {})

    def _show(self, draft: Draft, state: _State, asked: Experiment) -> None:
        is_on_show, is_other = draft is self._draft, draft.state.ref != state.ref
        draft.state = state
        self._drafts = [*(each for each in self._drafts if each.state.ref != state.ref), draft]
        self._busy = True
        try:
            if is_other:
                self._relist()
            if as_shown(asked) != self._lab.asked:
                self._lab.show(asked, edited=is_on_show)
        finally:
            self._busy = False
        self.changed.emit()

    def _follow_lab(self) -> None:
        """Moving a slider may be just what a flawed sentence was waiting for."""
        if self._busy or not self.is_open:
            return
        self.changed.emit()
        if self.flaw:
            QTimer.singleShot(0, self, self._try_again)

    def _try_again(self) -> None:
        if (draft := self._draft) and draft.state.flaw:
            self._try(draft, self.design)

    def state_of(self, draft: Draft) -> _State:
        if draft is not self._draft:
            return draft.state
        typed = self.design if draft.state.typed else None
        return draft.state._replace(
            params=self._lab.experiment.params, inquiry=self._lab.asked.inquiry, typed=typed
        )

    def put_back(self, draft: Draft, state: _State) -> None:
        asked = Experiment(catalogue.trusted(state.ref), state.params).asking(state.inquiry)
        self._show(draft, state, asked)
        self._relist()

    # Keeping

    def _kept_as(self, ref: str) -> Built | None:
        origins = (each.origin for each in personal_entries() if each.ref == ref)
        return next((each for each in origins if isinstance(each, Built)), None)

    @property
    def home(self) -> Path | None:
        """The file that keeping would replace. Under a new name, it is a new experiment."""
        home = self._draft.home if self._draft else self._kept_as(self._lab.puzzle.entry.ref)
        return home.kept if home and title_of(home.design) == title_of(self.design) else None

    @property
    def is_kept(self) -> bool:
        return self._kept_as(ref_of(self.design)) is not None

    @property
    def can_discard(self) -> bool:
        ref = self._lab.puzzle.entry.ref
        return bool(self._draft) and is_built_ref(ref) and not self._kept_as(ref)

    def keep(self) -> Path:
        """Write it under My puzzles. Raises `InputError`."""
        if self.flaw:
            raise InputError(f"It cannot be kept until it makes sense. {self.flaw}")
        design, draft, path = self.design, self._draft or self._new_draft(), self.home
        if not (path and draft.home and self._kept_as(ref_of(draft.home.design))):  # Or changed elsewhere.
            path = free_path(title_of(design), visit_puzzle_folder())
        write_design(design, path)
        draft.home = Built(design, path)
        asked = _asked(Experiment(catalogue.trusted(ref_of(design)), {}), design)
        self._show(draft, _State(ref_of(design), asked.params, asked.inquiry), asked)
        self._relist()
        return path

    def discard(self, instead: str) -> None:
        """Leave the experiment that is not kept for its kept self, or else for the puzzle `instead`."""
        if draft := self._draft:
            self._history.record("Discard", draft)
            draft.state = self.state_of(draft)
            self._drafts.remove(draft)
            self._lab.open_puzzle(catalogue.trusted(ref_of(draft.home.design) if draft.home else instead))
            self._relist()

    def unkept(self) -> list[Entry]:
        """The edited experiments, and the one on show, unless the library has them."""
        refs = dict.fromkeys([*(each.state.ref for each in self._drafts), self._lab.puzzle.entry.ref])
        kept, known, self._entries = {each.ref for each in personal_entries()}, self._entries, {}
        for ref in (each for each in refs if is_built_ref(each) and each not in kept):
            with suppress(InputError):
                self._entries[ref] = known.get(ref) or built_entry(design_in(ref))
        return list(self._entries.values())

    def _relist(self) -> None:
        self._saving.start()
        self.listed.emit()

    def _save(self) -> None:
        """The latest come first to the room that the settings have."""
        kept, refs, room = {each.ref for each in personal_entries()}, list[str](), _REMEMBERED_CHARACTERS
        for ref in (each.state.ref for each in reversed(self._drafts)):
            if is_built_ref(ref) and ref not in kept and (room := room - len(ref)) > 0:
                refs.insert(0, ref)
        self._settings.set(_SETTING, refs)

    def close(self) -> None:
        if self._saving.isActive():
            self._saving.stop()
            self._save()


def _asked(experiment: Experiment, design: Design) -> Experiment:
    """With the question and the condition of a design, as far as they fit."""
    with suppress(InputError):
        experiment = experiment.ask(*filter(None, [design.ask]))
    with suppress(InputError):
        experiment = experiment.ask(given=design.given)
    return experiment
