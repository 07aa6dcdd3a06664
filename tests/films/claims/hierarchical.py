import numpy as np
from films.claiming import claim, reads, reads_percent, sizes_of
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

import clusterreel as cr

EXAMPLES = {"strays": lambda: cr.Hierarchical(k=2, linkage="single").record("speckled")}


def odd(k, one):
    return cr.Hierarchical(k=k, linkage=one("single", "complete", "average", "ward"))


def pairs(told):
    return squareform(told.points) if told.run.data.is_matrix else pdist(told.points)


def heights(told):
    """Of each merge in turn. Ties may be broken in any order, so they are scipy's only without."""
    own = np.array([step.stats["height"] for step in told.run.steps if "height" in step.stats])
    distances = pairs(told)
    if (np.diff(np.sort(distances)) > 1e-6 * distances.min()).all():
        assert np.allclose(own, linkage(distances, told.result.linkage)[:, 2], 1e-4, 0)
    return own


def around_the_cut(told, k):
    return heights(told)[len(told.points) - k - 1 :][:2]


@claim("hierarchical.data")
def _(told, count):
    assert count == len(told.points)


@claim("hierarchical.repeats")
def _(told, count):
    assert count == len(told.points) - len(np.unique(told.points, axis=0)) > 0


@claim("hierarchical.first")
def _(told, height):
    assert reads(height, pairs(told).min())


@claim("hierarchical.first_apart")
def _(told, height):
    assert reads(height, heights(told)[told.step - 1]) and height > 0


@claim("hierarchical.lapse", "hierarchical.lapse_again")
def _(told, first, last, left):
    assert (first, last, left) == (told.before + 1, told.step, len(told.points) - told.step)


@claim("hierarchical.lapse_again")
def _(told, first, last):
    assert first == last or heights(told)[last - 1] > heights(told)[first - 2] * (1 + 1e-9)


@claim("hierarchical.last")
def _(told, height):
    assert reads(height, heights(told)[-1])


@claim("hierarchical.cut", "hierarchical.cut_tied", "hierarchical.result")
def _(told, count):
    assert count == len(set(told.result.clusters))


@claim("hierarchical.cut", "hierarchical.cut_tied")
def _(told, count):
    if 1 < count < len(told.points):
        assert np.isclose(*around_the_cut(told, count), 1e-9, 0) == told.key.endswith("tied")


@claim("hierarchical.clear_gap")
def _(told, ratio, k):
    below, above = around_the_cut(told, k)
    assert k == told.result.k and reads(ratio, above / below, 2) and above > 1.4 * below


@claim("hierarchical.narrow_gap")
def _(told, more, k):
    below, above = around_the_cut(told, k)
    assert k == told.result.k and reads_percent(more, above / below - 1)


@claim("hierarchical.chained")
def _(told, share):
    assert reads_percent(share, max(sizes_of(told.result.clusters)) / len(told.points))
