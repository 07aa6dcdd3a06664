"""Where k-means fails: on four made-up sets, or on the user's data against two rivals."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from clusterreel.algorithms.core.algorithm import Algorithm, Flagship
from clusterreel.algorithms.core.parameters import (
    ClusterCount,
    count_distinct,
    k_option,
    seed_option,
)
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run, record
from clusterreel.algorithms.core.topic import Study, Topic, in_brief
from clusterreel.algorithms.gmm import GaussianMixture
from clusterreel.algorithms.kmeans import KMeans
from clusterreel.algorithms.spectral import Spectral
from clusterreel.arrays import Ints
from clusterreel.data import load
from clusterreel.data.dataset import Dataset
from clusterreel.errors import InputError
from clusterreel.watch import counted
lazy from clusterreel.algorithms.kmeans.null import STRONG_STRUCTURE, gap_of
lazy from clusterreel.algorithms.topics.failure.misfit import (
    copes,
    differ,
    faults,
    is_cut,
    links_of,
    shape_fault,
)

KMEANS, MIXTURE, SPECTRAL = "kmeans", "mixture", "spectral"
ABSENT, PRESENT = "absent_kmeans", "present_kmeans"
_FEWEST_ROWS = 5  # a cluster, on average, for a rival or a test to mean anything
_SMALL_KS, _FAR_FEWER = (4, 3, 2), 3
_TORN = 0.04  # of the links: borders that cut fewer do not run through crowds


class Exhibit(NamedTuple):
    fault: str
    data: str
    rival: str

    @property
    def names(self) -> tuple[str, str]:
        return f"{self.fault}_{KMEANS}", f"{self.fault}_{self.rival}"


EXHIBITS = (
    Exhibit("curved", "moons", SPECTRAL),
    Exhibit("stretched", "stretched", MIXTURE),
    Exhibit("unequal", "unequal", MIXTURE),
)


@dataclass(frozen=True)
class Failure(Topic):
    """Where k-means fails: curved, stretched, unequal and absent clusters, and what copes."""

    flagship: ClassVar[Flagship] = Flagship("moons")

    k: ClusterCount = k_option("number of clusters (default: the known classes', or from the data)")
    seed: int = seed_option()

    def study(self, data: Dataset) -> Study:
        if self.k == "auto" and data.truth is not None and (data.truth >= 0).any():
            classes = len(np.unique(data.truth[data.truth >= 0]))
            return replace(self, k=count_distinct(data.points, classes))._diagnosis(data)
        is_default = data.built_in and np.array_equal(data.points, load("moons").points)
        return self._tour(data) if is_default and self.k == data.k else self._diagnosis(data)

    def _tour(self, moons: Dataset) -> Study:
        runs = {}
        for exhibit in counted(EXHIBITS):
            data = moons if exhibit.data == moons.name else load(exhibit.data)
            for name, kind in zip(exhibit.names, (KMEANS, exhibit.rival), strict=True):
                runs[name] = record(self._algorithm(kind, data.k or 1), data)
        for name, shape in ((ABSENT, "uniform"), (PRESENT, "blobs")):
            runs[name] = record(self._algorithm(KMEANS, 3), load(shape, n=400))
        tests = {name: _noise_test(runs[name].result) for name in (ABSENT, PRESENT)}
        details = {"tour": True, "fault": "curved", "noise_tests": tests}
        return self.gathered(runs, EXHIBITS[0].names[1], moons, **details)

    def _diagnosis(self, data: Dataset) -> Study:
        k_range = count_distinct(data.points, 2), 9
        own = record(KMeans(k=self.k, k_range=k_range, seed=self.seed), data)
        links = links_of(data)
        k = self._telling_k(own.result, links) if self.k == "auto" else own.result.k
        kmeans = own if k == own.result.k else record(self._algorithm(KMEANS, k), data)
        runs, lead = self._contest(kmeans, links)
        test = _noise_test(runs[KMEANS].result)
        fault: str | None = None
        if lead != KMEANS:
            fault = "curved" if lead == SPECTRAL else shape_fault(runs[lead].result)
        elif test and not test["clustered"]:
            fault = "absent"
        tests = {KMEANS: test} if test else {}
        return self.gathered(runs, lead, data, tour=False, fault=fault, noise_tests=tests)

    def _telling_k(self, own: Result, links: Ints) -> int:
        """The silhouette favours round clusters, so it miscounts the very ones that we look for.

        It cuts a curve into many. So a smaller k replaces its own, if there spectral clustering
        cuts far fewer links than k-means does at either.
        """

        def cuts(kind: str, k: int) -> int:
            return int(is_cut(links, self._algorithm(kind, k).fit(own.data)).sum())

        torn = int(is_cut(links, own).sum())
        if torn <= _TORN * len(links) or own.k > own.n / _FEWEST_ROWS:
            return own.k
        with suppress(InputError):
            found = {k: cuts(SPECTRAL, k) for k in counted(_SMALL_KS) if k < own.k}
            for k in sorted(found, key=found.__getitem__)[:1]:
                if _FAR_FEWER * found[k] < min(torn, cuts(KMEANS, k)):
                    return k
        return own.k

    def _contest(self, kmeans: Run, links: Ints) -> tuple[dict[str, Run], str]:
        """The runs, and the name of the one to trust."""
        runs, first = {KMEANS: kmeans}, kmeans.result
        for kind in counted((MIXTURE, SPECTRAL) if 1 < first.k <= first.n / _FEWEST_ROWS else ()):
            with suppress(InputError):  # the data is past this rival's limits
                runs[kind] = in_brief(self._algorithm(kind, first.k), kmeans.data)
        better = [name for name, run in runs.items() if copes(run.result, first, links)]
        if SPECTRAL not in better or MIXTURE not in runs:
            return runs, next(iter(better), KMEANS)
        # Spectral clustering parts any shape. Curves are to blame only where ellipses will not do.
        mixture, spectral = runs[MIXTURE].result, runs[SPECTRAL].result
        is_no_worse = faults(mixture, links) <= faults(spectral, links)
        will_do = (is_no_worse and MIXTURE in better) or not differ(mixture, spectral)
        return runs, MIXTURE if will_do else SPECTRAL

    def _algorithm(self, kind: str, k: int) -> Algorithm:
        if kind == KMEANS:
            return KMeans(k=k, seed=self.seed)
        return (GaussianMixture if kind == MIXTURE else Spectral)(k=k, seed=self.seed)


def _noise_test(result: Result) -> dict[str, Any] | None:
    """The share of the spread that k clusters leave, here and in noise of the same extent."""
    if result.k > result.n / _FEWEST_ROWS or not (gap := gap_of(result, (1, 1))):
        return None
    if not gap.clustered and (result.silhouette or 0) >= STRONG_STRUCTURE:
        return None  # plain clusters, in too few rows for the test to tell
    points = result.data.points
    total = float((points - points[0]).var(axis=0).sum()) * result.n
    left, noise = round((result.objective or 0) / total, 6), round(math.exp(gap.expected[-1]), 6)
    return {"left": left, "left_in_noise": noise, "clustered": gap.clustered}
