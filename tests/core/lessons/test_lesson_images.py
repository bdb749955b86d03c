import io
import tomllib
from xml.etree import ElementTree

import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

import chancelab
from chancelab import InputError, lessons
from chancelab.lessons import Lesson, Slide

SLIDE = Slide.of(
    chancelab.experiment("duel", p=0.4),
    title="</metadata> & é 🎲",
    notes="]]>\r\n\x01\uffff\n",
    trial=7,
    step=2,
)
LESSON = Lesson(SLIDE.title, [SLIDE])
OTHER = Slide.of(chancelab.experiment("wirefly"))
SVG = (
    '<?xml version="1.0"?>\n<!-- <svg> -->\n<svg xmlns="http://www.w3.org/2000/svg" id="a>b">'
    "<text>Hello</text></svg>"
)


def png(add=None):
    info, out = PngInfo(), io.BytesIO()
    if add:
        add(info)
    Image.new("RGB", (3, 2), "red").save(out, "PNG", pnginfo=info)
    return out.getvalue()


@pytest.fixture
def opened(tmp_path):
    def open_bytes(data):
        (tmp_path / "figure").write_bytes(data)
        return lessons.open_any(tmp_path / "figure")

    return open_bytes


def test_a_png_carries_its_latest_experiment_and_is_still_the_same_picture(opened):
    data = lessons.embed_png(lessons.embed_png(png(), OTHER), SLIDE)
    assert opened(data) == LESSON and b"wirefly" not in data
    with Image.open(io.BytesIO(data)) as image:
        assert tomllib.loads(image.text["chancelab"])["title"] == SLIDE.title
        assert image.getpixel((2, 1)) == (255, 0, 0)


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("add", [PngInfo.add_text, PngInfo.add_itxt])
def test_a_png_saved_again_by_another_program(opened, add, packed):
    lesson = Lesson("é", [OTHER])
    assert opened(png(lambda info: add(info, "chancelab", lessons.dumps(lesson), zip=packed))) == lesson


def test_an_svg_carries_its_latest_experiment_even_when_saved_again(opened):
    text = lessons.embed_svg(lessons.embed_svg(SVG, OTHER), SLIDE)
    assert opened(text.encode()) == LESSON and "wirefly" not in text
    root = ElementTree.fromstring(text)
    assert [child.tag.partition("}")[2] for child in root] == ["metadata", "text"]
    assert opened(ElementTree.tostring(root, "utf-16")) == LESSON
    assert opened(lessons.embed_svg("<svg/>", SLIDE).encode()) == LESSON


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (png(), "carries no experiment"),
        (SVG.encode(), "carries no experiment"),
        (b"GIF89a", "carries no experiment"),
        (lessons.embed_png(png(), SLIDE)[:100], "cut short"),
        (lessons.embed_png(png(), SLIDE).replace(b"0.4", b"0.5"), "damaged"),
        (png(lambda info: info.add_itxt("chancelab", "#" * 5_000_000, zip=True)), "1 MB at most"),
        (lessons.embed_svg(SVG, SLIDE)[:300].encode(), "line .*SVG is damaged"),
        (lessons.embed_svg('<!DOCTYPE svg [<!ENTITY a "b">]><svg/>', SLIDE).encode(), "entities"),
        (lessons.embed_svg(SVG, Slide("nonsense")).encode(), "The lesson in .*no puzzle 'nonsense'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "image",
)
def test_an_image_with_no_usable_experiment_says_so(opened, data, message):
    with pytest.raises(InputError, match=message):
        opened(data)
