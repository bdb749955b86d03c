"""Finds the bundled resources, in an installed package or in a checkout."""

from pathlib import Path


def resource(*parts: str) -> Path:
    package = Path(__file__).parent.parent
    installed = package / "resources"
    return (installed if installed.is_dir() else package.parent.parent / "resources").joinpath(*parts)
