"""What every copy of Chancelab must do."""

import json
import shutil
import time
import tomllib
from typing import Any

from bundling import tools
from bundling.places import ROOT, VERSION
from checking.copies import Copy
from checking.expecting import eventually, expect

PINS = ROOT / "tests" / "data" / "streams.json"
A_FEW = ("duel", "risk", "buffon")
WINDOW = ". Chancelab$"
LESSON = "Leçon à 2 dés.toml"
_EXPORTS = {
    "risk.png": (b"\x89png", "--trials 1000"),
    "risk.html": (b"<!doctype html", ""),
    "risk.svg": (b"<svg", "--view explain"),
    "risk.pdf": (b"%pdf", "--trials 1000"),
    "risk.gif": (b"gif89a", "--size 320"),
    "risk.csv": (b",", "--trials 1000"),
}
"""What each file has near its start, in small letters, and the options that make it."""


def use(copy: Copy, quick: bool) -> None:
    tools.remove([copy.settings, copy.cache, copy.documents])
    copy.documents.mkdir(parents=True)
    for what, check in [
        ("the window runs trials", _run_in_the_window),
        ("a lesson opens", _open_a_lesson),
        ("commands, and a puzzle of one's own", _run_commands),
        ("exports", lambda copy: _export(copy, quick)),
    ]:
        with tools.step(f"{copy.name}: {what}"):
            check(copy)
    puzzles = A_FEW if quick else tuple(json.loads(PINS.read_bytes()))
    with tools.step(f"{copy.name}: the pinned counts of {len(puzzles)} puzzles"):
        matched = tuple(copy.script("pins.py", PINS, *puzzles).split())
        expect(matched == puzzles, f"Only these were matched: {matched}.")


def quit_window(copy: Copy) -> dict[str, Any]:
    """Gives the experiment that was on show, from the note that the window leaves."""
    file = copy.settings / "settings.json"
    file.unlink(missing_ok=True)
    copy.screen.close(WINDOW, "ctrl+q")
    place = eventually(
        lambda: json.loads(file.read_bytes()).get("place") if file.exists() else None, "the window's note"
    )
    experiment: dict[str, Any] = tomllib.loads(place["experiment"])["experiment"][0]
    return experiment


def _run_in_the_window(copy: Copy) -> None:
    copy.open_window()
    copy.screen.press(WINDOW, "Escape", "shift+r")
    eventually(lambda: any(copy.cache.glob("kernels/*/seal")), "a worker to compile the rules")
    time.sleep(5)
    copy.screen.photograph(f"{copy.name}-window")
    left = quit_window(copy)
    expect(left["puzzle"] == "duel" and left.get("trials", 0) > 100_000, f"The window was left at {left}.")


def _open_a_lesson(copy: Copy) -> None:
    file = shutil.copyfile(ROOT / "resources" / "lessons" / "risk.toml", copy.documents / LESSON)
    second = tomllib.loads(file.read_text(encoding="utf-8"))["experiment"][1]
    copy.open_window(LESSON)
    copy.screen.press(WINDOW, "Escape", "ctrl+Next")
    time.sleep(8)
    copy.screen.photograph(f"{copy.name}-lesson")
    left = quit_window(copy)
    expect(left["puzzle"] == second["puzzle"], f"The lesson's second experiment is not {left}.")


def _run_commands(copy: Copy) -> None:
    expect(copy.command("--version").strip() == f"Chancelab {VERSION}", "It is of another version.")
    expect("4613/24973" in copy.command("exact", "duel", "--json"), "The duel's exact answer is wrong.")
    puzzles = copy.documents / "Chancelab" / "Puzzles"
    puzzles.mkdir(parents=True)
    shutil.copyfile(ROOT / "resources" / "template.py", puzzles / "mine.py")
    run = json.loads(copy.command("run", "mine", "--trials", "1e6", "--json"))
    expect(run["trials"] == 1_000_000, f"A puzzle file gave {run}.")


def _export(copy: Copy, quick: bool) -> None:
    for name, (mark, options) in list(_EXPORTS.items())[: 2 if quick else None]:
        copy.command("export", "risk", *options.split(), "-o", name)
        expect(mark in (copy.documents / name).read_bytes()[:400].lower(), f"{name} is of another kind.")
        shutil.copyfile(copy.documents / name, copy.screen.pictures / f"{copy.name}-{name}")
