"""The choice of the nearest centre, worked by hand: for one point, or for all in a table."""

from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.numerics.distances import Space
from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.render.look.style import Style
from clusterreel.render.parts.case import Case, Measure
from clusterreel.render.parts.view import View
from clusterreel.render.parts.worksheet import MOST_ROWS, Entry, Worksheet
from clusterreel.render.story.cases import about, alike, distance_heading, row_title

_MEASURED = 5  # centres on a card
_TABLED = 4  # and in a table
_CANDIDATES = 400


@dataclass(frozen=True, eq=False)
class Assignment:
    data: Dataset
    view: View
    centers: Floats  # in the space of the points
    labels: Ints  # a row of `centers` for each point
    clusters: Ints  # the final number of each row of `centers`

    @property
    def fits_a_sheet(self) -> bool:
        return self.data.n <= MOST_ROWS and 1 < len(self.centers) <= _TABLED

    def distances(self, row: int) -> Floats:
        """From one point to each centre, in the metric's own unit."""
        chords = np.sqrt(((self.centers - self.data.points[row]) ** 2).sum(axis=1))
        return Space.of(self.data).distances(chords)

    def clearest(self) -> int | None:
        """A point whose nearest centre is plain to see, and which has not far to look."""
        view, xy = self.view, self.view.project(self.centers)
        if len(xy) < 2:
            return None
        rows = np.arange(0, len(view.xy), max(len(view.xy) // _CANDIDATES, 1))
        rows = rows[view.holds(view.xy[rows]) & view.holds(xy)[self.labels[rows]]]
        offsets = view.xy[rows, None] - xy[None]
        offsets[..., 1] *= view.kind != "line"
        spans = np.array([view.x.high - view.x.low, view.y.high - view.y.low])
        is_own = self.labels[rows, None] == np.arange(len(xy))
        clarity = np.full(len(rows), np.inf)
        # The nearest centre must look nearest too, with equal scales or without.
        for scale in (spans.max() or 1, np.where(spans > 0, spans, 1)):
            lengths = np.sqrt(((offsets / scale) ** 2).sum(axis=2))
            own, others = lengths[is_own], np.where(is_own, np.inf, lengths).min(axis=1)
            plain = np.minimum(own, 2 * (others - own)) / (own.max(initial=0) or 1)
            clarity = np.minimum(clarity, plain)
        clarity *= 0.05 + _fanned(offsets)
        return int(rows[clarity.argmax()]) if clarity.max(initial=0) > 0 else None

    def case(self, row: int, style: Style) -> Case:
        words, view, own = style.words, self.view, int(self.labels[row])
        lengths = self.distances(row)
        nearest = np.lexsort((np.arange(len(lengths)) != own, lengths))[:_MEASURED].tolist()
        shown = sorted(nearest, key=lambda center: self.clusters[center])
        xy, texts = view.project(self.centers[shown]), alike(lengths[shown], words)
        measures = [
            Measure(style.name(cluster), text, length, cluster, np.array([view.xy[row], at]))
            for cluster, text, length, at in zip(
                self.clusters[shown].tolist(), texts, lengths[shown].tolist(), xy, strict=True
            )
        ]
        seen = view.holds(xy).tolist()
        measures = [
            m if ok else m._replace(line=None) for m, ok in zip(measures, seen, strict=True)
        ]
        is_all = len(shown) == len(lengths)
        return Case(
            row_title(row, style),
            [row],
            measures,
            about(self.data, view, row, words) if style.rows.name(row) else "",
            distance_heading(self.data, view, words),
            shown.index(own),
            words("case.nearest"),
            "" if is_all else words("case.others_farther", count=len(lengths) - len(shown)),
            joins=int(self.clusters[own]),
        )

    def sheet(self, title: str, style: Style, squares: bool = False) -> Worksheet:
        """With `squares`, a last column has each point's squared distance to its own centre."""
        words, order = style.words, np.argsort(self.clusters).tolist()
        lengths = np.array([self.distances(row) for row in range(self.data.n)])
        texts = np.reshape(alike(lengths, words), lengths.shape).tolist()
        squared = alike(lengths[np.arange(len(lengths)), self.labels] ** 2, words)
        xy = self.view.project(self.centers)
        names = [Entry(style.name(cluster), cluster) for cluster in self.clusters.tolist()]
        rows = [
            [
                Entry(style.row_name(row)),
                *(Entry(texts[row][j], marked=j == own, to=xy[j]) for j in order),
                names[own],
                *[Entry(squared[row])] * squares,
            ]
            for row, own in enumerate(self.labels.tolist())
        ]
        headers = [Entry(""), *(names[j] for j in order), Entry(words("case.joins"))]
        headers += [Entry(words("case.squared"))] * squares
        return Worksheet(title, headers, rows, range(self.data.n))


def _fanned(offsets: Floats) -> Floats:
    """How well the lines to each point's nearest centres stand apart, from 0 to 1."""
    lengths = np.hypot(offsets[..., 0], offsets[..., 1])
    nearest = np.argsort(lengths, axis=1, kind="stable")[:, :_MEASURED, None]
    ways = np.take_along_axis(offsets / np.maximum(lengths, 1e-300)[..., None], nearest, axis=1)
    cosines = (ways[:, :, None] * ways[:, None]).sum(axis=3) - 2 * np.eye(ways.shape[1])
    return np.asarray(np.clip(8 * (1 - cosines.max(axis=(1, 2))), 0, 1))
