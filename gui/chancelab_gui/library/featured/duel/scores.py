"""The Scores tab: exact fractions, the first-roll rule and the grid of joint scores."""

from functools import partial

from PySide6.QtGui import QGuiApplication

from chancelab.solvers.duel import Scores, both_rules
from chancelab.tables import Table
from chancelab.wording import fraction_in_full
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.library.featured.duel import pictures
from chancelab_gui.library.featured.duel.pictures import OUTCOMES, RULES
from chancelab_gui.state.session import Session
from chancelab_gui.state.situation import Situation, Work, last
from chancelab_gui.tabs.base import Tab
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, button, column, row
from chancelab_gui.widgets.picture import Picture, heading, picture_card, still

_GRID, _FRACTIONS, _RULE = "Every pair of scores", "Exact chances", "The first-roll rule"


class ScoresTab(Tab):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.scores: Scores | None = None
        self.fractions, self.bars = Picture(session, _FRACTIONS), Picture(session, _RULE)
        self.grid = Picture(session, _GRID, "Point at a cell for its chance.")
        self.copiers = [button("Copy fraction", partial(self._copy, index), "small") for index in range(3)]
        for name, copier in zip(OUTCOMES, self.copiers, strict=True):
            copier.setAccessibleName(f"Copy the fraction for: {name}")
        self.switch = button("", self._switch, "small")
        copying = row(*((row(STRETCH, copier, STRETCH), 1) for copier in self.copiers))
        left = column(
            (picture_card(heading(_FRACTIONS), self.fractions, foot=copying), 1),
            (picture_card(heading(_RULE), self.bars, self.switch), 1),
            gap=14,
        )
        self.setLayout(row((left, 4), (picture_card(heading(_GRID), self.grid), 5), gap=14))

    @property
    def _rule(self) -> bool:
        return bool(self.session.lab.experiment.values.first_roll_scores)

    def load(self) -> None:
        self.scores = None
        self.switch.setText("Turn it off" if self._rule else "Turn it on")
        self.session.lanes["tab"].request(
            both_rules,
            self.session.lab.experiment.values,
            on_value=self._accept,
            on_error=self.session.notices.report,
        )

    def leave(self) -> None:
        if self.scores is None:
            self.session.lanes.cancel("tab")
            self.invalidate()

    def _accept(self, scores: Scores) -> None:
        self.scores = scores
        self.fractions.show_picture(partial(pictures.fractions, split=scores.splits[self._rule]))
        self.bars.show_picture(partial(pictures.rule_bars, scores=scores, chosen=self._rule))
        self.grid.show_picture(partial(pictures.joint_grid, grid=scores.grids[self._rule]))

    def _switch(self) -> None:
        self.session.lab.change(first_roll_scores=not self._rule)

    def _copy(self, index: int) -> None:
        if self.scores:
            QGuiApplication.clipboard().setText(fraction_in_full(self.scores.splits[self._rule][index]))
            self.session.notices.confirm("Copied the whole fraction.")

    def figures(self) -> list[Figure]:
        return score_figures(self.now, self.scores) if self.scores else []


def _grid_table(scores: Scores, rule: bool) -> Table:
    grid = scores.grids[rule]
    rows = [(a, b, OUTCOMES[pictures.outcome(a, b)], grid.a[a] * grid.b[b]) for a in grid.a for b in grid.b]
    return Table(_GRID, ("A's score", "B's score", "Outcome", "Chance"), rows)


def _split_table(scores: Scores, rules: list[bool]) -> Table:
    rows = [
        (RULES[rule], name, chance, fraction_in_full(chance))
        for rule in rules
        for name, chance in zip(OUTCOMES, scores.splits[rule], strict=True)
    ]
    return Table(_FRACTIONS, ("Rule", "Outcome", "Chance", "Fraction"), rows)


def score_figures(now: Situation, scores: Scores) -> list[Figure]:
    rule = bool(now.experiment.values.first_roll_scores)
    grid = still(partial(pictures.joint_grid, grid=scores.grids[rule]))
    fractions = partial(pictures.fractions, split=scores.splits[rule])
    bars = partial(pictures.rule_bars, scores=scores, chosen=rule)
    return [
        Figure("scores", _GRID, _GRID, (640, 480), grid, partial(_grid_table, scores, rule)),
        Figure(
            "scores-fractions",
            _FRACTIONS,
            _FRACTIONS,
            (560, 190),
            fractions,
            partial(_split_table, scores, [rule]),
        ),
        Figure("scores-rule", _RULE, _RULE, (560, 260), bars, partial(_split_table, scores, [False, True])),
    ]


def work_out(now: Situation, work: Work) -> list[Figure]:
    return score_figures(now, last(work(both_rules, now.experiment.values)))
