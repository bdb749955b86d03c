"""Keeps the module paths of release 1.0 importable, such as `chancelab.params`. Users' files name them."""

import importlib
import sys

_NOW_IN_MODEL = "axis exact measures params puzzle replay results roll statistics steps stream trial"


def keep_old_paths() -> None:
    for name in _NOW_IN_MODEL.split():
        module = sys.modules[f"chancelab.{name}"] = importlib.import_module(f"chancelab.model.{name}")
        setattr(sys.modules["chancelab"], name, module)
