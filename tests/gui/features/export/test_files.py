"""What is in exported files."""

import csv
import json
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageSequence
from support.exports import export, picture, premultiplied, runs, subject_of, worst_difference
from support.pictures import pixels

import chancelab
from chancelab import InputError, lessons
from chancelab_gui.features.export import raster
from chancelab_gui.features.export.options import Options
from chancelab_gui.features.export.sheet import Sheet
from chancelab_gui.features.export.writing import saving

TRIALS = 2000


@pytest.fixture
def app(open_window):
    app = open_window("risk", seed=7, attackers=3, defenders=2)
    app.tally.run_to(TRIALS)
    app.player.show(3, 1)
    app.settle()
    return app


def test_bars_sit_on_their_ticks_and_reach_their_shares_in_every_format(app, tmp_path):
    counts = app.lab.experiment.simulate(TRIALS, 7)["margin"].histogram.counts
    shares = [count / TRIALS for count in counts if count]
    for name, width, zoom in [("a.png", 800, 1), ("b.png", 3200, 1), ("c.svg", 800, 2), ("d.pdf", 800, 2)]:
        export(app, "histogram", tmp_path / name, width=width, title="")
        channels = np.moveaxis(picture(tmp_path / name, zoom), 2, 0)[:3].copy()
        coloured, dark = np.ptp(channels, axis=0) > 80, channels.max(axis=0) < 200
        unit = width * zoom // 800
        ground = runs(coloured.sum(axis=1) > 200 * unit)[-1][1]
        bars = runs(coloured[ground - 5 * unit])
        labels = runs(dark[ground + 5 * unit : ground + 21 * unit].any(axis=0), gap=8 * unit)
        labels = [label for label in labels if label[0] > 48 * unit]
        assert len(bars) == len(labels) == len(shares) == 5, name
        assert np.mean(bars, axis=1) == pytest.approx(np.mean(labels, axis=1), abs=1.5 * unit), name

        ticks = runs(dark[:, : 44 * unit].any(axis=1))
        zero, first = np.mean(ticks[-1]), np.mean(ticks[-2])
        assert zero == pytest.approx(ground, abs=1.5 * unit), name
        assert ticks[-1][1] - ticks[-1][0] == pytest.approx(9 * unit, abs=1.5 * unit), name
        pitch = (zero - np.mean(ticks[0])) / (len(ticks) - 1)
        assert zero - first == pytest.approx(pitch, abs=1.5 * unit), name
        tops = [np.argmax(coloured[:, left + 8 * unit]) for left, _ in bars]
        assert [0.05 * (ground - top) / pitch for top in tops] == pytest.approx(shares, abs=0.004), name


