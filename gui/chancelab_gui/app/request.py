"""What `chancelab open` was asked for, checked as far as it can be without Qt or a puzzle file's code."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from chancelab import InputError
from chancelab.building.storing import is_built_ref
from chancelab.errors import RulesError
from chancelab.lessons import Slide, View
from chancelab.sources import catalogue
from chancelab.sources.built import Built
from chancelab.sources.catalogue import typed_ref
from chancelab.sources.kept import is_kept_file
from chancelab.sources.loading import read_source
from chancelab.sources.puzzle_files import is_puzzle_file
from chancelab_gui.features.lessons import sources
from chancelab_gui.features.lessons.sources import Source

FIRST_PUZZLE = "duel"


class Request(NamedTuple):
    """`slide` is what to show first. With a `source`, it comes from that lesson or image."""

    slide: Slide | None = None
    source: Source | None = None
    bare: bool = False
    """Whether a puzzle was named with no parameters, so that the user's remembered choices apply."""


def read_request(name: str | None, params: Mapping[str, str], seed: int | None) -> Request:
    """Parameters and a seed given with a lesson change what is first on show, and leave the lesson alone."""
    if name is None and seed is None:
        return Request()
    ref = _puzzle_ref(name or FIRST_PUZZLE)
    if ref:
        return Request(_changed(_opening(ref), params, seed), bare=not params)
    source = sources.read(Path(name or ""))
    if source.lesson.slides:
        return Request(_changed(source.lesson.slides[0], params, seed), source)
    if params:
        raise InputError(f"{name} has no experiment whose parameters could be set.")
    return Request(None, source)


def _opening(ref: str) -> Slide:
    """A built experiment opens in the builder, with its question."""
    origin = None if is_puzzle_file(ref) else catalogue.trusted(ref).origin
    if not isinstance(origin, Built):
        return Slide(ref, step=0)
    return Slide(ref, step=0, view=View(tab="build"), ask=origin.opening[0], given=origin.opening[1])


def _puzzle_ref(name: str) -> str:
    """Nothing if `name` is not a puzzle's, but looks like another file's."""
    try:
        ref = typed_ref(name)
    except InputError:
        is_built = is_kept_file(name) or is_built_ref(name)
        if not is_built and (Path(name).suffix or Path(name).name != name or Path(name).is_file()):
            return ""
        raise
    if not is_puzzle_file(ref):
        return catalogue.trusted(ref).entry.ref
    file = Path(ref).expanduser().resolve()
    with suppress(RulesError):  # The window says what is wrong inside a file that exists.
        read_source(file)
    return str(file)


def _changed(slide: Slide, params: Mapping[str, str], seed: int | None) -> Slide:
    if slide.is_file:
        slide = replace(slide, params={**slide.params, **params})
    else:
        slide = replace(slide, params=slide.experiment().changed(**params).plain_params())
    return slide if seed is None else replace(slide, seed=seed)
