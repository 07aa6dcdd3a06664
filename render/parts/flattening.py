"""The ways to lay a run's points on a plane: two columns, a shadow, a map, or classical scaling."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.data.components import classical_scaling, principal_components
from clusterreel.data.dataset import Dataset
from clusterreel.errors import OptionError, suggestion
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.parts.axis import Axis
from clusterreel.words import Words

type Kind = Literal["line", "plane", "columns", "projection", "map", "scaling"]

_PCA_CELLS = 4_000_000
_ONE_COLUMN = 0.98  # a component with a loading this large is named after that column
_FLAT = 0.005  # a map whose scale varies by less than this is as good as a plane


@dataclass(frozen=True, eq=False)
class Flattening:
    """A point goes to `(point - middle) @ basis`, after `View.project` has unfolded it."""

    kind: Kind
    middle: Floats
    basis: Floats
    x: Axis
    y: Axis
    note: str = ""


def flattening(data: Dataset, settings: FilmSettings, words: Words) -> Flattening:
    preparation, d = data.preparation, data.points.shape[1]
    if settings.plot_columns and not preparation.keeps_columns:
        cause = "--pca" if preparation.components else f"the metric {data.metric}"
        cause = "a pipeline" if preparation.is_foreign else cause
        raise OptionError("plot_columns", f"does not apply with {cause}, which picks the axes.")
    if data.metric == "haversine":
        return _map(data, words)
    if data.is_matrix:
        return _classical_scaling(data.values, words)
    if data.metric == "cosine" or (preparation.is_foreign and d > 2):
        return _shadow(data, words)
    if preparation.is_foreign:
        middle = _middle(data.points)
        x, y = (Axis(words("given.axis", number=i + 1), 0, 0, middle[i]) for i in (0, d - 1))
        return Flattening("line" if d == 1 else "plane", middle, _picking(d, 0, d - 1), x, y, "")
    if preparation.components:
        return _first_components(data, words)
    if d > 2 and not settings.plot_columns:
        return _shadow(data, words)
    shown = [_column(name, data) for name in settings.plot_columns or ()] or [0, d - 1]
    if settings.plot_columns and shown[0] == shown[1]:
        raise OptionError("plot_columns", "must name two different columns.")
    middle = _middle(data.points)
    x, y = (_own_axis(i, middle[i], data, words) for i in shown)
    kind: Kind = "line" if d == 1 else "plane" if d == 2 else "columns"
    note = words("film.some_columns", count=d) if d > 2 else ""
    return Flattening(kind, middle, _picking(d, *shown), x, y, note)


def _own_axis(column: int, middle: float, data: Dataset, words: Words) -> Axis:
    preparation, name = data.preparation, data.columns[column]
    unit = preparation.spreads[column] if data.scaled else 1.0
    origin = middle * unit + preparation.middles[column] if data.scaled else middle
    if column in preparation.logged:
        return Axis(words("preparation.view.logged", column=name), 0, 0, origin, unit, kind="log")
    return Axis(name, 0, 0, origin, unit)


def _shadow(data: Dataset, words: Words) -> Flattening:
    points = data.points
    some = points[:: max(min(points.size // _PCA_CELLS, len(points) // 500), 1)]
    middle, basis, shares = principal_components(some, 2, digits=7)
    loadings = basis.T if data.preparation.keeps_columns else np.zeros((2, 1))
    x, y = (_component(i + 1, loadings[i], shares[i], data, words) for i in (0, 1))
    key = "preparation.view.directions" if data.metric == "cosine" else "film.projection"
    count = points.shape[1] if data.preparation.is_foreign else len(data.columns)
    return Flattening("projection", middle, basis, x, y, words(key, count=count))


def _first_components(data: Dataset, words: Words) -> Flattening:
    components, shares = data.preparation.components, data.preparation.shares
    d, middle = len(components), _middle(data.points)
    shown = (0, min(d - 1, 1))
    x, y = (
        _component(i + 1, np.array(components[i]), shares[i], data, words, middle[i]) for i in shown
    )
    key = "preparation.view.some_components" if d > 2 else "preparation.view.components"
    note = words(key, count=d, columns=len(data.columns))
    kind: Kind = "line" if d == 1 else "plane" if d == 2 else "projection"
    return Flattening(kind, middle, _picking(d, *shown), x, y, note)


def _map(data: Dataset, words: Words) -> Flattening:
    """Equirectangular, in degrees of arc along the meridians and along the middle parallel."""
    places = data.unbroken(data.values)[:, :: -1 if data.preparation.latitude else 1]
    middle, (height, width) = _middle(places), np.ptp(places, axis=0)
    narrowing = max(math.cos(math.radians(middle[0])), 0.05)
    # Meridians meet: that stretches the parallels to the north and south, and bends them.
    error = math.radians(max(height, width * narrowing) / 2)
    error *= max(abs(math.tan(math.radians(middle[0]))), error)
    is_flat = error < _FLAT and narrowing > 0.05
    x = Axis(words("preparation.view.longitude"), 0, 0, middle[1], 1 / narrowing, kind="longitude")
    y = Axis(words("preparation.view.latitude"), 0, 0, middle[0], kind="latitude")
    note = words("preparation.view.map" if is_flat else "preparation.view.wide_map")
    basis = np.array([[0, 1], [narrowing, 0]])
    return Flattening("plane" if is_flat else "map", middle, basis, x, y, note)


def _classical_scaling(matrix: Floats, words: Words) -> Flattening:
    middle, basis, shares = classical_scaling(matrix, 2)
    x, y = (
        Axis(words("preparation.view.scaling_axis", number=i + 1, share=words.percent(share)), 0, 0)
        for i, share in enumerate(shares)
    )
    return Flattening("scaling", middle, basis, x, y, words("preparation.view.scaling"))


def _middle(points: Floats) -> Floats:
    return np.array([(column.min() + column.max()) / 2 for column in points.T])


def _picking(d: int, across: int, up: int) -> Floats:
    basis = np.zeros((d, 2))
    basis[across, 0], basis[up, 1] = 1, d > 1
    return basis


def _component(
    number: int, loadings: Floats, share: float, data: Dataset, words: Words, origin: float = 0
) -> Axis:
    main = int(np.abs(loadings).argmax())
    key = "film.component_of" if abs(loadings[main]) > _ONE_COLUMN else "film.component"
    label = words(key, number=number, share=words.percent(share), column=data.columns[main])
    return Axis(label, 0, 0, origin)


def _column(name: str | int, data: Dataset) -> int:
    folded = [column.strip().casefold() for column in data.columns]
    wanted = str(name).strip().casefold()
    if wanted in folded:
        return folded.index(wanted)
    if wanted.isdecimal() and 1 <= int(wanted) <= len(folded):
        return int(wanted) - 1
    hint = suggestion(wanted, data.columns)
    raise OptionError("plot_columns", f"names {name!r}, which is not a clustered column.{hint}")
