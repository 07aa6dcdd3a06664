from functools import partial

import numpy as np
from films.claiming import claim, lists, reads, sizes_of
from scipy.special import logsumexp, softmax

import clusterreel as cr


def with_far_outlier(seed):
    values = np.random.default_rng(seed).normal(size=(30, 2)) * np.append([1] * 29, 1e9)[:, None]
    return cr.GaussianMixture(k=3, init="random", max_iter=8).record(values)


def two_groups(values, apart, most):
    values += np.outer(np.arange(len(values)) % 2, apart)
    return cr.GaussianMixture(k="auto", k_range=(1, most), restarts=1).record(values)


EXAMPLES = {f"falls {seed}": partial(with_far_outlier, seed) for seed in range(4)} | {
    "flagship": lambda: cr.GaussianMixture(k=3).record("stretched"),
    "plateau": lambda: cr.GaussianMixture(k=3, init="random", seed=1).record("blobs"),
    "poor": lambda: cr.GaussianMixture(k=3, init="random", seed=2).record("stretched"),
    "level": lambda: cr.GaussianMixture(k=1, tol=0, max_iter=8).record("blobs"),
    "hills": lambda: two_groups(np.random.default_rng(0).uniform(0, (4, 1), (600, 2)), (0, 3), 4),
    "outweighed": lambda: two_groups(np.random.default_rng(0).normal(size=(80, 12)), 2.5, 2),
    "unused": lambda: cr.GaussianMixture(init=[[0, 0], [900, 900]]).record("blobs"),
}


def odd(k, one):
    return cr.GaussianMixture(
        k=one(k, k, k, k, "auto"),
        k_range=(1, 3),
        covariance=one("full", "full", "tied", "diagonal", "spherical"),
        init=one("kmeans", "random"),
        restarts=one(1, 2),
        max_iter=one(1, 3, 60, 60),
    )


def log_densities(run, round):
    """(n, k): the log of each Gaussian's weight times its density, after a round."""
    step, columns = run.steps[run.find("start", "maximize")[round]], []
    for mean, covariance in zip(step.centers, step.state["covariances"], strict=True):
        root = np.linalg.cholesky(covariance)
        squares = (np.linalg.solve(root, (run.data.points - mean).T) ** 2).sum(axis=0)
        columns.append(-squares / 2 - np.log(root.diagonal() * np.sqrt(2 * np.pi)).sum())
    with np.errstate(divide="ignore"):
        return np.column_stack(columns) + np.log(step.state["weights"])


def is_solvable(run):
    """Whether doubles hold enough of each covariance to work the densities out again."""
    shapes = np.concatenate([step.state["covariances"] for step in run.steps if step.state])
    widths = np.sqrt(np.diagonal(shapes, axis1=1, axis2=2))
    return np.linalg.cond(shapes / widths[:, None] / widths[..., None]).max() < 1e12


def likelihood_at(run, round):
    if not is_solvable(run):
        return run.steps[run.find("start", "maximize")[round]].stats["log_likelihood"]
    return logsumexp(log_densities(run, round), axis=1).sum()


def slack(told):
    """Rounding in a likelihood, which is large for a Gaussian that is held open by the floor."""
    return (1e-3 if told.result.collapsed.any() else 1e-6) * len(told.points)


def gained(told, shown, first, last):
    exact = likelihood_at(told.run, last) - likelihood_at(told.run, first)
    return shown > 0 and reads(shown, exact, slack=slack(told))


def round_of(run, step):
    return sum(index <= step for index in run.find("maximize"))


@claim("gmm.goal", "gmm.start.random", "gmm.others")
def _(told, count):
    assert count == len(told.run.steps[0].centers)


@claim("gmm.chose_k")
def _(told, low, high, k):
    scores = {entry["k"]: entry["score"] for entry in told.result.k_curve}
    assert (low, high, k) == (min(scores), max(scores), len(told.run.steps[0].centers))
    assert scores[k] == max(scores.values())


@claim("gmm.chose_by_hills")
def _(told, best, k):
    assert best == max(told.result.k_curve, key=lambda entry: entry["score"])["k"]
    assert best > k == len(told.run.steps[0].centers) > 1


