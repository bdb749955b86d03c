"""Exports as generators that yield the share done. Closing one cancels it, and leaves no file."""

import os
from collections import deque
from collections.abc import Generator
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from chancelab import lessons
from chancelab.disk.saving import check_writable, replacing, save_bytes
from chancelab.lessons import Slide
from chancelab.tables import Table, save_table
from chancelab.tables.trials import trial_rows
from chancelab_gui.features.export import raster, vector
from chancelab_gui.features.export.options import TRIALS, Options
from chancelab_gui.features.export.sheet import Sheet
from chancelab_gui.features.export.subjects import Subject
from chancelab_gui.state.lanes import Lanes

T = TypeVar("T")
Steps = Generator[float | None, None, T]
"""Yields None when it has nothing to do until a worker answers."""

LANE = "export"


def saving(subject: Subject, options: Options, path: Path, lanes: Lanes) -> Steps[list[Path]]:
    """Write the export, and return its files."""
    subject.check(options)
    files = targets(subject, options, path)
    for file in files:
        check_writable(file)
    if subject.figure.view == TRIALS:
        yield from _saving_rows(subject, path, lanes)
    elif options.is_table:
        save_table(table_of(subject, options), path)
    else:
        sheet = Sheet(subject.figure, options)
        slide = replace(subject.slide, title="" if sheet.title == subject.figure.title else sheet.title)
        if options.frames:
            yield from _saving_frames(sheet, slide, files)
        else:
            save_bytes(path, (yield from _encoding(sheet, slide, path)))
    return files


def targets(subject: Subject, options: Options, path: Path) -> list[Path]:
    """The files of an export to `path`. Numbered steps go from 0, before the first, to the result."""
    if not (options.frames and subject.figure.scene):
        return [path]
    end = subject.figure.scene.replay.end
    digits = max(2, len(str(end)))
    return [path.with_stem(f"{path.stem}-{step:0{digits}}") for step in range(end + 1)]


def table_of(subject: Subject, options: Options) -> Table:
    assert subject.figure.table
    table = subject.figure.table()
    return table if options.title is None else replace(table, title=options.title)


def _within(steps: Generator[float, None, T], start: float, end: float) -> Generator[float, None, T]:
    """`steps` as one part of a longer task."""
    with closing(steps):
        while True:
            try:
                yield start + (end - start) * next(steps)
            except StopIteration as finished:
                result: T = finished.value
                return result


def _encoding(sheet: Sheet, slide: Slide, path: Path) -> Generator[float, None, bytes]:
    folder = path.absolute().parent
    match sheet.options.suffix:
        case ".gif":
            return (yield from raster.gif(sheet))
        case ".pdf":
            return vector.pdf(sheet)
        case ".svg":
            return lessons.embed_svg(vector.svg(sheet), slide, folder).encode()
    image = yield from _within(sheet.drawing(), 0, 0.3)
    return lessons.embed_png((yield from _within(raster.png(image), 0.3, 1)), slide, folder)


def _saving_frames(sheet: Sheet, slide: Slide, files: list[Path]) -> Steps[None]:
    """No file takes its name until all are written."""
    with ExitStack() as drafts:
        for step, file in enumerate(files):
            shown = replace(slide, step=None if file == files[-1] else step)
            share = step / len(files), (step + 1) / len(files)
            data = yield from _within(_encoding(sheet.at(step), shown, file), *share)
            with drafts.enter_context(replacing(file)).open("wb") as draft:
                draft.write(data)
                draft.flush()
                os.fsync(draft.fileno())  # Now, or the window would wait for all of them at the end.
            yield share[1]


def _saving_rows(subject: Subject, path: Path, lanes: Lanes) -> Steps[None]:
    """A worker plays the trials. The file is written here, where no kill can leave a piece of it."""
    arrived: deque[tuple[int, bytes] | Exception] = deque()
    slide, done = subject.slide, 0
    with replacing(path) as draft, draft.open("wb") as file:
        lanes[LANE].request(
            trial_rows,
            subject.experiment,
            slide.seed,
            slide.trials,
            on_value=arrived.append,
            on_error=arrived.append,
        )
        try:
            while done < slide.trials:
                if not arrived:
                    yield None
                    continue
                answer = arrived.popleft()
                if isinstance(answer, Exception):
                    raise answer
                done, piece = answer
                file.write(piece)
                yield done / slide.trials
        finally:
            lanes.cancel(LANE)
