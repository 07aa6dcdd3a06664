"""What may be published of each cluster, as a number and as text."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.selection.disclosure import Statistic, may_show
from clusterreel.algorithms.selection.stability import Stability
from clusterreel.render.charts.stability import shown_mean
from clusterreel.render.parts.digits import aligned
from clusterreel.words import Words

_FEWEST = 30  # rows of a cluster that a sample must be likely to hold, to give its spread


class Value(NamedTuple):
    exact: float | str | None  # for the CSV
    text: str  # for the page


BLANK = Value(None, "–")


def text(value: str) -> Value:
    return Value(value, value)


def count(value: int, words: Words) -> Value:
    return Value(int(value), words.number(int(value)))


def share(part: int, whole: int, words: Words) -> Value:
    return Value(int(part) / whole, words.percent(part / whole))


def score(value: float | None, words: Words) -> Value:
    return BLANK if value is None or math.isnan(value) else Value(float(value), words.score(value))


def measures(result: Result, stability: Stability | None, words: Words) -> dict[str, list[Value]]:
    """By name, each with a value for each cluster. Those that the run lacks are left out."""
    found = {
        "size": [count(size, words) for size in result.sizes],
        "share": [share(size, result.n, words) for size in result.sizes],
    }
    if scored := result.silhouettes:
        each = (scored.of_cluster(result.clusters, cluster) for cluster in range(result.k))
        found["silhouette"] = [score(math.fsum(own) / len(own), words) for own in each]
    if stability:
        found["stability"] = [
            BLANK if math.isnan(mean) else Value(mean, words.score(shown_mean(mean)))
            for mean in stability.means.tolist()
        ]
    return found


def places(result: Result, cluster: int, words: Words) -> Iterator[tuple[Value, Value]]:
    """The centre and the standard deviation in each column, unless they would give rows away."""
    if result.spreads is None:
        return
    size, data = int(result.sizes[cluster]), result.data
    has_center = may_show(Statistic.MEAN, size, data)
    is_measured = result.spread_rows == result.n or size * result.spread_rows >= _FEWEST * result.n
    has_spread = is_measured and may_show(Statistic.SPREAD, size, data)
    profiles = None if result.is_private else result.column_profiles
    pairs = zip(result.centers_or_means[cluster], result.spreads[cluster], strict=True)
    for column, (center, spread) in enumerate(pairs):
        deviation = profiles.deviation[column] if profiles else 0.0

        def value(number: float, is_shown: bool, deviation: float = deviation) -> Value:
            return Value(float(number), aligned(number, deviation, words)) if is_shown else BLANK

        yield value(center, has_center), value(spread, has_spread)
