"""Puts this copy of Chancelab in the desktop's menu, or takes it out."""

import argparse
import re
import sys
from pathlib import Path

import platformdirs


def entry_for(bundle: Path) -> str:
    """A command is escaped twice: as a quoted argument, and then as any value of the file."""
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", str(bundle / "chancelab-window")).replace("%", "%%")
    fields = {
        "Type": "Application",
        "Name": "Chancelab",
        "GenericName": "Probability lab",
        "Comment": "Watch one trial, run millions, and compare with the exact answer",
        "Exec": f'"{quoted}" %f',
        "Icon": str(bundle / "chancelab.svg"),
        "Categories": "Education;Math;",
        "StartupWMClass": "Chancelab",
    }
    lines = (f"{key}={value}".replace("\\", "\\\\").replace("\n", "\\n") for key, value in fields.items())
    return "\n".join(["[Desktop Entry]", *lines, ""])


def main() -> int:
    parser = argparse.ArgumentParser("menu-entry", description=__doc__)
    parser.add_argument("action", choices=["add", "remove"])
    adding = parser.parse_args().action == "add"
    file = platformdirs.user_data_path() / "applications" / "chancelab.desktop"
    try:
        if adding:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(entry_for(Path(__file__).resolve().parents[1]), encoding="utf-8")
        else:
            file.unlink(missing_ok=True)
    except OSError as error:
        print(f"Error: Cannot change {file}: {error.strerror}.", file=sys.stderr)
        return 2
    print(
        "Chancelab is in the menu." if adding else "Chancelab is out of the menu. Its folder can be deleted."
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
