"""Where Chancelab keeps things for its user. `CHANCELAB_HOME` moves them all under one folder."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs


def _folder(name: str, usual: Path) -> Path:
    home = os.environ.get("CHANCELAB_HOME")
    return Path(home) / name if home else usual


def cache_folder() -> Path:
    """Compiled rules and thumbnails. Safe to delete. `CHANCELAB_CACHE` moves this folder alone."""
    usual = _folder("cache", platformdirs.user_cache_path("chancelab", appauthor=False))
    return Path(os.environ.get("CHANCELAB_CACHE") or usual)


def settings_folder() -> Path:
    return _folder("settings", platformdirs.user_config_path("chancelab", appauthor=False))


def puzzle_folder() -> Path:
    """The user's own puzzle files."""
    return _folder("puzzles", platformdirs.user_documents_path() / "Chancelab" / "Puzzles")


def visit_puzzle_folder() -> Path:
    """The puzzle folder, for something that the user asked for. From now on `may_list_puzzles`."""
    if _needs_consent():
        _note_consent(True)
    return puzzle_folder()


def may_list_puzzles() -> bool:
    """Whether the puzzle folder may be read unasked. macOS asks the user's consent to a look at Documents."""
    if not _needs_consent():
        return True
    with suppress(OSError):
        return _consent_file().read_bytes() == b"yes"
    # Settings with no such note are from release 1.0, which always looked.
    is_in_use = (settings_folder() / "settings.json").exists() and os.path.isdir(puzzle_folder())  # noqa: PTH112
    return is_in_use if _note_consent(is_in_use) else True


def _needs_consent() -> bool:
    return sys.platform == "darwin" and not os.environ.get("CHANCELAB_HOME")


def _consent_file() -> Path:
    return settings_folder() / "uses-documents"


def _note_consent(given: bool) -> bool:
    """False if it cannot be remembered, and then puzzles that were made must not be hidden for want of it."""
    try:
        settings_folder().mkdir(parents=True, exist_ok=True)
        _consent_file().write_bytes(b"yes" if given else b"no")
    except OSError:
        return False
    return True
