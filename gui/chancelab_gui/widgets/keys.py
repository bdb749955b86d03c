"""Keys as every system means them."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

# There Qt's Ctrl is the Command key and its Meta is Control, and Command-Tab switches between programs.
_ON_MACOS = {"Ctrl+Tab": "Meta+Tab", "Ctrl+Shift+Tab": "Meta+Shift+Tab"}


def sequence(keys: str) -> QKeySequence:
    """A shortcut, or what stands for it where the system keeps it for itself."""
    return QKeySequence(_ON_MACOS.get(keys, keys) if sys.platform == "darwin" else keys)


def held(event: QKeyEvent) -> Qt.KeyboardModifier:
    """The modifiers that are down. Qt adds the layout and the keypad, which on macOS has the arrows."""
    return event.modifiers() & ~(Qt.KeyboardModifier.KeypadModifier | Qt.KeyboardModifier.GroupSwitchModifier)
