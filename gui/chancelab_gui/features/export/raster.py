"""PNG and GIF, encoded a little at a time so that the window stays alive and can cancel."""

import math
import struct
import zlib
from collections.abc import Generator, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from chancelab.lessons.images import PNG_SIGNATURE
from chancelab_gui.features.export.sheet import Sheet

FRAME_MS = 40
FIRST_MS, LAST_MS = 800, 2400
"""How long an animation rests on its opening and on its result."""

_STRIP_PIXELS = 300_000
_SAMPLES = 40
_FLAT_COLOURS, _SHARED_COLOURS = 64, 120
_UNCHANGED = 255
"""The palette's transparent entry, through which the frame before shows."""

Pixels = NDArray[np.uint32]


def png(image: QImage) -> Generator[float, None, bytes]:
    """Yields the share done. Qt and Pillow would only encode all of it in one go."""
    width, height, clear = image.width(), image.height(), image.hasAlphaChannel()
    layout, depth = (QImage.Format.Format_RGBA8888, 4) if clear else (QImage.Format.Format_RGB888, 3)
    chunks = [_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6 if clear else 2, 0, 0, 0))]
    packer, above = zlib.compressobj(), np.zeros((1, width * depth), np.uint8)
    rows = _STRIP_PIXELS // width
    for top in range(0, height, rows):
        strip = image.copy(0, top, width, min(rows, height - top)).convertToFormat(layout)
        lines = np.array(strip.constBits()).reshape(strip.height(), -1)[:, : width * depth]
        # Filter 2 stores each row as its difference from the row above.
        filtered = np.insert(np.diff(lines, axis=0, prepend=above), 0, 2, axis=1)
        above = lines[-1:]
        if packed := packer.compress(filtered.tobytes()):
            chunks.append(_chunk(b"IDAT", packed))
        yield top / height
    return b"".join([PNG_SIGNATURE, *chunks, _chunk(b"IDAT", packer.flush()), _chunk(b"IEND", b"")])


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def gif(sheet: Sheet) -> Generator[float, None, bytes]:
    """The trial at normal speed, looping. Yields the share done.

    All frames share one palette and none is dithered, so nothing flickers. Each holds only what changed.
    """
    from PIL import GifImagePlugin, Image

    shots = list(_shots(sheet))
    samples = shots[:: max(1, len(shots) // _SAMPLES)] + shots[-1:]
    total, seen = len(samples) + len(shots), []
    for done, (position, _) in enumerate(samples):
        seen.append(np.unique(_pixels(sheet.at(position)), return_counts=True))
        yield done / total
    palette = _Palette(seen)
    screen = Image.new("P", (sheet.width, sheet.height))
    screen.putpalette(palette.colours.tobytes() + bytes(3))
    pieces = list(GifImagePlugin.getheader(screen, info={"loop": 0, "optimize": False})[0])
    before = np.full((sheet.height, sheet.width), _UNCHANGED, np.uint8)
    for done, (position, duration) in enumerate(shots, len(samples)):
        frame = palette.indices(_pixels(sheet.at(position)))
        changed = frame != before
        rows, columns = (np.flatnonzero(changed.any(axis)) for axis in (1, 0))
        top, bottom, left, right = (rows[0], rows[-1], columns[0], columns[-1]) if len(rows) else (0,) * 4
        part = np.s_[top : bottom + 1, left : right + 1]
        patch = Image.fromarray(np.where(changed[part], frame[part], np.uint8(_UNCHANGED)))
        through = {"transparency": _UNCHANGED} if done > len(samples) else {}
        pieces += GifImagePlugin.getdata(
            patch, (int(left), int(top)), duration=duration, disposal=1, **through
        )
        before = frame
        yield done / total
    return b"".join([*pieces, b";"])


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


def _pixels(sheet: Sheet) -> Pixels:
    image = sheet.image()
    return np.frombuffer(image.constBits(), np.uint32).reshape(sheet.height, sheet.width) & np.uint32(
        0xFFFFFF
    )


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
