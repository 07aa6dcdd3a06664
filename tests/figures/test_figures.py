"""Figures, checked as poppler and librsvg read them."""

import re
import subprocess
from dataclasses import dataclass
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from films.support import text_faults
from PIL import Image
from pypdf import PdfReader
from report.support import AWKWARD, awkward_lesson, flagship, without_charts
from sklearn.metrics import adjusted_rand_score

import clusterreel as cr
from clusterreel.algorithms.core import run as running
from clusterreel.output.formats import SUFFIXES
from clusterreel.render.draw import marks
from clusterreel.render.draw.rect import Rect
from clusterreel.render.draw.typeface import typeface
from clusterreel.render.figures.figure import figure_page, named_pages
from clusterreel.render.figures.handout import write_handout
from clusterreel.render.figures.page import Page
from clusterreel.render.figures.settings import FigureSettings
from clusterreel.render.figures.slides import write_steps_pdf
from clusterreel.render.figures.source import Source
from clusterreel.render.figures.svg import svg_bytes

SVG = "{http://www.w3.org/2000/svg}"
RASTERISERS = {
    ".svg": "rsvg-convert --dpi-x 300 --dpi-y 300",
    ".pdf": "pdftoppm -r 300 -png",
}


@pytest.fixture(scope="module")
def film():
    return awkward_lesson().film


def piped(command, content):
    done = subprocess.run(command.split(), input=content, capture_output=True, check=True)
    assert not done.stderr
    return done.stdout


def figure(film, suffix, **settings):
    return SUFFIXES[suffix].encode(figure_page(Source.of(film), FigureSettings(**settings)))


def searched(pdf):
    return " ".join(piped("pdftotext -raw - -", pdf).decode().split())


def rasterised(content, suffix):
    return np.asarray(Image.open(BytesIO(piped(RASTERISERS[suffix], content))).convert("RGB"))


@pytest.mark.parametrize("suffix", RASTERISERS)
@pytest.mark.parametrize("show", ["result", "convergence"])
def test_vectors_look_like_the_pixels(film, suffix, show):
    expected = figure_page(Source.of(film), FigureSettings(show=show)).pixels().astype(int)
    seen = rasterised(figure(film, suffix, show=show), suffix)
    assert expected.shape == (709, 1004, 3)
    assert (expected[0] == 255).all(), "white, though the film is dark"
    ink = (255 - expected).mean()
    assert np.abs(seen[:709, :1004] - expected).mean() < 0.25 * ink


def test_size_and_font_size_are_physical(film):
    settings = {"figure_size": "6x4in", "font_size": 11}
    pdf = figure(film, ".pdf", **settings)
    assert list(PdfReader(BytesIO(pdf)).pages[0].mediabox) == pytest.approx([0, 0, 432, 288])
    root = ElementTree.fromstring(figure(film, ".svg", **settings))
    assert (root.get("width"), root.get("height")) == ("432pt", "288pt")
    png = Image.open(BytesIO(figure(film, ".png", dpi=100, **settings)))
    assert (png.size, png.info["dpi"]) == ((600, 400), pytest.approx((100, 100), abs=0.1))
    page = figure_page(Source.of(film), FigureSettings(**settings))
    sizes = {text.text: text.size * page.unit for text in page.texts()}
    assert sizes["Ύψος рост"] == pytest.approx(11)
    assert min(sizes.values()) > 10


def test_searchable_words_lie_on_their_ink(film):
    pdf = figure(film, ".pdf", show="convergence")
    dark = rasterised(pdf, ".pdf").max(axis=2) < 140
    covered = np.zeros_like(dark)
    words = re.findall("<word ([^>]*)>", piped("pdftotext -bbox - -", pdf).decode())
    for word in words:
        left, top, right, bottom = (round(float(v) * 300 / 72) for v in re.findall('"(.*?)"', word))
        assert dark[top:bottom, left:right].mean() > 0.04
        covered[top - 1 : bottom + 1, left - 1 : right + 1] = True
    assert len(words) > 5
    assert not (dark & ~covered).any()


def test_names_appear_literally(film):
    root = ElementTree.fromstring(figure(film, ".svg"))
    assert root.find(f"{SVG}title").text == AWKWARD
    assert AWKWARD in root.find(f"{SVG}desc").text
    pdf = figure(film, ".pdf")
    assert PdfReader(BytesIO(pdf)).metadata.title == AWKWARD
    assert AWKWARD in searched(pdf)
    assert "Ύψος рост" in searched(pdf)


def test_bytes_repeat_and_hold_no_date_or_version(film):
    for suffix in (".svg", ".pdf", ".png"):
        assert figure(film, suffix) == figure(film, suffix)
    assert not re.search(rb"Date|cairo|/ID", figure(film, ".pdf"))


