"""A private lesson's table of clusters, which has only sizes and rounded centres and spreads."""

from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.selection.sampling import largest
from clusterreel.nouns import capitalized
from clusterreel.render.look.style import Style
from clusterreel.render.report.clusters import Name, name_of

_MOST_ROWS, _MOST_COLUMNS = 50, 50


class Row(NamedTuple):
    name: Name
    size: str
    share: str
    description: str
    centers: list[tuple[str, str]]  # each value and its spread


def private_rows(result: Result, style: Style) -> list[Row]:
    words, spreads = style.words, np.asarray(result.spreads)
    table = np.stack([result.centers_or_means, spreads], axis=2)[:, :_MOST_COLUMNS]
    return [
        Row(
            name_of(cluster, style),
            words.number(result.sizes[cluster]),
            words.percent(result.sizes[cluster] / result.n),
            capitalized(words.say(result.description(cluster))),
            [(words.number(value, 12), words.number(by)) for value, by in table[cluster].tolist()],
        )
        for cluster in largest(result.sizes, _MOST_ROWS)
    ]
