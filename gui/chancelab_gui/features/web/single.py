"""A page that plays one trial and nothing else, for a frame in a notebook."""

from chancelab import Puzzle, Replay
from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.drawing.theme import load_theme
from chancelab_gui.features.export.steps import carried_out
from chancelab_gui.features.web.film import filming
from chancelab_gui.features.web.packing import Pieces, document
from chancelab_gui.library import exhibit_of


def replay_page(puzzle: Puzzle, replay: Replay, theme: str = "light") -> str:
    """Qt must have been started. The typeface is left out, as a notebook may hold many of these."""
    exhibit, look, pieces = exhibit_of(puzzle), load_theme(theme), Pieces()
    scene = Scene((exhibit.game_stage if replay.match else None) or exhibit.stage, replay)
    contents = {"fonts": {}, "experiments": [], "film": pieces.add(carried_out(filming(scene, look)).data)}
    return document(puzzle.title, look, contents, pieces)
