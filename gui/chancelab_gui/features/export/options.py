"""How an export is to look, and the limits on it. Importing this loads no Qt."""

import re
from pathlib import Path
from typing import NamedTuple

from chancelab.errors import InputError
from chancelab.parsing import parse_whole, quoted
from chancelab.tables import WRITERS

WINDOW, STAGE, TRIALS = "window", "stage", "trials"
"""The views that get special treatment: the whole window, the stage, and one row per trial."""

TRIAL_VIEWS = (STAGE, "count-trial")
"""Those that show one step of a trial."""

UNTALLIED_TABS = ("explain", "sweep", "count", "rules", "game", "strategy")
"""The tabs that show nothing of the tally."""

STILLS = (".png", ".svg", ".pdf")
SUFFIXES = (*STILLS, ".gif", *WRITERS)
PAGE_SUFFIXES = (".html", ".htm")
LOOKS = {
    "light": "Light",
    "dark": "Dark",
    "transparent": "Transparent, for a light page",
    "transparent-dark": "Transparent, for a dark page",
}

MIN_SIDE, MAX_SIDE, MAX_GIF_SIDE = 64, 12_000, 1920
MAX_PIXELS = 80_000_000
MAX_FRAMES = 1000
MAX_TITLE = 200


class Options(NamedTuple):
    """What is left as None follows the figure.

    Attributes:
        suffix: The format.
        width: In pixels; in points for a PDF.
        look: One of `LOOKS`.
        frames: Whether to write one numbered picture for each step of the trial.
    """

    suffix: str = ".png"
    width: int | None = None
    height: int | None = None
    look: str = "light"
    title: str | None = None
    frames: bool = False

    @property
    def is_table(self) -> bool:
        return self.suffix in WRITERS

    @property
    def theme(self) -> str:
        return "dark" if self.look.endswith("dark") else "light"

    @property
    def transparent(self) -> bool:
        return self.look.startswith("transparent")


def suffix_of(path: Path) -> str:
    if path.suffix.lower() not in SUFFIXES:
        known = ", ".join([*SUFFIXES, PAGE_SUFFIXES[0]])
        raise InputError(f"Cannot export to {path}: its name must end in one of {known}.")
    return path.suffix.lower()


def parse_side(value: object, what: str) -> int:
    return parse_whole(value, f"The {what}", MIN_SIDE, MAX_SIDE)


def parse_size(text: str) -> tuple[int, int | None]:
    """A width and a height, as in 1920x1080, or a width alone."""
    width, *rest = re.split("[xX×]", text)
    if len(rest) > 1:
        raise InputError(f"Write the size as 1920x1080, or as a width alone, not as {quoted(text)}.")
    return parse_side(width, "width"), parse_side(rest[0], "height") if rest else None


def parse_title(text: str) -> str:
    """One line, without the characters that XML cannot hold."""
    title = " ".join(re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text).split())
    if len(title) > MAX_TITLE:
        raise InputError(f"A title may have {MAX_TITLE} characters at most, not {len(title):,}.")
    return title


def check_size(width: int, height: int, suffix: str) -> None:
    side = MAX_GIF_SIDE if suffix == ".gif" else MAX_SIDE
    if max(width, height) > side:
        kind = "A GIF" if suffix == ".gif" else "A picture"
        raise InputError(f"{kind} may be {side:,} pixels a side at most, not {width:,} × {height:,}.")
    if width * height > MAX_PIXELS:
        raise InputError(
            f"A picture may have {MAX_PIXELS // 10**6} million pixels at most, not {width:,} × {height:,}."
        )


def check_options(options: Options) -> None:
    """Refuse what no figure could be exported as."""
    if options.frames and options.suffix not in STILLS:
        raise InputError(f"Numbered steps can be {', '.join(STILLS)} files, not {options.suffix}.")
    if options.suffix == ".gif" and options.transparent:
        raise InputError("A GIF cannot have a transparent ground with smooth edges. Choose light or dark.")
    if options.width and options.height and not options.is_table:
        check_size(options.width, options.height, options.suffix)
