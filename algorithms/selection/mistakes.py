"""Which rows a clustering gets wrong, once each cluster is paired with its best known class."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, eye_array, hstack
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from clusterreel.arrays import Ints


@dataclass(frozen=True, eq=False)
class Mistakes:
    """Only rows that have a known class count."""

    partners: Ints  # the cluster paired with each class, or -1
    rows: Ints  # in a cluster that is not paired with their class
    noise: int  # in no cluster
    known: int

    @classmethod
    def of(cls, truth: Ints, labels: Ints, k: int) -> Mistakes:
        """The pairing is one to one, and no other leaves fewer mistakes."""
        judged = np.flatnonzero((truth >= 0) & (labels >= 0))
        partners = np.full(truth.max() + 1, -1)
        if len(judged):
            cells = labels[judged], truth[judged]
            counts = coo_array((np.ones(len(judged)), cells), (k, len(partners))).tocsr()
            # Each cluster may stay single, which scores as a pair with no rows in common.
            counts.data += 1
            choices = hstack([counts, eye_array(k)], format="csr")
            clusters, classes = min_weight_full_bipartite_matching(choices, maximize=True)
            paired = classes < len(partners)
            partners[classes[paired]] = clusters[paired]
        known = int((truth >= 0).sum())
        wrong = judged[partners[truth[judged]] != labels[judged]]
        return cls(partners, wrong, known - len(judged), known)
