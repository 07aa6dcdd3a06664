import re

import numpy as np
from films.claiming import case_of, claim, lists, reads, reads_percent, sentences, shows, sizes_of
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score, silhouette_score

import clusterreel as cr

EXAMPLES = {
    "auto": lambda: cr.KMeans(k="auto").record("blobs"),
    "no groups": lambda: cr.KMeans(k="auto").record(np.random.default_rng(0).random((150, 12))),
    "worst": lambda: cr.KMeans(k=8, init="worst").record("blobs"),
    "stuck": lambda: cr.KMeans(k=3, init="worst").record("blobs"),
    "moons": lambda: cr.KMeans(k=2).record("moons"),
    "long": lambda: cr.KMeans(k=5, init="random", restarts=1).record("uniform"),
    "far": lambda: cr.KMeans(init=[[0, 0], [1, 1], [900, 900]]).record("blobs"),
}


def odd(k, one):
    init, restarts = one("kmeans++", "random", "worst"), one(1, 3)
    return cr.KMeans(k=one(k, k, k, "auto"), init=init, restarts=restarts, max_iter=one(1, 2, 99))


def state(run, step):
    """The labels and the centres after a step."""
    labels = next(s.labels for s in run.steps[step::-1] if s.labels is not None)
    return labels, run.steps[step].centers


def inertia_at(run, step):
    labels, centers = state(run, step)
    return ((run.data.points - centers[labels]) ** 2).sum()


def inertia_of(points, labels):
    parts = (points[labels == j] - points[labels == j][0] for j in np.unique(labels))
    return sum(((part - part.mean(axis=0)) ** 2).sum() for part in parts)


def round_of(run, step):
    return sum(index <= step for index in run.find("assign"))


def switches(run, step):
    return np.count_nonzero(state(run, step)[0] != state(run, step - 1)[0])


@claim("kmeans.goal")
def _(told, n, count):
    assert (n, count) == (len(told.points), len(set(told.result.clusters)))


@claim("kmeans.goal_auto")
def _(told, n):
    assert n == len(told.points) and told.run.algorithm.k == "auto"


@claim("kmeans.chose_k")
def _(told, low, high, k):
    scores = {e["k"]: e["score"] for e in told.result.k_curve if e["score"] is not None}
    assert (low, high, k) == (min(scores), max(scores), told.result.k)
    assert scores[k] == max(scores.values())
    if told.result.converged and told.result.init == "kmeans++":
        distances = cdist(told.points, told.points)
        own = silhouette_score(distances, told.result.clusters, metric="precomputed")
        assert abs(scores[k] - own) < 0.1


@claim("kmeans.chose_one")
def _(told, high, k):
    assert k == told.result.k and high == told.result.k_curve[-1]["k"]


@claim("kmeans.start.random", "kmeans.start.kmeans++")
def _(told, count):
    centers = told.run.steps[told.step].centers
    assert count == len(centers) and not cdist(centers, told.points).min(axis=1).any()


@claim("kmeans.start.given")
def _(told, count):
    assert count == len(told.run.algorithm.init)


@claim("kmeans.start.far")
def _(told, count):
    centers, low, high = told.run.steps[told.step].centers, told.points.min(0), told.points.max(0)
    assert count == ((centers < low) | (centers > high)).any(axis=1).sum()


@claim("kmeans.start.best", "kmeans.start.worst")
def _(told, trials):
    ends = [trial["inertia"] for trial in told.result.restarts]
    extreme = min(ends) if told.key.endswith("best") else max(ends)
    assert trials == len(ends) > 1 and reads(ends[told.result.shown], extreme)


@claim("kmeans.measure")
def _(told, subject):
    (row,), centers = case_of(told).subject, told.run.steps[told.step].centers
    assert subject in ("one point", told.film.style.row_name(row))
    distances = cdist(told.points[[row]], centers)[0][np.argsort(told.result.numbering)]
    if told.result.metric != "euclidean":
        cosines = centers[np.argsort(told.result.numbering)] @ told.points[row]
        arcs = np.degrees(np.arccos(np.minimum(cosines, 1)))
        distances = 1 - cosines if told.result.metric == "cosine" else arcs
    assert all(shows(m.text, distances[m.cluster]) for m in case_of(told).measures)


@claim("kmeans.probe")
def _(told, name):
    case, centers = case_of(told), told.run.steps[told.step].centers
    nearest = cdist(told.points[case.subject], centers).argmin()
    assert name == told.film.style.name(told.result.numbering[nearest])
    assert name == case.measures[case.winner].label


