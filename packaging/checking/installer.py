"""Installing, upgrading and uninstalling under Wine."""

import hashlib
import zipfile
from contextlib import suppress
from pathlib import Path

from bundling import tools, windows
from bundling.places import VERSION, WINDOWS, Products
from checking.copies import OnWindows
from checking.expecting import digests, eventually, expect, expect_same
from checking.using import WINDOW, use
from checking.wine import Wine

KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Chancelab"
UNINSTALLER = "Uninstall Chancelab.exe"
SETUP = "^Chancelab Setup"
REFUSED = 2


def check(products: Products, wine: Wine, quick: bool) -> None:
    folder = wine.user / "AppData" / "Local" / "Programs" / "Chancelab"
    shortcut = wine.user / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Chancelab.lnk"
    copy = OnWindows("installer", folder, shortcut, wine)
    tools.remove([copy.settings, copy.documents / "Chancelab", *copy.documents.glob("*")])
    older, before = _older_installer(wine), _names(wine)
    with tools.step("installer: a folder that has other files"):
        _share_a_folder(older, products.installer, wine)
        expect_same(_names(wine), before, "These differ after uninstalling")
    with tools.step("installer: upgrading from an older version"):
        expect(not wine.start(older, "/S").wait(), "The older version was not installed.")
        expect(wine.registry(KEY).get("DisplayVersion") == "0.9", "The older version is not listed.")
        _install_by_hand(products.installer, wine, shortcut)
        installed = digests(folder)
        expect(installed.pop(UNINSTALLER, None), "There is no uninstaller.")
        expect_same(installed, _zipped(products.portable), "These differ from the portable zip")
        listed = wine.registry(KEY)
        expect(listed.get("DisplayVersion") == VERSION, f"Installed apps has {listed}.")
        expect(
            listed["UninstallString"] == f'"{wine.name(folder / UNINSTALLER)}"',
            f"Installed apps has {listed}.",
        )
    use(copy, quick)
    with tools.step("installer: refusing to replace a copy that is open"):
        copy.open_window()
        wine.screen.wait_for(WINDOW)
        expect(wine.start(products.installer, "/S").wait() == REFUSED, "An open copy was replaced.")
        wine.screen.close(WINDOW, "ctrl+q")
        eventually(lambda: not _is_loaded(folder), "Chancelab to end")
    with tools.step("installer: uninstalling"):
        own = {each: digests(each) for each in (copy.documents, copy.settings)}
        _uninstall(folder, wine)
        for each, files in own.items():
            expect_same(digests(each), files, "The user's files were changed")
        tools.remove([copy.settings, *copy.documents.glob("*")])
        expect_same(_names(wine), before, "These differ after uninstalling")


def _is_loaded(folder: Path) -> bool:
    """Whether any process has a program or a library from there."""
    for maps in Path("/proc").glob("[0-9]*/maps"):
        with suppress(OSError):
            if bytes(folder) in maps.read_bytes():
                return True
    return False


def _names(wine: Wine) -> dict[str, bool]:
    """All that is on the disk, but for what belongs to Windows."""
    its_own = (wine.drive / "windows", wine.user / "Temp", wine.user / "AppData" / "Local" / "Temp")
    paths = (path for path in wine.drive.rglob("*") if not any(map(path.is_relative_to, its_own)))
    return {str(path): True for path in paths if path != wine.user / "AppData" / "Local" / "Programs"}


def _zipped(portable: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(portable) as archive:
        return {
            name.removeprefix(f"{WINDOWS.folder}/"): hashlib.sha256(archive.read(name)).digest()
            for name in archive.namelist()
        }


def _older_installer(wine: Wine) -> Path:
    """The same installer, of a small version that has a file which today's has not."""
    bundle, icons = tools.emptied(wine.folder / "older" / "bundle"), wine.folder.parents[1] / "icons"
    expect(icons.is_dir(), f"There is no {icons}. Give the same folders as to build.py.")
    for name in ("Chancelab.exe", "runtime/python.exe", "runtime/gone/old.py"):
        (bundle / name).parent.mkdir(parents=True, exist_ok=True)
        (bundle / name).write_text("old")
    windows.make_installer(bundle, icons, wine.folder / "older.exe", version="0.9")
    return wine.folder / "older.exe"


def _share_a_folder(older: Path, installer: Path, wine: Wine) -> None:
    folder = wine.drive / "Shared"
    (folder / "runtime").mkdir(parents=True)
    for name in ("marks.csv", "runtime/notes.txt", "runtime/python.exe"):
        (folder / name).write_text("mine")
    mine, there = digests(folder), f"/D={wine.name(folder)}"
    expect(wine.start(installer, "/S", there).wait() == REFUSED, "It did not refuse to overwrite a file.")
    expect_same(digests(folder), mine, "A refused installation changed")
    (folder / "runtime" / "python.exe").unlink()
    mine = digests(folder)
    expect(not wine.start(older, "/S", there).wait(), "It was not installed beside other files.")
    _uninstall(folder, wine)
    expect_same(digests(folder), mine, "These differ after uninstalling")
    tools.emptied(folder)
    expect(not wine.start(older, "/S", there).wait(), "It was not installed in an empty folder.")
    _uninstall(folder, wine)
    expect(folder.is_dir(), "A folder that it did not make was removed.")
    folder.rmdir()


def _install_by_hand(installer: Path, wine: Wine, shortcut: Path) -> None:
    shortcut.unlink()
    process, screen = wine.start(installer), wine.screen
    screen.wait_for(SETUP)
    screen.photograph("installer-first-page")
    screen.press(SETUP, "alt+i")
    eventually(shortcut.exists, "the Start menu's shortcut")
    screen.press(SETUP, "Shift_L", "Shift_L")
    screen.photograph("installer-last-page")
    screen.press(SETUP, "space")  # Not to open Chancelab now.
    screen.close(SETUP, "alt+f")
    expect(not process.wait(), "The installer failed.")


def _uninstall(folder: Path, wine: Wine) -> None:
    """The uninstaller ends at once, and a copy of it does the work."""
    wine.start(folder / UNINSTALLER, "/S").wait()
    eventually(lambda: not wine.registry(KEY), "the entry in Installed apps to go")
