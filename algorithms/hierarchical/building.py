"""Building the tree of merges, by the quickest exact method for the linkage and the data."""

import numpy as np
lazy from scipy.cluster import hierarchy
lazy from scipy.spatial.distance import pdist, squareform

from clusterreel.algorithms.numerics.distances import Space
from clusterreel.arrays import Floats, Ints
from clusterreel.errors import InputError, MachineError, OptionError
lazy from clusterreel.algorithms.hierarchical import lines
lazy from clusterreel.algorithms.hierarchical.ward import ward_merges
lazy from clusterreel.algorithms.numerics.neighbors import TREE_COLUMNS, index_of, is_narrow
lazy from clusterreel.algorithms.numerics.pairs import all_squares
lazy from clusterreel.algorithms.numerics.spanning import merge_tree, spanning_tree

MAX_PAIRED = 30_000  # all pairwise distances take 7.2 GB
_FEW_POINTS, _FEW_VALUES = 1_000, 200_000  # scipy then takes less time than compiling would


def usual_linkage(space: Space) -> str:
    """Ward's needs means and straight lines. Places fall back on those only past `MAX_PAIRED`."""
    is_arcs = space.metric == "haversine" and len(space) <= MAX_PAIRED
    return "average" if space.is_matrix or is_arcs else "ward"


def check(space: Space, linkage: str) -> None:
    if linkage == "ward" and space.is_matrix:
        problem = "'ward' needs coordinates. With distances, use average, complete or single."
        raise OptionError("linkage", problem)
    n = len(space)
    if n > MAX_PAIRED and linkage != "single" and not (linkage == "ward" and is_narrow(space)):
        raise InputError(
            f"With {linkage} linkage this data needs every pairwise distance, so the limit is "
            f"{MAX_PAIRED:,} points, not {n:,}. Single linkage has no such limit, nor has Ward's "
            f"in {TREE_COLUMNS} columns or fewer."
        )


def build(space: Space, linkage: str) -> Floats:
    """scipy's (n - 1, 4) linkage matrix. Heights are in the metric's unit, but Ward's in chords."""
    if len(space) == 1:
        return np.empty((0, 4))
    if linkage == "single":
        ends, chords = spanning_tree(index_of(space))
        return merge_tree(ends, space.distances(chords))
    if len(space) <= _FEW_POINTS and (space.is_matrix or space.values.size <= _FEW_VALUES):
        pairs = squareform(space.values, checks=False) if space.is_matrix else pdist(space.values)
        pairs = pairs if linkage == "ward" else space.distances(pairs)
        return np.asarray(hierarchy.linkage(pairs, linkage))
    try:
        ends, heights = _merges(space, linkage)
    except MemoryError:
        raise MachineError("There is too little memory for all pairwise distances.") from None
    rising = np.argsort(heights, kind="stable")
    return merge_tree(ends[rising], heights[rising])


def _merges(space: Space, linkage: str) -> tuple[Ints, Floats]:
    if linkage == "ward":
        if is_narrow(space):
            ends, squares = ward_merges(space.values)
        else:
            ends, squares = lines.merges_of_matrix(all_squares(space.values), lines.WARD)
        return ends, np.sqrt(squares)
    kind = lines.COMPLETE if linkage == "complete" else lines.AVERAGE
    if is_narrow(space) and space.metric == "euclidean":
        return lines.merges_of_points(space.values, kind)
    return lines.merges_of_matrix(space.matrix(), kind)
