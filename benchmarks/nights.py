"""Time what a baseline of a million rows adds to a lesson: python nights.py ids|places."""

import sys
import time
from pathlib import Path

import numpy as np
import polars as pl

import clusterreel as cr
from clusterreel.algorithms.core.baseline import Baseline
from clusterreel.algorithms.core.following import followed
from clusterreel.output.tables import write_labels

ROWS = 1_000_000


def main() -> None:
    rng = np.random.default_rng(5)
    values = rng.normal(size=(ROWS, 4)) + 6 * np.eye(4)[rng.integers(4, size=ROWS)]
    table = pl.DataFrame(values, schema=list("abcd"))
    if sys.argv[1] == "ids":
        table = table.with_columns(customer=pl.format("c{}", pl.int_range(ROWS)))
    then = cr.KMeans(k=4).fit(table)
    Path("result.json").write_text(then.to_json())
    write_labels(then, Path("labels.csv"))
    now = cr.KMeans(k=4).fit(table.sample(fraction=0.99, shuffle=True, seed=1))
    start = time.perf_counter()
    baseline = Baseline.of(".")
    drift = followed(now, baseline).drift
    assert drift and drift.to_dict()["matched_by"] == sys.argv[1] and baseline.kept
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
