"""Panels, markers, names, real text and TIFF."""

import subprocess
from io import BytesIO
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from figures.support import page_of, run_of, shapes, table, words_on
from films.support import text_faults
from PIL import Image
from pypdf import PdfReader

import clusterreel as cr
from clusterreel.cli import main
from clusterreel.output.formats import SUFFIXES
from clusterreel.render.draw.marks import Dots, Path, Rects, Segments, flatten
from clusterreel.render.figures import markers
from clusterreel.render.figures.subjects import CHARTS
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import Style

KMEANS, WARD = cr.KMeans(k=3), cr.Hierarchical(k=3)
FOUR = "result,silhouette,sizes,profile"
LONG_NAMES = ['Office <b>&"x"', "Ύψος рост (a\\b)", "The third and much the longest of the names"]


def piped(command, content):
    done = subprocess.run(command.split(), input=content, capture_output=True, check=True)
    assert not done.stderr
    return done.stdout


def faults(page, run):
    return text_faults(page.marks, page.area, Style.of(run, FilmSettings()).on_paper())


def millimetres(page):
    return [round(side * 25.4 / 72) for side in page.points]


def awkward_runs():
    rng = np.random.default_rng(0)
    wide = {f"a rather long name for column {i}": rng.normal(size=60) * 10.0**i for i in range(9)}
    kinds = [f"the known class with the number {i % 14}" for i in range(60)]
    return {
        "named": lambda: run_of(WARD, names="name", truth="kind"),
        "many": lambda: cr.Hierarchical(k=30).record(rng.normal(size=(300, 3)), truth=kinds * 5),
        "wide": lambda: cr.KMeans(k=12).record(wide, scale="standard", truth=kinds),
        "very wide": lambda: cr.KMeans(k=2).record(rng.normal(size=(12, 300))),
        "noise": lambda: cr.DBSCAN(eps=0.07).record("moons"),
        "equal": lambda: cr.Hierarchical(k=1).record(np.ones((6, 2))),
        "two": lambda: cr.Hierarchical(k=2).record([[1e9, 0], [1e9 + 1, 0]], truth=[1, 1]),
        "line": lambda: cr.Ckmeans(k=3).record("skewed"),
    }


@pytest.mark.parametrize("name", awkward_runs())
def test_every_chart_that_is_offered_is_legible(name):
    run, drawn = awkward_runs()[name](), []
    for show in CHARTS:
        try:
            page = page_of(run, show)
        except cr.OptionError as error:
            assert f"is {show}, but" in str(error)
            continue
        assert not faults(page, run), show
        assert millimetres(page)[0] == 85 and millimetres(page)[1] <= 240
        drawn.append(show)
    assert len(drawn) >= 3
    assert not faults(page_of(run, ",".join(drawn)), run)


@pytest.mark.parametrize("show", CHARTS)
def test_each_chart_fits_a_column_and_quotes_no_name_unasked(show):
    run = run_of(WARD, truth="kind")
    page = page_of(run, show, {"cluster_names": LONG_NAMES}, figure_size="85x60mm")
    assert not faults(page, run)
    assert not any("Secret" in text for text in words_on(page))
    assert show == "choose-k" or any(LONG_NAMES[0] in text for text in words_on(page))


def test_panels_are_lettered_and_aligned_over_one_key():
    run = run_of(KMEANS)
    page = page_of(run, FOUR, {"cluster_names": LONG_NAMES}, figure_size="175x120mm")
    assert not faults(page, run)
    a, b, c, d = (text for text in page.texts() if text.text in tuple("abcd"))
    assert (a.y, c.y, a.x, b.x) == (b.y, d.y, c.x, d.x) and a.x < b.x and a.y < c.y
    assert [sum(name in text for text in words_on(page)) for name in LONG_NAMES] == [1, 1, 1]
    frame = next(rects.boxes[0] for rects in shapes(page, Rects) if rects.ring)
    level = (p.points for p in shapes(page, Path) if p.width == 1.5 and len(p.points) == 2)
    axes = [(x, y) for (x, y), (right, end) in level if y == end and right > x + 400]
    silhouette, sizes = axes
    assert silhouette[1] == pytest.approx(frame.bottom, abs=0.5)
    assert sizes[0] == pytest.approx(frame.x, abs=0.5)


def test_panels_default_to_the_width_of_a_page():
    assert millimetres(page_of(run_of(KMEANS), "sizes, silhouette"))[0] == 175


