"""`chancelab-window`: the window, with no console beside it. Whatever keeps it from opening is shown."""

import sys
import traceback
from collections.abc import Sequence

from chancelab_gui.app import last_words

_FRAMES_SHOWN = 3


def main(argv: Sequence[str] | None = None) -> int:
    """Takes the arguments of `chancelab open`."""
    last_words.has_no_console = True
    try:
        from chancelab_gui import cli  # Here, as a damaged installation fails even at this.

        return cli.main(["open", *(sys.argv[1:] if argv is None else argv)])
    except Exception as error:
        details = "".join(traceback.format_exception(error, limit=-_FRAMES_SHOWN, chain=False))
        advice = " Installing it again may help." if isinstance(error, ImportError) else ""
        last_words.tell(f"Chancelab could not go on.{advice}\n\n{details}")
        return 1


if __name__ == "__main__":
    sys.exit(main())
