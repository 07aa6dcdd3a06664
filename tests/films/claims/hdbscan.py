from functools import lru_cache
from types import SimpleNamespace

import numpy as np
from films.claiming import case_of, claim, reads, shows
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import cdist

import clusterreel as cr

CLOUD = np.random.default_rng(0).normal(size=(450, 2))
EXAMPLES = {
    "flagship": lambda: cr.HDBSCAN().record("densities"),
    "sample": lambda: cr.HDBSCAN().record(CLOUD),
    "two": lambda: cr.HDBSCAN(min_cluster_size=20).record(CLOUD[:60] + [[0, 0], [30, 0]] * 30),
    "one branch lasts": lambda: cr.HDBSCAN(min_cluster_size=4, min_samples=3).record(
        [717, -438, 306, 372, -1001, -168, 371, -4, 241, -1217, -164, 46]
    ),
    "steep": lambda: cr.HDBSCAN(min_cluster_size=15).record(
        np.vstack([CLOUD[:30] / 500, CLOUD[30:60] + 20])
    ),
}


def odd(k, one):
    return cr.HDBSCAN(min_cluster_size=one(None, None, 2, 5), min_samples=one(None, None, 1, 3))


@lru_cache(1)
def measured(run):
    """The distances and core distances, and the run's tree once it has proved to be shortest."""
    apart = cdist(run.data.points, run.data.points)
    cores = np.sort(apart, axis=1)[:, min(run.result.min_samples, len(apart)) - 1]
    reach = np.maximum(apart, np.maximum.outer(cores, cores))
    ends = run.steps[1].state["ends"]
    lengths, unit = reach[ends[:, 0], ends[:, 1]], reach.max() or 1
    # scipy takes a zero for no edge, so each is made longer by the same amount.
    shortest = minimum_spanning_tree(reach / unit + 1).sum()
    assert np.isclose((lengths / unit + 1).sum(), shortest)
    return SimpleNamespace(apart=apart, cores=cores, ends=ends, lengths=lengths)


def pieces(told, left):
    ends, n = measured(told.run).ends[:left], len(told.points)
    return connected_components(coo_array((np.ones(left), tuple(ends.T)), (n, n)), False)[1]


def condensed(told):
    """The condensed tree, by dropping the edges one at a time."""
    found, least = measured(told.run), told.result.min_cluster_size
    tree = [SimpleNamespace(size=len(told.points), length=np.inf, score=0, parts=[])]
    homes = np.zeros(len(told.points), int)
    for edge in reversed(range(len(found.ends))):
        if (home := homes[found.ends[edge, 0]]) < 0:
            continue
        parts, length, branch = pieces(told, edge), found.lengths[edge], tree[home]
        sides = [parts == parts[end] for end in found.ends[edge]]
        splits = length > 0 and all(side.sum() >= least for side in sides)
        for side in sides:
            if splits or side.sum() < least:
                branch.score += side.sum() * (1 / length - 1 / branch.length if length else np.inf)
                homes[side] = len(tree) if splits else -1
            if splits:
                tree.append(SimpleNamespace(size=side.sum(), length=length, score=0, parts=[]))
                branch.parts.append(tree[-1])
    return tree


def best(branch):
    return max(branch.score, sum(map(best, branch.parts)))


def shows_sum(text, exact):
    """The sum of two rounded numbers may be off by one in its last digit."""
    half = 0.5 * 10 ** -len(text.partition(".")[2])
    return any(shows(text, exact + error) for error in (-half, 0, half))


def core_of_subject(told):
    return measured(told.run).cores[case_of(told).subject[0]]


@claim("hdbscan.circle", "hdbscan.reach", "hdbscan.lonely")
def _(told, subject, count):
    case = case_of(told)
    (row,) = case.subject
    assert subject in ("one point", told.film.style.row_name(row))
    assert count == min(told.result.min_samples, len(told.points))
    nearest = np.sort(measured(told.run).apart[row])
    assert all(shows(m.text, nearest[int(m.label) - 1]) for m in case.measures[1:])
    assert case.measures[case.winner].label == str(count)


@claim("hdbscan.core_is", "hdbscan.lonely")
def _(told, radius):
    assert radius == case_of(told).measures[-1].text and shows(radius, core_of_subject(told))


