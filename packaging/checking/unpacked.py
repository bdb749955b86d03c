"""The bundles that are only unpacked."""

import zipfile
from pathlib import Path

from bundling import tools
from bundling.places import LINUX, WINDOWS
from checking.copies import OnLinux, OnWindows
from checking.expecting import digests, expect, expect_same
from checking.screen import Screen
from checking.using import use
from checking.wine import Wine

_AWKWARD = "Mes programmes à moi"


def check_linux(archive: Path, home: Path, screen: Screen, quick: bool) -> None:
    folder = tools.emptied(home / _AWKWARD) / LINUX.folder
    copy, entry = OnLinux(folder, home, screen), home / ".local/share/applications/chancelab.desktop"
    with tools.step("linux: unpacking, and the menu's entry"):
        tools.run("tar", "--extract", "--file", archive, cwd=folder.parent)
        before = digests(folder)
        tools.run(folder / "menu-entry", "add", env=copy.environment)
        expect(not tools.run("desktop-file-validate", entry), "The menu's entry is not valid.")
        fields = dict(line.split("=", 1) for line in entry.read_text(encoding="utf-8").splitlines()[1:])
        named = (fields["Icon"], fields["Exec"].split('"')[1])
        expect(all(Path(each).is_file() for each in named), f"The menu's entry names {named}.")
    use(copy, quick)
    with tools.step("linux: removing"):
        tools.run(folder / "menu-entry", "remove", env=copy.environment)
        expect(not entry.exists(), "The menu's entry was left.")
        expect_same(digests(folder), before, "Using the bundle changed it")


def check_portable(archive: Path, wine: Wine) -> None:
    """A quick check. The installer, whose files are the same, gets the whole one."""
    folder = wine.drive / _AWKWARD / WINDOWS.folder
    with tools.step("portable: unpacking"), zipfile.ZipFile(archive) as opened:
        opened.extractall(folder.parent)
        before = digests(folder)
    copy = OnWindows("portable", folder, folder / "Chancelab.exe", wine)
    use(copy, quick=True)
    with tools.step("portable: open files, closed pipes, errors with no console, and fonts"):
        copy.script("windows_ways.py")
        expect_same(digests(folder), before, "Using the bundle changed it")
