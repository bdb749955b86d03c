"""Which pictures suit an experiment, and their figures."""

import copy
import math
from collections.abc import Mapping
from functools import partial

from PySide6.QtGui import QPainter, QPicture

from chancelab import YesNo, wording
from chancelab.lessons.model import COUNT_VIEWS
from chancelab.model.diagram import Diagram, Route
from chancelab.model.listing import Listing
from chancelab.tables import Table
from chancelab_gui.drawing.chain.layout import Layout
from chancelab_gui.drawing.chain.painting import paint_chain
from chancelab_gui.drawing.chain.scene import CAPTION, HEADING, ChainScene
from chancelab_gui.drawing.chain.words import spelled_out
from chancelab_gui.drawing.figure import Figure, small_print
from chancelab_gui.drawing.kit import Box, Canvas
from chancelab_gui.drawing.outcomes import grid, rows, tree
from chancelab_gui.drawing.outcomes.marking import Marking
from chancelab_gui.drawing.outcomes.parts import Places
from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.drawing.theme import load_theme
from chancelab_gui.state.situation import Situation
from chancelab_gui.tabs.count.finding import Found

GRID, TREE, LIST, STATES, BARS = COUNT_VIEWS
LISTINGS = {GRID: grid, TREE: tree, LIST: rows}

_SUMMARY = 34
_LONG_LIST = 64


def offered(found: Found) -> list[str]:
    """The best first. A long list, or a chain that is over in one step, says less than the bars do."""
    listing, chain = found.listing, found.chain
    early, late = [name for name, picture in LISTINGS.items() if listing and picture.fits(listing)], []
    if listing and early == [LIST] and len(listing.ways) > _LONG_LIST:
        early, late = [], early
    if chain:
        (late if _is_one_step(chain.diagram) else early).append(STATES)
    return [*early, BARS, *late]


def _is_one_step(diagram: Diagram) -> bool:
    return all(diagram.states[arrow.target].is_ending for arrow in diagram.arrows)


def chosen(now: Situation, found: Found) -> str:
    views = offered(found)
    return now.view.count if now.view.count in views else views[0]


def chain_measure(now: Situation) -> str:
    """The one that the user chose, else the one that answers the question."""
    return now.measure if now.view.measure and not now.asked.inquiry.questions else now.asked.headline.name


def marking_of(now: Situation, listing: Listing) -> Marking:
    """The event is the question or the measure on show, or else the first that is a yes or a no."""
    labels, measures = (
        now.statement.labels,
        (*now.asked.rules.asked.added, now.asked.measure(now.measure), *now.asked.measures),
    )
    event = next((measure.name for measure in measures if isinstance(measure, YesNo)), "")
    return Marking(listing, now.measure, labels[now.measure], event, labels.get(event, ""))


def paint_listing(c: Canvas, view: str, marking: Marking, pointed: int | None = None) -> Places:
    box, words = c.area.inset(4, 4, 4, _SUMMARY), marking.summary()
    key = 22 if marking.event else 0
    width = c.text(box.cx + key / 2, box.bottom + 21, words, 15, bold=True, room=box.w - key)
    if key:
        swatch = Box.around(box.cx - width / 2 - 4, box.bottom + 21, 14, 14)
        c.rect(swatch, c.theme.tint(c.theme.gold, 0.38), c.theme.gold, 1, radius=4)
    places: Places = LISTINGS[view].paint(c, box, marking, pointed)
    return places


def places_in(area: Box, view: str, marking: Marking) -> Places:
    """Where a figure that fills `area` has its outcomes."""
    scrap = QPicture()
    with QPainter(scrap) as painter:
        return paint_listing(Canvas(painter, area, load_theme("light")), view, marking)


def paint_states(c: Canvas, layout: Layout, is_chance: bool, pointed: int | None = None) -> list[Box]:
    c.text(c.area.cx, c.area.y + HEADING / 2, layout.key, 13, c.theme.muted, room=c.area.w)
    return paint_chain(c, c.area.inset(4, HEADING, 4, 4), layout, is_chance, None, pointed)


def is_chance(now: Situation, found: Found) -> bool:
    return isinstance(now.asked.measure(found.measure), YesNo)


def figures_of(now: Situation, found: Found, route: Route, view: str) -> list[Figure]:
    if view in LISTINGS and found.listing:
        return [_listing_figure(now, marking_of(now, found.listing), view)]
    if view != STATES or found.chain is None:
        return []
    plain = _states_figure(now, found.chain, is_chance(now, found))
    if not (route and now.scene):
        return [plain]
    return [
        _trial_figure(now, plain, ChainScene(_frozen(now.scene), found.chain, route, is_chance(now, found))),
        plain,
    ]


def _frozen(scene: Scene) -> Scene:
    scene = copy.copy(scene)
    scene.stage = copy.copy(scene.stage)
    scene.stage.answers_shown = True
    return scene


def _listing_figure(now: Situation, marking: Marking, view: str) -> Figure:
    width, height = LISTINGS[view].least_size(marking)
    size = round(max(width, 760)), round(max(height, 300)) + _SUMMARY
    title = wording.subtitled(now.puzzle.title, f"“{marking.label}” in every outcome")

    def paint(c: Canvas) -> None:
        paint_listing(c, view, marking)

    table = partial(_listing_table, title, marking.listing, now.statement.labels)
    return Figure(f"count-{view}", f"Outcomes as a {view}", title, size, paint, table, small_print(now.asked))


def _listing_table(title: str, listing: Listing, labels: Mapping[str, str]) -> Table:
    """Fractions are text."""
    aside = ["set aside"] * (listing.kept != 1)
    columns = ("outcome", "chance", "fraction", *(labels[name] for name in listing.words), *aside)
    lines = [
        (
            way.name,
            way.chance,
            wording.fraction_in_full(way.chance),
            *(way.measures.get(name) for name in listing.words),
            *(int(not way.kept) for _ in aside),
        )
        for way in listing.ways
    ]
    return Table(title, columns, lines)


def _states_figure(now: Situation, layout: Layout, is_chance: bool) -> Figure:
    title = wording.subtitled(
        now.puzzle.title, f"the states behind “{now.statement.labels[layout.diagram.measure]}”"
    )
    size = round(max(layout.size[0], 760)) + 8, round(max(layout.size[1], 160)) + HEADING + 4

    def paint(c: Canvas) -> None:
        paint_states(c, layout, is_chance)

    table = partial(_arrows_table, title, layout.diagram)
    return Figure("count-states", "States", title, size, paint, table, small_print(now.asked))


def _arrows_table(title: str, diagram: Diagram) -> Table:
    names = list(map(spelled_out, diagram.states))
    lines = [
        (names[source], names[target], chance, wording.fraction_in_full(chance))
        for source, target, chance in diagram.arrows
    ]
    return Table(title, ("from", "to", "chance", "fraction"), lines)


def _trial_figure(now: Situation, plain: Figure, scene: ChainScene) -> Figure:
    return plain._replace(
        view="count-trial",
        name="States with the trial",
        size=(plain.size[0] + 28, plain.size[1] + CAPTION + 8),
        paint=partial(scene.paint, position=math.floor(now.position)),
        table=None,
        note=" · ".join(filter(None, [plain.note, f"seed {now.seed}"])),
        scene=scene,
        margin=0,
    )
