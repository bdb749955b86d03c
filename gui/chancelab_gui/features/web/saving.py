"""Writes a lesson as a web page. Closing the generator cancels it, and leaves no file."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from chancelab import ChancelabError, InputError
from chancelab.disk.saving import check_writable, replacing
from chancelab.lessons import Lesson
from chancelab.lessons.pages import carrier
from chancelab.sweep.ranges import parse_range
from chancelab_gui.drawing.theme import load_theme
from chancelab_gui.features.export.backstage import Backstage
from chancelab_gui.features.export.steps import Steps, within
from chancelab_gui.features.export.writing import writing
from chancelab_gui.features.web import options as limits
from chancelab_gui.features.web.options import PageOptions, Variants
from chancelab_gui.features.web.packing import Full, Pieces, document
from chancelab_gui.features.web.takes import Takes
from chancelab_gui.state.lanes import Lanes

_PLAYER_BYTES = 100_000


def saving_apart(lesson: Lesson, options: PageOptions, path: Path) -> Steps[int]:
    """As `saving_page`, with workers of its own, so that it disturbs nothing that is on show."""
    lanes = Lanes()
    try:
        with closing(Backstage(lanes, lesson.slides[0].puzzle)) as backstage:
            return (yield from saving_page(lesson, options, path, backstage))
    finally:
        lanes.close()
        lanes.deleteLater()


def saving_page(lesson: Lesson, options: PageOptions, path: Path, backstage: Backstage) -> Steps[int]:
    """Gives the size of the file. Any puzzle files that the lesson names are run."""
    check_writable(path)
    limits.check_takes(len(lesson.slides), options._replace(vary=""))
    if not options.notes:
        lesson = replace(lesson, slides=tuple(replace(slide, notes="") for slide in lesson.slides))
    carried = carrier(lesson, path.absolute().parent)
    pieces = Pieces(limits.MAX_BYTES - _PLAYER_BYTES - len(carried))
    fonts = pieces.add_fonts()
    planned = yield from _planning(lesson, options, backstage)
    experiments = yield from _recording(planned, options, Takes(backstage, pieces, options))
    title = lesson.title or experiments[0]["title"] or experiments[0]["takes"][0]["puzzle"]
    contents = {"title": lesson.title, "fonts": fonts, "experiments": experiments}
    try:
        data = document(title, load_theme(options.theme), contents, pieces, carried).encode()
    except Full:
        raise limits.too_large(options, len(planned) - 1, len(planned)) from None
    with replacing(path) as draft:
        yield from writing(draft, data)
    return len(data)


def _planning(lesson: Lesson, options: PageOptions, backstage: Backstage) -> Steps[list[Variants]]:
    """The values go to each experiment whose puzzle has the parameter, except a lesson's sweeps."""
    puzzles = []
    for slide in lesson.slides:
        puzzles.append((yield from backstage.puzzle(slide.puzzle)))
    varied = [
        limits.has_parameter(puzzle, options.vary) and (slide.view.tab != "sweep" or len(puzzles) == 1)
        for slide, puzzle in zip(lesson.slides, puzzles, strict=True)
    ]
    if options.vary and not any(varied):
        parse_range(puzzles[0], options.vary)  # It says what is wrong.
    planned = [
        limits.variants(slide, puzzle, options.vary * is_varied)
        for slide, puzzle, is_varied in zip(lesson.slides, puzzles, varied, strict=True)
    ]
    limits.check_takes(sum(len(each.slides) for each in planned), options)
    return planned


def _recording(planned: list[Variants], options: PageOptions, takes: Takes) -> Steps[list[dict[str, Any]]]:
    experiments: list[dict[str, Any]] = []
    total, done = sum(len(each.slides) for each in planned), 0
    for variants in planned:
        recorded = []
        for label, slide in zip(variants.labels, variants.slides, strict=True):
            work = within(takes.recording(slide, whole=len(planned) == 1), done / total, (done + 1) / total)
            try:
                recorded.append({"label": label, **(yield from work)})
            except Full:
                raise limits.too_large(options, len(experiments), len(planned)) from None
            except ChancelabError as error:
                place = [f"Experiment {len(experiments) + 1}"] * bool(planned[1:])
                place += [f"{variants.title} {label}"] * bool(label)
                if not place:
                    raise
                raise InputError(f"{', '.join(place)}: {error}") from None
            done += 1
            yield done / total
        own = variants.slides[variants.chosen]
        words = {"title": own.title, "notes": own.notes, "parameter": variants.title}
        experiments.append({**words, "chosen": variants.chosen, "takes": recorded})
    return experiments
