"""The Wirefly walk on screen."""

from chancelab_gui.library.featured.wirefly.stage import WireflyStage

STAGE = WireflyStage
