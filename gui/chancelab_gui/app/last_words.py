"""Tells why the program must end, also where nobody sees its standard error. It needs no Qt."""

import ctypes
import shutil
import subprocess
import sys
from contextlib import suppress

TITLE = "Chancelab"
has_no_console = False
"""Whether the program was started from a menu or an icon."""

_ERROR_IN_FRONT = 0x10 | 0x10000
_ALERT = ("on run argv", f'display alert "{TITLE}" message (item 1 of argv) as critical', "end run")


def tell(message: str) -> None:
    if sys.stderr:
        with suppress(OSError):
            print(message, file=sys.stderr, flush=True)
    if has_no_console:
        _show(message.removeprefix("Error: "))


def _show(message: str) -> None:
    """In a box of the system's own, since Qt may be the very thing that failed."""
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, message, TITLE, _ERROR_IN_FRONT)
        return
    commands = (
        ["osascript", *(word for line in _ALERT for word in ("-e", line)), "--", message],
        ["zenity", "--error", "--no-markup", f"--title={TITLE}", f"--text={message}"],
        ["kdialog", f"--title={TITLE}", f"--error={message}"],
        ["xmessage", "-center", "-title", TITLE, f" {message}"],
    )
    if command := next((each for each in commands if shutil.which(each[0])), None):
        with suppress(OSError, ValueError):
            subprocess.run(command, stdin=subprocess.DEVNULL, check=False)