@pytest.mark.parametrize(
    ("show", "settings", "message"),
    [
        ("sizes,sizes", {}, "lists 'sizes' twice"),
        ("sizes,", {}, "not ''"),
        ("sizes,heat-map", {}, "Did you mean 'heatmap'"),
        (FOUR, {"figure_size": "85x60mm"}, r"too small for text of 8 pt. Try 175x1\d\dmm"),
        ("dendrogram", {"figure_size": "85x60mm"}, r"too small to name 34 rows.*Try 85x1\d\dmm"),
    ],
)
def test_a_bad_list_or_size_names_the_fix(show, settings, message):
    with pytest.raises(cr.OptionError, match=message):
        page_of(run_of(WARD, names="name"), show, **settings)


@pytest.mark.parametrize("show", ["dendrogram", "heatmap"])
def test_a_highlighted_row_is_named_among_thousands(show):
    run = cr.Hierarchical(k=3).record("blobs", n=6000)
    texts = words_on(page_of(run, show, {"highlight": [1234]}))
    assert [text for text in texts if text.startswith("row")] == ["row 1,234"]


def test_names_and_badges_cover_no_point_and_no_text():
    run = run_of(KMEANS, names="name")
    page = page_of(run, "result", {"highlight": ["Secret 3"]}, figure_size="130x100mm")
    assert not faults(page, run)
    points = next(dots for dots in shapes(page, Dots) if len(dots.xy) == run.data.n)
    tags = [t for t in page.texts() if t.text.startswith("Secret") or t.text in tuple("ABC")]
    assert len({text.text for text in tags}) == len(tags) > 25
    leaders = [s for s in shapes(page, Segments) if len(s.start) == 1]
    for text in tags:
        box = page.typeface.bounds(text)
        apart = np.hypot(*(points.xy - np.clip(points.xy, box[:2], (box.right, box.bottom))).T)
        assert apart.min() > points.radius
        if len(text.text) > 1:
            row = table()["name"].index(text.text)
            is_tied = any(np.hypot(*(s.start[0] - points.xy[row])) < 20 for s in leaders)
            assert apart.argmin() == row or is_tied


def test_a_projections_axes_give_their_share_of_variance():
    run = run_of(KMEANS)
    variances = np.linalg.eigvalsh(np.corrcoef(run.data.values.T))[::-1] / 4
    axes = [text for text in words_on(page_of(run, "result")) if text.startswith("PC ")]
    assert [text[text.index("(") :] for text in axes] == [
        f"({share:.0%} of variance)" for share in variances[:2]
    ]


def marker_places(page):
    """The middles of the filled dots, the open triangles and the stars."""
    dots = [d.xy for d in shapes(page, Dots) if not d.ring and np.max(d.radius) < 9]
    triangles = [
        p.points.mean(axis=0) for p in shapes(page, Path) if len(p.points) == 3 and p.closed
    ]
    middles = [(s.start + s.end) / 2 for s in shapes(page, Segments) if len(s.start) % 3 == 0]
    stars = [at[::3] for at in middles if np.allclose(at[::3], at[1::3], atol=0.01)]
    return np.vstack(dots), np.array(triangles), np.vstack(stars)


@pytest.mark.parametrize("algorithm", [KMEANS, WARD, cr.GaussianMixture(k=3), cr.Spectral(k=3)])
@pytest.mark.parametrize("palette", [None, ["#000000"]])
def test_each_point_has_its_clusters_marker_even_in_black(algorithm, palette):
    run, film = run_of(algorithm), {"palette": palette}
    page = page_of(run, "result", film, markers=True)
    stage = cr.Lesson(run, **film).film
    plot = next(p.clip for p in flatten(page.marks) if p.clip and isinstance(p.shape, Dots))
    xy = stage.stage.analysis.view.xy
    found = marker_places(page)
    inside = [at[((at > plot[:2]) & (at < (plot.right, plot.bottom))).all(axis=1)] for at in found]
    for cluster in (1, 2):
        own = xy[run.result.clusters == cluster]
        assert len(inside[cluster]) == len(own)
        assert np.corrcoef(inside[cluster][:, 0], own[:, 0])[0, 1] > 0.999
    assert {"Cluster A", "Cluster B", "Cluster C"} <= set(words_on(page))


@pytest.mark.parametrize("as_vectors", [True, False])
def test_no_two_markers_look_alike(as_vectors):
    page, pictures = page_of(run_of(KMEANS), "sizes", dpi=150), []
    dot = Dots(
        np.array([[30.0, 30.0]]), np.array([20.0]), np.array([[0, 0, 0, 1.0]]), np.array([0])
    )
    for marker in markers.MARKERS:
        marks = list(markers._drawn(marker, dot, as_vectors))
        pictures.append(
            type(page)(marks, page.area, 0.5, page.typeface, 144).pixels()[:60, :60, 0] < 128
        )
    assert all((a ^ b).sum() > 0.2 * (a | b).sum() for a, b in combinations(pictures, 2))


