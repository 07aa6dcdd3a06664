import numpy as np
from films.claiming import case_of, claim, reads
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

import clusterreel as cr

EXAMPLES = {
    "flagship": lambda: cr.DBSCAN().record("speckled"),
    "sample": lambda: cr.DBSCAN().record(np.random.default_rng(0).normal(size=(2100, 1))),
    "rounded": lambda: cr.DBSCAN().record(
        np.column_stack([np.arange(300) % 10, np.random.default_rng(0).normal(size=300) / 20])
    ),
}


def odd(k, one):
    return cr.DBSCAN(min_samples=one(None, 1, 2, 5), eps=one(None, None, None, 0, 1e-3, 1.0, 1e3))


def reach(told):
    """Which points are within eps of which, and which are core."""
    near = cdist(told.points, told.points) <= told.result.eps * (1 + 1e-12)
    return near, near.sum(axis=1) >= told.result.min_samples


def kinds(told):
    """The numbers of clusters, border points and noise points."""
    near, core = reach(told)
    reached = near[:, core].any(axis=1)
    k = connected_components(near[core][:, core])[0] if core.any() else 0
    return k, (reached & ~core).sum(), (~reached).sum()


def radii(told, rows=slice(None)):
    count = min(max(told.result.min_samples, 2), len(told.points))
    return np.sort(cdist(told.points[rows], told.points), axis=1)[:, count - 1]


def probes(told):
    return [probe.row for probe in told.film.stage.analysis.probes]


def first_seed(told):
    return np.flatnonzero(told.run.steps[told.run.find("grow")[0]].labels >= 0)[0]


@claim("dbscan.measure_circle", "dbscan.measure_reach")
def _(told, count, radius):
    assert reads(radius, np.sort(cdist(told.points[probes(told)[:1]], told.points)[0])[count - 1])


@claim("dbscan.measure_lonely")
def _(told, radius):
    crowded, lonely = radii(told, probes(told))
    assert reads(radius, lonely) and lonely > crowded * (1 + 1e-6)


@claim("dbscan.curve_sample")
def _(told, count):
    assert count == len(set(told.run.steps[0].state["rows"])) < len(told.points)


@claim("dbscan.cut", "dbscan.cut_above", "dbscan.cut_widened", "dbscan.cut_zero")
@claim("dbscan.plain.given", "dbscan.plain.chosen", "dbscan.cut_given", "dbscan.cut_lasting")
def _(told, eps):
    assert reads(eps, told.result.eps, 6)


@claim("dbscan.cut", "dbscan.cut_above")
def _(told):
    assert (radii(told).max() > told.result.eps) == (told.key == "dbscan.cut")


@claim("dbscan.cut_zero")
def _(told):
    assert told.result.eps == 0 and np.mean(radii(told) == 0) > 0.5 and len(told.points) > 1


@claim("dbscan.cut_given", "dbscan.cut_lasting")
def _(told, suggested):
    assert (told.run.algorithm.eps is not None) == told.key.endswith("given")
    lower, upper = np.quantile(radii(told), [0.25, 0.75])
    fence = upper + 1.5 * (upper - lower)
    assert fence <= suggested and (told.result.widened or suggested <= 1.011 * fence)


@claim("dbscan.plain.given", "dbscan.plain.chosen")
def _(told):
    assert (told.run.algorithm.eps is not None) == told.key.endswith("given")


def row_of(told):
    return case_of(told).subject[0]


@claim("dbscan.count", "dbscan.count_again", "dbscan.border_ask")
def _(told, subject):
    radius, inside, needed = case_of(told).measures[:3]
    assert subject in ("one point", told.film.style.row_name(row_of(told)))
    assert reads(radius.text, told.result.eps, 6) and needed.bar == told.result.min_samples
    assert reads(inside.text, reach(told)[0][row_of(told)].sum())
    assert told.key == "dbscan.count" or not reach(told)[1][row_of(told)]


@claim("dbscan.passes", "dbscan.fails")
def _(told, found, needed, name):
    count = reach(told)[0][row_of(told)].sum()
    assert reads(found, count) and needed == told.result.min_samples and name == "core point"
    assert (count >= needed) == told.key.endswith("passes")


@claim("dbscan.border_joins")
def _(told, name):
    (row, parent), (near, core) = case_of(told).subject, reach(told)
    apart = cdist(told.points[[row]], told.points)[0]
    assert near[row, parent] and core[parent] and reads(apart[parent], apart[core].min())
    assert reads(case_of(told).measures[-1].text, apart[parent])
    assert {name} == set(map(told.film.style.name, told.result.clusters[[row, parent]]))


@claim("dbscan.sorted_out", "dbscan.all_core", "dbscan.none_core")
def _(told, count, n, needed):
    assert (count, n, needed) == (reach(told)[1].sum(), len(told.points), told.result.min_samples)


@claim("dbscan.seed")
def _(told, seed):
    assert seed == "core point" and reach(told)[1][first_seed(told)]


@claim("dbscan.border", "dbscan.noise")
def _(told, name):
    assert told.key.endswith(name)


@claim("dbscan.first_wave")
def _(told, count):
    near, core = reach(told)
    assert count == (near[first_seed(told)] & core).sum() - 1


@claim("dbscan.complete")
def _(told, count, name):
    assert name == told.film.style.name(told.result.clusters[first_seed(told)])
    near, core = reach(told)
    parts = connected_components(near & core & core[:, None])[1]
    assert count == (parts == parts[first_seed(told)]).sum()


@claim("dbscan.more")
def _(told, count):
    assert count == kinds(told)[0] - 2


@claim("dbscan.border", "dbscan.report.kinds")
def _(told, count):
    assert count == kinds(told)[1] > 0


@claim("dbscan.no_border", "dbscan.report.all_core")
def _(told):
    assert not kinds(told)[1]


@claim("dbscan.noise", "dbscan.noise_points")
def _(told, count):
    assert count == kinds(told)[2] > 0


@claim("dbscan.result", "dbscan.result_clean")
def _(told, count):
    k, _, noise = kinds(told)
    assert count == k and (noise == 0) == told.key.endswith("clean")


@claim("dbscan.only_noise")
def _(told):
    assert not reach(told)[1].any()
