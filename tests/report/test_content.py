"""What the report says is true of the run, bounded, and fit to publish."""

import re
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from pypdf import PdfReader
from report.support import (
    AWKWARD,
    Slices,
    awkward_lesson,
    awkward_table,
    flagship,
    number,
    page_of,
    rows_under,
    text_of,
    without_charts,
)
from sklearn.metrics import silhouette_samples

import clusterreel as cr
from clusterreel.output.manifest import Manifest
from clusterreel.render.figures.answer import answer
from clusterreel.render.figures.choosing import advice_on_k
from clusterreel.render.parts.chart import Chart
from clusterreel.render.report import gallery_html, write_report
from clusterreel.render.report.clusters import Clusters
from clusterreel.render.report.formula import mathml
from clusterreel.render.report.page import report_html
from clusterreel.render.report.plots import plot_of
from clusterreel.render.report.quality import silhouette_plot


@pytest.fixture(scope="module")
def lesson():
    return awkward_lesson()


@pytest.fixture(scope="module")
def page(lesson):
    return report_html(lesson.film, "clusterreel render", ["result.json", "video.mp4"])


def test_the_answer_comes_before_the_film(lesson, page):
    opening = text_of(page.partition("<video")[0])
    assert "k-means found 3 clusters in 90 points." in opening
    assert "Mean silhouette" in opening and 'id="portraits"' in page.partition("<video")[0]
    earlier, _, solver = map(text_of, page.partition('<section id="steps">'))
    assert "Sizes and centres" in earlier
    for detail in f"It converged after {lesson.run.result.iterations} iterations.", "Starts tried":
        assert detail in solver and detail not in earlier
    assert lesson.run.result.notes
    assert all(note in opening for note in lesson.run.result.notes)


def test_a_capped_run_says_so():
    text = text_of(page_of(cr.KMeans(k=5, max_iter=1, restarts=1).record("uniform")))
    assert "It did not converge" in text
    assert "It converged" not in text


def test_centres_are_in_the_units_of_the_data():
    table = awkward_table()
    run = cr.KMeans(k=3).record(table, truth="kind", scale="standard")
    header, *rows = rows_under(page_of(run), "Sizes and centres")
    means = table[header[4:]].groupby(run.result.clusters).mean().to_numpy()
    assert [number(row[1]) for row in rows] == np.bincount(run.result.clusters).tolist()
    assert np.allclose([[number(cell) for cell in row[4:]] for row in rows], means, atol=0.006)


def test_the_table_of_classes_counts_each_pair(lesson, page):
    header, *rows = rows_under(page, "Against the known classes")
    kinds, clusters = awkward_table()["kind"], lesson.run.result.clusters
    expected = [
        [((clusters == c) & (kinds == kind)).sum() for kind in header[1:]] for c in range(3)
    ]
    assert [[number(cell) for cell in row[1:]] for row in rows] == expected
    assert np.argmax(expected, axis=1).tolist() == [0, 1, 2]


def test_silhouettes_and_profiles_match_independent_ones(lesson):
    result, style = lesson.run.result, lesson.film.style
    scores = silhouette_samples(result.data.points, result.clusters)
    means = [f"{scores[result.clusters == c].mean():.2f}" for c in range(3)]
    assert [blade.mean for blade in silhouette_plot(result, style).blades] == means
    profile = Clusters(result, style, None).profiles()[0]
    assert profile.column == AWKWARD
    values = result.data.values[:, 0]
    quantiles = [np.percentile(values[result.clusters == c], [5, 25, 50, 75, 95]) for c in range(3)]
    at, labels = zip(*profile.ticks, strict=True)
    on_axis = np.polyval(np.polyfit([number(label) for label in labels], at, 1), quantiles)
    assert np.allclose([places for _, places, _ in profile.boxes], on_axis, atol=0.05)


