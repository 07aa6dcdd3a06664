"""Each chart is read back through its own axes, and held against scipy and scikit-learn."""

from itertools import permutations

import numpy as np
import pytest
from figures.support import COLUMNS, page_of, reader, run_of, shapes, table, words_on
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore
from sklearn.metrics import silhouette_samples

import clusterreel as cr
from clusterreel.render.charts import heatmap
from clusterreel.render.charts.choose_k import ChooseK
from clusterreel.render.charts.colorbar import AROUND_ZERO
from clusterreel.render.charts.confusion import Matches
from clusterreel.render.charts.heatmap import HeatMap
from clusterreel.render.draw.marks import Dots, Image, Path, Rects, Segments
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import Style

KMEANS, WARD = cr.KMeans(k=3), cr.Hierarchical(k=3)


def style_of(run):
    return Style.of(run, FilmSettings()).on_paper()


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_each_bar_of_the_silhouette_is_scikit_learns(metric):
    run = run_of(cr.Hierarchical(k=4, linkage="average"), metric=metric)
    page, clusters = page_of(run, "silhouette"), run.result.clusters
    expected = silhouette_samples(zscore(run.data.values), clusters, metric=metric)
    blades = [path for path in shapes(page, Path) if path.fill]
    assert len(blades) == 4
    for cluster, blade in enumerate(blades):
        bars = reader(page, "x")(blade.points[1:-1:2, 0])
        assert np.allclose(bars, np.sort(expected[clusters == cluster])[::-1], atol=1e-6)
    (mean,) = (path for path in shapes(page, Path) if path.dash)
    assert reader(page, "x")(mean.points[0][0]) == pytest.approx(expected.mean())
    assert f"mean {expected.mean():.2f}" in words_on(page)


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "ward"])
def test_the_dendrogram_joins_each_two_names_where_scipy_does(linkage):
    run = run_of(cr.Hierarchical(k=3, linkage=linkage), names="name")
    page = page_of(run, "dendrogram")
    at = {text.text: text.y for text in page.texts()}
    ys = np.array([at[name] for name in table()["name"]])
    (lines,) = shapes(page, Segments)
    legs = len(lines.start) // 2
    feet, knees, joints = lines.start[:legs], lines.end[:legs], lines.end[legs:]
    heights = reader(page, "x")(np.column_stack([feet[:, 0], knees[:, 0]]))
    # Climb the drawn lines from each name to the root.
    under, joined = {round(y, 4): [row] for row, y in enumerate(ys)}, np.zeros((len(ys),) * 2)
    for leg in range(0, legs, 2):
        one, other = (under.pop(round(feet[i, 1], 4)) for i in (leg, leg + 1))
        joined[np.ix_(one, other)] = joined[np.ix_(other, one)] = heights[leg, 1]
        under[round(joints[leg, 1], 4)] = one + other
    expected = hierarchy.linkage(zscore(run.data.values), linkage)
    assert np.allclose(squareform(joined), hierarchy.cophenet(expected))
    (cut,) = (path for path in shapes(page, Path) if path.dash)
    assert hierarchy.fcluster(expected, reader(page, "x")(cut.points[0][0]), "distance").max() == 3


def test_a_large_tree_stays_in_vectors_and_reaches_the_floor():
    run = cr.Hierarchical(k=3).record("blobs", n=6000)
    (lines,) = (s for s in shapes(page_of(run, "dendrogram"), Segments) if s.pick is not None)
    floor = np.sort(lines.start[np.isclose(lines.start[:, 1], lines.start[:, 1].max()), 0])
    assert 400 < len(lines.start) < 4000
    assert np.diff(floor).max() < 4 and np.ptp(floor) > 600


@pytest.mark.parametrize("algorithm", [KMEANS, WARD])
def test_each_cell_of_the_heat_map_lies_by_its_names(algorithm):
    run = run_of(algorithm, names="name")
    page, scores = page_of(run, "heatmap"), zscore(run.data.values)
    cells, bar = shapes(page, Image)
    at = {text.text: text for text in page.texts()}
    rows = np.argsort([at[name].y for name in table()["name"]])
    columns = np.argsort([at[name].x for name in COLUMNS])
    assert np.count_nonzero(np.diff(run.result.clusters[rows])) == 2
    place = np.abs(cells.pixels[:, :, None].astype(int) - bar.pixels[0]).sum(axis=3).argmin(axis=2)
    seen = reader(page, "x")(bar.rect.x + bar.rect.width * place / (bar.pixels.shape[1] - 1))
    assert np.allclose(seen, scores[np.ix_(rows, columns)], atol=0.03)


