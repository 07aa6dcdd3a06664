"""Two clusterings of the same rows, with their clusters paired so that the fewest rows differ."""

from typing import NamedTuple, Self

import numpy as np

from clusterreel.arrays import Ints
lazy from clusterreel.algorithms.selection.mistakes import Mistakes


class Pairing(NamedTuple):
    counterparts: tuple[int, ...]  # of each of `own`'s clusters. The unpaired get spare numbers
    moved: Ints  # the rows that the two put in clusters which are not paired

    @classmethod
    def of(cls, own: Ints, other: Ints) -> Self:
        found = Mistakes.of(own, other, int(other.max()) + 1)
        spare = iter(np.setdiff1d(np.arange(len(found.partners) + 1), found.partners).tolist())
        return cls(tuple(p if p >= 0 else next(spare) for p in found.partners.tolist()), found.rows)