@pytest.mark.parametrize("truth", ["kind", "pupil"])
def test_no_id_or_folder_is_published(tmp_path, truth):
    awkward_table().to_csv(tmp_path / "school.csv", index=False)
    run = cr.KMeans(k=3).record(tmp_path / "school.csv", truth=truth)
    page = cr.Lesson(run).to_files(["html"])["report.html"].decode()
    assert "school.csv" in page
    assert "pupil-0" not in page
    assert tmp_path.name not in page


def test_the_same_run_gives_the_same_bytes():
    first, second = (awkward_lesson().to_files(["html"]) for _ in range(2))
    assert first == second


def test_each_file_is_linked_but_only_the_ends_of_the_frames(lesson):
    frames = [f"frames/{i:06}.png" for i in range(900)]
    files = ["result.json", "figures/result.svg", "slides/steps.pdf", "manifest.json"]
    page = report_html(lesson.film, "", files + frames)
    assert set(re.findall('<a href="([^#"]+)"', page)) == {*files, frames[0], frames[-1]}


def test_stills_stand_in_for_a_missing_video(lesson):
    page = report_html(lesson.film, "", ["result.json"])
    assert "<video" not in page
    assert "data-time=" not in page
    assert page.count('<img src="data:image/webp') == len(lesson.film.timeline.chapters)


def test_wording_comes_from_the_catalogue(tmp_path):
    wording = '[language]\ncode = "de"\n[report.clusters]\ntitle = "Gruppen <i>"'
    (tmp_path / "de.toml").write_text(wording)
    page = page_of(cr.KMeans().record("blobs", n=60), text=tmp_path / "de.toml")
    assert '<html lang="de">' in page
    assert "<h2>Gruppen &lt;i&gt;</h2>" in page


@pytest.mark.parametrize(
    "name", ["Spectral", "Ckmeans", "DBSCAN", "GaussianMixture", "Hierarchical"]
)
def test_each_section_is_shown_whole(name):
    film = flagship(name).film
    page, section = report_html(film, "", ["video.mp4"]), film.section
    titles = [part.title for part in (*section.charts, *section.k_charts, *section.tables)]
    text = text_of(page)
    said = map(str, (*titles, *section.method, *section.findings))
    assert all(" ".join(sentence.split()) in text for sentence in said)
    assert "<math " in page
    assert not re.search(r"\b(cluster|centre|Gaussian) \d", page)  # each goes by its name
    assert ("Choosing k" in text) == (name != "DBSCAN" or bool(section.k_charts))


def test_notes_and_method_are_worded_by_the_lesson(tmp_path):
    (tmp_path / "de.toml").write_text(
        'compare.note = "{name} meldet: {note}"\nkmeans.report.method = "Das Verfahren."\n'
        'default.step_limit = "Nach {count} Schritten gestoppt."'
    )
    endless = type("Endless", (Slices,), {"step_limit": 1})
    run = cr.compare([cr.KMeans(k=2), endless()], [1, 2, 8, 9])
    assert run.result.notes[-1] == "endless: The run was stopped at its limit of 1 steps."
    files = cr.Lesson(run, text=tmp_path / "de.toml").to_files(["html", "pdf"])
    handout = PdfReader(BytesIO(files["handout.pdf"])).pages[0].extract_text()
    for text in text_of(files["report.html"].decode()), handout:
        assert "endless meldet: Nach 1 Schritten gestoppt." in text
        assert "Das Verfahren." in text
    assert run.result.notes[-1] in files["result.json"].decode()


def test_a_comparison_has_scores_and_no_single_answer():
    run = cr.compare(["kmeans", "dbscan"], "moons", n=80)
    page = page_of(run)
    assert "found 2 clusters" not in text_of(page)
    assert 'id="clusters"' not in page
    assert len(rows_under(page, "Scores")) == 3


def test_no_clusters():
    page = page_of(cr.DBSCAN(eps=1e-6).record("moons", n=40))
    assert "found no clusters in 40 points" in text_of(page)
    assert 'id="clusters"' not in page


def test_one_cluster_of_equal_points():
    page = page_of(cr.KMeans(k=1).record([[1, 5]] * 3))
    assert rows_under(page, "Sizes and centres")[1] == ["A", "3", "100%", "1", "5"]
    assert "Silhouettes" not in text_of(page)


