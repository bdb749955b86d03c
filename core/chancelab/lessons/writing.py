"""Writes a lesson as TOML that is pleasant to edit."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import Any

import tomli_w

from chancelab.building.storing import as_toml, design_in
from chancelab.lessons.model import Lesson, Pin, Slide, View
from chancelab.lessons.novelty import worth_writing
from chancelab.parsing import as_fraction, number_text


def dumps(lesson: Lesson, folder: Path | None = None) -> str:
    """The paths of puzzle files are written relative to `folder` where that is possible."""
    oldest = max((slide.format for slide in lesson.slides), default=1)
    parts = [_section("# A Chancelab lesson", {"format": oldest, "title": lesson.title})]
    built = list(dict.fromkeys(slide.puzzle for slide in lesson.slides if slide.is_built))
    for slide in lesson.slides:
        parts += _experiment(slide, folder, built)
    parts += (
        f"\n# Built experiment {at}\n{as_toml(design_in(ref), 'built')}" for at, ref in enumerate(built, 1)
    )
    # Half a surrogate pair cannot be encoded, and XML can hold neither U+FFFE nor U+FFFF.
    text = re.sub("[\ud800-\udfff]", "\ufffd", "\n".join(parts))
    return text.replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")


def _experiment(slide: Slide, folder: Path | None, built: list[str]) -> list[str]:
    puzzle = _relative(slide.puzzle, folder) if slide.is_file else slide.puzzle
    fields = {
        "title": slide.title,
        "notes": slide.notes,
        **({"built": built.index(puzzle) + 1} if slide.is_built else {"puzzle": puzzle}),
        "seed": slide.seed,
        "trials": slide.trials,
        "trial": slide.trial,
        "step": "end" if slide.step is None else slide.step,
        "hidden": "exact" if slide.exact_hidden and not slide.hidden else slide.hidden,
        **_asked(slide),
    }
    usual = asdict(View())
    always = ("tab", "sweep_trials") if slide.view.sweep else ("tab",)
    view = {
        key: _tidy(value) for key, value in asdict(slide.view).items() if key in always or value != usual[key]
    }
    sections = [
        "\n" + _section("[[experiment]]", fields),
        _section("[experiment.params]", _params(slide, slide.params)),
        _section("[experiment.view]", view),
    ]
    if pin := slide.pinned:
        sections.append(
            _section("[experiment.pinned]", {"seed": pin.seed, "trials": pin.trials, **_asked(pin)})
        )
        sections.append(_section("[experiment.pinned.params]", _params(slide, pin.params)))
    if slide.observed:
        written = {key: _tidy(value) for key, value in asdict(slide.observed).items() if value}
        sections.append(_section("[experiment.class]", written))
    return sections


def _asked(result: Slide | Pin) -> dict[str, Any]:
    ask = result.ask if result.ask[1:] else "".join(result.ask)
    return {key: text for key, text in (("ask", ask), ("given", result.given)) if text}


def _tidy(value: Any) -> Any:
    """Whole numbers without a point."""
    if isinstance(value, tuple):
        return list(map(_tidy, value))
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value


def _params(slide: Slide, params: Mapping[str, Any]) -> Mapping[str, Any]:
    if slide.is_file:
        return params
    return {name: _as_typed(value) for name, value in worth_writing(slide.puzzle, params).items()}


def _as_typed(value: Any) -> Any:
    """A third as "1/3", not as 0.3333333333333333."""
    if isinstance(value, list | tuple):
        return list(map(_as_typed, value))
    text = number_text(as_fraction(value)) if isinstance(value, float) and math.isfinite(value) else ""
    return text if "/" in text else value


def _relative(path: str, folder: Path | None) -> str:
    if folder is None or not Path(path).is_absolute():
        return path
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # It is on another drive.
        return Path(path).as_posix()


def _section(header: str, fields: Mapping[str, Any]) -> str:
    lines = (f"{_key(key)} = {_value(value)}\n" for key, value in fields.items())
    return header + "\n" + "".join(lines)


def _key(key: str) -> str:
    return tomli_w.dumps({key: 0}).removesuffix(" = 0\n")


def _value(value: Any) -> str:
    """Lists stay on one line, and long counts get their digits grouped."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, Fraction):
        value = number_text(value)
    if isinstance(value, int) and value >= 10_000 and value % 1000 == 0:
        return f"{value:_}"
    # A string on several lines would lose its carriage returns.
    several = isinstance(value, str) and "\r" not in value
    return tomli_w.dumps({"v": value}, multiline_strings=several).removeprefix("v = ").removesuffix("\n")
