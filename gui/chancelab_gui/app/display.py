"""Starts Qt, or says what is missing. Left to itself, Qt aborts with a message that helps few."""

import ctypes
import os
import sys
from typing import TYPE_CHECKING

from chancelab.disk.resources import resource
from chancelab.errors import ChancelabError
from chancelab_gui.app import last_words, system_fonts

if TYPE_CHECKING:
    from PySide6.QtCore import QtMsgType
    from PySide6.QtWidgets import QApplication

# Each system library that Qt loads on Linux, with its package on Debian and Ubuntu, and on Fedora.
ALWAYS_NEEDED = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
NEEDED_ON_X11 = {
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}

WINDOWS_IDENTITY = "Chancelab.Chancelab"
"""The installer gives the same to the Start menu's shortcut."""

_M_ARENA_MAX = -8
_PLATFORM_FAILED = ("Could not find the Qt platform plugin", "Could not load the Qt platform plugin")

NO_DISPLAY = (
    "There is no display to open the window on. Start Chancelab from a desktop, or connect with ssh -X. "
    "Every other command works without one: see 'chancelab --help'."
)


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_libraries(needed: dict[str, tuple[str, str]]) -> str:
    """What to install, or nothing if all of `needed` is there."""
    missing = [name for name in needed if not _loads(name)] if sys.platform == "linux" else []
    if not missing:
        return ""
    debian, fedora = (" ".join(dict.fromkeys(needed[name][system] for name in missing)) for system in (0, 1))
    return (
        f"Qt needs system libraries that are not installed: {', '.join(missing)}.\n"
        f"  Debian or Ubuntu:  sudo apt install {debian}\n"
        f"  Fedora:            sudo dnf install {fedora}"
    )


def _share_one_heap() -> None:
    """The GNU C library gives threads heaps of their own, and each keeps up to 64 MB that an export freed."""
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_ARENA_MAX, 1)


def start_qt(headless: bool = False) -> "QApplication":
    """The application object. A `headless` one needs no display."""
    has_display = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY"))
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if sys.platform == "linux" and not headless and not has_display and platform in ("", "xcb", "wayland"):
        raise ChancelabError(NO_DISPLAY)
    try:
        from PySide6.QtCore import qInstallMessageHandler
        from PySide6.QtGui import QFontDatabase
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        needed = ALWAYS_NEEDED if headless else ALWAYS_NEEDED | NEEDED_ON_X11
        raise ChancelabError(missing_libraries(needed) or f"Qt could not be loaded: {error}") from None
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    _share_one_heap()
    platforms = _platforms("offscreen" if headless else platform)
    fonts = system_fonts.point_to_fonts() if sys.platform == "win32" and platforms == ["offscreen"] else []
    previous = qInstallMessageHandler(_Listener(len(platforms)))
    app = QApplication(["chancelab", "-platform", "offscreen"] if headless else ["chancelab"])
    qInstallMessageHandler(previous)
    for file in fonts:
        QFontDatabase.addApplicationFont(str(file))
    app.setApplicationName("Chancelab")
    if not headless:
        _introduce(app)
    os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
    return app


def _platforms(named: str) -> list[str]:
    """Those that Qt will try, or none if that is for Qt to decide."""
    return [each for each in (named or ("windows" if sys.platform == "win32" else "")).split(";") if each]


class _Listener:
    """Ends the program with the cause when Qt cannot start.

    It does so as the last platform fails, since on Windows Qt would next wait in a box that names none.
    """

    def __init__(self, platforms: int) -> None:
        self._platforms = platforms
        self._said: list[str] = []

    def __call__(self, kind: "QtMsgType", _: object, message: str) -> None:
        self._said.append(message)
        failures = sum(each.startswith(_PLATFORM_FAILED) for each in self._said)
        if kind.name == "QtFatalMsg" or 0 < self._platforms == failures:
            first = self._said[0]
            unreachable = NO_DISPLAY if "connect to display" in first else ""
            cause = f"Qt could not open the window: {first.splitlines()[0].strip()}"
            last_words.tell(f"Error: {missing_libraries(NEEDED_ON_X11) or unreachable or cause}")
            os._exit(2)


def _introduce(app: "QApplication") -> None:
    """Or the taskbar and the dock would show Python's name and icon."""
    from PySide6.QtCore import QStandardPaths
    from PySide6.QtGui import QIcon

    app.setWindowIcon(QIcon(str(resource("icons", "chancelab.svg"))))
    if sys.platform == "win32":
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID(WINDOWS_IDENTITY)
    elif QStandardPaths.locate(QStandardPaths.StandardLocation.ApplicationsLocation, "chancelab.desktop"):
        app.setDesktopFileName("chancelab")