@claim("gmm.chose_by_silhouette")
def _(told, k):
    assert max(told.result.k_curve, key=lambda entry: entry["score"])["k"] == 1
    assert k == len(told.run.steps[0].centers) > 1 and told.run.gap.clustered


@claim("gmm.start.best")
def _(told, trials):
    ends = told.result.restarts
    assert trials == len(ends) and ends[told.result.shown] >= max(ends) - 1e-2 * len(told.points)


@claim("gmm.likelihood_is")
def _(told, likelihood):
    assert reads(likelihood, likelihood_at(told.run, 0), 4, slack(told))


@claim("gmm.blend")
def _(told):
    if is_solvable(told.run):
        assert softmax(log_densities(told.run, 0), axis=1).max(axis=1).min() < 0.96


@claim("gmm.maximize")
def _(told, name):
    assert name in map(told.film.style.name, range(told.result.k))


@claim("gmm.others")
def _(told, gain):
    assert gained(told, gain, 0, 1)


@claim("gmm.hardly_moves")
def _(told):
    before, after = (told.run.steps[i].centers for i in told.run.find("start", "maximize")[:2])
    assert np.abs(after - before).max() <= 0.05 * np.ptp(told.points, axis=0).max()


@claim("gmm.again", "gmm.once_more", "gmm.round_gain")
def _(told, round):
    assert round == round_of(told.run, told.step)


@claim("gmm.round_gain")
def _(told, round, gain):
    assert gained(told, gain, round - 1, round)
    every = [likelihood_at(told.run, r) for r in range(told.result.iterations + 1)]
    assert np.diff(every).min() > -slack(told)


@claim("gmm.lapse", "gmm.plateau", "gmm.escape")
def _(told, first, last, gain):
    assert (first - 1, last) == (round_of(told.run, told.before), round_of(told.run, told.step))
    assert gained(told, gain, first - 1, last)


@claim("gmm.no_gain")
def _(told, first, last):
    assert (first - 1, last) == (round_of(told.run, told.before), round_of(told.run, told.step))
    assert likelihood_at(told.run, last) < likelihood_at(told.run, first - 1) + slack(told)


@claim("gmm.fell")
def _(told, round):
    assert likelihood_at(told.run, round) < likelihood_at(told.run, round - 1)


@claim("gmm.settled")
def _(told, round, gain):
    assert round == len(told.run.find("maximize")) and gained(told, gain, round - 1, round)


@claim("gmm.settled_exactly")
def _(told, round):
    gain = likelihood_at(told.run, round) - likelihood_at(told.run, round - 1)
    assert round == len(told.run.find("maximize")) and gain < slack(told)


@claim("gmm.capped")
def _(told, count):
    assert count == told.run.algorithm.max_iter == len(told.run.find("maximize"))


@claim("gmm.collapsed")
def _(told, count, name):
    collapsed = np.flatnonzero(told.result.collapsed)
    assert count == len(collapsed) and name in map(told.film.style.name, collapsed)


@claim("gmm.doubtful", "gmm.report.doubtful")
def _(told, count, sure):
    if not is_solvable(told.run):
        return
    largest = softmax(log_densities(told.run, -1), axis=1).max(axis=1)
    bound = int(sure.removesuffix("%")) / 100
    assert (largest < bound - 1e-6).sum() <= count <= (largest < bound + 1e-6).sum()


@claim("gmm.result", "gmm.result_sizes")
def _(told, count, sizes):
    labels = told.result.clusters
    assert count == len(set(labels)) and (not sizes or lists(sizes, sizes_of(labels)))


@claim("gmm.unused")
def _(told, count):
    assert count == len(told.run.steps[0].centers) - len(set(told.result.clusters))


@claim("gmm.poor")
def _(told, better):
    careful = cr.GaussianMixture(k=told.result.components, covariance=told.result.covariance)
    reached = likelihood_at(careful.record(told.run.data), -1)
    assert reads(better, reached, 4) and reached > likelihood_at(told.run, -1)
