"""How wide words are, and how much of them fits."""

from functools import lru_cache

from PySide6.QtCore import Qt

from chancelab_gui.drawing.theme import metrics

SMALL = 12


@lru_cache(maxsize=4096)
def width_of(text: str, size: int = SMALL, bold: bool = False) -> float:
    return metrics(size, bold).horizontalAdvance(text)


@lru_cache(maxsize=1024)
def elided(text: str, room: float, size: int = SMALL, bold: bool = False) -> str:
    """Never cut within a number, which would read as a smaller one."""
    if width_of(text, size, bold) <= room:
        return text
    kept = metrics(size, bold).elidedText(text, Qt.TextElideMode.ElideRight, room).removesuffix("…")
    while kept and (kept[-1].isdigit() or kept[-1] in " ,.−"):
        kept = kept[:-1]
    return f"{kept}…" if kept or width_of("…", size, bold) <= room else ""
