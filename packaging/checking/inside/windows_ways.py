"""Meets what only Windows does: open files that cannot be replaced, its pipes, its fonts, and no console."""

import ctypes
import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

from chancelab import InputError
from chancelab.disk.saving import save_bytes
from chancelab_gui.app.display import start_qt

COMMAND = (sys.executable, "-m", "chancelab_gui.cli")
_WM_CLOSE, _TEXT_OF_A_BOX = 0x10, 0xFFFF


def open_files() -> None:
    file = Path("held.csv")
    with file.open("w") as held:
        try:
            save_bytes(file, b"new")
        except InputError as error:
            assert "Close held.csv" in str(error), error
        else:
            raise AssertionError("An open file was replaced.")
        threading.Timer(0.1, held.close).start()
        save_bytes(file, b"new")
    assert file.read_bytes() == b"new"


def closed_pipes() -> None:
    for arguments in (["list"], ["exact", "duel", "--json"]):
        reading, writing = os.pipe()
        os.close(reading)
        done = subprocess.run([*COMMAND, *arguments], stdout=writing, stderr=subprocess.PIPE)
        os.close(writing)
        assert (done.returncode, done.stderr) == (141, b""), done


def fonts() -> None:
    from PySide6.QtGui import QTextLayout

    from chancelab_gui.drawing.theme import font

    typeface = next(Path(sys.prefix).rglob("DejaVuSans.ttf"))
    shutil.copy(typeface, Path(os.environ["WINDIR"], "Fonts"))
    start_qt(headless=True)
    layout = QTextLayout("\N{DIE FACE-5}\N{ARABIC LETTER BEH}", font(20))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    glyphs = [glyph for run in layout.glyphRuns() for glyph in run.glyphIndexes()]
    assert len(glyphs) == 2 and all(glyphs), glyphs


def _box_of(*arguments: str, **environment: str) -> str:
    """The words of the box that Chancelab.exe shows, which is then closed."""
    if sys.platform != "win32":
        raise AssertionError("This is not Windows.")
    user32, words = ctypes.windll.user32, ctypes.create_unicode_buffer(2000)
    launcher = Path(sys.prefix).parent / "Chancelab.exe"
    subprocess.run([launcher, *arguments], env=os.environ | environment, stderr=subprocess.DEVNULL)
    deadline = time.monotonic() + 120
    while not words.value:
        assert time.monotonic() < deadline, "No box was shown."
        time.sleep(0.5)
        box = user32.FindWindowW("#32770", "Chancelab")
        if box and user32.IsWindowVisible(box):
            user32.GetDlgItemTextW(box, _TEXT_OF_A_BOX, words, len(words))
    user32.PostMessageW(box, _WM_CLOSE, 0, 0)
    while user32.IsWindow(box):
        time.sleep(0.1)
    return str(words.value)


def no_console() -> None:
    assert "Did you mean 'duel'" in (said := _box_of("dual")), said
    assert '"none"' in (said := _box_of(QT_QPA_PLATFORM="none")), said
    hidden = getattr(subprocess, "DETACHED_PROCESS", 0)
    environment = os.environ | {"QT_QPA_PLATFORM": "none"}
    done = subprocess.run(
        COMMAND, env=environment, input=b"", capture_output=True, creationflags=hidden, timeout=120
    )
    assert done.returncode == 2 and done.stderr.startswith(b"Error: Qt "), done


if __name__ == "__main__":
    open_files()
    closed_pipes()
    no_console()
    fonts()
