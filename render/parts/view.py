"""Choosing an honest flat picture of the data. This is analysis: it knows nothing of pixels."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from clusterreel.algorithms.core.result import cluster_means
from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.data.notes import swamping_column
from clusterreel.errors import OptionError, suggestion
from clusterreel.render.look.settings import FilmSettings
from clusterreel.threads import single_threaded_blas
from clusterreel.words import Words

_GOLDEN = 0.6180339887498949
_PCA_CELLS = 4_000_000
_MOST_ROOM = 2  # times the range of the data, on each side
_ONE_COLUMN = 0.98  # a component with a loading this large is named after that column


@dataclass(frozen=True, eq=False)
class Axis:
    """A position p in the view is `origin + unit * p` in the numbers that the ticks show."""

    label: str
    low: float
    high: float
    origin: float = 0.0
    unit: float = 1.0
    fixed: bool = False  # the user set the range


@dataclass(frozen=True, eq=False)
class View:
    """The points on a plane, in the units that distances are measured in, around their middle."""

    kind: Literal["line", "plane", "columns", "projection"]
    xy: Floats  # (n, 2) float32; on a line, y only spreads the points out
    x: Axis
    y: Axis
    middle: Floats  # (d,)
    basis: Floats  # (d, 2)
    labelled: bool  # a built-in set's numbers mean nothing, so it has no axes
    note: str = ""
    standardized: bool = False
    swamping: str | None = None  # the column that dominates the distances

    @classmethod
    def of(
        cls, data: Dataset, settings: FilmSettings, words: Words, include: Floats | None = None
    ) -> View:
        """The view of the data, with room for the points in `include` unless they are far off."""
        points, d = data.points, len(data.columns)
        low, high = np.array([(column.min(), column.max()) for column in points.T]).T
        middle = (low + high) / 2
        widest = None if data.standardized or data.built_in else swamping_column(high - low)
        kind: Literal["line", "plane", "columns", "projection"]
        if d > 2 and not settings.plot_columns:
            middle, basis, shares = _principal_axes(points)
            kind, note = "projection", words("film.projection", count=d)
            x, y = (_component(i + 1, basis[:, i], shares[i], data, words) for i in (0, 1))
        else:
            shown = [_column(name, data) for name in settings.plot_columns or ()] or [0, d - 1]
            if settings.plot_columns and shown[0] == shown[1]:
                raise OptionError("plot_columns", "must name two different columns.")
            kind = "line" if d == 1 else "plane" if d == 2 else "columns"
            note = words("film.some_columns", count=d) if d > 2 else ""
            basis = np.zeros((d, 2))
            basis[shown[0], 0], basis[shown[1], 1] = 1, d > 1
            origin, one_on = data.to_values(np.array([middle, middle + 1]))
            unit = np.where(data.standardized & (one_on > origin), one_on - origin, 1)
            x, y = (Axis(data.columns[i], 0, 0, origin[i], unit[i]) for i in shown)
        asked = (settings.xlim, settings.ylim, settings.xlabel, settings.ylabel)
        labelled = not data.built_in or d == 1 or any(asked)
        swamping = None if widest is None else data.columns[widest]
        view = cls(
            kind, middle[:0], x, y, middle, basis, labelled, note, data.standardized, swamping
        )
        xy = view.project(points)
        if d == 1:
            xy[:, 1] = _swarm(xy[:, 0])
        extent = xy if include is None else _with_room_for(xy, view.project(include))
        x = _ranged(x, extent[:, 0], settings.xlim, settings.xlabel)
        y = _ranged(y, extent[:, 1], settings.ylim, settings.ylabel)
        y = Axis("", -1, 1) if d == 1 else y
        view = replace(view, xy=xy, x=x, y=y)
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
        xy = np.zeros((len(points), 2))
        for column, axis in zip(*np.nonzero(self.basis), strict=True):
            xy[:, axis] += (points[:, column] - self.middle[column]) * self.basis[column, axis]
        return xy

    def _in_float32(self) -> View:
        """Halve what travels to the workers, unless the values are too large or small for that."""
        span = max(self.x.high - self.x.low, self.y.high - self.y.low)
        is_safe = 1e-25 < span < 1e25 and not (self.x.fixed or self.y.fixed)
        return replace(self, xy=self.xy.astype(np.float32)) if is_safe else self


def _component(number: int, loadings: Floats, share: float, data: Dataset, words: Words) -> Axis:
    main = int(np.abs(loadings).argmax())
    key = "film.component_of" if abs(loadings[main]) > _ONE_COLUMN else "film.component"
    label = words(key, number=number, share=words.percent(share), column=data.columns[main])
    return Axis(label, 0, 0)


def _column(name: str | int, data: Dataset) -> int:
    folded = [column.strip().casefold() for column in data.columns]
    wanted = str(name).strip().casefold()
    if wanted in folded:
        return folded.index(wanted)
    if wanted.isdecimal() and 1 <= int(wanted) <= len(folded):
        return int(wanted) - 1
    hint = suggestion(wanted, data.columns)
    raise OptionError("plot_columns", f"names {name!r}, which is not a clustered column.{hint}")


def _ranged(axis: Axis, at: Floats, limits: tuple[float, float] | None, label: str | None) -> Axis:
    axis = replace(axis, label=axis.label if label is None else label)
    if limits:
        low, high = ((limit - axis.origin) / axis.unit for limit in limits)
        return replace(axis, low=low, high=high, fixed=True)
    return replace(axis, low=float(at.min()), high=float(at.max()))


def _with_room_for(xy: Floats, more: Floats) -> Floats:
    """Points that span `xy`, and those of `more` that would not squeeze it into a corner."""
    low, high = np.array([(column.min(), column.max()) for column in xy.T]).T
    room = _MOST_ROOM * np.where(high > low, high - low, np.inf)
    return np.vstack([low, high, more[((more >= low - room) & (more <= high + room)).all(axis=1)]])


def _principal_axes(points: Floats) -> tuple[Floats, Floats, Floats]:
    """The mean, the two directions of most variance, and their shares of it."""
    sample = points[:: max(min(points.size // _PCA_CELLS, len(points) // 500), 1)]
    mean = sample.mean(axis=0)
    centered = sample - mean
    with single_threaded_blas():
        if len(sample) >= sample.shape[1]:
            variances, directions = np.linalg.eigh(centered.T @ centered)
            variances, directions = np.maximum(variances[::-1], 0), directions[:, ::-1]
        else:
            _, singular, rows = np.linalg.svd(np.vstack([centered, 0 * mean]), full_matrices=False)
            variances, directions = singular**2, rows.T
    # Rounding hides the last bits, which differ between the BLAS kernels of different CPUs.
    basis = directions[:, :2].round(7)
    basis *= np.sign(basis[np.abs(basis).argmax(axis=0), [0, 1]])
    return mean, basis, (variances[:2] / (variances.sum() or 1)).round(12)


def _swarm(x: Floats) -> Floats:
    """Heights that spread points off a number line, the wider where there are more of them."""
    counts, edges = np.histogram(x, bins=min(max(int(len(x) ** 0.5) * 2, 12), 120))
    crowd = np.convolve(np.pad(counts, 1), [0.25, 0.5, 0.25], "valid")
    crowd = np.interp(x, (edges[:-1] + edges[1:]) / 2, crowd)
    order = np.empty(len(x))
    order[np.argsort(x, kind="stable")] = np.arange(len(x))
    spread: Floats = (2 * (order * _GOLDEN % 1) - 1) * crowd / max(crowd.max(), 24)
    return spread
