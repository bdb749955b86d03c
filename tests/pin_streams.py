"""Adds puzzles that have no entry yet to `data/streams.json`. An entry that exists must never change."""

import json

from support.pinned import PINS, pins_of

import chancelab

if __name__ == "__main__":
    pins = json.loads(PINS.read_text(encoding="utf-8")) if PINS.exists() else {}
    pins |= {puzzle: pins_of(puzzle) for puzzle in chancelab.puzzles() if puzzle not in pins}
    lines = (
        f"{json.dumps(puzzle)}: [\n" + ",\n".join(map(json.dumps, cases)) + "\n]"
        for puzzle, cases in pins.items()
    )
    PINS.write_text("{\n" + ",\n".join(lines) + "\n}\n")
