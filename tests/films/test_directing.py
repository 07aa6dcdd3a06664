"""What the kit gives every film: moving panels, the camera, pointing captions and clear badges."""

from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from films.support import assert_well_laid_out, captions, film_of

import clusterreel as cr
from clusterreel.render.draw.marks import Dots, Rects, Text, flatten
from clusterreel.render.story.caption import Caption, Lit
from clusterreel.words import Phrase, Words

PAIRS = np.random.default_rng(0).normal(size=(90, 2)) + 5 * np.eye(3, 2)[np.arange(90) % 3]


@cache
def blobs():
    return cr.KMeans(**cr.KMeans.flagship.options).record("blobs", n=400)


def shapes(film, frame, kind):
    return [p.shape for p in flatten(film.marks(frame)) if isinstance(p.shape, kind)]


def end_of(film, words):
    return next(span.end - 8 for span in film.timeline.captions if words in span.text)


def test_the_data_opens_at_full_width_and_panels_come_when_needed():
    film = film_of(blobs())

    def panels(words):
        layout = film.layout.slid(film.timeline.at(end_of(film, words)).panels)
        return bool(layout.code), bool(layout.panel), layout.stage == film.style.widest

    assert panels("We want to split") == (False, False, True)
    assert panels("we guess") == (True, False, False)
    assert panels("is the nearest") == (False, False, True)
    assert panels("That is the inertia") == (True, True, False)
    assert panels("The result") == (False, True, False)


@pytest.mark.parametrize("size", [(320, 180), (180, 180)])
def test_frames_in_order_are_those_painted_afresh_and_the_boxes_cover_the_change(size):
    film = film_of(blobs(), size=size, fps=4)
    painter, copy = film.painter(), np.zeros((*size[::-1], 4), np.uint8)
    for index in range(film.frames):
        for left, top, right, bottom in painter.show(index):
            copy[top:bottom, left:right] = painter.pixels[top:bottom, left:right]
        assert (copy == painter.pixels).all(), index
        if index % 7 == 0:
            assert (painter.rgb() == film.frame(index)).all(), index


def test_the_axes_of_a_close_up_are_true():
    run = cr.KMeans(init=PAIRS[:3] + 100).record(PAIRS + 100)
    film = film_of(run)
    frame = end_of(film, "where is their middle")
    shot, texts = film.timeline.shot(frame), shapes(film, frame, Text)
    ticks = [t for t in texts if t.anchor == "middle" and t.text.replace(".", "").isdigit()]
    slope, offset = np.polyfit([t.x for t in ticks], [float(t.text) for t in ticks], 1)
    (lit,) = (d for d in shapes(film, frame, Dots) if len(d.xy) == len(shot.case.subject))
    assert lit.xy[:, 0] * slope + offset == pytest.approx(PAIRS[shot.case.subject, 0] + 100, 1e-5)
    wide = next(d for d in shapes(film, end_of(film, "We want"), Dots) if len(d.xy) == 90)
    assert np.ptp(lit.xy[:, 0]) > 1.3 * np.ptp(wide.xy[shot.case.subject, 0])


def test_a_lit_word_is_coloured_where_it_stands_and_is_plain_text_elsewhere():
    caption = Caption.of(["A {name} <b>", Phrase("kmeans.probe", name=Lit("A", 2))], Words())
    assert caption == "A {name} <b> A is the nearest, so that is where it goes."
    assert caption.lit == ((13, 14, 2),)
    film = film_of(blobs(), cluster_names=["*x*", "<y>", "{z}"])
    frame = end_of(film, "is the nearest")
    cluster = film.timeline.shot(frame).case.joins
    name, rest = (t for t in shapes(film, frame, Text) if t.y > film.layout.caption.y)
    assert (name.text, name.color) == (film.style.name(cluster), film.style.ink(cluster))
    assert rest.color == film.style.theme.ink


def badge_boxes(film, frame):
    return np.array([r.boxes[1] for r in shapes(film, frame, Rects) if len(r.boxes) == 3])


