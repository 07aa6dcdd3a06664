"""Which cluster of one result stands for which of another."""

import numpy as np

from clusterreel.algorithms.core.comparison import on_common_rows
from clusterreel.algorithms.core.result import Result


def counterparts(first: Result, other: Result) -> tuple[int, ...]:
    """Pair clusters by the points that they share, most first. The unpaired get new numbers."""
    theirs, own = on_common_rows(first, other)
    both = (theirs >= 0) & (own >= 0)
    codes = own[both].astype(np.int64) * first.k + theirs[both]
    pairs, shared = np.unique(codes, return_counts=True)
    matches: dict[int, int] = {}
    taken: set[int] = set()
    for pair in pairs[np.argsort(-shared, kind="stable")].tolist():
        cluster, counterpart = divmod(pair, first.k)
        if cluster not in matches and counterpart not in taken:
            matches[cluster] = counterpart
            taken.add(counterpart)
    spare = (number for number in range(first.k + other.k) if number not in taken)
    return tuple(matches[c] if c in matches else next(spare) for c in range(other.k))
