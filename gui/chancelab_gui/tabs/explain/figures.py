"""What the Explain tab exports."""

from collections.abc import Mapping, Sequence
from functools import partial

from chancelab import InputError
from chancelab.workers.facts import gather_facts
from chancelab_gui.drawing.explanation import Page, paint_page
from chancelab_gui.drawing.figure import Figure, small_print
from chancelab_gui.drawing.typeset import typeset
from chancelab_gui.state.situation import Situation, Work, last


def page_figure(now: Situation, page: Page, svgs: Mapping[str, str]) -> Figure:
    paint, note = partial(paint_page, page=page, svgs=svgs), small_print(now.experiment)
    return Figure("explain", "Explain step", now.puzzle.title, (1000, 460), paint, note=note, margin=0)


def check_page(number: int, pages: Sequence[Page]) -> None:
    if number > len(pages):
        raise InputError(f"Explain has pages 1 to {len(pages)} here, and no page {number:,}.")


def work_out(now: Situation, work: Work) -> list[Figure]:
    (facts,) = work(gather_facts, now.experiment, now.exhibit.explain_data)
    if not (pages := now.exhibit.explain and now.exhibit.explain(facts)):
        return []
    check_page(now.view.page, pages)
    page = pages[now.view.page - 1]
    return [page_figure(now, page, last(work(typeset, list(page.formulas))))]
