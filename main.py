"""Starts Chancelab from a checkout: `uv run main.py`, or `python main.py` once it is installed."""

import sys

from chancelab_gui.cli import main

if __name__ == "__main__":
    sys.exit(main())
