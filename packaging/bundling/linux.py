"""The Linux bundle."""

import shutil
from pathlib import Path

from bundling import tools
from bundling.application import ICON
from bundling.places import PACKAGING, RUNTIME

_OWN = PACKAGING / "linux"


def furnish(bundle: Path) -> None:
    for name in ("chancelab", "chancelab-window", "menu-entry"):
        shutil.copyfile(_OWN / name, bundle / name)
        (bundle / name).chmod(0o755)
    shutil.copyfile(_OWN / "menu_entry.py", bundle / RUNTIME / "menu_entry.py")
    shutil.copyfile(ICON, bundle / ICON.name)


def make_archive(bundle: Path, product: Path) -> None:
    draft = bundle.with_name(product.name)
    anonymous = ("--owner=0", "--group=0", "--numeric-owner", "--mode=go-w,a+rX", "--sort=name")
    tools.run("tar", "--create", "--gzip", *anonymous, "--file", draft, bundle.name, cwd=bundle.parent)
    shutil.move(draft, product)
