"""Where Chancelab keeps things for its user. `CHANCELAB_HOME` moves them all under one folder."""

import os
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