def test_the_heat_maps_trees_are_scipys():
    run = run_of(KMEANS)
    chart, scores = HeatMap.of(run, style_of(run)), zscore(run.data.values)
    parts = [scores.T, *(scores[run.result.clusters == cluster] for cluster in range(3))]
    for part, (tree, _, _) in zip(parts, chart.column_trees + chart.row_trees, strict=True):
        assert np.allclose(tree.height[tree.n :], hierarchy.linkage(part, "ward")[:, 2])


def test_a_heat_map_of_many_rows_keeps_the_clusters_shares_and_says_so(monkeypatch):
    monkeypatch.setattr(heatmap, "_MOST_ROWS", 17)
    run = run_of(KMEANS)
    shown = np.bincount(HeatMap.of(run, style_of(run)).clusters)
    assert np.abs(shown - run.result.sizes / 2).max() <= 0.5
    assert "17 of the 34 points, at even steps" in words_on(page_of(run, "heatmap"))


def test_the_heat_maps_colours_rise_in_grey_too():
    assert (np.diff(AROUND_ZERO.table(64)[:, :3] @ [0.299, 0.587, 0.114]) > 0).all()


def test_a_distance_matrix_is_drawn_in_order_and_without_its_headers():
    distances = squareform(pdist(zscore(run_of(KMEANS).data.values)))
    matrix = dict(zip(table()["name"], distances, strict=True))
    run = cr.Hierarchical(k=3, linkage="average").record(matrix)
    chart = HeatMap.of(run, style_of(run))
    assert np.allclose(chart.cells, distances[np.ix_(chart.rows, chart.rows)])
    for show in ("heatmap", "dendrogram", "silhouette"):
        assert not any("Secret" in text for text in words_on(page_of(run, show)))


def test_boxes_are_quartiles_in_the_columns_own_units():
    run = run_of(KMEANS, columns=("mass_g",))
    page = page_of(run, "profile")
    boxes = [rects.boxes[0] for rects in shapes(page, Rects) if rects.ring]
    assert len(boxes) == 3
    for cluster, box in enumerate(boxes):
        expected = np.percentile(run.data.values[run.result.clusters == cluster], [25, 75])
        assert np.allclose(reader(page, "x")([box.x, box.right]), expected)


@pytest.mark.parametrize("names", [None, list("pqrstuvwxyz")])
def test_a_cluster_of_one_is_not_profiled(names):
    run = cr.Hierarchical(k=3).record([1, 2, 3, 4, 5, 20, 21, 22, 23, 24, 98765], names=names)
    page = page_of(run, "profile")
    assert {"A", "B", "1 cluster of under five left out"} <= set(words_on(page))
    assert "C" not in words_on(page)
    assert reader(page, "x")(page.area.right) < 30
    with pytest.raises(cr.OptionError, match="a cluster of five rows or more"):
        page_of(cr.Hierarchical(k=2).record([1, 2]), "profile")


def test_a_profile_of_many_columns_shows_those_that_part_the_clusters():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(60, 30))
    values[:30, [7, 22]] += 9
    texts = words_on(page_of(cr.KMeans(k=2).record(values), "profile"))
    titles = [text for text in texts if text.startswith("column")]
    assert set(titles[:2]) == {"column 8", "column 23"}
    assert f"the {len(titles)} most telling of 30 columns" in texts


@pytest.mark.parametrize("seed", range(12))
def test_no_other_order_puts_more_on_the_diagonal(seed):
    rng = np.random.default_rng(seed)
    k, classes = rng.integers(2, 5, 2).tolist()
    clusters, kinds = rng.integers(k, size=60), rng.integers(classes, size=60)
    run = cr.Hierarchical(k=k).record(10.0 * clusters + rng.random(60), truth=kinds)
    chart = Matches.of(run, style_of(run))
    counts = np.zeros((4, 4), int)
    np.add.at(counts, (kinds, clusters), 1)
    assert np.array_equal(chart.counts, counts[np.ix_([*map(int, chart.classes)], chart.clusters)])
    assert np.trace(chart.counts) == max(np.trace(counts[[*p]]) for p in permutations(range(4)))


def test_each_count_stands_by_its_class_and_its_cluster():
    run = run_of(cr.KMeans(k=2), truth="kind")
    page, kinds = page_of(run, "confusion"), np.array(table()["kind"])
    at = {text.text: text for text in page.texts()}
    written = {(round(t.x), round(t.y)): t.text for t in page.texts()}
    for kind in set(kinds):
        for cluster, name in enumerate("AB"):
            count = ((kinds == kind) & (run.result.clusters == cluster)).sum()
            assert written[round(at[name].x), round(at[kind].y)] == str(count)