def test_ids_of_two_figures_do_not_collide(film):
    svgs = [figure(film, ".svg", show=show) for show in ("data", "result")]
    first, second = (set(re.findall(b' id="([^"]+)', svg)) for svg in svgs)
    assert first and not first & second
    assert set(re.findall(rb"url\(#([^)]+)", svgs[0])) <= first


def test_only_a_very_large_cloud_is_an_image(film):
    assert b"<image" not in figure(film, ".svg")
    points = np.random.default_rng(0).random((30_000, 2))
    large = cr.Lesson(cr.KMeans(k=3, restarts=1, max_iter=2).record(points)).film
    pdf = figure(large, ".pdf", dpi=200)
    listed = piped("pdfimages -list -", pdf).decode().splitlines()[2].split()
    assert listed[12:14] == ["200", "200"]
    assert "column 1" in searched(pdf)
    assert len(figure(large, ".svg")) < 2_000_000


def test_the_cells_of_a_heat_map_stay_sharp():
    area, cells = Rect(0, 0, 72, 72), np.array([[[0, 0, 0, 255], [255] * 4]], np.uint8)
    svg = svg_bytes(Page([marks.Image(cells, area)], area, 1, typeface()))
    row = rasterised(svg, ".svg")[150, :, 0]
    assert row[5:145].max() == 0
    assert row[155:295].min() == 255


def test_each_step_of_a_short_run_can_be_shown(film):
    steps = film.run.find("assign", "move")[:-1]  # the last assignment changes nothing
    pictures = {figure(film, ".png", show=f"step:{step}", dpi=50) for step in steps}
    assert len(pictures) == len(steps)


@dataclass(frozen=True)
class Creep(cr.Algorithm):
    """A border that creeps across the points, with labels at only every third step."""

    def steps(self, points):
        ranks = points[:, 0].argsort().argsort()
        for step in range(300):
            yield cr.Step("creep", labels=None if step % 3 else (ranks <= step // 3).astype(int))


def passed_over(film):
    return sorted(set(range(len(film.run.steps))) - {stop.step for stop in film.timeline.stops})


def cluster_of_each_dot(film, step):
    shapes = marks.flatten(figure_page(Source.of(film), FigureSettings(show=f"step:{step}")).marks)
    dots = (p.shape for p in shapes if isinstance(p.shape, marks.Dots))
    points = next(shape for shape in dots if len(shape.xy) == film.run.data.n)
    return np.unique(points.color[points.pick], axis=0, return_inverse=True)[1].ravel()


LONG_RUNS = {
    "gmm": lambda: cr.Lesson(cr.GaussianMixture(k=6, init="random", tol=1e-9).record("uniform")),
    "spectral": lambda: flagship("Spectral"),
    "hierarchical": lambda: cr.Lesson(cr.Hierarchical().record("blobs", n=400)),
}


@pytest.mark.parametrize("name", LONG_RUNS)
def test_a_step_that_the_film_passes_over_has_its_own_picture(name):
    film = LONG_RUNS[name]().film
    steps = [step + offset for step in passed_over(film)[1:2] for offset in (-1, 0, 1)]
    assert len({figure(film, ".png", show=f"step:{step}", dpi=100) for step in steps}) == 3


@pytest.mark.parametrize("algorithm", [cr.KMeans(k=6, init="random", restarts=1), Creep()])
def test_a_step_that_the_film_passes_over_shows_the_labels_of_that_moment(algorithm):
    film = cr.Lesson(algorithm.record("uniform", n=400)).film
    steps = [step for step in passed_over(film) if film.run.steps[step].phase != "seed"]
    assert len(steps) >= 4
    for step in steps[:: len(steps) // 4]:
        labels = [s.labels for s in film.run.steps[: step + 1] if s.labels is not None][-1]
        assert adjusted_rand_score(labels, cluster_of_each_dot(film, step)) == 1


def test_a_step_without_a_picture_names_its_neighbours(monkeypatch):
    monkeypatch.setattr(running, "STATE_BUDGET", 1)
    film = cr.Lesson(Creep().record("uniform", n=400)).film
    step = passed_over(film)[0]
    after = min(stop.step for stop in film.timeline.stops if stop.step > step)
    with pytest.raises(cr.OptionError, match=f"Try step:{step - 1} or step:{after}"):
        figure(film, ".svg", show=f"step:{step}")


@pytest.mark.parametrize(
    "name", ["KMeans", "GaussianMixture", "Spectral", "DBSCAN", "Hierarchical"]
)
def test_long_names_go_in_a_key_below_the_points(name):
    run = flagship(name).film.run
    names = [f"The long name of kind {number}" for number in range(run.result.k)]
    film = cr.Lesson(run, cluster_names=names).film
    pages = {
        key: figure_page(Source.of(film), FigureSettings(show=key)) for key in film.timeline.stills
    }
    for page in pages.values():
        assert not text_faults(page.marks, page.area, film.style.on_paper())
    texts = pages["result"].texts()
    key, picture = texts[-len(names) :], texts[: -len(names)]
    assert [text.text for text in key] == [f"{'ABC'[i]}  {n}" for i, n in enumerate(names)]
    assert min(text.y for text in key) > max(text.y for text in picture)
    assert not any("kind" in text.text for text in picture + pages["data"].texts())


def test_the_hierarchical_data_figure_has_no_empty_dendrogram():
    film = flagship("Hierarchical").film
    for show, has_tree in ("data", False), ("result", True):
        texts = [
            text.text for text in figure_page(Source.of(film), FigureSettings(show=show)).texts()
        ]
        assert ("Dendrogram" in texts) == has_tree


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"show": "reslut"}, "show must be data, start.*Did you mean 'result'"),
        ({"show": "step:9999"}, "show must be from step:0 to step:"),
        ({"show": "step:-1"}, "show must be from step:0"),
        ({"figure_size": "85x60"}, "figure_size must be WIDTHxHEIGHT in mm"),
        ({"figure_size": "0x60mm"}, "figure_size must have sides above 0"),
        (
            {"figure_size": "40x30mm"},
            "too small for text of 8 pt. Try 83x58mm, or a font size of 3.8",
        ),
        ({"figure_size": "85x60mm", "font_size": 20}, "too small for text of 20 pt"),
        ({"figure_size": "1000x1000mm", "dpi": 600}, "dpi gives over"),
    ],
)
def test_bad_settings_name_the_cause_and_the_fix(film, settings, message):
    with pytest.raises(cr.OptionError, match=message):
        figure(film, ".png", **settings)


