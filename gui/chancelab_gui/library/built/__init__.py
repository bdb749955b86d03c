"""What every built experiment brings to the window."""

from chancelab_gui.library.built.stage import BuiltStage
from chancelab_gui.state.exhibit import Exhibit
from chancelab_gui.tabs.tab_list import BUILD

EXHIBIT = Exhibit(BuiltStage, first=BUILD)