@claim("hdbscan.lonely")
def _(told):
    passages = told.film.story.script.passages
    cases = (beat.changes.get("case") for passage in passages for beat in passage.beats)
    first = next(case for case in cases if case and len(case.subject))
    assert core_of_subject(told) > measured(told.run).cores[first.subject[0]]


@claim("hdbscan.table.cores_told")
def _(told, count):
    assert count == min(told.result.min_samples, len(told.points))


@claim("hdbscan.some_circles")
def _(told, count):
    assert count == len(told.film.stage.analysis.circled) < len(told.points)


@claim("hdbscan.equal_cores")
def _(told, radius):
    assert all(reads(radius, core) for core in measured(told.run).cores)


@claim("hdbscan.core_is", "hdbscan.span_is", "hdbscan.tree_is", "hdbscan.noise")
def _(told, name):
    assert name in ("core distance", "minimum spanning tree", "condensed tree", "noise")


@claim("hdbscan.some_circles", "hdbscan.all_cores")
def _(told, glow):
    shades = told.film.stage.analysis.shades[np.argsort(told.run.steps[0].state["cores"])]
    assert glow == "glow" and shades[0] == 0 and (np.diff(shades) >= 0).all()


@claim("hdbscan.edge.take")
def _(told, pair, apart):
    assert pair == "two points" and shows(apart, measured(told.run).apart[*case_of(told).subject])


@claim("hdbscan.edge.counts")
def _(told, length):
    found, pair = measured(told.run), case_of(told).subject
    assert shows(length, found.cores[pair].max()) and found.cores[pair].max() > found.apart[*pair]


@claim("hdbscan.span")
def _(told, count):
    assert count == len(told.points) - 1 and not pieces(told, count).any()


@claim("hdbscan.drop")
def _(told, edge, length):
    assert edge == "longest edge" and reads(length, measured(told.run).lengths.max())


@claim("hdbscan.falls")
def _(told, count, least):
    sizes = np.bincount(pieces(told, len(told.points) - 2))
    assert least == told.result.min_cluster_size and count == sizes.min() < least <= sizes.max()


@claim("hdbscan.all_fall")
def _(told, least):
    assert np.bincount(pieces(told, len(told.points) - 2)).max() < least
    assert least == told.result.min_cluster_size


@claim("hdbscan.split", "hdbscan.split_again")
def _(told, length, first, second):
    root, *others = condensed(told)
    assert any(
        sorted(part.size for part in branch.parts) == sorted([int(first), int(second)])
        and reads(length, branch.parts[0].length)
        for branch in ([root] if told.key == "hdbscan.split" else others)
    )


@claim("hdbscan.never_splits")
def _(told, least):
    assert least == told.result.min_cluster_size and len(condensed(told)) == 1


@claim("hdbscan.score", "hdbscan.score_summed")
def _(told):
    assert told.film.stage.analysis.branches.axis.log == told.key.endswith("summed")


@claim("hdbscan.gives_way", "hdbscan.stays_whole")
def _(told, branch, score, parts):
    assert branch == "This branch"
    assert any(
        shows(score, own.score)
        and shows_sum(parts, below := sum(map(best, own.parts)))
        and (own.score > below) == told.key.endswith("whole")
        for own in condensed(told)[1:]
    )


@claim("hdbscan.chosen", "hdbscan.report.kept", "hdbscan.result", "hdbscan.result_clean")
def _(told, count):
    assert count == len(set(told.result.clusters) - {-1}) > 0


@claim("hdbscan.chosen")
def _(told, count):
    assert count > 1 or sum(part.score > 0 for part in condensed(told)[0].parts) == 1


@claim("hdbscan.both")
def _(told):
    assert len(condensed(told)) == 3 and told.result.k == 2


@claim("hdbscan.report.kept")
def _(told, branches):
    assert branches == len(condensed(told)) - 1


@claim("hdbscan.noise", "hdbscan.noise_points")
def _(told, count):
    assert count == (told.result.clusters < 0).sum() > 0


@claim("hdbscan.result_clean")
def _(told):
    assert told.result.clusters.min() == 0


@claim("hdbscan.only_noise", "hdbscan.too_few")
def _(told, count):
    assert told.result.clusters.max() < 0 and count == told.result.min_samples
    assert (count > len(told.points)) == told.key.endswith("few")


@claim("hdbscan.all_equal")
def _(told):
    assert not measured(told.run).apart.any() and told.result.k == 1
