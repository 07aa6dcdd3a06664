"""The chapter and the report's section on what changed."""

import re
from html import unescape

import numpy as np
import pytest
from films.support import (
    SHAPES,
    assert_fit_for_a_page,
    assert_no_jumps,
    assert_well_laid_out,
    text_faults,
)
from films.test_claims import faults_of
from nights_support import PLACES, names, segments, stored, write_table

import clusterreel as cr
from clusterreel.render.draw.marks import Dots, Text, flatten
from clusterreel.render.report.page import report_html

NAMES = "bargain hunters,<b>regulars,loyal"
TONIGHT = [(12, 0), (8, 16), (-22, 30)]  # the first two have crossed, and the third is another


def eventful(algorithm=None, **options):
    """Four rows move, one segment leaves and another comes."""
    algorithm = algorithm or cr.KMeans(k=3)
    values, segment = segments([(6, 0), (12, 16), (32, 0)])
    stored("then", algorithm, write_table("1.csv", values, names(180)), cluster_names=NAMES)
    ids = [
        f"n{i}" if s == 2 else name
        for i, (name, s) in enumerate(zip(names(180), segment, strict=True))
    ]
    segment[np.flatnonzero(segment == 0)[:4]] = 1
    values = np.array(TONIGHT)[segment] + np.random.default_rng(1).normal(size=(180, 2))
    return cr.Lesson(
        algorithm.record(write_table("2.csv", values, ids)), baseline="then", **options
    )


def frames_of_the_chapter(film):
    spans = [span for span in film.timeline.captions if span.key == "change"]
    return [span.end - 2 for span in spans]


def assert_chapter_is_clean(film):
    for index in frames_of_the_chapter(film):
        assert not text_faults(film.marks(index), film.layout.frame, film.style)


@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize(("size", "theme"), [*zip(SHAPES, ["dark", "light", "dark"], strict=True)])
def test_the_film_is_well_laid_out(size, theme, private):
    film = eventful(size=size, theme=theme, private=private).film
    assert film.timeline.chapters[-1].key == "change"
    (assert_well_laid_out if private else assert_chapter_is_clean)(film)


def test_a_private_film_with_the_chapter_glides_and_fits_a_page():
    film = eventful(private=True).film
    assert_no_jumps(film)
    assert_fit_for_a_page(film)


def test_the_chapter_goes_from_then_to_now():
    film = eventful().film
    first, *_, last = (list(flatten(film.marks(i))) for i in frames_of_the_chapter(film))

    def texts(placed):
        return {p.shape.text for p in placed if isinstance(p.shape, Text)}

    assert {"loyal", "Sizes on night 1", "60"} <= texts(first)
    assert not {"D", "56", "64"} & texts(first)
    assert {"D", "new", "gone", "56", "64", "−4", "+4"} <= texts(last)
    (rings,) = (p.shape for p in last if isinstance(p.shape, Dots) and p.shape.ring)
    assert len(rings.xy) == 4
    assert film.style.slots == (0, 1, 3)


@pytest.mark.parametrize(
    "algorithm",
    [
        cr.KMeans(k=3),
        cr.GaussianMixture(k=3),
        cr.Hierarchical(k=3),
        cr.Spectral(k=3),
        cr.DBSCAN(eps=2.5),
        cr.HDBSCAN(min_cluster_size=20),
    ],
    ids=lambda algorithm: algorithm.name,
)
def test_every_lesson_stays_true_when_its_clusters_are_listed_by_number(algorithm):
    run = eventful(algorithm).run
    assert run.result.centers_or_means[:, 0].round().tolist() == [12, 8, -22]
    assert not list(faults_of(run, set()))


def test_the_report_opens_with_what_changed():
    lesson = eventful(size="320x180")
    page = report_html(lesson.film, "", ["video.mp4"])
    section = re.search(r'<main>\s*<section id="change">(.*?)</section>', page, re.DOTALL)[1]
    assert "<b>regulars" not in page
    rows = [
        unescape(" ".join(re.sub("<[^>]+>", " ", row).split()))
        for row in re.findall(r'<tr><th scope="row">(.*?)</tr>', section)
    ]
    spend = lesson.run.result.centers[0, 0]
    step = spend - lesson.run.result.baseline.centers[0, 0]
    starts = [
        f"bargain hunters 60 56 −4 {spend:.2f}",
        "<b>regulars 60 64 +4",
        "D – 60 new",
        "loyal 60 – gone",
    ]
    assert [row[: len(start) - 1] for row, start in zip(rows, starts, strict=True)] == [
        s[:-1] for s in starts
    ]
    assert f"+{step:.2f}"[:-1] in rows[0]
    assert "<title>4 from bargain hunters to &lt;b&gt;regulars</title>" in section
    assert "bargain hunters: from 60 on night 1 to 56 on night 2" in section


def distances(values):
    return np.linalg.norm(values[:, None] - values, axis=2)


ODD = {
    "nothing tonight": (cr.DBSCAN(eps=2.5), cr.DBSCAN(eps=1e-6), np.asarray, {}),
    "nothing before": (cr.DBSCAN(eps=1e-6), cr.DBSCAN(eps=2.5), np.asarray, {}),
    "nothing ever": (cr.DBSCAN(eps=1e-6), cr.DBSCAN(eps=1e-6), np.asarray, {}),
    "many": (cr.Hierarchical(k=40), cr.Hierarchical(k=45), np.asarray, {}),
    "a line": (cr.Ckmeans(k=2), cr.Ckmeans(k=4), lambda x: x[:, 0], {}),
    "distances": (cr.DBSCAN(eps=2.5), cr.DBSCAN(eps=2.5), distances, {}),
    "directions": (cr.KMeans(k=3), cr.KMeans(k=2), np.asarray, {"metric": "cosine"}),
    "places": (cr.KMeans(k=3), cr.KMeans(k=2), np.asarray, {"metric": "haversine"}),
    "prepared": (
        cr.KMeans(k=2),
        cr.KMeans(k=3),
        lambda x: np.tile(x, 3) ** 2,
        {"log": "all", "pca": 3},
    ),
    "constant": (cr.KMeans(k=1), cr.KMeans(k=1), lambda x: 0 * x + 7, {}),
}


@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize("case", ODD)
def test_odd_nights_can_be_drawn(case, private):
    before, after, shaped, options = ODD[case]
    values = segments(PLACES, 20)[0]
    stored("then", before, cr.load(shaped(values), **options))
    run = after.record(shaped(values + 0.3), **options)
    lesson = cr.Lesson(
        run, baseline="then", private=private and case != "distances", size="320x180"
    )
    assert_chapter_is_clean(lesson.film)
    lesson.film.frame(lesson.film.frames - 1)
    page = report_html(lesson.film, "", ["video.mp4"])
    assert not re.search(r"\bnan\b", re.search('id="change">(.*?)</section>', page, re.DOTALL)[1])
    assert lesson.run.result.to_dict()["drift"]["night"] == 2
