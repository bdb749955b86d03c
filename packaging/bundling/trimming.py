"""Takes out of Python and the wheels what Chancelab never loads."""

import re
from collections.abc import Iterable
from pathlib import Path

from bundling import tools
from bundling.places import LINUX, PYTHON, ROOT, RUNTIME, WINDOWS, System

_PREFIX = {
    WINDOWS: "bin etc include lib libs Library Scripts share Tools conda-meta *.pdb DLLs/*.pdb DLLs/*.ico "
    "concrt* vcamp* vccorlib* DLLs/zlib1.dll",
    LINUX: "conda-meta compiler_compat include man share x86_64-conda* lib/*.a lib/libpython* lib/pkgconfig "
    "lib/python3.1 lib/python3.*/config-*",
}
_STANDARD_LIBRARY = "curses ensurepip idlelib lib2to3 site-packages sqlite3 test tkinter turtledemo venv"
# Python's own tests, those whose libraries are not bundled, and _wmi, which is optional and aborts Wine 8.
_EXTENSIONS = "_test _ctypes_test xx _xx _crypt _curses _hashlib _sqlite3 _ssl _tkinter nis readline _wmi"
_PACKAGES = (
    "*.data *.dist-info/sboms **/*.pyi **/*.lib **/*.a numba/tests numba/cuda/tests numpy/**/tests "
    "pyqtgraph/examples shiboken6/include shiboken6/lib shiboken6/concrt* shiboken6/vc[aco]*"
)
_PYQTGRAPH_IMPORTS = ("QtOpenGL", "QtOpenGLWidgets", "QtSvg", "QtTest")
_QT_PLUGINS = (
    "iconengines/* imageformats/*qsvg.* imageformats/*qjpeg.* imageformats/*qgif.* imageformats/*qico.* "
    "platforms/*qoffscreen.* platforms/qwindows.* platforms/*qxcb.* platforms/*qwayland.* platformthemes/* "
    "platforminputcontexts/*compose* platforminputcontexts/*ibus* styles/* xcbglintegrations/* "
    "wayland-*-client/* wayland-shell-integration/*xdg*"
)


def _matching(folder: Path, patterns: str) -> list[Path]:
    return [path for pattern in patterns.split() for path in folder.glob(pattern)]


def trim_python(system: System, bundle: Path) -> None:
    prefix, library = bundle / RUNTIME, bundle / system.library
    tools.remove(_matching(prefix, _PREFIX[system]))
    tools.remove(_matching(library, f"{_STANDARD_LIBRARY} **/__pycache__"))
    extensions = prefix / "DLLs" if system is WINDOWS else library / "lib-dynload"
    tools.remove(file for file in extensions.iterdir() if file.name.startswith(tuple(_EXTENSIONS.split())))
    if system is LINUX:
        tools.remove(file for file in (prefix / "bin").iterdir() if file.name != f"python{PYTHON}")


def qt_modules() -> list[str]:
    sources = (file.read_text(encoding="utf-8") for file in (ROOT / "gui").rglob("*.py"))
    used = {name for source in sources for name in re.findall(r"\bPySide6\.(Qt\w+)", source)}
    return sorted({*used, *_PYQTGRAPH_IMPORTS})


def trim_packages(system: System, site: Path) -> None:
    tools.remove(_matching(site, _PACKAGES))
    pyside = site / "PySide6"
    plugins = pyside / ("plugins" if system is WINDOWS else "Qt/plugins")
    loaded = [*_matching(pyside, " ".join(f"{name}.*" for name in qt_modules()))]
    loaded += _matching(plugins, _QT_PLUGINS)
    everything = tools.files_in(pyside)
    kept = _with_their_libraries(loaded, everything) | {*_matching(pyside, "*.py support/*.py")}
    tools.remove(file for file in everything if file not in kept)
    for folder in sorted(pyside.rglob("*"), reverse=True):
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()


def _with_their_libraries(binaries: Iterable[Path], candidates: Iterable[Path]) -> set[Path]:
    by_name = {file.name.lower(): file for file in candidates}
    found: set[Path] = set()
    waiting = set(binaries)
    while waiting:
        found |= waiting
        names = re.findall(r"(?:DLL Name:|NEEDED)\s+(\S+)", tools.run("objdump", "-p", *waiting))
        waiting = {by_name[name.lower()] for name in names if name.lower() in by_name} - found
    return found
