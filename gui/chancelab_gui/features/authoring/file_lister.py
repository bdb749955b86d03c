"""Keeps the library's list of puzzle files up to date. None of them is run."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject

from chancelab.disk.folders import may_list_puzzles, puzzle_folder
from chancelab.model.puzzle import Entry
from chancelab.sources import catalogue
from chancelab.sources.built import UNKEPT, Built
from chancelab.sources.puzzle_files import file_entry, personal_entries
from chancelab_gui.features.authoring.watching import Watch
from chancelab_gui.state.session import Session
from chancelab_gui.window.library_list import LibraryList

ELSEWHERE = "Other files"
_SETTING = "puzzle_files"
_REMEMBERED = 8
_MOST_WATCHED = 100


def _entries(paths: Iterable[Path], group: str) -> list[Entry]:
    found = []
    for path in paths:
        with suppress(OSError, ValueError, RuntimeError):
            found += [file_entry(path)._replace(group=group)] if path.is_file() else []
    return found


def _file_of(entry: Entry) -> Path | None:
    return entry.origin.kept if isinstance(entry.origin, Built) else entry.origin.file


class FileLister(QObject):
    def __init__(self, session: Session, library: LibraryList, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._library = session, library
        self._watch = Watch(self)
        self._watch.stirred.connect(self.refresh)
        session.lab.puzzle_changed.connect(self._follow_lab)
        session.workbench.listed.connect(self.refresh)
        self.refresh()

    def _follow_lab(self) -> None:
        has_unkept = any(entry.group == UNKEPT for entry in self._library.entries)
        if has_unkept or self._session.lab.puzzle.entry.ref not in catalogue.entries():
            self.refresh()

    def refresh(self) -> None:
        settings, on_show = self._session.settings, self._session.lab.puzzle.entry
        personal: list[Entry] = []
        with suppress(OSError):
            personal = personal_entries()
        listed = [*catalogue.entries().values(), *personal, *self._session.workbench.unkept()]
        refs = {entry.ref for entry in listed}
        saved: list[object] = settings.get(_SETTING, [])
        others = [ref for ref in saved if isinstance(ref, str) and ref not in refs][-_REMEMBERED:]
        if on_show.ref not in (*refs, *others):
            others = [*others, on_show.ref][-_REMEMBERED:]
            settings.set(_SETTING, others)
        listed += _entries(map(Path, others), ELSEWHERE)
        if may_list_puzzles():
            self._watch.cover([puzzle_folder(), *filter(None, map(_file_of, personal[:_MOST_WATCHED]))])
        if listed != list(self._library.entries):
            self._library.offer(listed)
