"""--private: no output holds a row, a name, or a statistic of fewer than five rows."""

import json
import pickle
import re
from pathlib import Path
from zipfile import ZipFile, is_zipfile

import numpy as np
import pytest
from cli_support import TINY, clusterreel, contents, succeeds
from nights_support import PLACES, by_segment, result_in, segments, stored, write_table
from pypdf import PdfReader

import clusterreel as cr
from clusterreel.output.formats import FORMATS
from clusterreel.render.draw.marks import Dots, Rects, flatten
from clusterreel.render.parts.plot import plot_in

MARKER = r"zq|(?<![\d.])7,?34\d\b"
ALGORITHMS = {
    "kmeans": ["-k", 4],
    "gmm": ["-k", 4],
    "hierarchical": ["-k", 4],
    "spectral": ["-k", 4],
    "dbscan": ["--eps", 2.5, "--min-samples", 2],
    "hdbscan": ["--min-cluster-size", 10],
    "ckmeans": ["-k", 4, "--columns", "spend"],
    "own.py:Split": [],
}


def planted(path="t.csv", few=(7341.625, 7342.125, 7343.875), seed=0):
    """Three segments, three far rows whose every statistic begins 734, and one with a gap."""
    values = np.vstack([segments(seed=seed)[0], np.column_stack([few, few])])
    write_table(path, values, [f"zq{i}" for i in range(len(values))])
    Path(path).write_text(Path(path).read_text() + "zqlast,7349,\n")
    return path


def readable(folder):
    for name, content in contents(folder).items():
        if name.endswith(".pdf"):
            yield (
                name,
                " ".join(page.extract_text() for page in PdfReader(Path(folder, name)).pages),
            )
        elif is_zipfile(Path(folder, name)):
            with ZipFile(Path(folder, name)) as parts:
                texts = (parts.read(part).decode() for part in parts.namelist() if ".xml" in part)
                yield name, re.sub("<[^>]*>", " ", " ".join(texts))
        elif not name.endswith((".mp4", ".gif", ".png", ".svg", ".tiff")):
            yield name, re.sub(r"base64,[\w+/=]+|[0-9a-f]{64}", "", content.decode())


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_no_marker_reaches_any_file(algorithm):
    command = ["render", algorithm, planted(), *ALGORITHMS[algorithm], "--names", "customer", *TINY]
    Path("then").mkdir()
    fitted = succeeds("fit", *command[1 : -len(TINY)]).out
    Path("then/result.json").write_text(fitted)
    formats = ",".join(FORMATS) if algorithm == "kmeans" else "html"
    succeeds(*command, "--private", "--baseline", "then", "-o", "out", "--formats", formats)
    assert re.search(MARKER, fitted) or algorithm not in ("kmeans", "dbscan", "ckmeans")
    assert not {"labels.csv", "steps.csv"} & contents("out").keys()
    for name, text in readable("out"):
        assert not re.search(MARKER, text), name
    result, kept = result_in("out"), json.loads(Path("out/baseline.json").read_text())
    assert min(result["sizes"]) >= 5
    assert all(rows >= 5 for *_, rows in result["drift"]["flows"])
    assert (kept["labels"], kept["ids"]) == (None, None)
    assert not {"labels", "preparation", "lower", "upper", "breaks", "border_rows"} & result.keys()


def test_a_few_far_rows_change_no_picture_and_no_centre():
    def lesson(few):
        run = cr.KMeans(k=4).record(planted(few=few))
        return cr.Lesson(run, private=True, size="480x270", fps=2)

    one, other = lesson((7341, 7342, 7343)), lesson((-500, -503, -504))
    assert one.run.result.noise == 3
    assert np.array_equal(one.run.result.centers, other.run.result.centers)
    assert np.array_equal(*(each.film.frame(each.film.poster) for each in (one, other)))


@pytest.mark.parametrize("columns", [1, 2, 5])
def test_every_mark_stands_for_five_rows_or_more(columns):
    values = (
        np.random.default_rng(0).normal(size=(900, columns)) + 8 * (np.arange(900) % 2)[:, None]
    )
    stored("then", cr.KMeans(k=2), values + 0.5)
    film = cr.Lesson(cr.KMeans(k=2).record(values), private=True, baseline="then", fps=1).film
    for index in range(film.frames):
        dots = [p.shape for p in flatten(film.marks(index)) if isinstance(p.shape, Dots)]
        assert all(len(each.xy) <= 2 for each in dots)  # the centres' trails
    assert len(np.unique(film.run.data.values, axis=0)) == 2
    assert not any(row.tobytes() in pickle.dumps(film) for row in values[:50])

    plot = plot_in(film.stage.density.view, film.layout.stage, film.style)
    (cells,) = (p.shape for p in flatten([film.stage.density.marks(plot)]))
    assert isinstance(cells, Rects)
    xy, sides = plot.to_screen(plot.view.project(values)), 1 if columns == 1 else 2
    low, size = cells.boxes[:, None, :sides], cells.boxes[:, None, 2 : 2 + sides]
    inside = (xy[:, :sides] >= low - 0.76) & (xy[:, :sides] <= low + size + 0.76)
    counts = inside.all(axis=2).sum(axis=1)
    assert counts.min() >= 5
    assert counts.sum() > 0.8 * len(values)


