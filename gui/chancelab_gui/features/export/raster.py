"""PNG and GIF. The window's thread paints, and Pillow encodes on another."""

import io
import math
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from chancelab_gui.features.export.sheet import Sheet
from chancelab_gui.features.export.steps import Steps, awaiting, start

FRAME_MS = 40
FIRST_MS, LAST_MS = 800, 2400
"""How long an animation rests on its opening and on its result."""

_PIXELS_A_SECOND = 40e6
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


def png(image: QImage) -> Steps[bytes]:
    """Pillow tells nothing of its progress, so the share done is a guess from the size."""
    output, started = _Output(), time.monotonic()
    encoding = start(_encode_png, image, output)
    try:
        for _ in awaiting(encoding):
            yield 1 - math.exp(
                (started - time.monotonic()) * _PIXELS_A_SECOND / image.width() / image.height()
            )
            yield None
    finally:
        output.abandoned.set()
    yield None  # Freeing Pillow's copy of a huge picture took a frame, and freeing Qt's will take another.
    return output.getvalue()


def _encode_png(image: QImage, output: _Output) -> None:
    from PIL import Image

    mode, layout = ("RGBA", "BGRa") if image.hasAlphaChannel() else ("RGB", "BGRX")
    size, pixels = (image.width(), image.height()), image.constBits()
    Image.frombytes(mode, size, pixels, "raw", layout, image.bytesPerLine()).save(output, "PNG")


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