@pytest.mark.parametrize("size", [(1920, 1080), (1080, 1080)])
def test_no_badge_at_rest_hides_a_point(size):
    film = film_of(blobs(), size=size)
    for stop in film.timeline.stops:
        points = next(d for d in shapes(film, stop.frame, Dots) if len(d.xy) == 400)
        boxes = badge_boxes(film, stop.frame)
        apart = np.abs(points.xy[:, None] - boxes[:, :2] - boxes[:, 2:] / 2) - boxes[:, 2:] / 2
        assert len(boxes) == 3
        assert (apart.max(axis=2) > points.radius).all(), stop.step


def test_a_tag_hides_no_point_of_a_full_picture():
    points = np.random.default_rng(0).random((3000, 2)) * (100, 1)
    film = film_of(cr.KMeans(k=2, restarts=1).record(points))
    dots = next(d for d in shapes(film, film.poster, Dots) if len(d.xy) == len(points))
    (pill,) = (r.boxes[0] for r in shapes(film, film.poster, Rects) if r.ring)
    apart = np.abs(dots.xy - (pill.cx, pill.cy)) - (pill.width / 2, pill.height / 2)
    assert (apart.max(axis=1) > dots.radius).all()


def test_badges_never_hop():
    film = film_of(blobs(), fps=15)
    frames = range(film.timeline.stops[0].frame, film.poster)
    places = [badge_boxes(film, frame) for frame in frames]
    moves = [np.abs(a - b).max() if len(a) == len(b) == 3 else np.nan for a, b in pairwise(places)]
    for before, now, after in zip(moves, moves[1:], moves[2:], strict=False):
        assert not now > 20 + 2 * (before + after)


def test_twelve_clusters_have_twelve_colours():
    style = film_of(cr.KMeans(k=12, restarts=1).record("uniform", n=200)).style
    assert len({style.color(cluster) for cluster in range(12)}) == 12


def test_a_short_cut_is_a_whole_story():
    moons = cr.KMeans(k=2).record("moons")
    for run in (blobs(), cr.KMeans(k=3).record(PAIRS[:9]), cr.KMeans(k=3).record(PAIRS), moons):
        told = " ".join(span.text for span in film_of(run, duration=30).timeline.captions)
        for part in ("groups", "uess", "nearest centre", "mean", "no point switches", "result"):
            assert part in told
        assert ("has failed" in told) == (run is moons)


def test_intro_has_no_term_that_it_has_not_shown():
    run = cr.KMeans(k="auto").record(PAIRS, scale="standard")
    full, intro = film_of(run), film_of(run, level="intro")
    for film in (full, intro):
        frames = [span.end - 8 for span in film.timeline.captions]
        seen = " ".join(t.text for frame in frames for t in shapes(film, frame, Text)).lower()
        for term in ("inertia", "silhouette", "k-means++", "standard deviation"):
            assert (term in seen) == (film is full), term
    assert len(captions(intro)) < len(captions(full))


def test_a_users_wording_is_not_undone_by_a_twin(tmp_path):
    (path := tmp_path / "own.toml").write_text('[kmeans]\nmove = "Los!"\n')
    film = film_of(blobs(), text=path, level="intro")
    (passage,) = (p for p in film.story.script.passages if p.caption == "Los!")
    assert not passage.short


class Wordy(cr.Algorithm):
    pseudocode = frozendict(
        {f"phase{i}": f"line{i} " + "goes on and on " * (i % 4) + f"end{i}" for i in range(20)}
    )

    def steps(self, points):
        for i in range(20):
            yield cr.Step(f"phase{i}", labels=(points[:, 0] > i / 9).astype(int))


@pytest.mark.parametrize("size", [(1920, 1080), (1080, 1080)])
def test_long_pseudocode_wraps_and_scrolls_to_the_lit_line(size):
    film = film_of(Wordy().record(PAIRS), size=size)
    for stop in (film.timeline.stops[3], film.timeline.stops[-1]):
        seen = " ".join(text.text for text in shapes(film, stop.frame, Text))
        assert Wordy.pseudocode[f"phase{stop.step}"] in seen
        assert "…" not in seen
    assert_well_laid_out(film)
