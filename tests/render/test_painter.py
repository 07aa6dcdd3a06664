import pickle

import cairo
import cloudpickle
import numpy as np
import pytest
from films.support import film_of

import clusterreel as cr
from clusterreel.render.draw.color import BLACK, WHITE
from clusterreel.render.draw.marks import Dots, Group, Segments, Text
from clusterreel.render.draw.painter import Painter, PixelPainter
from clusterreel.render.draw.rect import Rect
from clusterreel.render.draw.typeface import typeface
from clusterreel.render.parts.plot import Plot
from clusterreel.render.parts.voronoi import regions

RNG = np.random.default_rng(0)
XY, ENDS = RNG.uniform(-10, 110, (2, 25, 2))
COLORS = RNG.uniform(0.3, 1, (25, 4))


def by_kernel(marks):
    painter = PixelPainter(200, 200, 2, typeface())
    painter.clear(BLACK)
    painter.paint(marks)
    return painter.pixels.astype(int)


def by_cairo(marks):
    surface = cairo.ImageSurface(cairo.FORMAT_ARGB32, 200, 200)
    cairo.Context(surface).paint()
    Painter(surface, Rect(0, 0, 100, 100), 2, typeface()).paint(marks)
    return np.frombuffer(surface.get_data(), np.uint8).reshape(200, 200, 4).astype(int)


@pytest.mark.parametrize(
    "mark",
    [
        Dots(XY, 4, COLORS),
        Dots(XY, RNG.uniform(1, 6, 25), COLORS[:3], np.arange(25) % 3, ring=1.5),
        Segments(XY, ENDS, 1.5, COLORS),
        Segments(np.array([[5.0, 20], [50, -1e9]]), np.array([[95.0, 20], [50, 90]]), 3, WHITE),
        Group([Dots(XY, 9, WHITE)], 0.5, Rect(20, 20, 50, 50)),
        Text("Σ fit", 50, 50, 30, WHITE, "middle"),
        Text("Σ fit", 50, 50, 30, WHITE, "middle", upright=False),
    ],
)
def test_pixels_match_what_cairo_draws(mark):
    fast = by_kernel([mark])
    if isinstance(mark, Segments):  # cairo's own coordinates end at eight million
        mark = mark._replace(start=np.maximum(mark.start, -1000))
    exact = by_cairo([mark])
    assert exact[..., :3].mean() > 2
    assert np.abs(fast - exact).mean() < 0.4
    assert np.abs(fast - exact).max() < 48


def test_a_colour_row_out_of_range_is_caught_before_the_kernel():
    with pytest.raises(ValueError, match="colour row"):
        by_kernel([Dots(XY, 3, COLORS[:3], np.arange(25))])


def test_a_frame_is_the_same_whatever_came_before_and_in_a_worker():
    film = film_of(cr.KMeans().record("blobs", n=200), size=(384, 216), duration=8)
    sent = pickle.loads(cloudpickle.dumps(film))
    painter, held = sent.painter(), 0
    assert not hasattr(sent, "run")
    for index in [*range(film.frames), 40, 3]:
        before = painter.pixels.copy()
        boxes = painter.show(index)
        held += not boxes
        for left, top, right, bottom in boxes:
            before[top:bottom, left:right] = painter.pixels[top:bottom, left:right]
        assert np.array_equal(before, painter.pixels), f"frame {index} changed outside its boxes"
        if index % 10 in (0, 3):
            assert np.array_equal(painter.rgb(), film.frame(index)), f"frame {index}"
    assert held > 5


def test_each_point_lies_in_the_region_of_its_nearest_centre():
    run = cr.KMeans(k=12).record(np.random.default_rng(0).normal(size=(300, 2)) * (30, 1))
    film = film_of(run)
    plot = Plot(film.stage.analysis.view, Rect(0, 0, 900, 600), film.style)
    context = cairo.Context(cairo.ImageSurface(cairo.FORMAT_A8, 0, 0))
    for cluster, polygon in enumerate(regions(plot.view.project(run.result.centers), plot)):
        context.new_path()
        for corner in polygon:
            context.line_to(*corner)
        inside = [context.in_fill(*point) for point in plot.xy.tolist()]
        assert inside == (run.result.labels == cluster).tolist()
