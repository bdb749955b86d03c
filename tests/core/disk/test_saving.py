import os
import subprocess
import sys

import pytest

from chancelab import InputError
from chancelab.disk import drafts
from chancelab.disk.saving import replacing, replacing_all, save_bytes


def test_the_old_file_stands_until_the_new_one_is_whole(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert path.read_text(encoding="utf-8") == "old" and list(tmp_path.iterdir()) == [path]
    save_bytes(path, b"new")
    assert path.read_text(encoding="utf-8") == "new" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "cause"), [(".", "a folder"), ("no/a.txt", "does not exist"), ("n" * 999, "")]
)
def test_an_unwritable_path_gets_a_message(tmp_path, name, cause):
    with pytest.raises(InputError, match=f"Cannot write .*{cause}"):
        save_bytes(tmp_path / name, b"")
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name == "nt", reason="Needs POSIX links and permissions.")
def test_links_and_permissions_are_kept(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    save_bytes(link, b"new")
    assert link.is_symlink() and real.read_bytes() == b"new" and real.stat().st_mode & 0o777 == 0o600


WRITER = """
import sys
from pathlib import Path
from chancelab.disk.saving import replacing_all
with replacing_all(Path("a")) as draft_for:
    for name in "abc":
        draft_for(Path(name)).write_text(name)
    print(flush=True)
    sys.stdin.readline()
"""


@pytest.mark.parametrize("killed", [False, True])
def test_a_save_clears_the_drafts_of_a_killed_process_and_no_others(tmp_path, killed):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER], cwd=tmp_path, **pipes) as writer:
        writer.stdout.readline()
        theirs = set(tmp_path.iterdir())
        save_bytes(tmp_path / "mine", b"")
        assert len(theirs) >= 3 and set(tmp_path.iterdir()) == theirs | {tmp_path / "mine"}
        if killed:
            writer.kill()
    save_bytes(tmp_path / "mine", b"")
    assert {file.name for file in tmp_path.iterdir()} == ({"mine"} if killed else {"a", "b", "c", "mine"})


def test_a_save_leaves_another_of_this_process_alone(tmp_path):
    with replacing_all(tmp_path / "0") as draft_for:
        for number in range(3):
            draft_for(tmp_path / str(number)).write_text("whole")
            save_bytes(tmp_path / "other", b"")
    assert [file.read_bytes() for file in sorted(tmp_path.iterdir())] == [b"whole"] * 3 + [b""]


@pytest.mark.parametrize("name", [".chancelab-0123456789ab.part", ".chancelab-0123456789ab-0.part"])
def test_where_no_lock_can_tell_only_old_drafts_go(tmp_path, monkeypatch, name):
    monkeypatch.setattr(drafts, "_lock", lambda _: None)
    draft, users = tmp_path / name, tmp_path / ".chancelab-notes.part"
    draft.touch()
    users.touch()
    save_bytes(tmp_path / "a", b"")
    assert draft.exists()
    for file in (draft, users):
        os.utime(file, (1e9, 1e9))
    save_bytes(tmp_path / "a", b"")
    assert set(tmp_path.iterdir()) == {users, tmp_path / "a"}
