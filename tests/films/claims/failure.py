"""The topic `failure`."""

import numpy as np
from films.claiming import case_of, claim, reads_percent, shows
from films.claims.scaling import unpaired
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.svm import SVC

import clusterreel as cr
from clusterreel.algorithms.topics.failure import Failure


def unlabelled(name, n=240):
    return cr.load(name, n=n).values


EXAMPLES = {
    "default": lambda: cr.explain("failure"),
    "curved": lambda: cr.explain("failure", unlabelled("circles")),
    "stretched": lambda: cr.explain("failure", unlabelled("stretched"), k=3),
    "unequal": lambda: cr.explain("failure", "unequal"),
    "absent": lambda: cr.explain("failure", unlabelled("uniform"), k=3),
    "sound": lambda: cr.explain("failure", "blobs", n=150),
}
RIVALS = {"curved": "spectral", "stretched": "mixture", "unequal": "mixture"}


def odd(k, one):
    return Failure(k=one(k, k, "auto"))


def exhibit(told, kind="kmeans"):
    fault = told.key.split(".")[1]
    return told.run[f"{fault}_{RIVALS[fault] if kind == 'rival' else kind}"].result


def wrong(result):
    known = result.data.truth >= 0
    return unpaired(result.data.truth[known], result.clusters[known])


def faults(told, name):
    result, links = told.run[name].result, told.film.stage.analysis[name].links
    if result.data.truth is not None:
        return wrong(result)
    return (result.clusters[links[:, 0]] != result.clusters[links[:, 1]]).sum()


def shapes(result, labels):
    """The median ratio of a cluster's two longest axes, and the widest over the narrowest."""
    groups = (result.data.points[labels == c] for c in range(labels.max() + 1))
    axes = [
        np.linalg.eigvalsh(np.atleast_2d(np.cov(group.T)))[::-1].clip(1e-300) for group in groups
    ]
    widths = [each.sum() ** 0.5 for each in axes]
    return np.median([(each[0] / each[:2][-1]) ** 0.5 for each in axes]), max(widths) / min(widths)


@claim(*(f"failure.{fault}.see" for fault in (*RIVALS, "absent")))
def _(told, k):
    assert k == exhibit(told).k


@claim(*(f"failure.{fault}.fails" for fault in RIVALS))
def _(told, count, n):
    assert (count, n) == (wrong(exhibit(told)), exhibit(told).n) and count > 0.05 * n


@claim(
    "failure.curved.why", "failure.unequal.why", "failure.curved.nearest", "failure.unequal.nearest"
)
def _(told, subject):
    result, case = exhibit(told), case_of(told)
    [row], truth = case.subject, result.data.truth
    assert np.bincount(result.clusters[truth == truth[row]]).argmax() != result.clusters[row]
    texts = sorted((measure.text for measure in case.measures), key=float)
    exact = np.sort(cdist(result.data.points[[row]], result.centers)[0])
    assert all(map(shows, texts, exact, strict=True)) and subject in (None, "one of them")
    assert "curved" in told.key or truth[row] == 0  # the wide one


@claim(*(f"failure.{fault}.assumes" for fault in RIVALS))
def _(told, term):
    """Each set breaks its own assumption."""
    data = (result := exhibit(told)).data
    stretch, widths = shapes(result, data.truth)
    is_parted = (
        SVC(kernel="linear", C=100).fit(data.points, data.truth).score(data.points, data.truth)
    )
    broken = {
        "straight lines": is_parted < 0.95,
        "round": stretch > 3 and widths < 1.2 and is_parted == 1,
        "equally wide": stretch < 1.3 and widths > 3,
    }
    assert broken[term]


@claim("failure.absent.assumes")
def _(told, term):
    assert exhibit(told).data.name == "uniform" and exhibit(told).k > 1


@claim(*(f"failure.{fault}.rival" for fault in RIVALS))
def _(told, term):
    assert exhibit(told, "rival").algorithm == ("spectral" if "Spectral" in term else "gmm")


@claim(*(f"failure.{fault}.cured" for fault in RIVALS))
def _(told, before, after):
    assert [before, after] == [wrong(exhibit(told, kind)) for kind in ("kmeans", "rival")]
    assert after < before / 10


@claim("failure.like_noise", "failure.beats_noise")
def _(told, left, noise):
    beats = told.key == "failure.beats_noise"
    [(name, test)] = [
        pair for pair in told.result.noise_tests.items() if pair[1]["clustered"] == beats
    ]
    for shown, key in ((left, "left"), (noise, "left_in_noise")):
        assert reads_percent(shown, round(test[key], 3))
    assert not beats or test["left"] <= test["left_in_noise"]
    result = told.run[name].result
    points = result.data.points - result.data.points[0]
    total = ((points - points.mean(axis=0)) ** 2).sum()
    assert np.isclose(test["left"], result.objective / total, atol=2e-4)
    if told.result.tour and not beats:
        fresh = np.random.default_rng(1).random((400, 2))
        share = KMeans(3, n_init=3, random_state=0).fit(fresh).inertia_ / (400 * fresh.var(0).sum())
        assert abs(share - test["left_in_noise"]) < 0.03


@claim("failure.test", "failure.own.assumes", "failure.own.mixture", "failure.own.spectral")
def _(told, term):
    kind = told.key.rpartition(".")[2]
    assert kind not in RIVALS.values() or (kind in told.run.names and kind in term.lower())


@claim("failure.own.run")
def _(told, k):
    assert k == told.run["kmeans"].result.k


@claim("failure.own.misplaces")
def _(told, count):
    assert count == wrong(told.run["kmeans"].result)


@claim("failure.own.links")
def _(told, neighbours):
    links, distances = told.film.stage.analysis["kmeans"].links, cdist(told.points, told.points)
    reach = np.sort(distances, axis=1)[:, min(neighbours, told.result.n - 1)] * (1 + 1e-6)
    assert (distances[*links.T] <= reach[links].max(axis=1)).all()
    assert np.bincount(links.ravel()).min() >= min(neighbours, told.result.n - 1)


@claim("failure.own.cuts")
def _(told, count, links, term):
    assert (count, links) == (faults(told, "kmeans"), len(told.film.stage.analysis["kmeans"].links))


@claim(*(f"failure.own.{a}_{b}" for a in ("mixture", "spectral") for b in ("cuts", "misplaces")))
def _(told, before, after):
    rival, measure = told.key.rpartition(".")[2].split("_")
    assert (before, after) == (faults(told, "kmeans"), faults(told, rival))
    assert (measure == "cuts") == (told.run.data.truth is None)


@claim(*(f"failure.own.{fault}" for fault in RIVALS))
def _(told):
    fault = told.key.rpartition(".")[2]
    assert told.result.lead == RIVALS[fault]
    before = faults(told, "kmeans")
    assert faults(told, RIVALS[fault]) < before
    assert 2 * min(faults(told, name) for name in told.run.names) <= before
    if fault != "curved":
        stretch, widths = shapes(told.result, told.result.clusters)
        assert stretch > 0.9 * widths if fault == "stretched" else widths > 0.9 * stretch


@claim("failure.own.absent", "failure.own.sound", "failure.own.untried")
def _(told, count):
    assert count == told.result.k and told.result.lead == "kmeans"
    is_real = told.result.noise_tests.get("kmeans", {"clustered": True})["clustered"]
    assert is_real == (told.key != "failure.own.absent")
    assert not is_real or (len(told.run.runs) == 3) == (told.key == "failure.own.sound")
