"""Tables that change from night to night, and lessons of them."""

import csv
import json
from pathlib import Path

import numpy as np

import clusterreel as cr
from clusterreel.output.tables import write_labels

TINY = {"size": "320x180", "fps": 1, "duration": 2}
PLACES = [(0, 0), (10, 12), (20, 0)]


def segments(places=PLACES, sizes=60, seed=0):
    """Rows around these places, in a shuffled order, and each row's segment."""
    rng = np.random.default_rng(seed)
    segment = rng.permutation(np.repeat(np.arange(len(places)), sizes))
    return np.array(places, float)[segment] + rng.normal(size=(len(segment), 2)), segment


def write_table(path, values, ids=None, columns=("spend", "visits")):
    with Path(path).open("w", newline="") as file:
        rows = [columns, *np.asarray(values).round(4).tolist()]
        if ids is not None:
            rows = [[name, *row] for name, row in zip(["customer", *ids], rows, strict=True)]
        csv.writer(file).writerows(rows)
    return Path(path)


def names(count, first=0):
    return [f"c{number:05}" for number in range(first, first + count)]


def stored(folder, algorithm, source, **options):
    """The tables of a lesson, with no film drawn."""
    lesson, folder = cr.Lesson(algorithm.record(source), **options), Path(folder)
    folder.mkdir(exist_ok=True)
    (folder / "result.json").write_text(lesson.run.result.to_json())
    write_labels(lesson.run.result, folder / "labels.csv")
    return lesson.run.result


def result_in(folder):
    return json.loads(Path(folder, "result.json").read_text())


def labels_in(folder):
    with Path(folder, "labels.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def by_segment(labels, segment):
    """The one label that each segment has."""
    pairs = set(zip(segment.tolist(), list(labels), strict=True))
    assert len(pairs) == len(dict(pairs)), pairs
    return [label for _, label in sorted(pairs)]
