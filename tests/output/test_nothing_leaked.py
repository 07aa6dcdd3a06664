"""Marker cells are planted in a table, and searched for in all that is meant for publishing."""

import html
import json
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from films.support import captions, key_frames
from project_support import OUT, build, write_project

import clusterreel as cr
from clusterreel.algorithms.topics.choose_k import ChooseK
from clusterreel.algorithms.topics.density import Density
from clusterreel.algorithms.topics.failure import Failure
from clusterreel.algorithms.topics.linkage import Linkage
from clusterreel.algorithms.topics.scaling import Scaling
from clusterreel.algorithms.topics.starts import Starts
from clusterreel.render.charts.diagram import Unfit
from clusterreel.render.draw.marks import Text, flatten
from clusterreel.render.draw.rect import Rect
from clusterreel.render.figures.handout import _Handout
from clusterreel.render.figures.subjects import CHARTS
from clusterreel.render.paper.files import latex_files
from clusterreel.render.paper.tables import sheets_of
from clusterreel.render.report.page import report_html

# One row far from all, a pair, and the ends of a large group. Each is searched for to three digits.
ALONE, PAIR, ENDS = (87654.3, 76543.2), (43217.8, 45873.6), (1739.4, 6283.7)
CODE = "-99999"
WORDS = "zebra"
ALGORITHMS = {
    "kmeans": cr.KMeans(k=3),
    "ckmeans": cr.Ckmeans(k=3),
    "spectral": cr.Spectral(k=3, neighbors=2),
    "gmm": cr.GaussianMixture(k=3),
    "hierarchical": cr.Hierarchical(k=3),
    "dbscan": cr.DBSCAN(eps=9000, min_samples=1),
    "hdbscan": cr.HDBSCAN(min_cluster_size=2),
    "compare": None,
    "scaling": Scaling(k=3),
    "choose-k": ChooseK(k_range=(1, 4)),
    "density": Density(min_cluster_size=2),
    "failure": Failure(k=3),
    "starts": Starts(k=3, restarts=6),
    "linkage": Linkage(k=3),
}


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    xs = [*ENDS, *rng.uniform(2000, 6000, 22).round(1), *PAIR, ALONE[0]]
    ys = [*rng.uniform(2000, 6000, 26).round(1), ALONE[1]]
    kinds = ["common"] * 26 + [f"{WORDS} kind"]
    rows = [
        f"{WORDS}{i},{x},{y},{c}" for i, (x, y, c) in enumerate(zip(xs, ys, kinds, strict=True))
    ]
    gaps = [f"{WORDS} gap {i},{CODE},3000,common" for i in range(2)]
    Path("table.csv").write_text("\n".join(["name,x,y,kind", *rows, *gaps]))


def lesson_of(name, **options):
    options |= {"truth": "kind", "columns": "x" if name == "ckmeans" else "x,y"}
    if name == "compare":
        run = cr.compare("kmeans,gmm,hierarchical", "table.csv", k=3, **options)
    else:
        run = ALGORITHMS[name].record("table.csv", **options)
    return cr.Lesson(run, size=(1920, 1080), fps=2)


def published(film):
    """The text of the report, the captions, the film, its figures, the handout and the tables."""
    page = report_html(film, "", ["video.mp4"])
    page = re.sub(r"<(script|style)>.*?</\1>|data:[^\"]*", " ", page, flags=re.DOTALL)
    labels = re.findall(r'(?:alt|aria-label|content|title)="([^"]*)"', page)
    pictures = [film.marks(index) for index in key_frames(film)]
    paper = film.style.on_paper()
    pictures += [
        film.stage.show(still.shot, Rect(0, 0, 1400, 980), paper)
        for still in film.timeline.stills.values()
    ]
    for chart in () if film.run.lesson == "compare" else CHARTS.values():
        with suppress(Unfit):
            pictures.append(chart().of(film.run, paper).draw(Rect(0, 0, 1400, 980), paper).marks)
    pictures += [page.marks for page in _Handout(film).pages()]
    drawn = [shape.text for p in pictures for shape, *_ in flatten(p) if isinstance(shape, Text)]
    sheets = sheets_of(film.run, film.style.words)
    drawn += [str(cell) for sheet in sheets.values() for row in sheet.rows for cell in row]
    drawn += latex_files(film.run, sheets, film.style.words).values()
    return [html.unescape(re.sub("<[^>]*>", " ", page)), *labels, *captions(film), *drawn]