@pytest.fixture(scope="module")
def plain_and_editable():
    run, film = run_of(KMEANS), {"cluster_names": LONG_NAMES}
    return [page_of(run, "result,sizes", film, editable=is_on, dpi=200) for is_on in (False, True)]


def test_an_editable_pdf_has_real_text_that_looks_the_same(plain_and_editable):
    plain, editable = (SUFFIXES[".pdf"].encode(page) for page in plain_and_editable)
    fonts = [line.split() for line in piped("pdffonts -", editable).decode().splitlines()[2:]]
    assert sorted(font[0][7:] for font in fonts) == ["Inter-Bold", "Inter-Regular"]
    assert all(font[4:7] == ["yes"] * 3 for font in fonts)
    assert b"3 Tr" not in PdfReader(BytesIO(editable)).pages[0].get_contents().get_data()
    text = "".join(piped("pdftotext -raw - -", editable).decode().split())
    assert all("".join(line.split()) in text for line in words_on(plain_and_editable[1]))
    one, other = (
        np.asarray(Image.open(BytesIO(piped("pdftoppm -r 600 -gray", pdf)))) < 128
        for pdf in (plain, editable)
    )
    key = slice(-120, None)
    assert one[key].sum() > 10_000 and (one ^ other)[key].sum() < 0.3 * one[key].sum()
    assert editable == SUFFIXES[".pdf"].encode(plain_and_editable[1])


def test_an_editable_svg_has_a_text_element_for_each_line(plain_and_editable):
    page = plain_and_editable[1]
    plain, editable = (SUFFIXES[".svg"].encode(each) for each in plain_and_editable)
    texts = list(ElementTree.fromstring(editable).iter("{http://www.w3.org/2000/svg}text"))
    assert [text.text for text in texts] == words_on(page)
    assert b"<text" not in plain and len(editable) < len(plain) / 2
    seen = np.asarray(Image.open(BytesIO(piped("rsvg-convert -d 200 -p 200", editable))))[..., :3]
    for text in page.texts():
        box = page.typeface.bounds(text)
        left, top, right, bottom = (
            round(v * page.pixel_scale) for v in (*box[:2], box.right, box.bottom)
        )
        assert np.ptp(seen[top:bottom, left:right].mean(axis=2)) > 40, text


def test_a_tiff_has_the_pixels_and_their_dpi_and_the_same_bytes(tmp_path):
    command = [
        "figure",
        "kmeans",
        "blobs",
        "-k",
        "3",
        "--show",
        "sizes",
        "--dpi",
        "600",
        "-q",
        "-o",
    ]
    for name in ("a.tiff", "b.tif", "c.png"):
        assert main([*command, str(tmp_path / name)]) == 0
    with Image.open(tmp_path / "a.tiff") as tiff, Image.open(tmp_path / "c.png") as png:
        assert (tiff.format, tiff.size, tiff.info["dpi"]) == ("TIFF", (2008, 1417), (600, 600))
        assert np.array_equal(tiff, png.convert("RGB"))
    assert (tmp_path / "a.tiff").read_bytes() == (tmp_path / "b.tif").read_bytes()


@pytest.mark.parametrize("size", [None, "175x120mm"])
def test_a_heat_map_in_a_panel_keeps_its_columns_names(size):
    run = cr.KMeans(k=3).record(np.random.default_rng(0).normal(size=(90, 13)))
    page = page_of(run, "result,choose-k,heatmap,stability", figure_size=size)
    assert {f"column {i}" for i in range(1, 14)} <= set(words_on(page))


def test_markers_bury_no_cluster_of_a_large_cloud():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(40_000, 3)) + np.outer(rng.integers(2, size=40_000), [0, 0, 9])
    page = page_of(cr.KMeans(k=2).record(points), "result", {"plot_columns": (1, 2)}, markers=True)
    red, _, blue = page.pixels()[200:400, 450:650].astype(int).reshape(-1, 3).T
    assert min((red > blue + 60).mean(), (blue > red + 60).mean()) > 0.15


def test_an_axis_option_is_refused_when_only_charts_are_shown(tmp_path, capsys):
    command = f"figure kmeans blobs --xlabel x -o {tmp_path / 'a.svg'} --show".split()
    assert main([*command, "sizes,silhouette"]) == 2
    assert "--xlabel is for the plot of the data" in capsys.readouterr().err
    assert main([*command, "sizes,result"]) == 0
