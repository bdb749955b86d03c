"""Gathers the licence of everything in a bundle into one file, and refuses a package that has none."""

import json
import re
import shutil
import tomllib
from collections.abc import Iterator
from email.parser import HeaderParser
from pathlib import Path
from typing import Any, NamedTuple

from bundling import tools
from bundling.places import PACKAGING, RUNTIME

_TEXTS = PACKAGING / "licences"
_KEPT = "licences"
_LICENCE_NAMES = ("LICEN", "COPYING", "NOTICE", "AUTHORS")
_FONTS = (".otf", ".ttf", ".ttc", ".woff", ".woff2")
_RULE = "=" * 100


class Package(NamedTuple):
    """`licences` are within `folder`."""

    name: str
    version: str
    folder: Path
    licences: list[Path]


def keep_conda_licences(prefix: Path) -> None:
    """They are in each package's download, and not among the files that it installs."""
    for file in (prefix / "conda-meta").glob("*.json"):
        record = json.loads(file.read_bytes())
        carried = Path(record["extracted_package_dir"]) / "info" / "licenses"
        kept = prefix / _KEPT / f"{record['name']}-{record['version']}"
        kept.mkdir(parents=True)
        if carried.is_dir():
            shutil.copytree(
                carried, kept, ignore=shutil.ignore_patterns("*.RTF", "*.DOCX"), dirs_exist_ok=True
            )


def _packages(bundle: Path, site: Path) -> Iterator[Package]:
    for folder in (bundle / RUNTIME / _KEPT).iterdir():
        name, _, version = folder.name.rpartition("-")
        yield Package(name, version, folder, tools.files_in(folder))
    for folder in site.glob("*.dist-info"):
        about = HeaderParser().parsestr((folder / "METADATA").read_text(encoding="utf-8"))
        licences = [file for file in sorted(folder.iterdir()) if file.name.upper().startswith(_LICENCE_NAMES)]
        licences = [file for file in licences if file.is_file()] + tools.files_in(folder / "licenses")
        yield Package(re.sub(r"[_.]", "-", about["Name"].lower()), about["Version"], folder, licences)


def _read(file: Path) -> str:
    data = file.read_bytes()
    try:
        text = data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").strip("\n")


def _section(package: Package, extra: dict[str, Any]) -> str:
    own = package.licences if extra.get("own", True) else []
    texts = [(file.relative_to(package.folder), _read(file)) for file in own]
    texts += [(name, _read(_TEXTS / name)) for name in extra.get("texts", [])]
    if not any(text.strip() for _, text in texts):
        raise tools.Failure(
            f"{package.name} {package.version} carries no licence. Add its text to {_TEXTS / 'notices.toml'}."
        )
    says = [extra["says"].format(version=package.version)] if "says" in extra else []
    heading = f"{_RULE}\n{package.name} {package.version}\n{_RULE}"
    return "\n\n".join([heading, *says, *(f"---- {name} ----\n\n{text}" for name, text in texts)])


def notices_of(bundle: Path, site: Path) -> str:
    extras = tomllib.loads((_TEXTS / "notices.toml").read_text(encoding="utf-8"))
    packages = sorted(_packages(bundle, site))
    known = [pattern for each in packages for pattern in extras.get(each.name, {}).get("fonts", [])]
    for file in tools.files_in(bundle):
        if file.suffix.lower() in _FONTS and not any(map(file.match, known)):
            raise tools.Failure(f"The font {file.name} has no notice. Add one to {_TEXTS / 'notices.toml'}.")
    listing = "\n".join(f"  {each.name} {each.version}" for each in packages)
    opening = (
        f"Chancelab comes with work by others. Their notices and licences follow, by package.\n\n{listing}"
    )
    return "\n\n\n".join([opening, *(_section(each, extras.get(each.name, {})) for each in packages)]) + "\n"
