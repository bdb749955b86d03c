"""Checks a lesson's text and turns it into a `Lesson`. Nothing here runs a puzzle file."""

import datetime
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

from chancelab.building.storing import from_table, ref_of
from chancelab.errors import InputError, unknown
from chancelab.experiments import Experiment
from chancelab.lessons.checking import fitted, numbers_of, observed_of, parse_width, parse_zoom
from chancelab.lessons.model import (
    COUNT_VIEWS,
    FORMAT,
    MAX_EXPERIMENTS,
    MAX_GAME,
    SIDES,
    TABLE_VIEWS,
    Lesson,
    Pin,
    Slide,
    View,
)
from chancelab.lessons.syntax import decode, parse_toml
from chancelab.model.params import Flag
from chancelab.model.replay import MAX_STEPS
from chancelab.observed.results import Observed
from chancelab.parsing import normal_name, parse_seed, parse_trial, parse_trials, parse_whole, quoted
from chancelab.questions import syntax
from chancelab.sources import catalogue
from chancelab.sources.examples import example_at

Reader = Callable[[Any], Any]
_MAX_PAGE = 1000


def loads(text: str | bytes, source: str = "The lesson", folder: Path | None = None) -> Lesson:
    """Messages call the text `source`. The paths of puzzle files are relative to `folder`."""
    with naming(source):
        table = parse_toml(text if isinstance(text, str) else decode(text))
        if not table:
            raise InputError("It is empty. A lesson lists its experiments, each under [[experiment]].")
        for key, value in table.items():
            if normal_name(key) == "format":
                _check_format(value)
        readers = {"format": _check_format, "title": _text("title"), "experiment": _entries, "built": _built}
        fields = _fields(table, readers)
    slides = []
    for number, entry in enumerate(fields.get("experiment", ()), 1):
        title = next((value for key, value in entry.items() if normal_name(key) == "title"), "")
        with naming(f"{source}, experiment {number}" + (f" ({quoted(title)})" if title else "")):
            slides.append(_slide(entry, folder, fields.get("built", [])))
    return Lesson(fields.get("title", ""), tuple(slides))


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Put `place` before the message of an `InputError`."""
    try:
        yield
    except InputError as error:
        cause = str(error)
        joined = f", l{cause[1:]}" if re.match(r"Line [0-9,]+:", cause) else f": {cause}"
        raise InputError(place + joined) from None


def _check_format(value: object) -> None:
    number = parse_whole(value, "format", 1, 10**6)
    if number > FORMAT:
        raise InputError(
            f"It is in format {number}, and this Chancelab reads up to format {FORMAT}. "
            "Update Chancelab to open it."
        )


def _fields(table: Mapping[str, Any], readers: Mapping[str, Reader], advice: str = "") -> dict[str, Any]:
    """Each value of `table`, read by the reader that its key names in any letter case."""
    spelled = {normal_name(name): name for name in readers}
    fields = {}
    for key, value in table.items():
        name = spelled.get(normal_name(key))
        if name is None:
            message = unknown("key", key, readers)
            raise InputError(message if message.endswith("?") else message + advice)
        if name in fields:
            raise InputError(f"{name} is given twice.")
        fields[name] = readers[name](value)
    return fields


def _entries(value: object) -> list[dict[str, Any]]:
    entries: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(entry, dict) for entry in entries):
        raise InputError("Each experiment must be a table that begins with [[experiment]].")
    if len(entries) > MAX_EXPERIMENTS:
        raise InputError(f"A lesson may have {MAX_EXPERIMENTS} experiments at most, not {len(entries):,}.")
    return entries


def _built(value: object) -> list[str]:
    """The ref of each built experiment."""
    tables, refs = value if isinstance(value, list) else [value], []
    if len(tables) > MAX_EXPERIMENTS:
        raise InputError(
            f"A lesson may have {MAX_EXPERIMENTS} built experiments at most, not {len(tables):,}."
        )
    for number, table in enumerate(tables, 1):
        with naming(f"Built experiment {number}"):
            refs.append(ref_of(from_table(table)))
    return refs


def _text(name: str) -> Reader:
    def read(value: object) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int | datetime.date):
            raise InputError(f"{name} must be text in quotes, not {quoted(value)}.")
        return str(value)

    return read


def _texts(name: str) -> Reader:
    def read(value: object) -> tuple[str, ...]:
        items = (_text(name)(item).strip() for item in (value if isinstance(value, list) else [value]))
        return tuple(filter(None, items))

    return read


def _table(name: str, value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{name} must be a table that begins with [experiment.{name}].")
    return value


def _params(value: object) -> dict[str, Any]:
    params = _table("params", value)
    for name, given in params.items():
        if not all(isinstance(x, str | int | float) for x in (given if isinstance(given, list) else [given])):
            raise InputError(f"The parameter {quoted(name)} must be a number, a word or a list of numbers.")
    return params


def _step(value: object) -> int | None:
    if isinstance(value, str) and normal_name(value) in ("end", ""):
        return None
    return parse_whole(value, 'The step, unless it is "end",', 0, MAX_STEPS + 1)


def _tab(value: object) -> str:
    tab = _text("tab")(value).strip().lower()
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,31}", tab):
        raise InputError(f"tab must be one word, such as play, explain, sweep or rules, not {quoted(value)}.")
    return str(tab)


def _one_of(name: str, words: tuple[str, ...], usual: str = "") -> Reader:
    def read(value: object) -> str:
        word = _text(name)(value).strip().lower()
        if word and word not in words:
            raise InputError(f"{name} must be one of {', '.join(words)}, not {quoted(value)}.")
        return str(word or usual)

    return read


def _question(name: str) -> Reader:
    def read(value: object) -> str:
        if text := _text(name)(value).strip():
            with naming(name):
                syntax.parse(text)
        return str(text)

    return read


def _hidden(value: object) -> bool | str:
    if isinstance(value, str) and normal_name(value) == "exact":
        return "exact"
    try:
        return bool(Flag("hidden", False).parse(value))
    except InputError as error:
        raise InputError(f'{error} To hide the exact answer alone, write "exact".') from None


def _observed(value: object) -> Observed:
    readers = {"measure": _text("measure"), "given": _question("given")}
    lists = {name: partial(numbers_of, name) for name in ("values", "counts", "guesses")}
    with naming("The class's results"):
        return observed_of(**_fields(_table("class", value), readers | lists))


_VIEW: dict[str, Reader] = {
    "tab": _tab,
    "measure": lambda value: _text("measure")(value).strip(),
    "log": Flag("log", False).parse,
    "cumulative": Flag("cumulative", False).parse,
    "page": lambda value: parse_whole(value, "The page", 1, _MAX_PAGE),
    "sweep": _texts("sweep"),
    "sweep_measures": _texts("sweep_measures"),
    "sweep_trials": lambda value: parse_trials(value, low=0),
    "count": _one_of("count", COUNT_VIEWS),
    **{name: Flag(name, False).parse for name in ("counts", "dots", "normal", "percentiles", "table_exact")},
    "bar_width": parse_width,
    "zoom": parse_zoom,
    "table": _texts("table"),
    "table_as": _one_of("table_as", TABLE_VIEWS, "counts"),
    "game": lambda value: parse_whole(value, "The game", 0, MAX_GAME),
    "choices": _texts("choices"),
    "sides": _one_of("sides", tuple(SIDES), "first"),
    "strategy": _texts("strategy"),
}

_RESULT: dict[str, Reader] = {
    "seed": parse_seed,
    "trials": lambda value: parse_trials(value, low=0),
    "params": _params,
    "ask": lambda value: tuple(dict.fromkeys(map(_question("ask"), _texts("ask")(value)))),
    "given": _question("given"),
}
_SLIDE: dict[str, Reader] = {
    "title": _text("title"),
    "notes": _text("notes"),
    "puzzle": lambda value: _text("puzzle")(value).strip(),
    "built": lambda value: parse_whole(value, "built", 1, MAX_EXPERIMENTS),
    **_RESULT,
    "trial": parse_trial,
    "step": _step,
    "hidden": _hidden,
    "class": _observed,
    "view": lambda value: View(**_fields(_table("view", value), _VIEW)),
    "pinned": lambda value: Pin(**_fields(_table("pinned", value), _RESULT)),
}


def _slide(entry: Mapping[str, Any], folder: Path | None, built: list[str]) -> Slide:
    fields = _fields(entry, _SLIDE, " Parameters belong under [experiment.params].")
    if number := fields.pop("built", 0):
        if "puzzle" in fields:
            raise InputError("It names both a puzzle and a built experiment. Keep one.")
        if number > len(built):
            raise InputError(
                f"It names built experiment {number}, and the lesson has {len(built)} under [[built]]."
            )
        fields["puzzle"] = built[number - 1]
    if not fields.get("puzzle"):
        raise InputError('It names no puzzle. Add a line such as puzzle = "duel".')
    if fields.get("hidden") == "exact":
        fields |= {"hidden": False, "exact_hidden": True}
    slide = Slide(observed=fields.pop("class", None), **fields)
    if slide.is_file:
        path = _located(slide.puzzle, folder)
        slide = replace(slide, puzzle=example_at(path) or path)
    if slide.is_file:
        return slide
    experiment = _built_in(slide)
    slide = fitted(slide, experiment)
    if pin := slide.pinned:
        with naming("Its pinned result"):
            params = Experiment(experiment.puzzle, pin.params).asking(pin.inquiry).plain_params()
        slide = replace(slide, pinned=replace(pin, params=params))
    return replace(slide, puzzle=experiment.puzzle.entry.ref, params=experiment.plain_params())


def _located(written: str, folder: Path | None) -> str:
    if not written.isprintable():
        raise InputError(f"The path {written[:60]!r} holds a control character. Use / between its folders.")
    if folder is None or PureWindowsPath(written).drive:
        return written
    return os.path.normpath(folder.absolute() / written.replace("\\", "/"))


def _built_in(slide: Slide) -> Experiment:
    puzzle = catalogue.trusted(slide.puzzle)
    for name in slide.params:
        if normal_name(name) in _SLIDE:
            with suppress(InputError):
                puzzle.parameter(name)
                continue
            raise InputError(f"{name} is not a parameter. Move it above [experiment.params].")
    return Experiment(puzzle, slide.params).asking(slide.inquiry)
