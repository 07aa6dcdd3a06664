"""`explain` on the command line, in a project file and in Python."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

import clusterreel as cr
from clusterreel.algorithms.core.loading import topic_names
from clusterreel.cli import main

SMALL = ["--size", "320x180", "--fps", "1", "--duration", "3", "--jobs", "1"]


def test_a_folder_records_its_command_and_rebuilds():
    np.savetxt("shop.csv", cr.load("customers").values, delimiter=",", header="a,b", comments="")
    assert main(["explain", "scaling", "shop.csv", "-k", "3", *SMALL]) == 0
    folder = Path("outputs/scaling-shop")
    assert "clusterreel explain scaling shop.csv -k 3" in (folder / "report.html").read_text()
    assert main(["verify", str(folder), "--rebuild"]) == 0
    assert main(["assign", str(folder), "shop.csv"]) == 0

    result = json.loads((folder / "result.json").read_text())
    assert (result["topic"], result["lead"]) == ("scaling", "scaled")
    rows = list(csv.DictReader((folder / "labels.csv").read_text().splitlines()))
    values = cr.load("customers").values
    for name, points in (("as_measured", values), ("scaled", values / values.std(axis=0))):
        oracle = KMeans(3, n_init=20, random_state=0).fit_predict(points)
        assert adjusted_rand_score(oracle, [row[name] for row in rows]) > 0.95


def test_a_project_file_names_a_topic_in_place_of_an_algorithm(capsys):
    head = '[defaults]\nalgorithm = "kmeans"\n[lessons.why]\nexplain = "scaling"\nformats = "svg"\n'
    Path("reel.toml").write_text(head + "expect = { k = 3, min_stability = 0.9 }\n")
    assert main(["build", "-o", "site", "--jobs", "1"]) == 0
    assert json.loads(Path("site/why/result.json").read_text())["topic"] == "scaling"
    assert main(["verify", "site"]) == 0
    Path("reel.toml").write_text(head + 'algorithm = "gmm"\n')
    assert main(["build", "-o", "site"]) == 2
    assert "only one of them" in capsys.readouterr().err


@pytest.mark.parametrize("argv", [["list"], ["explain", "--help"]])
def test_the_topics_are_listed(argv, capsys):
    assert main(argv) == 0
    printed = capsys.readouterr().out
    assert all(name in printed for name in topic_names())


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (["explain", "scalling"], "Did you mean 'scaling'"),
        (["explain", "scaling", "--eps", "1"], "not of scaling"),
        (["explain", "scaling", "--pca", "1"], "would mix the columns"),
        (["explain", "scaling", "--metric", "cosine"], "needs euclidean"),
        (["compare", "explain:scaling,kmeans"], "is a topic"),
    ],
)
def test_bad_input_is_named(argv, message, capsys):
    assert main(argv) == 2
    assert message in capsys.readouterr().err


def test_data_that_is_loaded_and_scaled_is_still_shown_as_measured():
    loaded = cr.load("customers", scale="robust")
    run = cr.explain("scaling", loaded)
    assert np.array_equal(run["as_measured"].data.points, loaded.values)
    assert np.array_equal(run["scaled"].data.points, loaded.points)
