"""The Windows launcher, installer and portable zip."""

import os
import re
import shutil
import zipfile
from pathlib import Path

from bundling import tools
from bundling.places import PACKAGING, VERSION

_OWN = PACKAGING / "windows"


def _makensis(script: str, product: Path, icons: Path, **more: object) -> None:
    numbers = ".".join([*re.findall(r"\d+", VERSION)[:3], "0", "0", "0"][:4])
    names = {"PRODUCT": product, "ICONS": icons, "VERSION": VERSION, "NUMBERS": numbers, **more}
    definitions = (f"-D{name}={value}" for name, value in names.items())
    options = ("-V2", "-WX", "-INPUTCHARSET", "UTF8")
    tools.run("makensis", *options, *definitions, _OWN / script, env=os.environ | {"LC_ALL": "C.UTF-8"})


def furnish(bundle: Path, icons: Path) -> None:
    _makensis("launcher.nsi", bundle / "Chancelab.exe", icons)
    (bundle / "chancelab-cli.cmd").write_text((_OWN / "chancelab-cli.cmd").read_text(), newline="\r\n")


def contents(bundle: Path) -> str:
    """NSIS macros that apply another to each file, and to each folder after those within it."""

    def macro(name: str, paths: list[Path]) -> str:
        names = (str(path.relative_to(bundle)).replace("/", "\\").replace("$", "$$") for path in paths)
        return "\n".join(
            [f"!macro {name} DO", *(f'!insertmacro ${{DO}} "{each}"' for each in names), "!macroend\n"]
        )

    folders = sorted((path for path in bundle.rglob("*") if path.is_dir()), reverse=True)
    return macro("EachFile", tools.files_in(bundle)) + macro("EachFolder", folders)


def make_installer(bundle: Path, icons: Path, product: Path, version: str = VERSION) -> None:
    listing, draft = bundle.with_name("contents.nsh"), bundle.with_name(product.name)
    listing.write_text(contents(bundle), encoding="utf-8")
    kilobytes = sum(file.stat().st_size for file in tools.files_in(bundle)) // 1024
    _makensis(
        "installer.nsi", draft, icons, BUNDLE=bundle, CONTENTS=listing, KILOBYTES=kilobytes, VERSION=version
    )
    shutil.move(draft, product)


def make_zip(bundle: Path, product: Path) -> None:
    draft = bundle.with_name(product.name)
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in tools.files_in(bundle):
            archive.write(file, file.relative_to(bundle.parent))
    shutil.move(draft, product)
