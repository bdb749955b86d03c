"""The HTML that displays are made of. All text is escaped here, and nowhere else."""

import base64
from collections.abc import Iterable
from html import escape
from typing import NamedTuple, NewType

from chancelab.tables import Cell, Table

Html = NewType("Html", str)

MOST_ROWS = 60
_WORDS = {"Measure", "Meaning", "Allowed", "Parameter", "Name", "Seen", "Best", "Worth", "What happened", ""}
_TONES = {
    "Estimate": "strong",
    "Exact": "exact",
    "Proven bounds": "exact",
    "95% interval": "soft",
    "": "soft",
}
_DARK = '[data-jp-theme-light="false"], .vscode-dark, html[theme="dark"], html[data-theme="dark"]'

# Text takes the notebook's own colour, so that it can be read under any theme.
_STYLE = f"""
.chancelab {{max-width: 800px; margin: 4px 0 8px; line-height: 1.45; overflow-wrap: break-word}}
.chancelab > div, .chancelab details {{margin: 8px 0 0}}
.chancelab > .cl-title {{font-size: 1.15em; font-weight: 600; margin: 0}}
.chancelab > .cl-title + .cl-soft {{margin: 0}}
.chancelab .cl-soft, .chancelab summary {{opacity: .72}}
.chancelab .cl-strong {{font-weight: 600}}
.chancelab .cl-exact {{color: color-mix(in srgb, #00a273 72%, currentColor)}}
.chancelab .cl-note, .chancelab .cl-alarm {{border-left: 3px solid #e69f00; padding: 2px 10px}}
.chancelab .cl-alarm {{border-color: #d55e00; font-weight: 600}}
.chancelab summary {{cursor: pointer; display: list-item}}
.chancelab .cl-table {{overflow-x: auto}}
div.chancelab .cl-table table {{border: 0; border-collapse: collapse; margin: 0; width: auto;
  table-layout: auto; font-size: inherit; color: inherit; font-variant-numeric: tabular-nums}}
div.chancelab .cl-table table :is(thead, tr) {{background: none; border: 0}}
div.chancelab .cl-table table :is(th, td) {{padding: 3px 0 3px 28px; border: 0;
  border-bottom: 1px solid #8883; text-align: right; vertical-align: top; white-space: nowrap}}
div.chancelab .cl-table table th {{font-size: .9em; font-weight: 400; opacity: .72; border-color: #8889}}
div.chancelab .cl-table table .cl-words {{text-align: left; white-space: normal}}
div.chancelab .cl-table table :is(th, td):first-child {{padding-left: 0}}
div.chancelab :is(img, iframe) {{display: block; box-sizing: border-box; max-width: 100%; margin: 0;
  border: 1px solid #8884; border-radius: 10px}}
:is({_DARK}) .chancelab .cl-light {{display: none}}
:is({_DARK}) .chancelab .cl-dark {{display: block !important}}
"""


class Picture(NamedTuple):
    """A PNG for each of the two themes, and its width on the page."""

    light: bytes
    dark: bytes
    width: int


class Player(NamedTuple):
    """A web page for each of the two themes."""

    light: str
    dark: str


def card(title: str, detail: str, *parts: Html) -> str:
    """The last two classes keep dollar signs from being read as mathematics."""
    body = "".join([line(title, "title"), line(detail, "soft"), *parts])
    style = " ".join(_STYLE.split())
    return f'<style>{style}</style><div class="chancelab tex2jax_ignore mathjax_ignore">{body}</div>'


def line(words: str, tone: str = "") -> Html:
    """`tone` is one of title, soft, strong, note and alarm."""
    return Html(f"<div{_classes(tone)}>{_text(words)}</div>" if words else "")


def lines(many: Iterable[object], tone: str = "") -> Html:
    return Html("".join(line(str(each), tone) for each in many))


def table(shown: Table, words: Iterable[str] = ()) -> Html:
    """Without its empty columns. A long one keeps its ends. `words` names more columns to align left."""
    if not shown.rows:
        return Html("")
    shown, left = shown.trimmed(), {*_WORDS, *words}
    aligned = ["words" * (name in left) for name in shown.columns]
    looks = [_classes(side, _TONES.get(name, "")) for name, side in zip(shown.columns, aligned, strict=True)]
    heads = (f"<th{_classes(side)}>{_text(n)}</th>" for n, side in zip(shown.columns, aligned, strict=True))
    rows, more = list(shown.rows), ""
    if len(rows) > MOST_ROWS:
        more = f"These are {MOST_ROWS} of {len(rows):,} rows. to_pandas() has them all."
        rows[MOST_ROWS - 10 : -10] = [["⋮"] * len(looks)]
    body = "".join(
        f"<tr>{''.join(f'<td{look}>{_text(cell)}</td>' for cell, look in zip(row, looks, strict=True))}</tr>"
        for row in rows
    )
    whole = f"<table><thead><tr>{''.join(heads)}</tr></thead><tbody>{body}</tbody></table>"
    return Html(f'{line(shown.title, "strong")}<div class="cl-table">{whole}</div>{line(more, "soft")}')


def folded(summary: str, *parts: Html) -> Html:
    inside = "".join(parts)
    return Html(f"<details><summary>{_text(summary)}</summary>{inside}</details>" if inside else "")


def picture(drawn: Picture | Player, words: str) -> Html:
    """The dark one stays hidden wherever styles are dropped, or the theme is not known.

    A player may run its own script, and can reach nothing of the notebook.
    """
    parts = []
    for theme, hidden in (("light", ""), ("dark", "display: none; ")):
        made, look = getattr(drawn, theme), _classes(theme)
        if isinstance(drawn, Picture):
            size, source = f'style="{hidden}width: {drawn.width}px"', base64.b64encode(made).decode()
            parts.append(f'<img{look} {size} alt="{_text(words)}" src="data:image/png;base64,{source}">')
        else:
            frame = f'style="{hidden}width: 800px; height: 470px" sandbox="allow-scripts"'
            parts.append(f'<iframe{look} {frame} title="{_text(words)}" srcdoc="{_text(made)}"></iframe>')
    return Html(f"<div>{''.join(parts)}</div>")


def _classes(*tones: str) -> str:
    names = " ".join(f"cl-{tone}" for tone in tones if tone)
    return f' class="{names}"' if names else ""


def _text(value: Cell) -> str:
    """A lone surrogate could not be sent to the browser."""
    return "" if value is None else escape(str(value).encode(errors="replace").decode())
