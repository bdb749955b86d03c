"""A saved lesson."""

import pytest
from support.lessons import duel

from chancelab import lessons
from chancelab.lessons import Lesson


@pytest.fixture
def three(tmp_path):
    path = tmp_path / "three.toml"
    slides = [
        duel(name, p=p, trials=20, notes=f"On {name}") for name, p in (("A", 0.1), ("B", 0.2), ("C", 0.3))
    ]
    lessons.save(Lesson("Three", slides), path)
    return path
