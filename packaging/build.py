"""Builds the Windows installer, the portable zip and the Linux bundle, on Linux."""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bundling import application, linux, runtime, tools, windows
from bundling.places import LINUX, WINDOWS, Products, add_folder_options, work_folder

TOOLS = {"micromamba": "", "makensis": "nsis", "objdump": "binutils", "tar": "tar", "gzip": "gzip"}


def build(out: Path, work: Path) -> None:
    tools.require(TOOLS, modules=["pip"])
    out.mkdir(parents=True, exist_ok=True)
    with tools.step("Chancelab's wheel"):
        wheel = application.wheel(work)
    with tools.step("Python and the libraries for Linux"):
        for_linux = runtime.prepare(LINUX, work)
    python = for_linux / LINUX.python
    with tools.step("Python and the libraries for Windows"):
        for_windows = runtime.prepare(WINDOWS, work, python)
    with tools.step("Chancelab, its icons and the notices"):
        icons = application.icons(python, work)
        linux_folder = application.assemble(LINUX, for_linux, wheel, python, work)
        windows_folder = application.assemble(WINDOWS, for_windows, wheel, python, work)
        linux.furnish(linux_folder)
        windows.furnish(windows_folder, icons)
    products = Products.within(out)
    with tools.step("Compressing"), ThreadPoolExecutor() as pool:
        for packing in [
            pool.submit(windows.make_installer, windows_folder, icons, products.installer),
            pool.submit(windows.make_zip, windows_folder, products.portable),
            pool.submit(linux.make_archive, linux_folder, products.linux),
        ]:
            packing.result()
    for product, folder in zip(products, (windows_folder, windows_folder, linux_folder), strict=True):
        unpacked = sum(file.stat().st_size for file in tools.files_in(folder))
        print(f"{product}: {product.stat().st_size / 1e6:.0f} MB, {unpacked / 1e6:.0f} MB unpacked")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_folder_options(parser)
    options = parser.parse_args()
    return tools.status_of(lambda: build(options.out.resolve(), work_folder(options)))


if __name__ == "__main__":
    sys.exit(main())
