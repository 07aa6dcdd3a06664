"""The cases and tables that the HDBSCAN film works with the run's own numbers."""

import numpy as np

from clusterreel.algorithms.numerics.distances import Space
from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.render.lessons.hdbscan.analysis import Analysis
from clusterreel.render.story.cases import alike, distance_heading
from clusterreel.render.story.kit import MOST_MEASURES, Entry, Measure, Style, View, Worksheet
from clusterreel.render.story.reach import Circle, Reach

_CANDIDATES = 200
_TRIED, _WORK = 12, 200_000  # points tried for a close-up, and rows searched for them
_TABLED = 3  # neighbours


def probes(data: Dataset, analysis: Analysis, count: int) -> list[Circle]:
    """A crowded point, and one that is clearly lonelier if there is one."""
    cores, view = analysis.cores, analysis.view
    rows = np.arange(0, len(cores), -(-len(cores) // (20 * _CANDIDATES)))
    rows = rows[view.holds(view.xy[rows]) & (cores[rows] > 0)]
    if not len(rows):
        return []
    rows = rows[np.argsort(cores[rows], kind="stable")]
    # A circle whose points lie at unlike distances is easier to count along.
    middling = rows[len(rows) // 5 :][: _TRIED * (count <= MOST_MEASURES) + 1].tolist()
    found = (Circle.holding(Space.of(data), row, count) for row in middling[: 1 + _WORK // data.n])
    crowded = int(max(found, key=lambda circle: np.diff(circle.distances).min()).near[0])
    lonely = int(rows[np.abs(cores[rows] - 2.4 * cores[crowded]).argmin()])
    picked = [crowded, lonely] if cores[lonely] > 1.3 * cores[crowded] else [crowded]
    return [Circle.holding(Space.of(data), row, count) for row in picked]


def edge_case(data: Dataset, analysis: Analysis, style: Style) -> Reach | None:
    """An edge of the tree that a core distance has plainly made longer."""
    view, ends, words = analysis.view, analysis.ends[-_CANDIDATES:], style.words
    ends = np.take_along_axis(ends, np.argsort(analysis.cores[ends], axis=1, kind="stable"), 1)
    three = _three(data, analysis, ends)
    is_seen = view.holds(view.xy[ends[:, 0]]) & view.holds(view.xy[ends[:, 1]])
    fit = np.flatnonzero(is_seen & (three.min(axis=1) > 0) & (three[:, 2] > 1.1 * three[:, 0]))
    if not len(fit):
        return None
    best = fit[np.abs(three[fit, :2] / three[fit, 2:] - (0.7, 0.5)).sum(axis=1).argmin()]
    pair, lengths = ends[best], three[best].tolist()
    names = [words(f"hdbscan.edge.{key}") for key in ("apart", "smaller", "larger")]
    lines, texts = _lines(view, pair, lengths), alike(three[best], words)
    circles = [
        Circle(pair[[0]], three[best, :0], [0, 0, lengths[1], lengths[1]], is_counted=False),
        Circle(pair[[1]], three[best, :0], [0, 0, 0, lengths[2]], is_counted=False),
    ]
    return Reach(
        words("hdbscan.edge.title"),
        pair,
        [
            Measure(name, text, length, line=line)
            for name, text, length, line in zip(names, texts, lengths, lines, strict=True)
        ],
        heading=distance_heading(data, view, words),
        winner=2,
        verdict=words("hdbscan.edge.longest"),
        framed=np.vstack([circle.frame(view) for circle in circles]),
        circles=circles,
    )


def core_sheet(data: Dataset, analysis: Analysis, count: int, style: Style) -> Worksheet:
    """Each row's distances to the last few of the points that its circle must hold."""
    words, xy = style.words, analysis.view.xy
    found = [Circle.holding(Space.of(data), row, count) for row in range(data.n)]
    places = list(range(max(count - _TABLED, 1), count))
    lengths = np.array([circle.distances[places] for circle in found])
    texts = np.reshape(alike(lengths, words), lengths.shape).tolist()
    rows = [
        [Entry(style.row_name(row))]
        + [
            Entry(text, marked=place == count - 1, to=xy[circle.near[place]])
            for place, text in zip(places, texts[row], strict=True)
        ]
        for row, circle in enumerate(found)
    ]
    headers = [Entry(words("hdbscan.table.rank", number=place + 1)) for place in places]
    return Worksheet(words("hdbscan.table.cores"), [Entry(""), *headers], rows, range(data.n))


def edge_sheet(data: Dataset, analysis: Analysis, style: Style) -> Worksheet:
    """The tree's edges, shortest first, each with the three lengths that it is the longest of."""
    words, three = style.words, _three(data, analysis, analysis.ends)
    texts = np.reshape(alike(three, words), three.shape).tolist()
    rows = [
        [Entry(words("hdbscan.table.pair", first=style.row_name(a), second=style.row_name(b)))]
        + [Entry(text, marked=j == lengths.argmax()) for j, text in enumerate(own)]
        for (a, b), own, lengths in zip(analysis.ends.tolist(), texts, three, strict=True)
    ]
    headers = [Entry(words(f"hdbscan.table.{key}")) for key in ("apart", "core", "core")]
    return Worksheet(words("hdbscan.table.edges"), [Entry(""), *headers], rows)


def _three(data: Dataset, analysis: Analysis, ends: Ints) -> Floats:
    """For each pair, the distance and the two core distances."""
    space = Space.of(data)
    squares = np.array([space.of_rows(pair).squares_from(0)[1] for pair in ends])
    return np.column_stack([space.distances(np.sqrt(squares)), analysis.cores[ends]])


def _lines(view: View, pair: Ints, lengths: list[float]) -> list[Floats | None]:
    """The pair's own line, and a radius of each circle that points away from the other."""
    first, second = xy = view.xy[pair].astype(float)
    if view.kind != "plane" or not (apart := float(np.hypot(*(second - first)))):
        return [xy, None, None]
    way = (second - first) / apart
    radii = (first, first - way * lengths[1]), (second, second + way * lengths[2])
    return [xy, *map(np.array, radii)]
