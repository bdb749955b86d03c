"""Finding and running other programs, and saying how things go."""

import platform
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

Word = str | Path


class Failure(Exception):
    """Its message is all that the user needs."""


def require(programs: Mapping[str, str], modules: Iterable[str] = ()) -> None:
    """Name all that is missing at once. `programs` gives each one's Debian package, if it has one."""
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        raise Failure("The bundles are built and checked on Linux for x86-64.")
    missing = [name for name in programs if not shutil.which(name)]
    packages = " ".join(dict.fromkeys(programs[name] for name in missing if programs[name]))
    missing += [f"Python's {name}" for name in modules if not find_spec(name)]
    if missing:
        advice = f"\n  Debian or Ubuntu:  sudo apt install {packages}" if packages else ""
        raise Failure(f"These tools are not installed: {', '.join(missing)}.{advice}")


def run(*command: Word, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> str:
    """What the program printed."""
    done = subprocess.run(
        command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        said = (done.stdout + done.stderr).strip()[-3000:]
        raise Failure(f"{' '.join(map(str, command))[:300]} ended with status {done.returncode}:\n{said}")
    return done.stdout


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def emptied(folder: Path) -> Path:
    remove([folder])
    folder.mkdir(parents=True)
    return folder


@contextmanager
def step(name: str) -> Iterator[None]:
    print(f"{name}...", end=" ", flush=True)
    started = time.monotonic()
    try:
        yield
    except BaseException:
        print("failed", flush=True)
        raise
    print(f"{time.monotonic() - started:.0f} s", flush=True)


def status_of(command: Callable[[], None]) -> int:
    started = time.monotonic()
    try:
        command()
    except (Failure, OSError) as failure:
        print(f"Error: {failure}", file=sys.stderr)
        return 1
    print(f"Done in {time.monotonic() - started:.0f} s.")
    return 0
