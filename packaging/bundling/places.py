"""Where things are: in the checkout, in each system's bundle, and in the output folder."""

import argparse
import tomllib
from pathlib import Path
from typing import NamedTuple

PACKAGING = Path(__file__).resolve().parents[1]
ROOT = PACKAGING.parent
VERSION: str = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
PYTHON = "3.12"
RUNTIME = "runtime"
"""The folder of a bundle that holds its Python."""


class System(NamedTuple):
    """`python`, `library` and `site` are within a bundle."""

    name: str
    folder: str
    conda_platform: str
    wheel_platforms: tuple[str, ...]
    python: str
    library: str

    @property
    def site(self) -> str:
        return f"{self.library}/site-packages"


WINDOWS = System("windows", "Chancelab", "win-64", ("win_amd64",), f"{RUNTIME}/python.exe", f"{RUNTIME}/Lib")
LINUX = System(
    "linux",
    "chancelab",
    "linux-64",
    tuple(f"manylinux_2_{glibc}_x86_64" for glibc in range(34, 16, -1)),
    f"{RUNTIME}/bin/python{PYTHON}",
    f"{RUNTIME}/lib/python{PYTHON}",
)


class Products(NamedTuple):
    installer: Path
    portable: Path
    linux: Path

    @classmethod
    def within(cls, out: Path) -> "Products":
        endings = ("windows-setup.exe", "windows-portable.zip", "linux-x86_64.tar.gz")
        return cls(*(out / f"Chancelab-{VERSION}-{ending}" for ending in endings))


def add_folder_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="the bundles' folder (dist)")
    parser.add_argument("--work", type=Path, help="for downloads and unpacked files (OUT/work)")


def work_folder(options: argparse.Namespace) -> Path:
    """What goes there is kept in a folder of our own, as parts of it are cleared."""
    chosen: Path = options.work / "chancelab-work" if options.work else options.out / "work"
    return chosen.resolve()
