"""A fitted scikit-learn clusterer, or a pipeline that ends in one. It is never imported here."""

from dataclasses import replace
from typing import Any

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.given import Given
from clusterreel.arrays import Floats
from clusterreel.data import load
from clusterreel.data.dataset import Dataset
from clusterreel.data.settings import PREPARING
from clusterreel.data.table import check_size
from clusterreel.errors import InputError, OptionError
from clusterreel.words import Phrase

_SAME_METRIC = frozendict(
    euclidean="euclidean", l2="euclidean", cosine="cosine", precomputed="precomputed"
)
_ONLY_DESCRIBE = ("columns", "exclude", "metric")


def from_sklearn(fitted: Any, data: Any, *, baseline: Any = None, **options: Any) -> Run:
    """A run of a fitted clusterer on the array or frame `data`, for a `Lesson`.

    A pipeline is scored and drawn in its transformed space, and described in the units of `data`.
    Options are `load`'s.
    """
    *transforms, last = [step for _, step in getattr(fitted, "steps", [("", fitted)])]
    transforms = [step for step in transforms if step not in (None, "passthrough")]
    if not (hasattr(last, "labels_") or hasattr(last, "predict")):
        name = type(last).__name__
        raise InputError(f"This {name} has no labels_ and no predict. Give a fitted clusterer.")
    for name in options.keys() & set(PREPARING) - {*_ONLY_DESCRIBE}:
        raise OptionError(name, "cannot change a fitted model's space. Put it in the pipeline.")
    try:
        seen = fitted[:-1].transform(data) if transforms else data
        algorithm = Given(_labels(last, seen))
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"This {type(fitted).__name__} cannot label the data: {error}") from error
    metric = options.pop("metric", None) or _metric(last)
    # A pipeline may fill gaps itself, and then every row has a cluster to be described.
    filling = {"impute": "median"} if transforms else {}
    loaded = load(data, algorithm.needs(), metric=metric, **filling, **options)
    names = tuple(type(step).__name__ for step in transforms)
    if transforms:
        loaded = _transformed(loaded, _dense(seen))
    elif len(loaded.columns) != getattr(last, "n_features_in_", len(loaded.columns)):
        loaded = _transformed(loaded, _dense(seen))  # a column that we leave out was used
    origin = Phrase("given.note.estimator", name=type(last).__name__)
    steps = [Phrase("given.note.pipeline", steps=names)] * bool(names)
    loaded = replace(loaded, notes=(*loaded.notes, origin, *steps))
    return algorithm.record(loaded, baseline=baseline)


def _labels(clusterer: Any, rows: Any) -> Any:
    """`labels_` are of the fitted rows, which these need not be. Only they know the noise."""
    stored = getattr(clusterer, "labels_", None)
    if stored is None or (hasattr(clusterer, "predict") and (stored >= 0).all()):
        return clusterer.predict(rows)
    if len(stored) != np.shape(rows)[0]:
        raise ValueError(f"it was fitted to {len(stored):,} rows, and labels no others.")
    return np.maximum(stored, -1)  # HDBSCAN gives -2 and -3 to rows that are not finite


def _metric(clusterer: Any) -> str:
    metric = getattr(clusterer, "metric", "euclidean")
    if getattr(clusterer, "affinity", None) == "precomputed":
        raise InputError("This clusterer was given similarities. Use from_labels on the rows.")
    if metric == "minkowski" and getattr(clusterer, "p", None) in (None, 2):
        return "euclidean"
    if metric not in _SAME_METRIC:
        problem = f"is needed: the clusterer's own, {metric!r}, is not one that can be scored here."
        raise OptionError("metric", problem)
    return _SAME_METRIC[metric]


def _dense(rows: Any) -> Floats:
    check_size(*np.shape(rows))
    return np.array(rows.toarray() if hasattr(rows, "toarray") else rows, np.float64, order="C")


def _transformed(data: Dataset, points: Floats) -> Dataset:
    if not np.isfinite(points := points[data.rows]).all():
        raise InputError("The pipeline leaves gaps in the rows. Fill or drop them first.")
    if data.metric not in ("euclidean", "cosine"):
        raise OptionError("metric", f"cannot be {data.metric} in a transformed space.")
    # What the reader says of the columns' distances and gaps does not hold in this space.
    untrue = ("data.note.swamping", "preparation.note.filled")
    notes = tuple(note for note in data.notes if getattr(note, "key", "") not in untrue)
    preparation = replace(data.preparation, medians=(), is_foreign=True)
    return replace(data, preparation=preparation, foreign_points=points, notes=notes)
