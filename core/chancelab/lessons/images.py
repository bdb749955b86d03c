"""A lesson of one experiment, carried in the metadata of a PNG or an SVG."""

import html
import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from xml.parsers import expat

from chancelab.errors import InputError
from chancelab.lessons.model import MAX_BYTES, Lesson, Slide
from chancelab.lessons.syntax import too_large
from chancelab.lessons.writing import dumps

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_KEYWORD = b"chancelab\0"
_TEXT_CHUNKS = (b"iTXt", b"tEXt", b"zTXt")
_MAX_CHUNKS = 200_000
_CUT_SHORT = "This PNG is damaged or cut short."

_NAMESPACE = "urn:chancelab"
_OPENING = f'<metadata><chancelab:experiment xmlns:chancelab="{_NAMESPACE}">'
_CLOSING = "</chancelab:experiment></metadata>"
_ROOT = re.compile(r"""<!--.*?-->|(?P<tag><svg\b(?:[^>"']++|"[^"]*+"|'[^']*+')*+)>""", re.DOTALL)


def no_experiment() -> InputError:
    return InputError(
        "This image carries no experiment. PNG and SVG files exported by Chancelab do, "
        "unless another program has removed their metadata."
    )


def _text(slide: Slide, folder: Path | None) -> str:
    return dumps(Lesson(slide.title, (slide,)), folder)


def embed_png(image: bytes, slide: Slide, folder: Path | None = None) -> bytes:
    """`image` with `slide` in an iTXt chunk, in place of any earlier one. `folder` is as for `dumps`."""
    body = b"iTXt" + _KEYWORD + b"\0\0\0\0" + _text(slide, folder).encode()
    chunk = struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    header, *rest = (each for each in _chunks(image) if not _is_ours(each))
    return b"".join([PNG_SIGNATURE, header, chunk, *rest])


def read_png(image: bytes) -> bytes:
    """The lesson's text. Other programs may have saved it again as any of the three kinds of text chunk."""
    chunk = next(filter(_is_ours, _chunks(image)), None)
    if chunk is None:
        raise no_experiment()
    if zlib.crc32(chunk[4:-4]) != int.from_bytes(chunk[-4:]):
        raise InputError(_CUT_SHORT)
    kind, data = bytes(chunk[4:8]), bytes(chunk[8 + len(_KEYWORD) : -4])
    if kind == b"iTXt":
        packed, data = data[:1] == b"\1", data[2:].split(b"\0", 2)[-1]
    else:
        packed = kind == b"zTXt"
        data = data[packed:]
    try:
        data = zlib.decompressobj().decompress(data, MAX_BYTES + 1) if packed else data
    except zlib.error:
        raise InputError(_CUT_SHORT) from None
    if len(data) > MAX_BYTES:
        raise too_large()
    return data


def _chunks(image: bytes) -> Iterator[memoryview]:
    """Each chunk whole: length, type, data and checksum."""
    if not image.startswith(PNG_SIGNATURE):
        raise InputError("This is not a PNG.")
    view, start = memoryview(image), len(PNG_SIGNATURE)
    for _ in range(_MAX_CHUNKS):
        end = start + 12 + int.from_bytes(view[start : start + 4])
        if end > len(image):
            break
        yield view[start:end]
        if image[start + 4 : start + 8] == b"IEND":
            return
        start = end
    raise InputError(_CUT_SHORT)


def _is_ours(chunk: memoryview) -> bool:
    return bytes(chunk[4:8]) in _TEXT_CHUNKS and chunk[8 : 8 + len(_KEYWORD)] == _KEYWORD


def embed_svg(image: str, slide: Slide, folder: Path | None = None) -> str:
    """`image` with `slide` in its metadata, in place of any earlier one. `folder` is as for `dumps`."""
    image = re.sub(f"\n?{_OPENING}[^<]*{_CLOSING}", "", image)
    root = next((match for match in _ROOT.finditer(image) if match["tag"]), None)
    if root is None:
        raise InputError("This is not an SVG.")
    tag, ending = (root["tag"][:-1], "</svg>") if root["tag"].endswith("/") else (root["tag"], "")
    metadata = _OPENING + html.escape(_text(slide, folder), quote=False) + _CLOSING
    return f"{image[: root.start()]}{tag}>\n{metadata}{ending}{image[root.end() :]}"


class _Found(Exception):
    pass


def read_svg(image: str) -> str:
    """The lesson's text. Parsing stops there, and no entity is ever expanded."""
    if _NAMESPACE not in image:
        raise no_experiment()
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    wanted = f"{_NAMESPACE} experiment"
    pieces: list[str] = []

    def start(name: str, _: object) -> None:
        if name == wanted:
            parser.CharacterDataHandler = pieces.append

    def end(name: str) -> None:
        if name == wanted:
            raise _Found

    def refuse_entity(*_: object) -> None:
        raise InputError("This SVG declares XML entities, which Chancelab does not read.")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.EntityDeclHandler = refuse_entity
    with suppress(_Found):
        try:
            parser.Parse(image, True)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            raise InputError(f"Line {error.lineno:,}: This SVG is damaged: {cause}.") from None
        raise no_experiment()
    return "".join(pieces)
