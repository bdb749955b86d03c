"""Makes `python -m chancelab_gui.cli` the same as `chancelab`."""

import sys

from chancelab_gui.cli import main

if __name__ == "__main__":
    sys.exit(main())
