"""PNG and GIF. The window's thread paints, and Pillow encodes on another."""

import io
import math
import mmap
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from chancelab_gui.features.export.sheet import Sheet
from chancelab_gui.features.export.steps import Steps, awaiting, start, within

FRAME_MS = 40
FIRST_MS, LAST_MS = 800, 2400
"""How long an animation rests on its opening and on its result."""

_PIXELS_A_SECOND = 40e6
_MOST_COPIED = 20_000_000
"""A larger opaque picture keeps its alpha channel, as Pillow can drop that only by making a copy."""

_SAMPLES = 40
_FLAT_COLOURS, _SHARED_COLOURS = 64, 120
_UNCHANGED = 255
"""The palette's transparent entry, through which the frame before shows."""

Pixels = NDArray[np.uint32]


class _Output(io.BytesIO):
    """Stops the encoder at its next write, once nobody waits for it."""

    def __init__(self) -> None:
        super().__init__()
        self.abandoned = threading.Event()

    def write(self, data: Any) -> int:
        if self.abandoned.is_set():
            raise CancelledError
        return super().write(data)


class _Bitmap:
    """A sheet's pixels as RGBA. Unlike Qt's or Pillow's memory, a map is freed without stopping Python."""

    def __init__(self, sheet: Sheet) -> None:
        self.size, self._opaque = (sheet.width, sheet.height), not sheet.options.transparent
        try:
            self._memory = mmap.mmap(-1, 4 * sheet.width * sheet.height, access=mmap.ACCESS_COPY)
        except OSError as error:
            raise MemoryError from error

    def take(self, top: int, band: QImage) -> None:
        from PIL import Image

        size = band.width(), band.height()
        rgba = np.asarray(Image.frombytes("RGBA", size, band.constBits(), "raw", "BGRa")).ravel()
        np.frombuffer(self._memory, np.uint8, rgba.size, 4 * top * size[0])[:] = rgba

    def image(self) -> QImage:
        layout = QImage.Format.Format_RGBX8888 if self._opaque else QImage.Format.Format_RGBA8888
        image = QImage(*self.size, layout)
        if image.isNull():
            raise MemoryError
        np.frombuffer(image.bits(), np.uint8)[:] = np.frombuffer(self._memory, np.uint8)
        return image

    def encode(self, output: _Output) -> None:
        """This is its last use."""
        from PIL import Image

        picture = Image.frombuffer("RGBA", self.size, self._memory, "raw", "RGBA", 0, 1)  # type: ignore[arg-type]
        if self._opaque and math.prod(self.size) <= _MOST_COPIED:
            picture = picture.convert("RGB")
        picture.save(output, "PNG")
        del picture, self._memory


def png(sheet: Sheet) -> Steps[bytes]:
    bitmap = _Bitmap(sheet)
    yield from within(sheet.drawing(bitmap.take), 0, 0.4)
    return (yield from within(_encoding(bitmap), 0.4, 1))


def image_and_png(sheet: Sheet) -> Steps[tuple[QImage, bytes]]:
    bitmap = _Bitmap(sheet)
    yield from within(sheet.drawing(bitmap.take), 0, 0.4)
    image = yield from awaiting(start(bitmap.image))
    return image, (yield from within(_encoding(bitmap), 0.4, 1))


def _encoding(bitmap: _Bitmap) -> Steps[bytes]:
    """Pillow tells nothing of its progress, so the share done is a guess from the size."""
    output, started, usual = _Output(), time.monotonic(), math.prod(bitmap.size) / _PIXELS_A_SECOND
    try:
        for _ in awaiting(start(bitmap.encode, output)):
            yield 1 - math.exp((started - time.monotonic()) / usual)
            yield None
    finally:
        output.abandoned.set()
    return output.getvalue()


