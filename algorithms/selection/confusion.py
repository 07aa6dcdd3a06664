"""How the known classes fall among the clusters."""

from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.selection.sampling import largest
from clusterreel.arrays import Ints

OTHER = -1
_MOST_CLASSES = 50


@dataclass(frozen=True, eq=False)
class Confusion:
    """Each class stands by the cluster that holds most of it, so that a match is a diagonal."""

    counts: Ints  # (k + 1, classes); the last row is the noise's, so that label -1 finds it
    classes: list[int]  # the code of each column; last may come OTHER, for the small classes
    unknown: int  # points with no class

    @classmethod
    def of(cls, truth: Ints, labels: Ints, k: int) -> Confusion:
        """A class of one row goes under OTHER, since its name could be that row's own."""
        known = truth >= 0
        totals = np.bincount(truth[known])
        named = [code for code in largest(totals, _MOST_CLASSES) if totals[code] > 1]
        column = np.full(len(totals), len(named))
        column[named] = range(len(named))
        shape = k + 1, len(named) + 1
        cells = labels[known].astype(np.int64) % shape[0] * shape[1] + column[truth[known]]
        counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
        order = np.argsort(counts[:, :-1].argmax(axis=0), kind="stable").tolist()
        order += [len(named)] * bool(counts[:, -1].any())
        return cls(counts[:, order], [[*named, OTHER][i] for i in order], int((~known).sum()))
