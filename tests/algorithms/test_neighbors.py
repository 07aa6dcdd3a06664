import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree, shortest_path
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import haversine_distances

from clusterreel.algorithms.numerics import neighbors
from clusterreel.algorithms.numerics.distances import Space
from clusterreel.algorithms.numerics.spanning import spanning_tree


@pytest.fixture(params=["1", "3", "14", "37", "matrix", "3 tied", "37 tied", "matrix tied"])
def case(request):
    """A space of several leaves or cells, and its squared distances."""
    kind, _, tied = request.param.partition(" ")
    rng, d = np.random.default_rng(3), 2 if kind == "matrix" else int(kind)
    points = rng.normal(0, 3, (4, d))[rng.integers(4, size=900)] + rng.normal(size=(900, d))
    if tied:
        points = points.round()[rng.integers(400, size=900)]
    if kind == "matrix":
        matrix = cdist(points, points, "cityblock")
        return Space(matrix, "precomputed"), matrix**2
    return Space(points), cdist(points, points, "sqeuclidean")


def test_the_nearest_are_those_of_brute_force_with_ties_to_the_earlier_row(case):
    space, squares = case
    among, rows = np.arange(50, 900), np.arange(0, 900, 3)
    costs, found = neighbors.nearest(neighbors.index_of(space, among), rows, 7)
    expected = among[np.argsort(squares[rows][:, among], kind="stable")[:, :7]]
    np.testing.assert_array_equal(found, expected)
    np.testing.assert_allclose(costs, squares[rows[:, None], expected], rtol=1e-13)


def test_k_distances_and_crowds_are_those_of_brute_force(case):
    space, squares = case
    index, rows, kth = neighbors.index_of(space), np.arange(900), np.sort(squares)[:, 8]
    np.testing.assert_allclose(neighbors.kth_squares(index, rows, 9), kth, rtol=1e-13)
    reach = np.median(kth) * (1 + 1e-9)
    np.testing.assert_array_equal(neighbors.crowded(index, rows, 9, reach), kth <= reach)


def test_growth_is_a_breadth_first_search_from_each_first_free_row(case):
    space, squares = case
    reach = np.median(np.sort(squares)[:, 6]) * (1 + 1e-9)
    order, parents, hops = neighbors.grow(neighbors.index_of(space), reach)
    parts = connected_components(squares <= reach)[1]
    seeds = np.unique(parts, return_index=True)[1]
    np.testing.assert_array_equal(parts[order], np.sort(parts))
    expected = shortest_path(squares <= reach, indices=seeds).min(axis=0)
    np.testing.assert_array_equal(hops, expected[order])
    np.testing.assert_array_equal(expected[parents], np.maximum(hops - 1, 0))
    assert (squares[order, parents] <= reach).all()
    assert (np.diff(hops)[hops[1:] > 0] >= 0).all()


@pytest.mark.parametrize("k", [1, 6])
def test_the_spanning_tree_is_as_short_as_scipys(case, k):
    space, squares = case
    floors = np.sort(squares)[:, k - 1]
    lengths = np.sqrt(np.maximum(squares, np.maximum.outer(floors, floors)))
    ends, found = spanning_tree(neighbors.index_of(space), floors)
    expected = np.sort(minimum_spanning_tree(lengths + 1).data) - 1  # a zero would be no edge
    np.testing.assert_allclose(found, expected, atol=1e-12)
    np.testing.assert_allclose(found, lengths[*ends.T], atol=1e-12)
    joined = np.zeros(squares.shape, bool)
    joined[*ends.T] = True
    assert connected_components(joined, directed=False)[0] == 1


@pytest.mark.parametrize(("scale", "offset"), [(2.0**-200, 0), (2.0**300, 0), (1, 2.0**40)])
def test_single_precision_screening_loses_no_neighbour(scale, offset):
    points = np.random.default_rng(0).integers(50, size=(1000, 24)) * 1.0
    points[::2, 0] += 2.0**30
    expected = np.argsort(cdist(points, points, "sqeuclidean"), kind="stable")[:, :4]
    index = neighbors.index_of(Space(points * scale + offset))
    np.testing.assert_array_equal(neighbors.nearest(index, np.arange(1000), 4)[1], expected)


def test_chords_become_each_metrics_own_distances():
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(70, 11))
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    lat, lon = places = rng.uniform(-1.5, 1.5, (2, 70)) * [[1], [2]]
    globe = np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    for space, expected in (
        (Space(vectors), cdist(vectors, vectors)),
        (Space(units, "cosine"), cdist(vectors, vectors, "cosine")),
        (Space(globe, "haversine"), np.degrees(haversine_distances(places.T))),
    ):
        np.testing.assert_allclose(space.matrix(), expected, atol=1e-10)
        assert space.distances(np.array(space.chord(0.3))) == pytest.approx(0.3)


def test_a_tree_over_parts_joins_their_closest_rows(case):
    space, squares = case
    parts = np.arange(900) // 25
    lengths = np.sqrt(squares).reshape(36, 25, 36, 25).min(axis=(1, 3))
    found = spanning_tree(neighbors.index_of(space), parts=parts).lengths
    expected = np.sort(minimum_spanning_tree(lengths + 1).data) - 1
    np.testing.assert_allclose(found, expected, atol=1e-12)


@pytest.mark.parametrize("columns", [3, 22])
def test_tied_answers_do_not_depend_on_threads_or_on_cells(columns, monkeypatch):
    space, answers = Space(np.random.default_rng(0).integers(3, size=(1500, columns))), []
    for cores, cell_rows in ((1, 768), (3, 100)):
        monkeypatch.setattr("clusterreel.threads.usable_cores", lambda cores=cores: cores)
        monkeypatch.setattr("clusterreel.algorithms.numerics.cells.CELL_ROWS", cell_rows)
        index = neighbors.index_of(space)
        answers.append([*spanning_tree(index), *neighbors.grow(index, columns // 2 - 1.0)])
    np.testing.assert_equal(*answers)
