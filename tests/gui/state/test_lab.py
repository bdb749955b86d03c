"""What the lab remembers of the puzzles that have been open."""

from chancelab.sources.catalogue import find_puzzle
from chancelab_gui.state import lab


def test_only_the_puzzles_left_last_reopen_as_they_were(open_window, monkeypatch):
    monkeypatch.setattr(lab, "REMEMBERED_PUZZLES", 2)
    app = open_window("duel", p=0.4)

    def p_after_visiting(*others):
        for key in (*others, "duel"):
            app.lab.open_puzzle(find_puzzle(key))
        return float(app.lab.experiment.params["p"])

    assert p_after_visiting("risk", "wirefly") == 0.4
    assert p_after_visiting("penney", "risk") == 0.4
    assert p_after_visiting("risk", "wirefly", "penney") == 0.2
