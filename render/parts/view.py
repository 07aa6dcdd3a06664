"""Choosing an honest flat picture of the data. This is analysis: it knows nothing of pixels."""

from dataclasses import dataclass, replace

import numpy as np

from clusterreel.algorithms.numerics.labels import cluster_means
from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.data import sphere
from clusterreel.data.dataset import Dataset
from clusterreel.data.forms import Glyphs, Photo
from clusterreel.data.notes import swamping_column
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.parts.axis import Axis
from clusterreel.render.parts.flattening import Kind, flattening
from clusterreel.render.parts.glyphs import GlyphSample
from clusterreel.words import Words

_GOLDEN = 0.6180339887498949
_MOST_ROOM = 2  # times the range of the data, on each side


@dataclass(frozen=True, eq=False)
class View:
    """The points on a plane, in the units that distances are measured in, around their middle."""

    kind: Kind  # a map of a small area is a "plane"
    xy: Floats  # (n, 2) float32; on a line, y only spreads the points out
    x: Axis
    y: Axis
    middle: Floats  # (d,)
    basis: Floats  # (d, 2)
    labelled: bool  # a built-in set's numbers mean nothing, so it has no axes
    note: str = ""
    swamping: str | None = None  # the column that dominates the distances
    seam: float | None = None  # for places: the longitude of the western edge
    glyphs: GlyphSample | None = None
    is_colored: bool = False  # the points are pixels, and any of them may match the ground

    @classmethod
    def of(
        cls,
        data: Dataset,
        settings: FilmSettings,
        words: Words,
        include: Floats | None = None,
        rows: Ints | None = None,
        as_dots: bool = False,
    ) -> View:
        """The view of the data, with room for the points in `include` unless they are far off.

        With `rows`, it holds only those. `as_dots` suits a lesson that draws no row as an image.
        """
        form, total = data.form, data.n
        data = data if rows is None else data.subset(rows)
        flat = flattening(data, settings, words)
        x, y, note, is_line = flat.x, flat.y, flat.note, flat.kind == "line"
        asked = (settings.xlim, settings.ylim, settings.xlabel, settings.ylabel)
        is_pictured = isinstance(form, Photo | Glyphs) and flat.kind == "projection"
        labelled = not (_is_abstract(data) or is_pictured) or is_line or any(asked)
        seam = data.seam if data.metric == "haversine" else None
        shown = flat.middle, flat.basis, labelled, note, _swamping(data), seam
        view = cls(flat.kind, flat.middle[:0], x, y, *shown)
        xy = view.project(data.points)
        if is_line:
            xy[:, 1] = _swarm(xy[:, 0])
        extent = xy if include is None else _with_room_for(xy, view.project(include))
        x = _ranged(x, extent[:, 0], settings.xlim, settings.xlabel)
        y = _ranged(y, extent[:, 1], settings.ylim, settings.ylabel)
        y = Axis("", -1, 1) if is_line else y
        glyphs = None
        if isinstance(form, Glyphs) and not as_dots:
            glyphs = GlyphSample.of(form, data, xy, is_line)
        view = replace(view, xy=xy, x=x, y=y, glyphs=glyphs, is_colored=isinstance(form, Photo))
        if (drawn := len(glyphs.rows) if glyphs else data.n) < total:
            key = "forms.glyph_sample" if glyphs else "forms.sample"
            note = " · ".join(filter(None, [words(key, count=drawn), note]))
        if (x.fixed or y.fixed) and (hidden := int((~view.holds(xy)).sum())):
            note = " · ".join(filter(None, [note, words("film.outside", count=hidden)]))
        return replace(view, note=note)._in_float32()

    @classmethod
    def of_plane(cls, xy: Floats, x_label: str, y_label: str, note: str = "") -> View:
        """A view of coordinates that a lesson made itself, such as an embedding."""
        x = _ranged(Axis(x_label, 0, 0), xy[:, 0], None, None)
        y = _ranged(Axis(y_label, 0, 0), xy[:, 1], None, None)
        return cls("plane", xy, x, y, np.zeros(2), np.eye(2), True, note)._in_float32()

    @property
    def faithful(self) -> bool:
        """Whether the picture is the whole space, so that boundaries and circles are true in it."""
        return self.kind in ("line", "plane")

    def holds(self, xy: Floats) -> Bools:
        """Which of these positions lie within the ranges of the axes."""
        x, y = self.x, self.y
        return np.asarray(((xy >= (x.low, y.low)) & (xy <= (x.high, y.high))).all(axis=1))

    def middles(self, clusters: Ints) -> Floats:
        """Each cluster's point nearest to its mean. The mean of a ring would lie outside it."""
        rows = np.flatnonzero(clusters >= 0)
        xy, clusters = self.xy[rows].astype(np.float64), clusters[rows]
        if not len(rows):
            return xy
        squares = ((xy - cluster_means(xy, clusters)[clusters]) ** 2).sum(axis=1)
        least = np.full(clusters.max() + 1, np.inf)
        np.minimum.at(least, clusters, squares)
        nearest = np.flatnonzero(squares == least[clusters])
        return xy[nearest[np.unique(clusters[nearest], return_index=True)[1]]]

    def project(self, points: Floats) -> Floats:
        """Where points of the algorithm's space fall in the view."""
        if self.seam is not None:
            points = sphere.places(points, self.seam)
        xy = np.zeros((len(points), 2))
        for column, axis in zip(*np.nonzero(self.basis), strict=True):
            along = points[:, column] ** 2 if self.kind == "scaling" else points[:, column]
            xy[:, axis] += (along - self.middle[column]) * self.basis[column, axis]
        return xy

    def _in_float32(self) -> View:
        """Halve what travels to the workers, unless the values are too large or small for that."""
        span = max(self.x.high - self.x.low, self.y.high - self.y.low)
        is_safe = 1e-25 < span < 1e25 and not (self.x.fixed or self.y.fixed)
        return replace(self, xy=self.xy.astype(np.float32)) if is_safe else self


