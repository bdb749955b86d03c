"""A lesson inside a web page."""

import base64
import zlib

import pytest

import chancelab
from chancelab import InputError, lessons
from chancelab.lessons import Lesson, Slide
from chancelab.lessons.pages import carrier

LESSON = Lesson('<b>"Dice"</b> é', (Slide.of(chancelab.experiment("duel"), notes="</head>\r\n&amp;"),))
PAGE = f"<!doctype html>\n<html>\n<head>\n{carrier(LESSON)}\n<title>urn:chancelab:lesson,AAAA</title>"


@pytest.mark.parametrize(
    "saved",
    [
        PAGE.encode(),
        PAGE.replace("\n", "\r\n").encode("utf-8-sig"),
        PAGE.encode("utf-16"),
        ("<!-- saved from url=(0014)about:internet -->\n" + PAGE.replace("doctype", "DOCTYPE")).encode(),
        PAGE.removeprefix("<!doctype html>").replace('"', "").encode(),
    ],
)
def test_it_survives_being_saved_again(tmp_path, saved):
    (tmp_path / "page").write_bytes(saved)
    assert lessons.open_any(tmp_path / "page") == LESSON


def test_damage_is_never_read_as_another_lesson(tmp_path):
    start, path = PAGE.index("lesson,") + 7, tmp_path / "page.html"
    for at in range(start, PAGE.index('">') - 4, 7):
        for damaged in (PAGE[:at], PAGE[:at] + "AB"[PAGE[at] == "A"] + PAGE[at + 1 :]):
            path.write_text(damaged)
            with pytest.raises(InputError, match="damaged or cut short"):
                lessons.open_any(path)


def test_other_pages_are_refused(tmp_path):
    path = tmp_path / "page.html"
    path.write_text("<!DOCTYPE html><title>A blog</title><iframe src=lesson.html></iframe>")
    with pytest.raises(InputError, match="carries no lesson"):
        lessons.open_any(path)
    path.write_text("<html>urn:chancelab:lesson," + base64.b64encode(zlib.compress(bytes(10**7))).decode())
    with pytest.raises(InputError, match="1 MB at most"):
        lessons.open_any(path)
