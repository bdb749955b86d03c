"""Makes exports, and reads them back with renderers that are not Qt's."""

import io

import numpy as np
import pypdfium2
import resvg_py
from PIL import Image

from chancelab_gui.features.export.options import Options
from chancelab_gui.features.export.subjects import subjects
from chancelab_gui.features.export.writing import saving


def subject_of(app, view):
    return next(subject for subject in subjects(app.window) if subject.figure.view == view)


def export(app, view, path, **options):
    """Save a view of a `Driver`'s window, and give the files written."""
    steps = saving(subject_of(app, view), Options(path.suffix, **options), path, app.session.lanes)
    try:
        while True:
            if next(steps) is None:
                app.qtbot.wait(5)
    except StopIteration as finished:
        return finished.value


def picture(path, zoom=1):
    """Rows of RGBA pixels, as signed 16-bit numbers. An SVG is drawn with no typeface at hand."""
    if path.suffix == ".svg":
        data = resvg_py.svg_to_bytes(svg_path=str(path), zoom=zoom, skip_system_fonts=True)
        image = Image.open(io.BytesIO(bytes(data)))
    elif path.suffix == ".pdf":
        with pypdfium2.PdfDocument(path.read_bytes()) as document:
            image = document[0].render(scale=zoom, fill_color=(0, 0, 0, 0)).to_pil().copy()
    else:
        image = Image.open(io.BytesIO(path.read_bytes()))
    return np.asarray(image if image.mode == "RGBA" else image.convert("RGBA")).astype(np.int16)


def premultiplied(colours):
    """Each colour of a `picture` scaled by its opacity."""
    opacity = colours[..., 3:]
    if opacity.min() == 255:
        return colours
    scaled = (colours.view(np.uint16) * opacity.view(np.uint16) // 255).view(np.int16)
    scaled[..., 3:] = opacity
    return scaled


def runs(flags, gap=1):
    """The start and end of each stretch of true values, where a stretch may hold holes shorter than `gap`."""
    places = np.flatnonzero(flags)
    return [(part[0], part[-1] + 1) for part in np.split(places, np.flatnonzero(np.diff(places) > gap) + 1)]


def worst_difference(one, other, block=8):
    """The largest difference in colour between two pictures, averaged over blocks to forgive smoothing."""
    assert one.shape == other.shape
    height, width = (side // block for side in one.shape[:2])
    difference = (one - other)[: height * block, : width * block]
    rows = difference.reshape(height, block, -1).sum(axis=1, dtype=np.int32)
    return np.abs(rows.reshape(height, width, block, 4).sum(axis=2)).max() / block**2
