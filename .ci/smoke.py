"""Uses an installed Chancelab from outside the checkout."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from PIL import Image

from chancelab import lessons
from chancelab.disk.resources import resource


def chancelab(*arguments: str) -> str:
    return subprocess.check_output([Path(sys.executable).with_name("chancelab"), *arguments], text=True)


assert Path(sys.prefix) in resource().parents
assert not any(map(find_spec, ("core", "gui", "main")))
assert json.loads(chancelab("exact", "duel", "--json"))["measures"]["a_wins"]["fraction"] == "4613/24973"
run = json.loads(chancelab("run", "monty-hall", "--trials", "1e5", "--json"))
assert run["trials"] == 100_000
chancelab(
    "export", "risk", "--seed", "7", "--trials", "10000", "--trial", "3", "--view", "window", "-o", "risk.png"
)
assert len(Image.open("risk.png").convert("RGB").getcolors(2**24)) > 500
assert lessons.open_any(Path("risk.png")).slides[0].trial == 3
assert len([lessons.load(path) for path in resource("lessons").glob("*.toml")]) == 6
assert "4613/10973" in chancelab("exact", "duel", "--given", "not tie", "--json")
assert "1/6" in chancelab("exact", "dice-sum", "--ask", "total == 7", "--json")
assert "Hold at 20 or more" in chancelab("strategy", "pig-turn")
chancelab("export", "duel", "-o", "duel.html")
assert lessons.open_any(Path("duel.html")).slides[0].exact_hidden
print("The installed wheel works.")
