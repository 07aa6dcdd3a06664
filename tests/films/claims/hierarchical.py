from functools import partial
from itertools import combinations

import numpy as np
from films.claiming import case_of, claim, lists, reads, reads_percent, shows, sizes_of
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

import clusterreel as cr

LINKAGES = "single", "complete", "average", "ward"
CLOUD = np.random.default_rng(0).normal(size=(40, 3))
EXAMPLES = {
    "strays": lambda: cr.Hierarchical(k=2, linkage="single").record("speckled"),
    "repeats": lambda: cr.Hierarchical(k=2).record(np.vstack([CLOUD, CLOUD[:1]])),
    "cosine": lambda: cr.Hierarchical(k=2, linkage="average").record(CLOUD, metric="cosine"),
    "roads": lambda: cr.Hierarchical(k=2).record(squareform(pdist(CLOUD))),
    **{kind: partial(cr.Hierarchical(k=3, linkage=kind).record, CLOUD) for kind in LINKAGES},
}


def odd(k, one):
    return cr.Hierarchical(k=k, linkage=one(*LINKAGES))


def pairs(told):
    return (
        squareform(told.points)
        if told.run.data.is_matrix
        else pdist(told.points, told.run.data.metric)
    )


def apart(told, one, other, linkage=None):
    """Two groups of rows under a linkage, by its definition."""
    linkage = linkage or told.result.linkage
    if linkage == "ward":
        a, b = (told.points[rows] - told.points[one[0]] for rows in (one, other))
        weight = 2 * len(a) * len(b) / (len(a) + len(b))
        return np.sqrt(weight) * np.linalg.norm(a.mean(axis=0) - b.mean(axis=0))
    block = squareform(pairs(told))[np.ix_(one, other)]
    return {"single": np.min, "complete": np.max, "average": np.mean}[linkage](block)


def groups_after(told, merges):
    groups = {row: [row] for row in range(len(told.points))}
    for node, (a, b) in enumerate(tree_of(told)[:merges, :2].astype(int), len(groups)):
        groups[node] = groups.pop(a) + groups.pop(b)
    return groups


def tree_of(told):
    return told.run.states([0])[0].state["tree"]


def merging(told, merge):
    """The two groups that this merge, from 1, joins; checked to be the nearest two."""
    groups = groups_after(told, merge - 1)
    one, other = (groups[int(node)] for node in tree_of(told)[merge - 1, :2])
    if len(groups) <= 12:
        least = min(apart(told, a, b) for a, b in combinations(groups.values(), 2))
        assert apart(told, one, other) <= least * (1 + 1e-3)
    return one, other


def written(text, exact):
    """In three digits, or to the decimals of the table."""
    return reads(text, exact) or shows(text, exact)


def link_of(told):
    link = case_of(told).link
    return link.one.tolist(), link.other.tolist()


def heights(told):
    """Of each merge in turn. Ties may be broken in any order, so they are scipy's only without."""
    own = np.array([step.stats["height"] for step in told.run.steps if "height" in step.stats])
    distances = pairs(told)
    if (np.diff(np.sort(distances)) > 1e-6 * distances.min()).all():
        assert np.allclose(own, hierarchy.linkage(distances, told.result.linkage)[:, 2], 1e-4, 0)
    return own


def around_the_cut(told, k):
    return heights(told)[len(told.points) - k - 1 :][:2]


@claim("hierarchical.data", "hierarchical.goal")
def _(told, count):
    assert count == len(told.points)


@claim("hierarchical.repeats")
def _(told, count):
    assert count == len(told.points) - len(np.unique(told.points, axis=0)) > 0


@claim("hierarchical.first")
def _(told, height):
    assert reads(height, pairs(told).min())


@claim("hierarchical.first", "hierarchical.first_apart", "hierarchical.second")
def _(told, height):
    (a,), (b,) = merging(told, told.step)
    assert reads(height, heights(told)[told.step - 1]) and reads(height, apart(told, [a], [b]))


@claim("hierarchical.record")
def _(told, record):
    assert record == "a bracket" and told.step >= 1


@claim("hierarchical.lone")
def _(told, first, last):
    assert (first, last) == (told.before + 1, told.step)
    assert (tree_of(told)[first - 1 : last, 3] == 2).all()


@claim(*(f"hierarchical.measure.{kind}" for kind in LINKAGES))
def _(told, distance):
    one, other = link_of(told)
    assert told.key.endswith(told.result.linkage) and len(one) + len(other) > 2
    assert written(distance, apart(told, one, other))
    # No merge before has needed the rule, but those of equal points and a table's first.
    earlier = tree_of(told)[: told.before]
    assert ((earlier[:, 3] == 2) | (earlier[:, 2] == 0)).all()


@claim("hierarchical.groups")
def _(told, one, other):
    assert sorted(map(int, (one, other))) == sorted(map(len, merging(told, told.before + 1)))


@claim("hierarchical.groups_merge")
def _(told, distance):
    groups = merging(told, told.step)
    assert sorted(map(sorted, groups)) == sorted(map(sorted, link_of(told)))
    assert written(distance, apart(told, *groups))


@claim("hierarchical.table.fill")
def _(told, count):
    assert count == len(pairs(told))


@claim("hierarchical.table.first", "hierarchical.table.next", "hierarchical.table.last")
def _(told, height, one, other):
    groups = merging(told, told.step)
    assert written(height, apart(told, *groups))
    assert (told.step == len(told.points) - 1) == told.key.endswith("last")
    for name in (one, other):
        first, _, more = name.removesuffix(" more").partition(" and ")
        rows = [int(number) - 1 for number in first.split(" + ")]
        assert any({*rows} <= {*g} and len(g) == len(rows) + int(more or 0) for g in groups)


@claim("hierarchical.result_sizes")
def _(told, count, sizes):
    assert count == told.result.k and lists(sizes, sizes_of(told.result.clusters))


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
def _(told, count, line):
    assert line == "the line"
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
def _(told, name, share):
    assert name == told.film.style.name(np.argmax(sizes_of(told.result.clusters)))
    assert reads_percent(share, max(sizes_of(told.result.clusters)) / len(told.points))
