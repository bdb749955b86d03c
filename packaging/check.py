"""Uses the bundles that build.py made: the Linux one as it is, and the Windows ones under Wine."""

import argparse
import sys
from pathlib import Path

from bundling import tools
from bundling.places import Products, add_folder_options, work_folder
from checking import installer, unpacked
from checking.screen import screen_on
from checking.wine import wine_in

PARTS = ("linux", "portable", "installer")
TOOLS = {"Xvfb": "xvfb", "openbox": "openbox", "xdotool": "xdotool", "import": "imagemagick"}
FOR_LINUX = {"tar": "tar", "desktop-file-validate": "desktop-file-utils"}
FOR_WINDOWS = {
    "micromamba": "",
    "wine": "wine wine64 fonts-wine",
    "wineserver": "wine wine64 fonts-wine",
    "makensis": "nsis",
    "objdump": "binutils",
    "x86_64-w64-mingw32-as": "binutils-mingw-w64-x86-64",
    "x86_64-w64-mingw32-ld": "binutils-mingw-w64-x86-64",
}


def check(out: Path, work: Path, parts: list[str], display: str | None, quick: bool) -> None:
    needs_wine = parts != ["linux"]
    tools.require(TOOLS | (FOR_LINUX if "linux" in parts else {}) | (FOR_WINDOWS if needs_wine else {}))
    products = Products.within(out)
    if missing := [str(product) for product in products if not product.is_file()]:
        raise tools.Failure(f"There is no {missing[0]}. Run build.py first.")
    scratch, pictures = tools.emptied(work / "check"), tools.emptied(work / "pictures")
    with screen_on(display, pictures) as screen:
        if "linux" in parts:
            unpacked.check_linux(products.linux, scratch / "linux", screen, quick)
        if needs_wine:
            with wine_in(scratch / "wine", products.portable, screen) as wine:
                if "portable" in parts:
                    unpacked.check_portable(products.portable, wine)
                if "installer" in parts:
                    installer.check(products, wine, quick)
    tools.remove([scratch])
    print(f"All is well. There are pictures to look at in {pictures}.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_folder_options(parser)
    parser.add_argument("--only", choices=PARTS, action="append", help="check this bundle alone")
    parser.add_argument("--quick", action="store_true", help="try only a few puzzles and formats")
    parser.add_argument("--display", help="the X display to start, such as :7 (any that is free)")
    options = parser.parse_args()
    out, parts = options.out.resolve(), options.only or list(PARTS)
    return tools.status_of(lambda: check(out, work_folder(options), parts, options.display, options.quick))


if __name__ == "__main__":
    sys.exit(main())
