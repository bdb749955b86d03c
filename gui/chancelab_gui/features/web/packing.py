"""Puts the recordings, the player and the typeface into one file that asks no server for anything."""

import base64
import hashlib
import html
import json
import math
import re
import zlib
from dataclasses import fields
from functools import cache
from string import Template
from typing import Any

from chancelab.disk.resources import resource
from chancelab_gui.drawing.theme import Theme

_FONTS = {"400": "Inter-Regular.otf", "600": "Inter-SemiBold.otf"}
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)


class Full(Exception):
    """The pieces have outgrown their room."""


class Pieces:
    """Data that the player unpacks only when it is wanted. Equal pieces are kept once."""

    def __init__(self, room: float = math.inf) -> None:
        self._numbers: dict[str, int] = {}
        self.size, self._room = 0, room

    def add(self, data: Any) -> int:
        """Gives its number. It must be bytes, or what JSON can hold."""
        if not isinstance(data, bytes):
            data = json.dumps(data, separators=(",", ":"), allow_nan=False).encode()
        packed = base64.b64encode(zlib.compress(data, 6)).decode()
        self.size += len(packed) * (packed not in self._numbers)
        if self.size > self._room:
            raise Full
        return self._numbers.setdefault(packed, len(self._numbers))

    def add_fonts(self) -> dict[str, int]:
        """By weight."""
        return {weight: self.add(resource("fonts", name).read_bytes()) for weight, name in _FONTS.items()}

    def elements(self) -> str:
        return "\n".join(
            f'<script type="text/plain" id="piece-{number}">{packed}</script>'
            for packed, number in self._numbers.items()
        )


def _source(name: str) -> str:
    return resource("web", name).read_text(encoding="utf-8")


@cache
def _script() -> str:
    """The player's modules as one, each after those that it imports. They share no names."""
    texts: dict[str, str] = {}

    def take(name: str) -> None:
        text = _source(name)
        for other in _IMPORT.findall(text):
            if other not in texts:
                take(other)
        texts[name] = re.sub(r"^export ", "", _IMPORT.sub("", text), flags=re.MULTILINE)

    take("main.js")
    return "\n".join(texts.values())


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def document(title: str, theme: Theme, contents: dict[str, Any], pieces: Pieces, carrier: str = "") -> str:
    """Users' text is only in the pieces and, escaped, in the title."""
    colours = (f"--{each.name}: {getattr(theme, each.name).name()};" for each in fields(theme)[1:])
    style = f":root {{ color-scheme: {theme.name}; {' '.join(colours)} }}\n{_source('page.css')}"
    script, first = _script(), pieces.add(contents)
    return Template(_source("page.html")).substitute(
        carrier=carrier,
        allowed=f"script-src {_digest(script)}; style-src {_digest(style)}",
        title=html.escape(re.sub("[\x00-\x1f\ud800-\udfff]", " ", title)),
        icon=base64.b64encode(resource("icons", "chancelab.svg").read_bytes()).decode(),
        style=f"<style>{style}</style>",
        contents=first,
        pieces=pieces.elements(),
        script=f'<script type="module">{script}</script>',
    )
