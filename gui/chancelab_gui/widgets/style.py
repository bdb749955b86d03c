"""Dresses Qt's widgets in a theme."""

import re
from string import Template

from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from chancelab.disk.resources import resource
from chancelab_gui.drawing.theme import Theme, blend, font

_APPLIED = "chancelab-theme"


def apply_theme(theme: Theme) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if app.property(_APPLIED) == theme.name:
        return
    if app.property(_APPLIED) is None:
        app.setStyle("Fusion")
        app.setFont(QFont(font(13)))
    app.setProperty(_APPLIED, theme.name)
    colours: dict[str, QColor] = {role: value for role, value in vars(theme).items() if role != "name"}
    colours |= {
        "cool_tint": theme.tint(theme.cool, 0.13),
        "warm_tint": theme.tint(theme.warm, 0.11),
        "cool_deep": blend(theme.cool, theme.ink, 0.2),
        "disabled": blend(theme.ghost, theme.muted, 0.35),
    }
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
            palette.setColor(each, colours[name])
    app.setPalette(palette)
    sheet = Template(resource("themes", "widgets.qss").read_text(encoding="utf-8"))
    names = {name: colour.name() for name, colour in colours.items()}
    app.setStyleSheet(sheet.substitute(names, icons=resource("icons").as_posix(), name=theme.name))


def enlarge_style(widget: QWidget, zoom: float) -> None:
    """Give a widget, and all in it, the present theme with every length multiplied by `zoom`."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    sheet = "QWidget { font-size: 13px; }\n" + app.styleSheet()
    # Qt draws a corner square if rounding takes its radius past half of its box.
    sheet = re.sub(r"(?<=radius: )\d+", lambda size: str(int(size[0]) - 1), sheet)
    widget.setStyleSheet(re.sub(r"\b(\d+)px", lambda size: f"{int(int(size[1]) * zoom)}px", sheet))


def set_style_property(widget: QWidget, name: str, value: object) -> None:
    """Change a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
