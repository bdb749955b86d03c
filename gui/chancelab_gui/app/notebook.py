"""What the worker behind a notebook's pictures runs. Importing this loads no Qt."""

from typing import Any

from chancelab_gui.app.display import start_qt


def draw(what: str, *data: Any) -> Any:
    """Raises `ChancelabError` with what is missing if Qt cannot be loaded."""
    start_qt(headless=True)
    from chancelab_gui.app import notebook_figures

    return notebook_figures.DRAWERS[what](*data)
