"""Opens and saves lessons."""

from os import PathLike
from pathlib import Path

from chancelab.disk.saving import save_bytes
from chancelab.errors import InputError
from chancelab.lessons import images, pages
from chancelab.lessons.model import MAX_BYTES, Lesson
from chancelab.lessons.reading import loads, naming
from chancelab.lessons.syntax import decode, is_binary, not_text, too_large
from chancelab.lessons.writing import dumps
from chancelab.toml_text import read_bytes

MAX_IMAGE_BYTES = 200_000_000
_OTHER_IMAGES = (b"GIF8", b"%PDF", b"\xff\xd8\xff", b"II*\0", b"MM\0*")
_START = 512


def load(path: str | PathLike[str]) -> Lesson:
    """The lesson in a TOML file or a web page. Raises `InputError` naming file, place and cause."""
    path = Path(path)
    with naming(str(path)):
        data = read_bytes(path, MAX_BYTES + 1)
        is_page = pages.is_page(data[:_START])
        if len(data) > MAX_BYTES and not is_page:
            raise too_large()
    return open_any(path) if is_page else loads(data, str(path), path.parent)


def open_any(path: str | PathLike[str]) -> Lesson:
    """The lesson in a TOML file, a PNG, an SVG or a web page, whatever the file is called."""
    path = Path(path)
    with naming(str(path)):
        text = _embedded(path)
    if text is None:
        return load(path)
    return loads(text, f"The lesson in {path}", path.parent)


def save(lesson: Lesson, path: str | PathLike[str]) -> None:
    """Replace the file in one step. A lesson that could not be opened again is refused."""
    path = Path(path)
    data, refusal = dumps(lesson, path.absolute().parent).encode(), f"Cannot save {path}"
    if len(data) > MAX_BYTES:
        raise InputError(f"{refusal}: {too_large()}")
    loads(data, refusal)
    save_bytes(path, data)


def _embedded(path: Path) -> str | bytes | None:
    """The lesson's text if the file is an image or a web page, else None."""
    start = read_bytes(path, _START)
    if start.startswith(_OTHER_IMAGES) or (start[:4], start[8:12]) == (b"RIFF", b"WEBP"):
        raise images.no_experiment()
    is_png = start.startswith(images.PNG_SIGNATURE)
    if not is_png and is_binary(start):
        raise not_text()
    if not is_png and not decode(start, "ignore").lstrip().startswith("<"):
        return None
    refusal = InputError(f"An image or a web page may take up {MAX_IMAGE_BYTES // 10**6} MB at most.")
    data = read_bytes(path, MAX_IMAGE_BYTES, refusal)
    if is_png:
        return images.read_png(data)
    return pages.read_page(decode(data)) if pages.is_page(start) else images.read_svg(decode(data).lstrip())
