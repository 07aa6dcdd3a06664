"""Refusing a metric that an algorithm cannot honour, by naming those that can."""

from importlib import import_module

from clusterreel.algorithms import BUILT_IN
from clusterreel.algorithms.core.procedure import Procedure
from clusterreel.data.dataset import Dataset
from clusterreel.errors import OptionError
from clusterreel.words import Words

_MEANING = frozendict(
    euclidean="straight-line distance",
    cosine="the distance between directions",
    haversine="the distance between places on the globe",
    precomputed="a table of distances in place of coordinates",
)


def require_metric(algorithm: Procedure, data: Dataset) -> None:
    if data.metric in algorithm.metrics:
        return
    able = [
        name
        for name, kind in BUILT_IN.items()
        if name != "given"  # which clusters nothing
        and data.metric in getattr(import_module(f"clusterreel.algorithms.{name}"), kind).metrics
    ]
    problem = (
        f"is {data.metric}, {_MEANING[data.metric]}, which {algorithm.spec()} cannot honour. "
        f"Those that can are {Words().join(able)}."
    )
    if not algorithm.is_built_in():
        problem += " A class lists the ones that it honours in `metrics`."
    if "metric" not in data.settings:
        problem += " To treat the columns as plain numbers, give --metric euclidean."
    raise OptionError("metric", problem)