@pytest.mark.parametrize("look", ["light", "transparent-dark"])
def test_vector_files_hold_no_bitmap_and_look_like_the_png(app, tmp_path, look):
    app.lab.pin(app.tally.run)
    for view in ("stage", "histogram", "convergence", "results", "explain"):
        if view == "explain":
            app.lab.set_view(tab=view)
            app.settle()
        png, svg, pdf = (export(app, view, tmp_path / f"a.{x}", look=look)[0] for x in ("png", "svg", "pdf"))
        assert "<image" not in svg.read_text(encoding="utf-8")
        with pypdfium2.PdfDocument(pdf.read_bytes()) as document:
            assert not list(document[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
        drawn = [picture(png), picture(svg, 2), picture(pdf, 2)]
        assert [each[2, 2, 3] for each in drawn] == [255 * (look == "light")] * 3
        truth, *others = map(premultiplied, drawn)
        for other in others:
            assert worst_difference(truth, other, block=16) < 30, view


def test_a_large_png_drawn_in_bands_has_no_seams(app, tmp_path):
    options = Options(width=3600, height=1700, look="dark")
    (path,) = export(app, "convergence", tmp_path / "a.png", width=3600, height=1700, look="dark")
    whole = pixels(Sheet(subject_of(app, "convergence").figure, options).image())
    assert np.abs(picture(path) - whole).max() <= 2


def test_a_large_picture_of_the_window_has_no_seams(app, tmp_path):
    app.until(lambda: not app.play.histogram.plot._timer.isActive())
    (path,) = export(app, "window", tmp_path / "a.png", width=3700, look="dark")
    whole = pixels(Sheet(subject_of(app, "window").figure, Options(width=3700, look="dark")).image())
    assert worst_difference(picture(path), whole, block=4) <= 2


def test_a_picture_in_the_other_theme_is_the_window_as_it_looks_in_that_theme(app, tmp_path):
    app.until(lambda: not app.play.histogram.plot._timer.isActive())
    borrowed = picture(export(app, "window", tmp_path / "a.png", width=1440, look="dark")[0])
    app.session.appearance.choose("dark")
    assert (picture(export(app, "window", tmp_path / "a.png", width=1440, look="dark")[0]) == borrowed).all()


def test_images_carry_their_experiment_and_keep_titles_as_text(app, tmp_path):
    app.lab.set_view(measure="rounds", log=True)
    title = '=<b>A & "B"</b> é'
    for name in ("a.png", "a.svg"):
        (path,) = export(app, "stage", tmp_path / name, title=title)
        (slide,) = lessons.open_any(path).slides
        assert (slide.seed, slide.trials, slide.trial, slide.step, slide.title) == (7, TRIALS, 3, 1, title)
        assert slide.experiment() == app.lab.experiment and slide.view == app.lab.view
    tags = list(ElementTree.parse(path).iter())
    assert title in [tag.text for tag in tags if tag.tag.endswith("}text")]
    assert not [tag for tag in tags if tag.tag.endswith("}b")]


def test_a_gif_plays_the_trial_in_true_colours(app, tmp_path):
    (path,) = export(app, "stage", tmp_path / "a.gif", width=400)
    sheet = Sheet(subject_of(app, "stage").figure, Options(".gif", 400))
    timeline = sheet.figure.scene.timeline
    with Image.open(path) as gif:
        assert gif.info["loop"] == 0
        frames = [(np.array(x.convert("RGBA")), x.info["duration"]) for x in ImageSequence.Iterator(gif)]
    starts = np.cumsum([0] + [duration for _, duration in frames])
    seconds = (starts[-1] - raster.FIRST_MS - raster.LAST_MS) / 1000
    assert seconds == pytest.approx(timeline.duration, abs=0.1) and len(frames) > 10 * seconds
    for (frame, _), start in zip(frames, starts, strict=False):
        position = timeline.position((start - raster.FIRST_MS + raster.FRAME_MS) / 1000) if start else 0
        error = np.abs(frame.astype(int) - pixels(sheet.at(position).image()))
        assert error.mean() < 0.3 and error.max() < 48 and not error[0, 0].any()


def test_numbered_steps_each_reopen_at_their_own_step(app, tmp_path):
    files = export(app, "stage", tmp_path / "step.png", frames=True, width=400)
    end = app.player.replay.end
    assert files == sorted(tmp_path.iterdir()) and [x.name for x in files[:2]] == [
        "step-00.png",
        "step-01.png",
    ]
    assert [lessons.open_any(file).slides[0].step for file in files] == [*range(end), None]
    assert len({picture(file).tobytes() for file in files}) == end + 1
    assert (picture(files[1]) == picture(export(app, "stage", tmp_path / "a.png", width=400)[0])).all()


def test_tables_hold_the_tally_and_each_trial(app, tmp_path):
    battle = chancelab.experiment("risk", attackers=3, defenders=2)
    outcomes = [battle.outcome(7, trial) for trial in range(1, TRIALS + 1)]
    with export(app, "trials", tmp_path / "a.csv")[0].open(newline="") as file:
        assert [int(row["margin"]) for row in csv.DictReader(file)] == [x["margin"] for x in outcomes]
    with export(app, "histogram", tmp_path / "b.csv")[0].open(newline="", encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            assert int(row["Trials"]) == sum(x["margin"] == int(row["From"]) for x in outcomes)
    results = json.loads(
        export(app, "results", tmp_path / "c.json", title="Mine")[0].read_text(encoding="utf-8")
    )
    assert results["title"] == "Mine"
    assert results["rows"][0][1] == sum(x["conquered"] for x in outcomes) / TRIALS


@pytest.mark.parametrize(
    ("view", "name", "frames"),
    [
        ("stage", "a.png", True),
        ("stage", "a.gif", False),
        ("window", "a.png", False),
        ("trials", "a.csv", False),
    ],
)
def test_cancelling_leaves_no_file_and_keeps_the_old_one(app, tmp_path, view, name, frames):
    path = tmp_path / name
    path.write_text("old")
    steps = saving(subject_of(app, view), Options(path.suffix, 400, frames=frames), path, app.session.lanes)
    next(share for share in steps if not frames or (share or 0) > 0.5)
    steps.close()
    assert list(tmp_path.iterdir()) == [path] and path.read_text(encoding="utf-8") == "old"
    assert "export" not in app.session.lanes.busy()


def test_a_hidden_answer_stays_hidden(app, tmp_path):
    def words(view):
        (path,) = export(app, view, tmp_path / "a.svg")
        return " ".join(tag.text for tag in ElementTree.parse(path).iter() if tag.tag.endswith("}text"))

    views = ("stage", "histogram", "convergence", "results")
    assert all("%" in words(view) for view in views)
    app.lab.set_hidden(True)
    for view in views:
        assert "%" not in words(view).replace("95% interval", "")
        assert lessons.open_any(tmp_path / "a.svg").slides[0].hidden
    for view in (*views[1:], "trials"):
        with pytest.raises(InputError, match="hidden"):
            export(app, view, tmp_path / "a.csv")
    app.lab.set_view(tab="explain")
    with pytest.raises(StopIteration):
        subject_of(app, "explain")


def test_a_picture_of_the_window_ignores_its_size_and_theme_and_leaves_them_alone(app, tmp_path):
    def shot():
        app.qtbot.wait(1)
        app.until(lambda: app.session.settled and not app.play.histogram.plot._timer.isActive())
        return picture(export(app, "window", tmp_path / "a.png", width=1440, look="dark")[0])

    before = shot()
    app.window.resize(1280, 720)
    app.qtbot.wait(20)
    on_screen = pixels(app.window.grab().toImage())
    after = shot()
    assert after.shape == (900, 1440, 4) and after[..., :3].mean() < 70
    assert (before == after).all()
    assert (pixels(app.window.grab().toImage()) == on_screen).all()
