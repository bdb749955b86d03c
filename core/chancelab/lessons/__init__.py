"""Lessons: saved lists of experiments, in a small TOML format or inside an exported image."""

from chancelab.lessons.images import embed_png, embed_svg
from chancelab.lessons.model import FORMAT, MAX_BYTES, MAX_EXPERIMENTS, Lesson, Pin, Slide, View
from chancelab.lessons.reading import loads
from chancelab.lessons.storage import MAX_IMAGE_BYTES, load, open_any, save
from chancelab.lessons.writing import dumps
from chancelab.observed.results import Observed

__all__ = [
    "FORMAT",
    "MAX_BYTES",
    "MAX_EXPERIMENTS",
    "MAX_IMAGE_BYTES",
    "Lesson",
    "Observed",
    "Pin",
    "Slide",
    "View",
    "dumps",
    "embed_png",
    "embed_svg",
    "load",
    "loads",
    "open_any",
    "save",
]
