"""Names that are tied to what a cluster is."""

import pytest
from cli_support import clusterreel
from nights_support import PLACES, segments, stored, write_table

import clusterreel as cr
from clusterreel.algorithms.core.names import parse_names
from clusterreel.options import as_typed


def named(wanted, *more, places=PLACES, algorithm=("kmeans", "-k", 3)):
    write_table("t.csv", segments(places)[0])
    return clusterreel("fit", *algorithm, "t.csv", "--cluster-names", wanted, *more)


def names_of(done):
    return [profile["name"] for profile in done.result["profiles"]]


@pytest.mark.parametrize("algorithm", [("kmeans", "-k", 3), ("dbscan", "--eps", 2.5)])
def test_a_name_goes_to_the_highest_or_lowest_centre(algorithm):
    done = named('"big, rich@max:spend", keen @ max: Visits', algorithm=algorithm)
    assert names_of(done) == ["A", "keen", "big, rich"]
    assert names_of(named("idle@min:spend", algorithm=algorithm)) == ["idle", "B", "C"]


def test_a_tied_name_leaves_a_cluster_that_it_no_longer_describes():
    table = write_table("t.csv", segments([(0, 1), (15, 3), (30, 0)])[0])
    assert stored("then", cr.KMeans(k=3), table, cluster_names="keen@max:visits").names[1] == "keen"
    done = named("keen@max:visits", "--baseline", "then", places=[(0, 3), (15, 1), (30, 0)])
    assert names_of(done) == ["keen", "B", "C"]


@pytest.mark.parametrize(
    ("wanted", "said"),
    [
        ("a@max:spend,b@max:spend", "gives one cluster two names"),
        ("a@max:spend,a@min:spend", "ties 'a' to 2 clusters"),
        ("a@max:spned", "Did you mean 'spend'"),
        ("a@most:spend", "Write NAME@max:COLUMN"),
        ("@max:spend", "Write NAME@max:COLUMN"),
        ("a@max:spend,b,c", "Tie all of them"),
        ("A@max:spend", "another cluster's letter"),
        ("a,b", "has 2 names, but the run found 3"),
    ],
)
def test_names_that_cannot_be_placed_are_refused(wanted, said):
    done = named(wanted)
    assert (done.status, said in done.err) == (2, True), done.err


def test_a_tie_is_refused():
    write_table("t.csv", [(0, 1), (1, 1), (10, 1), (11, 1)])
    done = clusterreel("fit", "kmeans", "t.csv", "-k", 2, "--cluster-names", "a@max:visits")
    assert "clusters A and B tie for the highest centre in 'visits'" in done.err


@pytest.mark.parametrize("names", [("a, b", "c"), ('say "hi"', '"x', "me@home"), ("", "b")])
def test_any_name_survives_being_typed(names):
    assert parse_names(as_typed("cluster_names", names)) == names
