"""The topic `failure` names the fault of data that it was not made on, and invents none."""

import numpy as np
import pytest
from sklearn import datasets

import clusterreel as cr

BLOBS = datasets.make_blobs(400, random_state=170)[0]
IN_A_ROW = np.random.default_rng(3).normal(size=(90, 2)) + np.arange(90)[:, None] % 3 * [4.5, 0]
CASES = {
    "moons": (datasets.make_moons(300, noise=0.07, random_state=1)[0], None, (2, "curved")),
    "sheared": (BLOBS @ [[0.6, -0.6], [-0.4, 0.8]], 3, (3, "stretched")),
    "round": (BLOBS, None, (3, None)),
    "one cloud": (np.random.default_rng(0).normal(size=(150, 2)), 3, (3, "absent")),
}


@pytest.mark.parametrize(("values", "k", "expected"), CASES.values(), ids=CASES)
def test_the_verdict_needs_no_classes(values, k, expected):
    result = cr.explain("failure", values, k=k).result
    assert (result.k, result.fault) == expected


def test_a_smaller_k_is_not_forced_on_round_clusters():
    """At k = 2, k-means would halve the middle one, and a rival would seem to cope."""
    result = cr.explain("failure", IN_A_ROW).result
    assert (result.k, result.lead) == (3, "kmeans")


def test_known_classes_give_the_k():
    """A command resolves a missing k to "auto" before it reads the table."""
    iris = datasets.load_iris()
    assert cr.explain("failure", iris.data, k="auto", truth=iris.target).result.k == 3
