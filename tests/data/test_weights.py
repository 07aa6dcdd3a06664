"""Weights mean the same wherever they are given, and are never ignored."""

import numpy as np
import pytest

import clusterreel as cr

TABLE = {"value": [1.0, 2, 4, 9, 10, 30], "count": [1, 3, 2, 0, None, 5]}


@pytest.mark.parametrize("weights", ["count", TABLE["count"]])
def test_fit_record_and_load_take_weights(weights):
    plain, chosen = cr.Ckmeans(k=2), {"columns": "value"}
    results = [
        cr.Ckmeans(k=2, weights=weights).fit(TABLE, **chosen),
        plain.fit(TABLE, weights=weights, **chosen),
        plain.record(TABLE, weights=weights, **chosen).result,
        plain.fit(cr.load(TABLE, weights=weights, **chosen)),
        plain.fit(cr.load(TABLE, **chosen), weights=TABLE["count"]),
    ]
    for result in results:
        assert np.allclose(result.centers.ravel(), [np.average([1, 2, 4], weights=[1, 3, 2]), 30])
        assert result.n == 4


def test_a_run_remembers_its_column_of_weights():
    for data, options in (TABLE, {"weights": "count"}), (cr.load(TABLE, weights="count"), {}):
        assert cr.Ckmeans(k=2).record(data, **options).algorithm.weights == "count"


def test_an_algorithm_that_cannot_weigh_rows_says_so():
    for data, options in (TABLE, {"weights": "count"}), (cr.load(TABLE, weights="count"), {}):
        with pytest.raises(cr.OptionError, match=r"weights cannot be used.*Ckmeans"):
            cr.KMeans(k=2).fit(data, **options)