def test_two_nights_do_not_give_away_the_row_between_them():
    values, added = segments(sizes=400)[0], np.array([2.345, -1.234])
    totals = []
    for rows in (values, np.vstack([values, added])):
        result = cr.Lesson(cr.KMeans(k=3).record(rows), private=True).run.result
        assert result.centers == pytest.approx(np.array(PLACES), abs=0.25)
        totals.append(result.centers[0] * result.sizes[0])
    assert np.abs(totals[1] - totals[0] - added).min() > 1


def test_a_small_cluster_of_a_large_table_is_measured_on_all_its_rows():
    values = np.random.default_rng(0).normal(size=(60_000, 40))
    values[:6] += 1000
    result = cr.Lesson(cr.KMeans(k=2).record(values), private=True).run.result
    assert result.spreads[1] == pytest.approx(values[:6].std(axis=0), rel=0.05)


def test_a_private_lesson_is_a_baseline_and_can_be_rebuilt():
    for night, places in enumerate([[(0, 0), (2, 14), (20, 0)], [(2, 0), (0, 14), (20, 0)]]):
        values, segment = segments(places, seed=night)
        command = ["render", "dbscan", write_table("t.csv", values), "--eps", 2.5, *TINY]
        succeeds(*command, "--private", "--baseline", "out", "-o", "out", "--formats", "mp4")
    assert np.round(result_in("out")["centers"]).tolist() == [[2, 0], [0, 14], [20, 0]]
    succeeds("verify", "out", "--rebuild", "--jobs", 1)
    assert by_segment(cr.DBSCAN(eps=2.5).fit("t.csv", baseline="out").labels, segment) == [0, 1, 2]


def test_a_folder_that_becomes_private_loses_its_rows():
    command = ["render", "kmeans", planted(), "-k", 4, "-o", "out", "--baseline", "out", *TINY]
    succeeds(*command, "--formats", "mp4,svg")
    planted(seed=1)
    succeeds(*command, "--formats", "mp4", "--private")
    assert sorted(contents("out")) == [
        *("baseline.json", "captions.srt", "captions.vtt", "manifest.json", "result.json"),
        "video.mp4",
    ]
    assert not any("zq" in text for _, text in readable("out"))


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (["compare", "kmeans,gmm", "t.csv", "-k", 2], "comparison"),
        (["render", "kmeans", "t.csv", "-k", 2, "--highlight", 3], "--highlight"),
        (["render", "kmeans", "t.csv", "-k", 2, "--init", "0,0;9,9"], "--init"),
        (["figure", "kmeans", "t.csv", "-k", 2, "--show", "heatmap"], "--private forbids"),
        (["figure", "hierarchical", "t.csv", "-k", 2, "--show", "dendrogram"], "--private forbids"),
        (["figure", "kmeans", "t.csv", "-k", 2, "--show", "step:1"], "--show"),
        (["render", "kmeans", "few.csv", "-k", 2], "5 rows or more"),
        (["render", "dbscan", "far.csv"], "table of distances"),
    ],
)
def test_what_cannot_be_made_safe_is_refused(command, said):
    write_table("few.csv", segments()[0][:4])
    write_table("far.csv", np.abs(np.arange(6.0)[:, None] - np.arange(6)), columns="abcdef")
    planted()
    done = clusterreel(*command, "--private", "-o", "out.png")
    assert (done.status, said in done.err) == (2, True), done.err
    assert not Path("out.png").exists()


def test_a_failure_says_nothing_of_the_table_in_the_summary():
    Path("t.csv").write_text(Path(planted()).read_text() + "zqlast,1,zqcell\n")
    lesson = 'algorithm = "kmeans"\ndata = "t.csv"\nk = 2\nprivate = true'
    Path("reel.toml").write_text(f"[lessons.one]\n{lesson}")
    assert "row 185" in clusterreel("build", "-o", "site").err
    assert "**Failed:** one" in (summary := Path("site/summary.md").read_text())
    assert "185" not in summary


@pytest.mark.parametrize("rows", [5, 8, 30])
@pytest.mark.parametrize("shape", [lambda x: x, lambda x: 0 * x + 7, lambda x: x + 1e9])
def test_too_few_rows_to_show_still_give_a_lesson(rows, shape):
    values = shape(np.random.default_rng(0).normal(size=(rows, 2)))
    algorithm = cr.KMeans(k=min(len(np.unique(values, axis=0)), 3))
    stored("then", algorithm, values)
    lesson = cr.Lesson(algorithm.record(values), private=True, baseline="then", size="320x180")
    result = json.loads(lesson.to_files(["html"])["result.json"])
    assert sum(result["sizes"]) + result["noise"] == rows
    assert min(result["sizes"], default=5) >= 5
