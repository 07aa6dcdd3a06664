"""Rows that are drawn as themselves."""

import base64
import io
import pickle
import re
from functools import cache

import numpy as np
import pytest
from films.claiming import case_of, sentences
from films.formed import HOURS, YEARS, daily, digits, photograph, picture_run, yearly
from films.support import (
    SHAPES,
    assert_fit_for_a_page,
    assert_no_jumps,
    assert_well_laid_out,
    film_of,
    said,
)
from PIL import Image as Pillow

import clusterreel as cr
from clusterreel.errors import OptionError
from clusterreel.render.draw.marks import Image, Path, Text, flatten
from clusterreel.render.report.page import report_html

PIXELS = photograph(60, 90)
TABLE = dict(zip(YEARS, yearly().T, strict=True)) | {"who": [f"n{row}x" for row in range(60)]}
RUNS = {
    "photo": lambda: picture_run(cr.KMeans(k=5), PIXELS),
    "tall photo, many colours": lambda: picture_run(cr.KMeans(k=40), photograph(50, 20)),
    "grey photo": lambda: picture_run(cr.KMeans(k=3), PIXELS[..., 0]),
    "one pixel": lambda: picture_run(cr.KMeans(k=1), PIXELS[:1, :1]),
    "mixture of pixels": lambda: picture_run(cr.GaussianMixture(k=3), photograph(20, 30)),
    "glyphs": lambda: cr.KMeans(k=10).record(
        digits(300).data, glyphs="8x8", truth=digits(300).target
    ),
    "many glyphs": lambda: cr.KMeans(k=30).record(digits(200).data, glyphs="16x4"),
    "tree of glyphs": lambda: cr.Hierarchical(k=3).record(digits(60).data, glyphs="8x8"),
    "curves": lambda: cr.KMeans(k=3).record(TABLE, names="who"),
    "few curves": lambda: cr.KMeans(k=2).record(dict(zip(HOURS, daily()[:8].T, strict=True))),
    "many curves": lambda: cr.KMeans(k=14).record(TABLE, scale="standard"),
}


@cache
def run_of(name):
    return RUNS[name]()


def shapes(film, still, kind):
    marks = film.marks(film.timeline.stills[still].frame)
    return [placed.shape for placed in flatten(marks) if isinstance(placed.shape, kind)]


@pytest.mark.parametrize("name", RUNS)
def test_every_frame_and_figure_is_legible(name):
    turn = [*RUNS].index(name)
    for size in {SHAPES[0], SHAPES[1 + turn % 2]}:
        film = film_of(run_of(name), size=size, theme=("dark", "light")[turn % 2])
        assert_well_laid_out(film)
    assert_fit_for_a_page(film)


@pytest.mark.parametrize("name", ["photo", "glyphs", "curves"])
def test_nothing_jumps(name):
    assert_no_jumps(film_of(run_of(name), fps=30))


@pytest.mark.parametrize("name", ["photo", "grey photo", "mixture of pixels"])
def test_the_ending_has_the_original_beside_each_pixel_in_its_clusters_colour(name):
    result = (film := film_of(run_of(name))).run.result
    original, repainted = (image.pixels for image in shapes(film, "portraits", Image))
    assert (original[..., :3].reshape(-1, 3) == result.data.values).all()
    assert (repainted[..., :3].reshape(-1, 3) == result.centers.round()[result.clusters]).all()
    assert said(film, "pixels")


def test_the_picture_is_repainted_at_each_step_in_that_steps_centres():
    film = film_of(run := run_of("photo"))
    stops = [stop for stop in film.timeline.stops if stop.shot.painted == 1 and stop.step >= 0]
    assert len({stop.step for stop in stops}) > 3
    for stop in stops:
        if stop.shot.scene.is_integer() and not (stop.shot.closing or stop.shot.case):
            step = run.steps[stop.step]
            labels = run.steps[stop.step - (step.labels is None)].labels
            marks = flatten(film.stage.show(stop.shot, film.layout.stage, film.style))
            (image,) = [placed.shape for placed in marks if isinstance(placed.shape, Image)]
            assert np.abs(image.pixels[..., :3].reshape(-1, 3) - step.centers[labels]).max() <= 0.5


def test_transparent_pixels_stay_transparent():
    alpha = np.where(np.arange(90) < 30, 0, 255) * np.ones((60, 1))
    film = film_of(picture_run(cr.KMeans(k=3), np.dstack([PIXELS, alpha])))
    original, repainted = (image.pixels for image in shapes(film, "portraits", Image))
    assert (repainted[..., 3] == alpha).all()
    assert (original[:, 30:, :3] == PIXELS[:, 30:]).all()