@claim("kmeans.mean.ask", "kmeans.mean.go")
def _(told, name, count, spot):
    case, labels = case_of(told), state(told.run, told.step)[0]
    rows = np.flatnonzero(told.result.numbering[labels] == case.cluster)
    assert name == told.film.style.name(case.cluster) and count in (None, len(rows))
    assert np.array_equal(rows, case.subject) and spot in (None, "this spot")
    for measure, column in zip(case.measures, told.run.data.values[rows].T, strict=False):
        total, size, mean = re.split(" [÷=] ", measure.text)
        slack = 1e-9 * np.abs(told.run.data.values).max()
        assert reads(size, len(rows), 9)
        for shown, exact, digits in ((total, column.sum(), 4), (mean, column.mean(), 3)):
            assert reads(shown, exact, digits) or abs(exact) < slack


@claim("kmeans.start.weights")
def _(told, bolder):
    assert bolder == "bolder" and told.result.init == "kmeans++"


@claim("kmeans.failure.cut", "kmeans.failure.why")
def _(told, border, home, name):
    case, truth, labels = case_of(told), told.run.data.truth, told.result.clusters
    assert np.array_equal(case.subject, np.flatnonzero(truth == truth[case.ringed]))
    most = np.bincount(labels[case.subject]).argmax()
    assert most != labels[case.ringed] and adjusted_rand_score(truth, labels) < 0.7
    if not border:
        assert (home, name) == tuple(map(told.film.style.name, (most, labels[case.ringed])))


@claim("kmeans.assign", "kmeans.assign_regions")
def _(told):
    labels, centers = state(told.run, told.step)
    distances = cdist(told.points, centers)
    assert np.allclose(distances[np.arange(len(labels)), labels], distances.min(axis=1), 1e-6, 0)


@claim("kmeans.inertia_is")
def _(told, inertia):
    assert reads(inertia, inertia_at(told.run, told.step))


@claim("kmeans.move", "kmeans.move_again", "kmeans.whole_round", "kmeans.lapse")
def _(told, fall, inertia):
    """A fall is a share of the inertia that was last said."""
    last = None
    for sentence, steps, previous in sentences(told.film):
        if steps == told.steps:
            break
        if "inertia" in getattr(sentence, "values", ()):
            last = steps[-1] if steps else previous
    before, after = inertia_at(told.run, last), inertia_at(told.run, told.step)
    assert reads(inertia, after)
    assert after < before * (1 - 1e-12) and reads_percent(fall, 1 - after / before)


@claim("kmeans.move_still")
def _(told):
    before, after = (told.run.steps[step].centers for step in (told.step - 1, told.step))
    assert np.abs(after - before).max() <= 1e-6 * np.ptp(told.points, axis=0).max()


@claim("kmeans.switch", "kmeans.whole_round")
def _(told, round, count):
    assert round == round_of(told.run, told.steps[0])
    assert count == switches(told.run, told.steps[0]) > 0


@claim("kmeans.move_slight", "kmeans.lapse_slight")
def _(told):
    assert inertia_at(told.run, told.step) > 0.989 * inertia_at(told.run, told.before)


@claim("kmeans.lapse", "kmeans.lapse_slight")
def _(told, first, last):
    assert (first, last) == (round_of(told.run, told.before + 1), round_of(told.run, told.step))


@claim("kmeans.reseed")
def _(told, count, name):
    labels, centers = state(told.run, told.steps[0] - 1)
    empty = np.setdiff1d(np.arange(len(centers)), labels)
    assert count == len(empty) and name == told.film.style.name(told.result.numbering[empty[0]])


@claim("kmeans.settled")
def _(told, round):
    assert round == round_of(told.run, told.step) and not switches(told.run, told.step)


@claim("kmeans.capped")
def _(told, count):
    assert count == told.run.algorithm.max_iter == len(told.run.find("move"))
    assert switches(told.run, told.step) or told.run.find("reseed")


@claim("kmeans.result", "kmeans.result_sizes")
def _(told, count, sizes, inertia):
    labels = told.result.clusters
    assert count == len(set(labels)) and (not sizes or lists(sizes, sizes_of(labels)))
    if told.result.converged and told.result.metric == "euclidean":
        assert reads(inertia, inertia_of(told.points, labels))
    else:
        assert reads(inertia, inertia_at(told.run, len(told.run.steps) - 1))


@claim("kmeans.poor")
def _(told, better):
    careful = cr.KMeans(k=told.result.k, restarts=10).fit(told.run.data)
    ends = [trial["inertia"] for trial in told.result.restarts]
    assert any(reads(better, end) for end in [*ends, inertia_of(told.points, careful.clusters)])
    assert better < 0.99 * inertia_of(told.points, told.result.clusters)


@claim("kmeans.worst_is_good")
def _(told):
    best = min(trial["inertia"] for trial in told.result.restarts)
    assert inertia_of(told.points, told.result.clusters) <= 1.05 * best