def leaks(texts):
    """The places that have a marker, whole or rounded to no fewer than three digits."""
    markers = (*ALONE, *PAIR, *ENDS, -int(CODE))
    forms = {float(f"{marker:.{digits}g}") for marker in markers for digits in range(3, 7)}
    forms -= {1e5}  # a tick
    found = []
    for text in dict.fromkeys(texts):
        for match in re.finditer(rf"{WORDS}|(\d[\d,]*(?:\.\d+)?)(k?)", text):
            number = match[1] and float(match[1].replace(",", "") + "e3" * bool(match[2]))
            if number is None or number in forms:
                found.append(text[max(match.start() - 40, 0) : match.end() + 20])
    return found


@pytest.mark.parametrize("name", ALGORITHMS)
def test_no_marker_is_published(name):
    assert not leaks(published(lesson_of(name).film))


@pytest.mark.parametrize("name", ["kmeans", "ckmeans"])
def test_names_ask_for_the_rows_to_be_shown(name):
    found = leaks(published(lesson_of(name, names="name").film))
    assert any("87,654" in text for text in found)


@pytest.mark.parametrize("name", ["gmm", "ckmeans"])
def test_a_pair_has_no_spread_that_would_give_both_values(name):
    film = lesson_of(name).film
    (row,) = (row for row in film.section.tables[0].rows if row[0] == "B")
    assert film.run.result.sizes[1] == 2 and row[-1] == "–"


def test_a_range_that_is_a_cell_is_not_in_the_notes():
    values = np.column_stack([[0, 1, 2, ALONE[0]], [0, 1, 2, 3]])
    (note,) = (note for note in cr.KMeans(k=2).fit(values).notes if "swamps" in note)
    assert not leaks([note])


def test_the_names_of_a_distance_matrix_are_its_rows():
    places = np.array([0, 1, 3, 10, 12, 15])
    names = [f"{WORDS}{i}" for i in range(6)]
    rows = [",".join([n, *map(str, abs(places - p))]) for n, p in zip(names, places, strict=True)]
    Path("matrix.csv").write_text("\n".join([",".join(["", *names]), *rows]))
    run = cr.Hierarchical(k=2, linkage="average").record("matrix.csv")
    assert run.data.is_matrix and not leaks(published(cr.Lesson(run, fps=2).film))


def test_rows_given_as_a_start_stay_out_of_the_command():
    values = np.array([ALONE, PAIR, ENDS, (1, 2), (3, 4)])
    run = cr.KMeans(init=values[:2]).record(values)
    cr.Lesson(run, size=(320, 180), fps=1, duration=1).save("lesson", formats=["html"], jobs=1)
    (command,) = re.findall("<code>(.*)</code>", Path("lesson/report.html").read_text())
    assert "--init CENTRES" in command and not leaks([command])


FAILING = {
    "negative": ("x,y\n-87654.3,1\n2,3\n4,5", 'log = "x"'),
    "huge": ("x,y\n8.77e300,1\n2,3\n4,5", ""),
    "ragged": (f"x,y\n1,2\n3,4\n{WORDS},87654.3,5,6\n7,8", ""),
    "weight": ("x,w\n1,-87654.3\n2,3\n4,5", 'weights = "w"'),
    "own": ("x,y\n87654.3,1\n2,3\n4,5", ""),
}
OWN = """import dataclasses, clusterreel as cr
@dataclasses.dataclass(frozen=True)
class Own(cr.Algorithm):
    def steps(self, points):
        raise ValueError(f"too far: {points.max()}")
        yield
"""


def test_a_build_publishes_no_marker_and_keeps_the_results_whole():
    lessons = (
        '[lessons.good]\nalgorithm = "kmeans"\ndata = "table.csv"\nk = 3\nformats = ["html"]\n'
    )
    Path("own.py").write_text(OWN)
    for name, (text, option) in FAILING.items():
        Path(f"{name}.csv").write_text(text)
        algorithm = {"weight": "ckmeans", "own": "own.py:Own"}.get(name, "kmeans")
        lessons += f'[lessons.{name}]\nalgorithm = "{algorithm}"\ndata = "{name}.csv"\n{option}\n'
        lessons += "k = 2\n" * (name != "own")
    write_project(lessons)
    assert "87654.3" in build().err

    summary = (OUT / "summary.md").read_text()
    assert summary.count("**Failed:**") == len(FAILING) and "no data" in summary
    gallery = re.sub(r"<style>.*?</style>", "", (OUT / "index.html").read_text(), flags=re.DOTALL)
    assert not leaks([summary, gallery]) and "8.77e" not in summary
    result = json.loads((OUT / "good/result.json").read_text())
    assert list(ALONE) in result["centers"] and CODE in " ".join(result["notes"])
    assert f"{WORDS}26" in (OUT / "good/labels.csv").read_text()