@pytest.mark.parametrize(("x", "y"), [(60, 50), (-20, 200), (50, 2)])
def test_a_small_figure_is_refused_only_if_its_text_collides(film, monkeypatch, x, y):
    assert figure(film, ".svg", figure_size="60x45mm")
    texts = [marks.Text("word", *at, 24, (0, 0, 0, 1)) for at in [(50, 50), (x, y)]]
    monkeypatch.setattr(film.stage, "draw", lambda *_: texts)
    with pytest.raises(cr.OptionError, match="too small"):
        figure(film, ".svg", figure_size="60x45mm")


def test_the_folder_has_each_chapter_and_convergence_if_there_is_a_chart(film):
    names = {"data", "start", "iterate", "result", "classes", "portraits", "convergence"}
    assert dict(named_pages(film)).keys() == names
    plain = without_charts(awkward_lesson().film)
    assert "convergence" not in dict(named_pages(plain))
    with pytest.raises(cr.OptionError, match="no statistic to chart"):
        figure(plain, ".svg", show="convergence")


def test_the_handout_can_be_searched_with_none_of_the_machines_fonts(film, tmp_path):
    write_handout(film, path := tmp_path / "handout.pdf")
    text = searched(path.read_bytes())
    captions = [span.text for span in film.timeline.captions]
    method = map(film.style.words.say, film.section.method)
    for words in (AWKWARD, "Ύψος рост", "found 3 clusters", *captions, *method):
        assert " ".join(words.split()) in text
    fonts = piped("pdffonts -", path.read_bytes()).decode().splitlines()[2:]
    assert [line.split()[4:7] for line in fonts] == [["yes"] * 3]


def test_the_pdf_of_steps_has_a_page_for_each_step_shown(film, tmp_path):
    write_steps_pdf(film, path := tmp_path / "steps.pdf")
    reader, timeline = PdfReader(path), film.timeline
    frames = {rest.frame for rest in (*timeline.stops, *timeline.pauses, *timeline.stills.values())}
    assert len(timeline.stops) <= len(reader.pages) <= len(frames)
    assert list(reader.pages[0].mediabox) == [0, 0, 960, 540]
    assert [item.title for item in reader.outline] == [span.text for span in timeline.chapters]
    text = searched(path.read_bytes())
    assert AWKWARD in text
    assert all(timeline.at(stop.frame).caption in text for stop in timeline.stops)


def test_the_pdf_of_steps_stops_inside_a_row_of_ckmeans(tmp_path):
    film = flagship("Ckmeans").film
    write_steps_pdf(film, path := tmp_path / "steps.pdf")
    assert len(PdfReader(path).pages) >= len(film.timeline.stops) + len(film.timeline.pauses)
    searched_cells = {pause.shot.trial for pause in film.timeline.pauses} - {None}
    assert searched_cells == set(range(len(film.stage.tables.trials))) != set()
