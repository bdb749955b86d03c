"""Opens a puzzle file in a text editor.

The desktop's own action for a .py file is never used, because on Windows it runs the file.
"""

import os
import shutil
import sys
from pathlib import Path

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication

_UNIX_EDITORS = "code codium zed subl gnome-text-editor gedit kate kwrite xed pluma mousepad geany featherpad"


def editor_commands(file: Path, platform: str = sys.platform) -> list[list[str]]:
    """The commands to try, in order. `CHANCELAB_EDITOR` names the user's own choice of program."""
    if platform == "win32":
        code = Path(os.environ.get("LOCALAPPDATA", ""), "Programs", "Microsoft VS Code", "Code.exe")
        notepad = Path(os.environ.get("SYSTEMROOT", r"C:\Windows"), "notepad.exe")
        usual = [[str(code)], [str(notepad)]] if code.is_absolute() else [[str(notepad)]]
    elif platform == "darwin":
        usual = [["/usr/bin/open", "-t"]]
    else:
        usual = [[name] for name in _UNIX_EDITORS.split()]
    chosen = os.environ.get("CHANCELAB_EDITOR")
    return [[*command, str(file.absolute())] for command in ([[chosen]] if chosen else []) + usual]


def has_desktop() -> bool:
    return QGuiApplication.platformName() not in ("offscreen", "minimal")


def open_editor(file: Path) -> bool:
    """Whether an editor has started."""
    for program, *arguments in editor_commands(file) if has_desktop() else ():
        if (found := shutil.which(program)) and QProcess.startDetached(found, arguments)[0]:
            return True
    return False


def open_folder(folder: Path) -> bool:
    return has_desktop() and QDesktopServices.openUrl(QUrl.fromLocalFile(str(folder)))