def gif(sheet: Sheet) -> Steps[bytes]:
    """The trial at normal speed, looping. Each frame is painted while the one before is being encoded."""
    shots = list(_shots(sheet))
    samples = shots[:: max(1, len(shots) // _SAMPLES)] + shots[-1:]
    total, seen = len(samples) + len(shots), []
    for done, (position, _) in enumerate(samples):
        seen.append((yield from awaiting(start(_colours_in, sheet.at(position).image()))))
        yield done / total
    film = yield from awaiting(start(_Film, seen, (sheet.width, sheet.height)))
    encoding = None
    for done, (position, duration) in enumerate(shots, len(samples)):
        image = sheet.at(position).image()
        yield done / total
        if encoding:
            yield from awaiting(encoding)
        encoding = start(film.add, image, duration)
    assert encoding
    yield from awaiting(encoding)
    return b"".join([*film.pieces, b";"])


class _Film:
    """All frames share one palette and none is dithered, so nothing flickers. Each holds only what changed.

    Pillow is given one frame at a time: its `save_all` would keep them all in memory.
    """

    def __init__(self, seen: Sequence[tuple[Pixels, NDArray[np.intp]]], size: tuple[int, int]) -> None:
        from PIL import GifImagePlugin, Image

        self._palette = _Palette(seen)
        screen = Image.new("P", size)
        screen.putpalette(self._palette.colours.tobytes() + bytes(3))
        self.pieces = list(GifImagePlugin.getheader(screen, info={"loop": 0, "optimize": False})[0])
        self._before: NDArray[np.uint8] | None = None

    def add(self, image: QImage, duration: int) -> None:
        from PIL import GifImagePlugin, Image

        frame = self._palette.indices(_pixels(image))
        changed = frame != (_UNCHANGED if self._before is None else self._before)
        rows, columns = (np.flatnonzero(changed.any(axis)) for axis in (1, 0))
        top, bottom, left, right = (rows[0], rows[-1], columns[0], columns[-1]) if len(rows) else (0,) * 4
        part = np.s_[top : bottom + 1, left : right + 1]
        patch = Image.fromarray(np.where(changed[part], frame[part], np.uint8(_UNCHANGED)))
        through = {} if self._before is None else {"transparency": _UNCHANGED}
        self.pieces += GifImagePlugin.getdata(
            patch, (int(left), int(top)), duration=duration, disposal=1, **through
        )
        self._before = frame


def _shots(sheet: Sheet) -> Iterator[tuple[float, int]]:
    """Each position to draw, and for how many milliseconds."""
    assert sheet.figure.scene
    timeline = sheet.figure.scene.timeline
    position, duration = 0.0, FIRST_MS
    for frame in range(1, math.ceil(timeline.duration * 1000 / FRAME_MS) + 2):
        following = timeline.position(frame * FRAME_MS / 1000)
        if following != position:
            yield position, duration
            position, duration = following, 0
        duration += FRAME_MS
    yield position, duration + LAST_MS


def _pixels(image: QImage) -> Pixels:
    words = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())
    return words & np.uint32(0xFFFFFF)


def _colours_in(image: QImage) -> tuple[Pixels, NDArray[np.intp]]:
    """Each colour, and how many pixels have it."""
    return np.unique(_pixels(image), return_counts=True)


def _channels(colours: Pixels) -> NDArray[np.uint8]:
    return (colours[:, None] >> np.array([16, 8, 0], np.uint32)).astype(np.uint8)


def _distances(colours: NDArray[np.uint8], entries: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Squared, from each colour to each entry."""
    one, other = colours.astype(np.float32), entries.astype(np.float32)
    return np.asarray((one**2).sum(axis=1)[:, None] + (other**2).sum(axis=1) - 2 * one @ other.T)


class _Palette:
    """The commonest colours exactly, more shared among edges and fades, and then the worst served."""

    def __init__(self, seen: Sequence[tuple[Pixels, NDArray[np.intp]]]) -> None:
        from PIL import Image

        colours, places = np.unique(np.concatenate([each for each, _ in seen]), return_inverse=True)
        counts = np.bincount(places, np.concatenate([each for _, each in seen]))
        flat = _channels(colours[np.argsort(-counts, kind="stable")[:_FLAT_COLOURS]])
        weighted = np.repeat(_channels(colours), np.log2(counts).astype(int) + 1, axis=0)
        cut = Image.fromarray(weighted[None]).quantize(_SHARED_COLOURS, dither=Image.Dither.NONE)
        shared = np.array(cut.getpalette(), np.uint8).reshape(-1, 3)
        entries, wanted = [*flat, *shared], _channels(colours)
        gaps = _distances(wanted, np.array(entries)).min(axis=1)
        while len(entries) < _UNCHANGED:
            entries.append(wanted[gaps.argmax()])
            gaps = np.minimum(gaps, _distances(wanted, entries[-1][None])[:, 0])
        self.colours = np.array(entries)
        self._nearest = np.full(1 << 24, _UNCHANGED, np.uint8)

    def indices(self, pixels: Pixels) -> NDArray[np.uint8]:
        """The nearest entry for each pixel. Pillow's own match is rough, and would turn white to grey."""
        found = self._nearest[pixels]
        missing = found == _UNCHANGED
        new = np.unique(pixels[missing])
        self._nearest[new] = _distances(_channels(new), self.colours).argmin(axis=1)
        found[missing] = self._nearest[pixels[missing]]
        return found
