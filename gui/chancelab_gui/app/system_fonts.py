"""Windows' own fonts, for the characters that ours lacks. With no display, Qt does not look for them."""

import os
from pathlib import Path

_TAKEN_BY_QT = (".ttf", ".otf")


def _folders() -> tuple[Path, Path]:
    """Everybody's, and the user's own."""
    local = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local")
    return Path(os.environ.get("WINDIR") or "C:/Windows", "Fonts"), local / "Microsoft" / "Windows" / "Fonts"


def point_to_fonts() -> list[Path]:
    """Call it before Qt starts. Gives the files that must be added afterwards.

    Qt reads one folder, and passes over collections there, such as all the Chinese typefaces.
    """
    if os.environ.get("QT_QPA_FONTDIR"):
        return []
    shared, own = _folders()
    os.environ["QT_QPA_FONTDIR"] = str(shared)
    wanted = {shared: (".ttc",), own: (".ttc", *_TAKEN_BY_QT)}
    return [file for each in wanted for file in sorted(each.glob("*")) if file.suffix.lower() in wanted[each]]