def test_noise_has_its_own_row():
    run = cr.DBSCAN(eps=1.5, min_samples=2).record([0, 1, 2, 10, 11, 50])
    rows = rows_under(page_of(run), "Sizes and means")
    assert [bool(row.pop(3)) for row in rows] == [True, True, True, False]  # noise has no stability
    assert rows[1:] == [
        ["A", "3", "50%", "1.00"],
        ["B", "2", "33%", "10.50"],
        ["Noise", "1", "17%", ""],
    ]


def test_an_algorithm_with_no_charts_opens_its_table_of_steps():
    page = report_html(without_charts(awkward_lesson().film), "", ["video.mp4"])
    assert '<details class="card" open>' in page
    assert "Click a chart" not in page


def test_a_large_result_stays_under_a_megabyte(tmp_path):
    """Every part is at its bound by this size, so more rows add nothing."""
    random = np.random.default_rng(0)
    truth = random.integers(70, size=20_000)
    points = random.normal(size=(20_000, 60)) + 2 * random.normal(size=(70, 60))[truth]
    run = cr.KMeans(k=70, init="random", max_iter=3).record(points, truth=truth)
    write_report(cr.Lesson(run).film, tmp_path, command="", files=["result.json"])
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 1_000_000
    text = text_of((tmp_path / "report.html").read_text())
    for admission in ("60 largest of the 70", "Of the 60 columns, the 50", "a random sample of"):
        assert admission in text


def test_the_sweep_finds_the_true_k_whatever_the_run_had():
    advice = advice_on_k(cr.Lesson(cr.KMeans(k=5, init="worst").record("blobs", n=200)).film)
    scores, spreads, _ = advice.charts
    assert scores.x[scores.y.argmax()] == 3
    assert scores.x[scores.marked] == 5
    points = cr.load("blobs", n=200).points
    assert spreads.y[0] == pytest.approx(((points - points.mean(axis=0)) ** 2).sum())


def test_a_lesson_can_give_the_sweep_its_own_score():
    """The silhouette prefers two of these three long clusters, and BIC does not."""
    text = text_of(page_of(flagship("GaussianMixture").run))
    assert "BIC is highest at this run’s k = 3" in text


def test_the_sweep_leaves_out_a_k_that_fails():
    advice = advice_on_k(cr.Lesson(Slices().record("blobs", n=60)).film)
    assert advice.charts[0].x.tolist() == [2, 3, 5, 6, 7, 8]


def test_the_answer_calls_ckmeans_optimal_and_counts_noise_once():
    assert answer(flagship("Ckmeans").film)[1] == "The split is optimal."
    assert " ".join(answer(flagship("DBSCAN").film)).lower().count("noise") == 1


def test_a_long_series_keeps_its_spikes(lesson):
    y = np.full(100_000, 50.0)
    y[[31_337, 77_777]] = 100, 0
    chart = Chart("y", np.arange(len(y), dtype=float), y, "x")
    plot = plot_of(chart, lesson.film.style, lambda step: None)
    assert {"31.34,0", "77.78,100"} <= set(plot.path.split())
    assert len(plot.path) < 6000


def test_text_in_a_formula_stays_text():
    first, second = mathml(r"\text{<b>&} < \alpha, \qquad x")
    assert "".join(ElementTree.fromstring(first).itertext()) == "<b>&<α,"
    assert "".join(ElementTree.fromstring(second).itertext()) == "x"


def test_the_gallery_needs_no_report(tmp_path, lesson):
    lesson.save(tmp_path / "bare", formats=["svg"])
    page = gallery_html(tmp_path, {"bare": Manifest.read(tmp_path / "bare").blurb})
    assert AWKWARD in text_of(page) and "k-means found 3 clusters in 90 points." in text_of(page)
    assert set(re.findall('(?:src|href)="(bare/[^"]*)', page)) == {"bare/figures/result.svg"}
