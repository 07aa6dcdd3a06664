"""The topic `choose-k`."""

import numpy as np
from films.claiming import WORDS, case_of, claim, reads, reads_percent, reads_score, shows
from scipy.spatial.distance import cdist

import clusterreel as cr
from clusterreel.algorithms.topics.choose_k import ChooseK

RNG = np.random.default_rng(0)
CLOUD = RNG.normal(size=(120, 2))
PAIRS = np.array([(0, 0), (9, 0), (90, 0), (90, 9)]).repeat(30, axis=0)
EXAMPLES = {
    "default": lambda: cr.explain("choose-k", n=100),
    "short range": lambda: cr.explain("choose-k", n=100, k_range=(2, 4)),
    "noise": lambda: cr.explain("choose-k", "uniform", n=100, k_range=(1, 4)),
    "one cloud": lambda: cr.explain("choose-k", CLOUD, k_range=(1, 5)),
    "pairs": lambda: cr.explain("choose-k", CLOUD + PAIRS, k_range=(1, 6)),
}


def odd(k, one):
    return ChooseK(k_range=(1, one(2, 3, 4, 5)), seed=one(0, 1))


def fits(told):
    return {int(name[1:]): told.run[name].result for name in told.run.names if name != "noise"}


def costs(told):
    points = told.points - told.points[0]
    return {
        k: sum(points[fit.clusters == c].var(axis=0).sum() * fit.sizes[c] for c in range(k))
        for k, fit in fits(told).items()
    }


def mean_distances(told, k):
    """For each row: to the rest of its own cluster, and to the nearest other."""
    fit, rows = fits(told)[k], np.arange(told.result.n)
    own = fit.clusters[:, None] == np.arange(k)
    means = cdist(told.points, told.points) @ own / np.maximum(fit.sizes - own, 1)
    return means[rows, fit.clusters], np.where(own, np.inf, means).min(axis=1)


def silhouettes(told, k):
    (a, b), fit = mean_distances(told, k), fits(told)[k]
    return np.where(fit.sizes[fit.clusters] > 1, (b - a) / np.maximum(a, b).clip(1e-300), 0)


def is_roundest(told, k):
    scores = {each: silhouettes(told, each).mean() for each in fits(told) if each > 1}
    return scores[k] >= max(scores.values()) - 1e-6


def number(k):
    return int(k.split()[-1])


def falls(told):
    each = costs(told)
    return {k: 1 - each[k] / each[k - 1] for k in each if each.get(k - 1)}


def gaps(told):
    gap = told.result.gap
    values = np.subtract(gap["expected"], gap["observed"])
    return gap["ks"], values, np.array(gap["errors"])


def gap_choice(told):
    ks, values, errors = gaps(told)
    near = [
        k for k, v in zip(ks, values, strict=True) if v >= max(values) - errors[values.argmax()]
    ]
    return near[0] if (values > 3.5 * errors).any() else None


@claim("choose_k.begin")
def _(told, count):
    assert count == min(fits(told))


@claim("choose_k.cost_is")
def _(told, cost):
    exact = costs(told)[min(fits(told))]
    assert cost in {WORDS.compact(exact * share) for share in (0.999, 1, 1.001)} or reads(
        cost, exact
    )


@claim("choose_k.next")
def _(told, k, fall):
    assert k == min(fits(told)) + 1 and reads_percent(fall, falls(told)[k])


@claim("choose_k.and_on")
def _(told, high):
    assert high == max(fits(told))


@claim("choose_k.elbow")
def _(told, k, fall, later):
    own, after = falls(told)[number(k)], max(f for at, f in falls(told).items() if at > number(k))
    assert reads_percent(fall, own) and reads_percent(later, after) and own >= 1.999 * after


@claim("choose_k.no_elbow")
def _(told):
    each = list(falls(told).values())
    assert all(not 0 < max(each[i + 1 :]) <= each[i] / 2.001 for i in range(len(each) - 2))


@claim("choose_k.need_score")
def _(told, k):
    assert is_roundest(told, k)


@claim("choose_k.ask")
def _(told, subject):
    assert subject == "one point"


@claim("choose_k.inside", "choose_k.outside")
def _(told, name, mean):
    case, side = case_of(told), told.key == "choose_k.outside"
    exact = mean_distances(told, told.result.silhouette_k)[side][case.ringed]
    assert shows(mean, exact) and mean == case.measures[side].text
    is_own = name.cluster == case.cluster[list(case.subject).index(case.ringed)]
    assert name.cluster == case.measures[side].cluster and is_own != side


@claim("choose_k.named")
def _(told, score):
    assert reads_score(score, silhouettes(told, told.result.silhouette_k)[case_of(told).ringed])


@claim("choose_k.blades")
def _(told, score):
    assert reads_score(score, silhouettes(told, told.result.silhouette_k).mean())


@claim("choose_k.too_many")
def _(told, k, score):
    own, best = silhouettes(told, k), silhouettes(told, told.result.silhouette_k)
    assert reads_score(score, own.mean()) and own.mean() < best.mean()
    assert (own < 0.25).sum() > (best < 0.25).sum() and k > told.result.silhouette_k


@claim("choose_k.peak", "choose_k.peak_weak")
def _(told, k, score):
    exact = silhouettes(told, number(k)).mean()
    assert is_roundest(told, number(k)) and reads_score(score, exact)
    assert (exact < 0.5) == (told.key == "choose_k.peak_weak") or np.isclose(exact, 0.5)


@claim("choose_k.noise_box", "choose_k.noise_bell")
def _(told):
    noise, points = told.run["noise"].data.points, told.points
    spreads = [(x - x[0]).var(axis=0).sum() for x in (noise, points)]
    assert np.isclose(*spreads, rtol=0.01, atol=0)


@claim("choose_k.cuts_noise")
def _(told, count):
    assert count == len(set(told.run["noise"].result.clusters)) == told.result.silhouette_k


@claim("choose_k.gap_widest", "choose_k.gap_levels", "choose_k.gap_grows")
def _(told, k):
    ks, values, _ = gaps(told)
    assert number(k) == gap_choice(told)
    assert (ks[values.argmax()] == number(k)) == (told.key != "choose_k.gap_levels")
    assert (number(k) == ks[-1]) == (told.key == "choose_k.gap_grows")


@claim("choose_k.no_gap", "choose_k.none")
def _(told):
    assert gap_choice(told) is None


@claim("choose_k.all_agree", "choose_k.agree", "choose_k.differ")
def _(told, k, other):
    assert is_roundest(told, number(k)) and told.result.k == number(k)
    assert gap_choice(told) == number(other or k) and other != k
    if told.key == "choose_k.all_agree":
        own, after = falls(told)[number(k)], [f for at, f in falls(told).items() if at > number(k)]
        assert own >= 1.999 * max(after)


@claim("choose_k.silhouette_only")
def _(told, k):
    assert is_roundest(told, number(k)) and not (told.result.gap and gap_choice(told))
