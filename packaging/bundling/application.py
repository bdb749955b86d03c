"""Chancelab's own part of a bundle: its wheel, its icons and the notices."""

import os
import shutil
import sys
from pathlib import Path

from bundling import fetching, notices, runtime, tools
from bundling.places import PACKAGING, ROOT, WINDOWS, System

ICON = ROOT / "resources" / "icons" / "chancelab.svg"


def wheel(work: Path) -> Path:
    builder, pins = work / "builder", fetching.pins("builder")
    stamp = builder / "pins.txt"
    if not stamp.is_file() or stamp.read_text().split() != pins:
        fetching.pip("install", "--no-deps", "--only-binary=:all:", "--target", tools.emptied(builder), *pins)
        stamp.write_text("\n".join(pins))
    folder = tools.emptied(work / "wheel")
    command = (
        sys.executable,
        "-S",
        "-P",
        "-m",
        "hatchling",
        "build",
        "--target",
        "wheel",
        "--directory",
        folder,
    )
    tools.run(*command, cwd=ROOT, env=os.environ | {"PYTHONPATH": str(builder)})
    return next(folder.glob("*.whl"))


def icons(python: Path, work: Path) -> Path:
    """A folder with the pictures that Windows needs. `python` has the pinned Qt and Pillow."""
    folder = tools.emptied(work / "icons")
    tools.run(python, "-B", PACKAGING / "bundling" / "drawing_icons.py", ICON, folder)
    return folder


def assemble(system: System, prepared: Path, own_wheel: Path, python: Path, work: Path) -> Path:
    """A copy of the `prepared` runtime with Chancelab in it."""
    _check_pins(system, own_wheel, work)
    bundle = tools.emptied(work / "bundles" / system.name) / system.folder
    shutil.copytree(prepared, bundle, symlinks=True, copy_function=os.link)
    site = bundle / system.site
    runtime.unpack(own_wheel, site)
    runtime.compile_all(python, bundle, site / "chancelab", site / "chancelab_gui")
    (bundle / "NOTICES.txt").write_text(
        notices.notices_of(bundle, site), encoding="utf-8", newline="\r\n" if system is WINDOWS else "\n"
    )
    return bundle


def _check_pins(system: System, own_wheel: Path, work: Path) -> None:
    """The pinned wheels alone must give all that Chancelab and they ask for."""
    trial = ("--isolated", "install", "--dry-run", "--ignore-installed", f"--target={work / 'none'}")
    sources = ("--no-index", f"--find-links={fetching.wheel_folder(system, work)}")
    try:
        fetching.pip(*trial, *sources, *fetching.suiting(system), own_wheel)
    except tools.Failure as failure:
        raise tools.Failure(f"pins/wheels.txt does not meet pyproject.toml. {failure}") from None
