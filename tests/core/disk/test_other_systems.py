"""Windows refuses to replace a file that is open, and macOS asks before Documents is read."""

import errno
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.puzzle_files import write_rules

from chancelab import InputError
from chancelab.disk import folders, saving
from chancelab.sources.catalogue import typed_ref
from chancelab.sources.puzzle_files import personal_entries

DENIED = PermissionError(errno.EACCES, "Access is denied")


@pytest.fixture
def refuse(monkeypatch):
    """Call with a system, an error and how often replacing a file raises it. Gives the pauses taken."""

    def refuse_(system, error, times):
        left, pauses, replace = iter(range(times)), [], Path.replace

        def replace_unless_held(draft, target):
            if next(left, None) is not None:
                raise error
            return replace(draft, target)

        monkeypatch.setattr(saving, "sys", SimpleNamespace(platform=system))
        monkeypatch.setattr(saving, "time", SimpleNamespace(sleep=pauses.append))
        monkeypatch.setattr(Path, "replace", replace_unless_held)
        return pauses

    return refuse_


def test_a_file_that_is_held_for_a_moment_is_saved(refuse, tmp_path):
    pauses = refuse("win32", DENIED, 3)
    saving.save_bytes(tmp_path / "a.csv", b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"new"] and sum(pauses) > 0


@pytest.mark.parametrize(("system", "error"), [("win32", DENIED), ("linux", OSError(errno.EBUSY, "Busy"))])
def test_a_file_that_stays_open_is_named_and_left_whole(refuse, tmp_path, system, error):
    (tmp_path / "a.csv").write_bytes(b"old")
    pauses = refuse(system, error, 1000)
    with pytest.raises(InputError, match=r"another program seems to have it open\. Close a\.csv there"):
        saving.save_bytes(tmp_path / "a.csv", b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"] and 0.5 < sum(pauses) < 2


def test_nobody_is_told_to_close_a_file_that_is_not_there(refuse, tmp_path):
    refuse("win32", DENIED, 1000)
    with pytest.raises(InputError, match="virus scanner"):
        saving.save_bytes(tmp_path / "a.csv", b"new")


def test_elsewhere_a_denial_is_final(refuse, tmp_path):
    pauses = refuse("linux", DENIED, 1)
    with pytest.raises(InputError, match="access is denied"):
        saving.save_bytes(tmp_path / "a.csv", b"new")
    assert not any(pauses)


def test_on_a_mac_puzzles_are_listed_once_their_folder_has_been_asked_for(mac_documents):
    folders.puzzle_folder().mkdir(parents=True)
    mine = write_rules(folders.puzzle_folder(), "return 1", name="mine.py").resolve()
    assert personal_entries() == [] and typed_ref("mine") == str(mine)
    folders.visit_puzzle_folder()
    assert [entry.ref for entry in personal_entries()] == [str(mine)]


@pytest.mark.parametrize("has_puzzles", [True, False])
def test_a_user_of_the_first_release_keeps_their_puzzles(mac_documents, has_puzzles):
    folders.settings_folder().mkdir(parents=True)
    (folders.settings_folder() / "settings.json").write_text("{}")
    if has_puzzles:
        folders.puzzle_folder().mkdir(parents=True)
    assert folders.may_list_puzzles() == folders.may_list_puzzles() == has_puzzles


def test_a_folder_that_was_moved_needs_no_consent(mac_documents, monkeypatch, tmp_path):
    monkeypatch.setenv("CHANCELAB_HOME", str(tmp_path))
    assert folders.may_list_puzzles() and not folders.settings_folder().exists()
