"""Where EM begins. It only climbs, so the start decides which summit it reaches."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np

from clusterreel.algorithms.core.parameters import count_distinct
from clusterreel.algorithms.gmm.em import last_round, merit
from clusterreel.algorithms.gmm.mixture import Mixture, Sample
from clusterreel.algorithms.gmm.stripes import across_stripes
from clusterreel.algorithms.kmeans import KMeans
from clusterreel.algorithms.kmeans.seeding import kmeans_plus_plus, random_points
from clusterreel.algorithms.numerics.labels import cluster_means
from clusterreel.arrays import Floats, read_only
from clusterreel.data.dataset import Dataset

TRIAL_ROWS = 4_000
TRIAL_ROUNDS = 100
_KMEANS_ROUNDS = 20
WIDE = 100  # past this many columns there are fewer starts, and k-means judges them
_WIDE_ROWS = 10_000  # on fewer, the noise of so many columns hides faint clusters
_STRIPE_COLUMNS = 16  # in more, a few hundred rows have no near neighbours


@dataclass(frozen=True, eq=False)
class Start:
    mixture: Mixture
    merits: tuple[float, ...] = ()  # of each trial, on `rows` rows; none when it ran alone
    winner: int = 0
    rows: int = 0


def around(sample: Sample, means: Floats, variances: Floats) -> Mixture:
    """Equal, upright components that between them cover about as much as the data."""
    k = len(means)
    spread = variances / k if sample.is_upright else np.diag(variances / k)
    return sample.mixture(np.full(k, 1 / k), means, np.broadcast_to(spread, (k, *spread.shape)))


def best_start(
    sample: Sample, variances: Floats, k: int, init: str, count: int, seed: int, tol: float
) -> Start:
    """Run EM from `count` starts, on a sample of big data, and give the one that ends best."""
    rng = np.random.default_rng(seed)
    trial = _trial_sample(sample, k, rng)
    is_costly = sample.covariance != "full" and sample.d > WIDE
    if init == "kmeans" and (sample.n < k * sample.enough or is_costly):
        # Likelihood would pick the luckiest line-up, or take too long: k-means judges the starts.
        return Start(next(_from_kmeans(trial, variances, k, count, rng)))
    if init == "kmeans":
        starts = _from_kmeans(trial, variances, k, 1, rng)
    else:
        starts = _from_points(trial, variances, k, init, rng)
    if count == 1 or k == 1:
        return Start(next(starts))
    tried: dict[bytes, float] = {}
    merits: list[float] = []
    winner = 0
    for index, mixture in enumerate(islice(starts, count)):
        key = mixture.means.tobytes()
        if key not in tried:
            tried[key] = merit(trial, last_round(trial, mixture, TRIAL_ROUNDS, tol))
        # Runs that end on one summit differ by their unfinished climb, and the first then stands.
        if index == 0 or tried[key] > merits[winner] + 10 * tol * trial.n:
            best, winner = mixture, index
        merits.append(tried[key])
    return Start(best, tuple(merits), winner, trial.n)


def _trial_sample(sample: Sample, k: int, rng: np.random.Generator) -> Sample:
    each = sample.d + 1 if sample.covariance == "full" else 5
    size = max(_WIDE_ROWS if sample.d > WIDE else TRIAL_ROWS, 20 * k * each)
    if size >= sample.n:
        return sample
    points = sample.points[np.sort(rng.choice(sample.n, size, replace=False))]
    if count_distinct(points, k) < k:
        return sample
    return Sample(points, sample.floors, sample.covariance)


def _from_points(
    sample: Sample, variances: Floats, k: int, init: str, rng: np.random.Generator
) -> Iterator[Mixture]:
    draw = random_points if init == "random" else kmeans_plus_plus
    points = read_only(sample.points)
    while True:
        yield around(sample, draw(points, k, rng), variances)


def _from_kmeans(
    sample: Sample, variances: Floats, k: int, restarts: int, rng: np.random.Generator
) -> Iterator[Mixture]:
    """k-means depends on how distance is measured and a mixture does not, so vary the measure."""
    points = sample.points
    for view in cycle(view for view in _views(sample, variances) if count_distinct(view, k) == k):
        seed = int(rng.integers(2**31))
        kmeans = KMeans(k=k, seed=seed, restarts=restarts, max_iter=_KMEANS_ROUNDS)
        fit = kmeans.fit(Dataset(view, ("",) * view.shape[1]))
        means = fit.centers_or_means if view is points else cluster_means(points, fit.clusters)
        yield sample.of_groups(fit.clusters, np.resize(means, (k, sample.d)))


def _views(sample: Sample, variances: Floats) -> Iterator[Floats]:
    yield sample.points
    yield sample.points / np.sqrt(variances)
    whitened = sample.whole.whitened(sample.points)
    yield whitened
    if 1 < sample.d <= _STRIPE_COLUMNS and sample.covariance != "spherical":
        yield across_stripes(whitened)
