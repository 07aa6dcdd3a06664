"""`explain`, for Python."""

from dataclasses import fields
from typing import Any

from clusterreel.algorithms import EXPLAIN
from clusterreel.algorithms.core.loading import find_algorithm
from clusterreel.algorithms.core.run import Run
from clusterreel.data.settings import DataSettings


def explain(topic: str, data: Any = None, **options: Any) -> Run:
    """The runs that teach a topic, such as "scaling", for a `Lesson`.

    Options are the topic's and `load`'s. With no data, it takes the set that makes its point.
    """
    kind = find_algorithm(f"{EXPLAIN}{topic}")
    reads = {item.name for item in fields(DataSettings)}
    if data is None:
        known = reads | {item.name for item in fields(kind)}
        data = kind.flagship.data
        options = {n: v for n, v in kind.flagship.options.items() if n in known} | options
    reading = {name: options.pop(name) for name in reads & set(options)}
    return kind.of(options).record(data, **reading)
