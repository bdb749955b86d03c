"""Puzzle files, imported as ordinary modules and handed to `define`."""

import runpy

import chancelab

_FUNCTIONS = ("prepare", "check", "solve", "outlook", "verdict")
_CONSTANTS = ("parameters", "measures", "story", "question", "opening", "histogram", "draw_cap")


def defined_like(path):
    names = runpy.run_path(str(path))
    given = {name: names.get(name) for name in _FUNCTIONS} | {n: names.get(n.upper()) for n in _CONSTANTS}
    aim = next((each for each in names.values() if isinstance(each, chancelab.Goal)), None)
    return chancelab.define(names["play"], aim=aim, **given)
