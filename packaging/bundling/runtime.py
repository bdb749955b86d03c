"""A bundle without Chancelab itself. It is made again only when what goes into it has changed."""

import hashlib
import os
import shutil
import zipfile
from pathlib import Path

from bundling import fetching, notices, tools, trimming
from bundling.places import PYTHON, RUNTIME, WINDOWS, System


def prepare(system: System, work: Path, compiler: Path | None = None) -> Path:
    """`compiler` is a Python of the same version that runs here, if this system's does not."""
    folder, stamp = work / "runtimes" / system.name, work / "runtimes" / f"{system.name}.digest"
    digest = _digest(system)
    if folder.is_dir() and stamp.is_file() and stamp.read_text() == digest:
        return folder
    stamp.unlink(missing_ok=True)
    prefix = tools.emptied(folder) / RUNTIME
    fetching.conda_packages(f"python-{system.name}", system, prefix)
    notices.keep_conda_licences(prefix)
    if system is WINDOWS:  # Only an activated environment would find them where they are.
        for library in (prefix / "Library" / "bin").glob("*.dll"):
            if not (prefix / library.name).exists():
                shutil.copy(library, prefix / "DLLs")
    trimming.trim_python(system, folder)
    for wheel in fetching.wheels(system, work):
        unpack(wheel, folder / system.site)
    trimming.trim_packages(system, folder / system.site)
    _isolate(system, folder)
    compile_all(compiler or folder / system.python, folder, folder / system.library)
    stamp.write_text(digest)
    return folder


def unpack(wheel: Path, site: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)


def compile_all(python: Path, bundle: Path, *folders: Path) -> None:
    """Python then starts quickly, and never writes into the bundle, whatever dates its files are given."""
    options = ("-q", "-f", "-j0", "--invalidation-mode=unchecked-hash", "-s", bundle)
    tools.run(python, "-B", "-W", "ignore", "-m", "compileall", *options, *folders)


def _isolate(system: System, folder: Path) -> None:
    """With this file Python ignores PYTHONPATH, PYTHONHOME and the user's packages. So do its workers."""
    python, library = folder / system.python, folder / system.library
    extensions = [python.parent, python.parent / "DLLs"] if system is WINDOWS else [library / "lib-dynload"]
    name = f"python{PYTHON.replace('.', '')}" if system is WINDOWS else python.name
    lines = (os.path.relpath(path, python.parent) for path in (library, *extensions, folder / system.site))
    python.with_name(f"{name}._pth").write_text("".join(f"{line}\n" for line in lines))


def _digest(system: System) -> str:
    modules = (__file__, fetching.__file__, notices.__file__, trimming.__file__)
    parts = [system, fetching.pins("wheels"), fetching.pins(f"python-{system.name}"), trimming.qt_modules()]
    return hashlib.sha256(repr([*parts, *(Path(each).read_bytes() for each in modules)]).encode()).hexdigest()