def test_a_large_picture_is_drawn_from_a_sample_and_counted_in_full():
    run = picture_run(cr.KMeans(k=3, restarts=1), photograph(60, 9600))
    film = film_of(run)
    assert len(pickle.dumps(film)) < run.data.values.nbytes / 10  # what goes to the workers
    assert any("a sample of 6,000 pixels" in text.text for text in shapes(film, "result", Text))
    (ask,) = [s for s, *_ in sentences(film) if s.key == "kmeans.mean.ask"]
    first = run.result.numbering[run.steps[run.find("assign")[0]].labels]
    own = run.data.values[first == ask.values["name"].cluster]
    case = case_of(type("Told", (), {"film": film, "key": ask.key}))
    assert ask.values["count"] == len(own) > len(case.subject)
    assert case.measures[0].text.startswith(f"{own[:, 0].sum():,.0f} ÷ {len(own):,}")


def test_a_pixel_cannot_be_highlighted():
    with pytest.raises(OptionError, match="picture"):
        film_of(run_of("photo"), highlight="1")


def test_a_portrait_is_the_mean_image_and_the_members_nearest_to_it():
    film = film_of(run := run_of("tree of glyphs"))
    own = run.data.values[run.result.clusters == 0]
    nearest = own[((own - own.mean(axis=0)) ** 2).sum(axis=1).argmin()]
    cards = [image for image in shapes(film, "portraits", Image) if image.rect.x > 800]
    for image, values in zip(cards, (own.mean(axis=0), nearest), strict=False):
        assert np.corrcoef(image.pixels[..., 2].ravel(), values)[0, 1] > 0.999
    assert len(cards) >= 9


def test_the_sample_of_images_is_counted_and_none_hides_another():
    film = film_of(run_of("glyphs"))
    boxes = [image.rect for image in shapes(film, "data", Image)]
    assert any(f"a sample of {len(boxes)} " in text.text for text in shapes(film, "data", Text))
    assert len(boxes) > 30
    assert min(box.width for box in boxes) >= 32
    assert not any(all(a.overlap(b)[2:]) for i, a in enumerate(boxes) for b in boxes[:i])


@pytest.mark.parametrize("still", ["result", "portraits"])
def test_the_bold_curves_are_the_clusters_means(still):
    film = film_of(run := run_of("curves"))
    for cluster, center in enumerate(run.result.centers):
        (curve,) = [p for p in shapes(film, still, Path) if p.stroke == film.style.color(cluster)]
        assert np.corrcoef(curve.points[:, 1], center)[0, 1] == pytest.approx(-1)


def test_curves_are_described_as_curves():
    described = {profile["description"] for profile in run_of("curves").result.profiles}
    high = yearly()[::3].mean(axis=0)
    assert f"high values throughout and a rise from {high[0]:.3g} to {high[-1]:.3g}" in described
    assert sum("a fall from" in text for text in described) == 1


@pytest.mark.parametrize("name", ["photo", "glyphs", "curves"])
def test_the_report_has_the_picture(name):
    page = report_html(film_of(run_of(name)), "clusterreel", ["video.mp4"])
    (source,) = re.findall(r'id="portraits".*?<img src="data:image/webp;base64,(.*?)"', page, re.S)
    assert Pillow.open(io.BytesIO(base64.b64decode(source))).width >= 1000


@pytest.mark.parametrize("name", ["photo", "glyphs", "curves"])
def test_no_row_is_drawn_as_itself_in_private(name):
    film = cr.Lesson(run_of(name), private=True).film
    assert film.run.data.form is None
    assert "forms." not in " ".join(sentence.key for sentence, *_ in sentences(film))
    assert 'id="portraits"' not in report_html(film, "clusterreel", ["video.mp4"])


@pytest.mark.parametrize("k", [4, "auto"])
def test_a_large_pictures_start_is_found_on_a_sample_and_run_on_all(k, monkeypatch):
    options = {"k": k, "k_range": (2, 4)} if k == "auto" else {"k": k}
    whole = picture_run(cr.KMeans(**options), PIXELS).result
    monkeypatch.setattr("clusterreel.algorithms.kmeans.solver._TRIAL_PIXELS", 1000)
    result = picture_run(cr.KMeans(**options), PIXELS).result
    assert any("sample of 1,000 pixels" in note for note in result.notes)
    squares = ((result.data.values[:, None] - result.centers) ** 2).sum(axis=2)
    assert (squares.argmin(axis=1) == result.clusters).all()
    assert result.objective == pytest.approx(whole.objective, rel=0.02)
