from dataclasses import replace
from functools import partial

import numpy as np
from films.claiming import case_of, claim, lists, reads, reads_percent, shows, sizes_of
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


def is_level(told, shown, exact):
    if "×" in shown:
        return reads(shown, exact, 4)
    written = float(shown.replace(",", "").replace("−", "-"))
    last_digit = 10 ** -len(shown.partition(".")[2])
    return abs(written - exact) <= last_digit / 2 + slack(told) + 1e-9 * abs(exact)


def reached(told, shown, first, last):
    before, after = likelihood_at(told.run, first), likelihood_at(told.run, last)
    return is_level(told, shown, after) and after > before - slack(told)


def shares_at(run, round):
    return softmax(log_densities(run, round), axis=1)


def component(told, name):
    names = list(map(told.film.style.name, told.result.numbering))
    return names.index(name)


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
    assert is_level(told, likelihood, likelihood_at(told.run, 0))


@claim("gmm.blend")
def _(told):
    if is_solvable(told.run):
        assert softmax(log_densities(told.run, 0), axis=1).max(axis=1).min() < 0.96


@claim("gmm.ellipse", "gmm.bell", "gmm.likelihood_is", "gmm.expect_one", "gmm.blend")
@claim("gmm.no_blend", "gmm.others", "gmm.hardly_moves", "gmm.no_better")
def _(told, name):
    assert name in ("Gaussian", "log-likelihood", "E step", "M step")


@claim("gmm.weights")
def _(told, weights):
    exact = told.run.steps[0].state["weights"][np.argsort(told.result.numbering)]
    shown = weights.replace(" and ", ", ").split(", ")
    assert all(reads_percent(*pair) for pair in zip(shown, exact, strict=True))


@claim("gmm.expect")
def _(told, subject):
    case = case_of(told)
    assert subject in ("one point", told.film.style.row_name(case.subject[0]))
    if not is_solvable(told.run) or told.result.collapsed.any():
        return
    logs = log_densities(told.run, 0)[case.subject[0]]
    bids = np.exp(logs - logs.max() * bool(case.about))
    assert reads(case.measures[2].text, bids.sum())
    for measure in case.measures[:2]:
        j = component(told, told.film.style.name(measure.cluster))
        weight, (own, rest) = told.run.steps[0].state["weights"][j], measure.text.split(" × ")
        density, bid = rest.split(" = ")
        assert reads(own, weight, 4)
        assert bids[j] < 1e-12 or (reads(density, bids[j] / weight, 4) and reads(bid, bids[j]))


@claim("gmm.divided_rest")
def _(told, first, second, rest):
    assert sum(int(share.strip("%")) for share in (first, second, rest)) == 100


@claim("gmm.divided", "gmm.divided_rest")
def _(told, first, second):
    case = case_of(told)
    assert [first, second] == [measure.text.split(" = ")[1] for measure in case.measures[3:]]
    if is_solvable(told.run):
        exact = np.sort(shares_at(told.run, 0)[case.subject[0]])[::-1]
        assert shows(first[:-1], 100 * exact[0]) and shows(second[:-1], 100 * exact[1])


@claim("gmm.refit", "gmm.refit_centre", "gmm.refit_close")
def _(told, name):
    data, j = told.run.data, component(told, name)
    if not is_solvable(told.run) or np.abs(data.values).max() > 1e6 * np.ptp(data.values):
        return
    shares = shares_at(told.run, 0)[:, j]
    for measure, column in zip(case_of(told).measures[2:], data.values.T, strict=False):
        total, mean = measure.text.split(" ÷ ")[0], measure.text.split(" = ")[1]
        if abs(exact := shares @ column) > 1e-6 * np.abs(column).sum():
            assert reads(total, exact, 4) and reads(mean, exact / shares.sum())


@claim("gmm.refit_weight")
def _(told, name, mass, n):
    assert n == len(told.points)
    if is_solvable(told.run):
        exact = shares_at(told.run, 0)[:, component(told, name)].sum()
        assert reads(mass, exact, 4)
        assert reads_percent(case_of(told).measures[1].text.split(" = ")[1], round(exact / n, 6))


@claim("gmm.others")
def _(told, likelihood):
    assert reached(told, likelihood, 0, 1)


@claim("gmm.learnt", "gmm.learnt_nothing")
def _(told, count):
    first, last = told.run.steps[1].labels, told.run.steps[-1].labels
    assert count == (first != last).sum() and bool(count) == (told.key == "gmm.learnt")


@claim("gmm.rerun.climb")
def _(told, count):
    """Some random start does take that many rounds to the run's own end."""
    own = replace(told.run.algorithm, k=told.result.k, init="random", restarts=1)
    ends = (replace(own, seed=seed).fit(told.run.data) for seed in range(6))
    best = told.result.log_likelihood
    assert any(
        end.iterations == count and abs(end.log_likelihood - best) < 1e-3 * end.n for end in ends
    )


@claim("gmm.hardly_moves")
def _(told):
    before, after = (told.run.steps[i].centers for i in told.run.find("start", "maximize")[:2])
    assert np.abs(after - before).max() <= 0.05 * np.ptp(told.points, axis=0).max()


@claim("gmm.again", "gmm.once_more", "gmm.round_gain")
def _(told, round):
    assert round == round_of(told.run, told.step)


@claim("gmm.round_gain")
def _(told, round, likelihood):
    assert reached(told, likelihood, round - 1, round)
    every = [likelihood_at(told.run, r) for r in range(told.result.iterations + 1)]
    assert np.diff(every).min() > -slack(told)


@claim("gmm.lapse", "gmm.plateau", "gmm.escape")
def _(told, first, last, likelihood):
    assert (first - 1, last) == (round_of(told.run, told.before), round_of(told.run, told.step))
    assert reached(told, likelihood, first - 1, last)


@claim("gmm.no_gain")
def _(told, first, last):
    assert (first - 1, last) == (round_of(told.run, told.before), round_of(told.run, told.step))
    every = [likelihood_at(told.run, r) for r in range(told.result.iterations + 1)]
    assert every[last] - every[first - 1] < max(0.01 * np.ptp(every), 1e-3) + slack(told)


@claim("gmm.fell")
def _(told, round):
    assert likelihood_at(told.run, round) < likelihood_at(told.run, round - 1)


@claim("gmm.settled")
def _(told, round):
    gain = likelihood_at(told.run, round) - likelihood_at(told.run, round - 1)
    assert round == len(told.run.find("maximize"))
    assert gain < told.run.algorithm.tol * len(told.points) + slack(told)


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
    summit = likelihood_at(careful.record(told.run.data), -1)
    assert is_level(told, better, summit) and summit > likelihood_at(told.run, -1)
