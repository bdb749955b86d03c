"""Small puzzle files for tests."""

import textwrap
from pathlib import Path

RESOURCES = Path(__file__).parents[2] / "resources"
DOCS = RESOURCES.parent / "docs"


def write_rules(folder, body, top="", measures='Amount("x")', parameters="", name="rules.py"):
    """A puzzle file whose `play` has this body. `top` goes above it."""
    path = Path(folder) / name
    head = f"from chancelab import *\nPARAMETERS = [{parameters}]\nMEASURES = [{measures}]\n"
    play = "def play(trial, game):\n" + textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    path.write_text(f"{head}{textwrap.dedent(top)}\n{play}\n", encoding="utf-8")
    return path


def marked_line(path):
    """The number of the line that ends in `# here`."""
    lines = path.read_text(encoding="utf-8").split("\n")
    return 1 + next(index for index, line in enumerate(lines) if line.endswith("# here"))


def write_telltale(folder):
    """A puzzle file, and a function that gives the ids of the processes that have run it."""
    log = Path(folder) / "runs.txt"
    top = f"import os\nwith open({str(log)!r}, 'a') as log:\n    log.write(f'{{os.getpid()}} ')"
    path = write_rules(folder, "return trial.die(game.sides)", top, parameters='Integer("sides", 6, 2, 20)')
    return path, lambda: set(map(int, log.read_text(encoding="utf-8").split())) if log.exists() else set()
