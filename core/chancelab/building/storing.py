"""A design as the tables of a file, and as the ref that carries it between processes."""

import dataclasses
import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from chancelab.building import design as words
from chancelab.building.design import Design, Record, Slider, Source, Step, Threshold
from chancelab.errors import InputError, unknown
from chancelab.parsing import normal_name, parse_whole, quoted

PREFIX = "built:"
_TABLES = {
    "sources": ("source", Source),
    "steps": ("step", Step),
    "records": ("measure", Record),
    "thresholds": ("threshold", Threshold),
    "sliders": ("slider", Slider),
}
_KINDS = {Source: words.SOURCES, Step: words.STEPS, Record: words.RECORDS}
_CHOICES = {"until": words.STOPS, "relation": words.RELATIONS, "by": words.LIKENESSES}


def as_table(part: Any) -> dict[str, Any]:
    """Without the fields that are at their defaults."""
    table = {}
    for field in dataclasses.fields(part):
        value = getattr(part, field.name)
        if field.name in _TABLES and value:
            table[_TABLES[field.name][0]] = list(map(as_table, value))
        elif value != field.default:
            table[field.name] = list(value) if isinstance(value, tuple) else value
    return table


def as_toml(design: Design, name: str = "") -> str:
    """With a `name`, as one of a list of tables."""

    def section(table: dict[str, Any], path: tuple[str, ...]) -> str:
        inner = {key: table.pop(key) for key, _ in _TABLES.values() if isinstance(table.get(key), list)}
        lines = [f"[[{'.'.join(path)}]]\n"] * bool(path)
        for key, value in table.items():
            lines.append(f"{key} = {json.dumps(value, ensure_ascii=False)}\n")
        for key, tables in inner.items():
            lines += ("\n" * (key != "slider") + section(each, (*path, key)) for each in tables)
        return "".join(lines)

    # JSON's strings are TOML's, but for one control character.
    return section(as_table(design), (name,) * bool(name)).replace("\x7f", "\\u007f")


def from_table(table: object) -> Design:
    """Raises `InputError` for what is not a design. Whether its sentences make sense is not looked at."""
    design: Design = _read(Design, table)
    return design


def _read(kind: Any, table: object) -> Any:
    if not isinstance(table, Mapping):
        raise InputError(f"A table is needed here, not {quoted(table)}.")
    fields = {_TABLES.get(each.name, [each.name])[0]: each for each in dataclasses.fields(kind)}
    spelled, values = {normal_name(key): key for key in fields}, dict[str, Any]()
    for written, value in table.items():
        if (key := spelled.get(normal_name(written))) is None:
            raise InputError(unknown("key", written, fields))
        if fields[key].name in values:
            raise InputError(f"{key} is given twice.")
        values[fields[key].name] = _value(kind, fields[key], value)
    for key, field in fields.items():
        if field.default is dataclasses.MISSING and field.name not in values:
            raise InputError(f"{key} is missing.")
    return kind(**values)


def _value(owner: Any, field: dataclasses.Field[Any], value: object) -> Any:
    name, items = field.name, value if isinstance(value, list) else [value]
    if name in _TABLES:
        return tuple(_listed(*_TABLES[name], items))
    if name == "tags":
        return tuple(_text(name, each) for each in items[:50])
    if field.type is bool:
        if not isinstance(value, bool):
            raise InputError(f"{name} must be true or false, not {quoted(value)}.")
        return value
    if field.type is int:
        return parse_whole(value, name, 0, 1000)
    text = _text(name, value)
    choices = _KINDS[owner] if name == "kind" else _CHOICES.get(name)
    if choices and normal_name(text) not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {quoted(text)}.")
    return normal_name(text) if choices else text


def _listed(key: str, kind: Any, tables: list[object]) -> list[Any]:
    if len(tables) > (most := max(*words.MOST.values(), words.MAX_SLIDERS)):
        raise InputError(f"There are {len(tables):,} of {key}, and no part may have more than {most}.")
    found = []
    for number, table in enumerate(tables, 1):
        try:
            found.append(_read(kind, table))
        except InputError as error:
            raise InputError(f"{key.capitalize()} {number}: {error}") from None
    return found


def _text(name: str, value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError(f"{name} must be text in quotes, not {quoted(value)}.")
    if len(text := str(value)) > words.MAX_TYPED:
        raise InputError(f"{name} may have {words.MAX_TYPED:,} characters at most.")
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def is_built_ref(ref: object) -> bool:
    return isinstance(ref, str) and ref.startswith(PREFIX + "{")


@lru_cache(maxsize=16)
def ref_of(design: Design) -> str:
    return PREFIX + json.dumps(as_table(design), separators=(",", ":"))


@lru_cache(maxsize=16)
def design_in(ref: str) -> Design:
    try:
        return from_table(json.loads(ref.removeprefix(PREFIX)))
    except (json.JSONDecodeError, RecursionError):
        raise InputError(f"{quoted(ref)} is not a built experiment. Has it been cut short?") from None
