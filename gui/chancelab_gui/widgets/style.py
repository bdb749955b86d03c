"""Dresses Qt's widgets in a theme."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from string import Template

from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

from chancelab.disk.resources import resource
from chancelab_gui.drawing.theme import Theme, blend, font, load_theme

_APPLIED = "chancelab-theme"


def apply_theme(theme: Theme) -> None:
    app = _app()
    if app.property(_APPLIED) == theme.name:
        return
    if app.property(_APPLIED) is None:
        app.setStyle("Fusion")
        app.setFont(QFont(font(13)))
    app.setProperty(_APPLIED, theme.name)
    # Swapping one sheet for another would polish each widget once for every ancestor that it has.
    app.setStyleSheet("")
    app.setPalette(_palette(theme))
    app.setStyleSheet(_sheet(theme))
    # With each change of style, Windows and macOS give menus and lists a typeface of their own again.
    if app.font("QMenuBar").family() != app.font().family():  # type: ignore[call-overload]
        app.setFont(QFont(font(13)))


@contextmanager
def wearing(widgets: Sequence[QWidget], theme: Theme) -> Iterator[None]:
    """Give some widgets, and all in them, the style sheet of a theme that is not the applied one."""
    sheet = "" if _app().property(_APPLIED) == theme.name else _sheet(theme)
    own = {widget: widget.styleSheet() for widget in widgets if not widget.styleSheet().startswith(sheet)}
    for widget, rules in own.items():
        widget.setStyleSheet(sheet + rules)
    try:
        yield
    finally:
        for widget, rules in own.items():
            if isValid(widget):
                widget.setStyleSheet(rules)


@contextmanager
def counting_as_applied(theme: Theme) -> Iterator[None]:
    """For a moment the palette is this theme's, and applying it does nothing more."""
    app = _app()
    usual = load_theme(app.property(_APPLIED))
    app.setProperty(_APPLIED, theme.name)
    app.setPalette(_palette(theme))
    try:
        yield
    finally:
        app.setProperty(_APPLIED, usual.name)
        app.setPalette(_palette(usual))


def _app() -> QApplication:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    return app


def _colours(theme: Theme) -> dict[str, QColor]:
    return {role: value for role, value in vars(theme).items() if role != "name"} | {
        "cool_tint": theme.tint(theme.cool, 0.13),
        "warm_tint": theme.tint(theme.warm, 0.11),
        "cool_deep": blend(theme.cool, theme.ink, 0.2),
        "disabled": blend(theme.ghost, theme.muted, 0.35),
    }


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(theme.card, theme.window)
    for name, roles in {
        "ink": (role.WindowText, role.Text, role.ButtonText),
        "card": (role.Base, role.Button),
        "field": (role.AlternateBase,),
        "muted": (role.PlaceholderText,),
        "cool": (role.Highlight, role.Link, role.Accent),
        "on_colour": (role.HighlightedText,),
    }.items():
        for each in roles:
            palette.setColor(each, getattr(theme, name))
    return palette


@cache
def _sheet(theme: Theme) -> str:
    sheet = Template(resource("themes", "widgets.qss").read_text(encoding="utf-8"))
    names = {name: colour.name() for name, colour in _colours(theme).items()}
    return sheet.substitute(names, icons=resource("icons").as_posix(), name=theme.name)


def enlarge_style(widget: QWidget, zoom: float) -> None:
    """Give a widget, and all in it, the present theme with every length multiplied by `zoom`."""
    sheet = "QWidget { font-size: 13px; }\n" + _sheet(load_theme(_app().property(_APPLIED) or "light"))
    # Qt draws a corner square if rounding takes its radius past half of its box.
    sheet = re.sub(r"(?<=radius: )\d+", lambda size: str(int(size[0]) - 1), sheet)
    widget.setStyleSheet(re.sub(r"\b(\d+)px", lambda size: f"{int(int(size[1]) * zoom)}px", sheet))


def set_style_property(widget: QWidget, name: str, value: object) -> None:
    """Change a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