def _ranged(axis: Axis, at: Floats, limits: tuple[float, float] | None, label: str | None) -> Axis:
    axis = replace(axis, label=axis.label if label is None else label)
    if limits:
        low, high = ((limit - axis.origin) / axis.unit for limit in axis.readings(*limits))
        return replace(axis, low=low, high=high, fixed=True)
    return replace(axis, low=float(at.min()), high=float(at.max()))


def _is_abstract(data: Dataset) -> bool:
    """Whether it is a built-in shape, whose columns have no units."""
    return data.built_in and set(data.columns) <= {"x", "y"}


def _swamping(data: Dataset) -> str | None:
    is_prepared = data.scaled or data.preparation.is_foreign
    if is_prepared or _is_abstract(data) or data.metric in ("haversine", "precomputed"):
        return None
    ends = np.array([(column.min(), column.max()) for column in data.values.T]).T
    widest = swamping_column(np.ptp(data.preparation.scaled(ends), axis=0))
    return None if widest is None else data.columns[widest]


def _with_room_for(xy: Floats, more: Floats) -> Floats:
    """Points that span `xy`, and those of `more` that would not squeeze it into a corner."""
    low, high = np.array([(column.min(), column.max()) for column in xy.T]).T
    room = _MOST_ROOM * np.where(high > low, high - low, np.inf)
    return np.vstack([low, high, more[((more >= low - room) & (more <= high + room)).all(axis=1)]])


def _swarm(x: Floats) -> Floats:
    """Heights that spread points off a number line, the wider where there are more of them."""
    counts, edges = np.histogram(x, bins=min(max(int(len(x) ** 0.5) * 2, 12), 120))
    crowd = np.convolve(np.pad(counts, 1), [0.25, 0.5, 0.25], "valid")
    crowd = np.interp(x, (edges[:-1] + edges[1:]) / 2, crowd)
    order = np.empty(len(x))
    order[np.argsort(x, kind="stable")] = np.arange(len(x))
    spread: Floats = (2 * (order * _GOLDEN % 1) - 1) * crowd / max(crowd.max(), 24)
    return spread
