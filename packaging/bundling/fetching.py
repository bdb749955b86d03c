"""Gets the pinned packages, through pip and micromamba as this machine has them set up."""

import os
import re
import sys
from pathlib import Path

from bundling import tools
from bundling.places import PACKAGING, PYTHON, System


def pins(name: str) -> list[str]:
    file = PACKAGING / "pins" / f"{name}.txt"
    lines = [line for line in file.read_text(encoding="utf-8").splitlines() if line and line[0] != "#"]
    if loose := [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+", line)]:
        raise tools.Failure(f"{file} may hold only NAME==VERSION, and has '{loose[0]}'.")
    return lines


def conda_packages(name: str, system: System, prefix: Path) -> None:
    """Unpack exactly the packages of one list."""
    tools.remove([prefix])
    tools.run(
        *("micromamba", "create", "--yes", "--quiet", "--always-copy", "--no-deps", "--override-channels"),
        *(
            "--channel",
            "conda-forge",
            "--platform",
            system.conda_platform,
            "--prefix",
            str(prefix),
            *pins(name),
        ),
        env=os.environ | {"MAMBA_ADD_PIP_AS_PYTHON_DEPENDENCY": "false"},
    )


def pip(*arguments: tools.Word) -> str:
    return tools.run(sys.executable, "-I", "-m", "pip", "--disable-pip-version-check", "--quiet", *arguments)


def suiting(system: System) -> list[str]:
    """The options by which pip takes wheels for a bundle, and not for the Python that runs it."""
    platforms = (f"--platform={each}" for each in system.wheel_platforms)
    return ["--only-binary=:all:", f"--python-version={PYTHON}", "--implementation=cp", *platforms]


def wheel_folder(system: System, work: Path) -> Path:
    return work / "wheels" / system.name


def wheels(system: System, work: Path) -> list[Path]:
    folder = tools.emptied(wheel_folder(system, work))
    pip("download", "--no-deps", "--dest", folder, *suiting(system), *pins("wheels"))
    return sorted(folder.glob("*.whl"))
