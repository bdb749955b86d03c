"""A fresh Windows of Wine's making, with the gaps of Wine 8 filled."""

import getpass
import re
import shutil
import subprocess
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bundling import fetching, tools
from bundling.places import WINDOWS
from checking.screen import Screen

_OVERRIDES = "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d;ucrtbase,mscms=n,b"
_COLOUR_PROFILES = (
    "CloseColorProfile",
    "GetColorProfileFromHandle",
    "OpenColorProfileW",
    "WcsCreateIccProfile",
)


class Wine:
    def __init__(self, folder: Path, screen: Screen) -> None:
        self.folder, self.screen = folder, screen
        self.drive = folder / "prefix" / "drive_c"
        self.user = self.drive / "users" / getpass.getuser()
        self.environment = screen.environment | {
            "HOME": str(folder / "home"),  # Wine would link Documents to the real one.
            "WINEPREFIX": str(self.drive.parent),
            "WINEARCH": "win64",
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": _OVERRIDES,
        }

    def name(self, path: Path) -> str:
        """What Windows calls it."""
        within = f"C:/{path.relative_to(self.drive)}" if path.is_relative_to(self.drive) else f"Z:{path}"
        return within.replace("/", "\\")

    def words(self, *command: tools.Word) -> list[str]:
        return ["wine", *(self.name(word) if isinstance(word, Path) else word for word in command)]

    def start(self, *command: tools.Word) -> "subprocess.Popen[bytes]":
        """For a program with windows."""
        quiet = subprocess.DEVNULL
        return subprocess.Popen(
            self.words(*command),
            env=self.environment,
            cwd=self.folder,
            stdin=quiet,
            stdout=quiet,
            stderr=quiet,
        )

    def registry(self, key: str) -> dict[str, str]:
        command = self.words("reg", "query", key)
        said = subprocess.run(command, env=self.environment, input=b"", capture_output=True).stdout
        return dict(re.findall(r"(?m)^ +(\w+) +REG_\w+ +(.*?)\r?$", said.decode("cp437")))

    def tell_server(self, option: str) -> None:
        quiet = subprocess.DEVNULL
        subprocess.run(["wineserver", option], env=self.environment, stdout=quiet, stderr=quiet)


@contextmanager
def wine_in(folder: Path, portable: Path, screen: Screen) -> Iterator[Wine]:
    wine = Wine(folder, screen)
    (folder / "home").mkdir(parents=True)
    try:
        with tools.step("Setting up Wine"):
            if wine.start("wineboot", "--init").wait():
                raise tools.Failure("Wine could not set up a 64-bit Windows. Is wine64 installed?")
            wine.start("winecfg", "-v", "win10").wait()
            wine.tell_server("--wait")
            _fill_gaps(wine, portable)
            # Its services then outlive each command, and so hold no command's pipes open.
            wine.tell_server("--persistent")
            wine.start("wineboot").wait()
        yield wine
    finally:
        wine.tell_server("--kill")
        wine.tell_server("--wait")


def _fill_gaps(wine: Wine, portable: Path) -> None:
    """NumPy needs a newer C runtime. Qt needs the ICU and the colour profiles of Windows 10."""
    system, parts = wine.drive / "windows" / "system32", wine.folder / "parts"
    fetching.conda_packages("wine", WINDOWS, parts)
    libraries = parts / "Library" / "bin"
    icu = next(libraries.glob("icuuc?*.dll"))
    release = icu.stem.removeprefix("icuuc")
    for library in (libraries / "ucrtbase.dll", icu, libraries / f"icudt{release}.dll"):
        (system / library.name).unlink(missing_ok=True)
        shutil.copyfile(library, system / library.name)
    with zipfile.ZipFile(portable) as archive:
        core = archive.extract(f"{WINDOWS.folder}/{WINDOWS.site}/PySide6/Qt6Core.dll", parts)
    wanted = sorted(set(re.findall(r"\bucnv_\w+", tools.run("objdump", "-p", core))))
    _link(system / "icuuc.dll", {name: f"{icu.stem}.{name}_{release}" for name in wanted}, parts)
    _link(system / "mscms.dll", dict.fromkeys(_COLOUR_PROFILES, "fail"), parts)


def _link(library: Path, exports: dict[str, str], scratch: Path) -> None:
    """A DLL each of whose functions is another DLL's, or is `fail`, which returns 0."""
    (scratch / "fail.s").write_text(".text\n.globl fail\nfail:\n  movl $0, %eax\n  ret\n")
    lines = [
        f"LIBRARY {library.name}",
        "EXPORTS",
        *(f"{name} = {meaning}" for name, meaning in exports.items()),
    ]
    (scratch / "exports.def").write_text("\n".join([*lines, ""]))
    library.unlink(missing_ok=True)
    tools.run("x86_64-w64-mingw32-as", "-o", "fail.o", "fail.s", cwd=scratch)
    tools.run(
        "x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, "fail.o", "exports.def", cwd=scratch
    )
