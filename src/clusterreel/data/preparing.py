"""From the options and the used columns to their preparation, with the metric that they imply."""

from collections.abc import Iterator, Sequence

import numpy as np

from clusterreel.data.choice import named_columns
from clusterreel.data.dataset import Dataset, Needs
from clusterreel.data.fitting import fitted
from clusterreel.data.places import are_places, on_the_globe, place_columns
from clusterreel.data.preparation import Preparation
from clusterreel.data.settings import DataSettings, Metric
from clusterreel.data.values import Values
from clusterreel.data.wording import named, quoted
from clusterreel.errors import OptionError
from clusterreel.words import Phrase, Words


def preparation_of(
    values: Values,
    names: Sequence[str],
    features: Sequence[int],
    settings: DataSettings,
    needs: Needs,
    is_matrix: bool,
) -> Preparation:
    """`names` are those of all the table's columns, of which `features` are used."""
    columns = [names[i] for i in features]
    metric: Metric = "precomputed" if is_matrix else settings.metric or "euclidean"
    if settings.metric is None and are_places(values, columns):
        metric = "haversine"
    settings.refuse_steps_under(metric)
    if settings.pca and needs.one_column:
        raise OptionError("pca", "does not apply to an algorithm that clusters one column.")
    logged = _logged(settings.log, names, features)
    begun = Preparation(values.medians, logged, settings.scale, metric=metric)
    if metric == "haversine":
        return on_the_globe(begun, values, columns)
    if metric == "cosine" and (settings.pca or len(columns)) < 2:
        raise OptionError("metric", "'cosine' compares directions, which needs two columns.")
    return fitted(begun, values.matrix, columns, settings.pca)


def require_directions(data: Dataset) -> None:
    if data.metric == "cosine" and (is_zero := np.isnan(data.points[:, 0])).any():
        row = int(is_zero.argmax() if data.used is None else data.rows[is_zero.argmax()]) + 1
        prepared = " once it is prepared" * (data.scaled or bool(data.preparation.components))
        raise OptionError(
            "metric",
            f"'cosine' compares directions, but data row {row:,} is all zeros{prepared}, and has "
            "none. Remove such rows.",
        )


def about_steps(preparation: Preparation, columns: Sequence[str]) -> Iterator[Phrase]:
    """What was done to the values, after any gaps were filled."""
    if logged := [columns[i] for i in preparation.logged]:
        yield Phrase("preparation.note.logged", columns=named(logged))
    if preparation.scale != "none":
        yield Phrase(f"preparation.note.{preparation.scale}")
    if shares := preparation.shares:
        share = Words().percent(min(round(sum(shares), 9), 1))
        yield Phrase("preparation.note.components", count=len(shares), share=share)


def about_metric(
    metric: Metric, settings: DataSettings, columns: Sequence[str]
) -> Iterator[Phrase]:
    if metric != "euclidean":
        yield Phrase(f"preparation.note.{metric}" + "_implied" * (settings.metric is None))
    elif settings.metric is None and len(columns) > 2 and (pair := place_columns(columns)):
        latitude, longitude = (quoted(columns[i]) for i in pair)
        yield Phrase("preparation.note.could_be_places", latitude=latitude, longitude=longitude)


def _logged(
    wanted: Sequence[str | int], names: Sequence[str], features: Sequence[int]
) -> tuple[int, ...]:
    if tuple(wanted) == ("all",):
        return tuple(range(len(features)))
    positions = named_columns("log", wanted, names)
    for position in positions:
        if position not in features:
            raise OptionError("log", f"names {quoted(names[position])}, which is not clustered.")
    return tuple(sorted(map(features.index, positions)))
