"""LaTeX to SVG. This takes tens of milliseconds and needs no Qt, so the window has a worker do it."""

from collections.abc import Iterable
from functools import lru_cache

INK = "#010203"
"""The colour of typeset formulas, to be replaced with the theme's."""

SIZE = 20


@lru_cache(maxsize=256)
def _svg(latex: str) -> str:
    import ziamath

    ziamath.config.svg2 = False  # Qt cannot draw SVG 2's symbols.
    return str(ziamath.Latex(latex, size=SIZE, color=INK).svg())


def typeset(formulas: Iterable[str]) -> dict[str, str]:
    return {latex: _svg(latex) for latex in formulas}
