import os

import pytest

from chancelab import InputError
from chancelab.disk.saving import replacing, save_bytes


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