def test_choose_k_has_cost_silhouette_and_the_gaps_error_bars():
    run = run_of(KMEANS)
    page, chart = page_of(run, "choose-k"), ChooseK.of(run, style_of(run))
    assert list(chart.charts) == ["elbow", "silhouette", "gap"]
    points, clusters = zscore(run.data.values), run.result.clusters
    own = {name: each.y[each.marked] for name, each in chart.charts.items()}
    assert own["silhouette"] == pytest.approx(silhouette_samples(points, clusters).mean())
    squares = sum(points[clusters == c].var(axis=0).sum() * (clusters == c).sum() for c in range(3))
    assert own["elbow"] == pytest.approx(squares)
    rings = [dots.xy[0, 0] for dots in shapes(page, Dots) if dots.ring]
    assert reader(page, "x")(rings) == pytest.approx([3] * 3)
    title = next(text for text in page.texts() if text.text.startswith("Gap"))
    value, bars = reader(page, "y", lambda text: text.y > title.y), shapes(page, Segments)[-1]
    count, gap = len(bars.start) // 3, run.gap
    assert count > 5
    assert np.allclose(value(bars.start[:count, 1]), (gap.values - gap.errors)[:count])
    assert np.allclose(value(bars.end[:count, 1]), (gap.values + gap.errors)[:count])


def test_a_chart_can_be_drawn_part_way_for_a_film():
    run = run_of(KMEANS)
    style, rect = cr.Lesson(run).film.style, Rect(0, 0, 1400, 600)
    page = page_of(run, "sizes")
    drawn = ChooseK.of(run, style).draw(rect, style, upto={"elbow": 1, "gap": -1})
    lines = [p for p in shapes(type(page)(drawn.marks, rect, 1, page.typeface), Path) if not p.dash]
    assert [len(np.unique(line.points, axis=0)) for line in lines] == [2, 7]


def test_sizes_have_their_shares_and_the_noise():
    run = cr.DBSCAN(eps=1.5, min_samples=2).record([0, 1, 2, 3, 4, 50, 70, 99, 100, 101])
    page = page_of(run, "sizes")
    assert {"5 (50%)", "3 (30%)", "2 (20%)", "Noise"} <= set(words_on(page))
    ends = [rects.boxes[0].right for rects in shapes(page, Rects)]
    assert reader(page, "x")(ends) == pytest.approx([5, 3, 2])


def test_stability_has_a_dot_for_each_resample_and_a_bar_for_their_mean():
    run = run_of(cr.KMeans(k=4))
    page, scores = page_of(run, "stability"), run.stability.scores
    value = reader(page, "x")
    for own, bar, dots in zip(scores.T, shapes(page, Rects), shapes(page, Dots), strict=True):
        assert np.allclose(value(dots.xy[:, 0]), own[np.isfinite(own)])
        assert value(bar.boxes[0].right) == pytest.approx(np.nanmean(own))
    assert value([p.points[0][0] for p in shapes(page, Path) if p.dash]) == pytest.approx(
        [0.5, 0.75]
    )


@pytest.mark.parametrize(
    ("algorithm", "show", "why", "offered"),
    [
        (
            KMEANS,
            "dendrogram",
            "only hierarchical",
            "silhouette, choose-k, profile, heatmap, sizes",
        ),
        (KMEANS, "result,confusion", "--truth", "heatmap, sizes, stability or step:N"),
        (cr.KMeans(k=1), "silhouette", "two clusters", "choose-k, profile"),
        (cr.DBSCAN(eps=1.2), "choose-k", "no other k", "silhouette, profile"),
    ],
)
def test_a_chart_that_makes_no_sense_is_refused_with_those_that_do(algorithm, show, why, offered):
    with pytest.raises(cr.OptionError, match=f"but .*{why}.*It can be .*result.*{offered}"):
        page_of(run_of(algorithm), show)


def test_a_comparison_has_no_charts():
    with pytest.raises(cr.OptionError, match="no one set of clusters"):
        page_of(cr.compare([KMEANS, WARD], table()), "sizes")


def test_a_chart_does_not_plan_the_film():
    lesson = cr.Lesson(run_of(KMEANS))
    lesson.figure("silhouette,sizes", dpi=30)
    assert "film" not in vars(lesson)
