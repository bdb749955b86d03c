"""Exports as generators that yield the share done. Closing one cancels it, and leaves no file."""

import os
from collections import deque
from concurrent.futures import wait
from dataclasses import replace
from pathlib import Path

from chancelab import lessons
from chancelab.disk.saving import check_writable, replacing, replacing_all
from chancelab.lessons import Slide
from chancelab.tables import Table, save_table
from chancelab.tables.trials import trial_rows
from chancelab_gui.features.export import raster, vector
from chancelab_gui.features.export.options import TRIALS, Options
from chancelab_gui.features.export.sheet import Sheet
from chancelab_gui.features.export.steps import Steps, awaiting, start, within
from chancelab_gui.features.export.subjects import Subject
from chancelab_gui.state.lanes import Lanes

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
            data = yield from _encoding(sheet, slide, path)
            with replacing(path) as draft:
                yield from writing(draft, data)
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


def _encoding(sheet: Sheet, slide: Slide, path: Path) -> Steps[bytes]:
    folder = path.absolute().parent
    match sheet.options.suffix:
        case ".gif":
            return (yield from raster.gif(sheet))
        case ".pdf":
            return vector.pdf(sheet)
        case ".svg":
            return lessons.embed_svg((yield from vector.svg(sheet)), slide, folder).encode()
    return lessons.embed_png((yield from raster.png(sheet)), slide, folder)


def writing(draft: Path, data: bytes) -> Steps[None]:
    """Right through to the disk, so that the window need not wait for that when the draft takes its name."""

    def write() -> None:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())

    written = start(write)
    try:
        yield from awaiting(written)
    finally:
        wait([written])  # Or it might make the draft again, after that has been removed.


def _saving_frames(sheet: Sheet, slide: Slide, files: list[Path]) -> Steps[None]:
    """No file takes its name until all are written."""
    with replacing_all(files[0]) as draft_for:
        for step, file in enumerate(files):
            shown = replace(slide, step=None if file == files[-1] else step)
            share = step / len(files), (step + 1) / len(files)
            data = yield from within(_encoding(sheet.at(step), shown, file), *share)
            yield from writing(draft_for(file), data)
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
