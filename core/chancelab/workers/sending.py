"""Packs a request for a worker, so that it runs a user's file only as the window last saw it."""

import io
import pickle
from pathlib import Path
from typing import Any

from chancelab.errors import ChancelabError
from chancelab.experiments import Experiment
from chancelab.sources.catalogue import find_puzzle
from chancelab.sources.outline import is_outline


class Outdated(ChancelabError):
    """A puzzle file has changed since its outline was made."""


class _Packer(pickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, Experiment) and is_outline(obj.puzzle):
            return _if_unchanged, (obj.puzzle.entry.ref, obj.puzzle.version, pickle.dumps(obj))
        return NotImplemented


def packed(request: object) -> bytes:
    data = io.BytesIO()
    _Packer(data).dump(request)
    return data.getvalue()


def _if_unchanged(file: str, version: str, experiment: bytes) -> Any:
    if find_puzzle(Path(file)).version != version:
        raise Outdated(f"{Path(file).name} has changed since it was opened. Open it again.")
    return pickle.loads(experiment)
