import itertools
import json

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.stats import mannwhitneyu

import clusterreel as cr
from clusterreel.algorithms.selection.mistakes import Mistakes
from clusterreel.algorithms.selection.portraits import Commonest, Median, Portraits
from clusterreel.algorithms.selection.traits import Trait, traits
from clusterreel.data.measures import measures

HALVES = np.arange(200) % 2


def portraits(table, labels, **options):
    labels = np.asarray(labels)
    return Portraits(cr.load(table, **options), labels, np.bincount(labels[labels >= 0]))


def described(table, labels, **options):
    found = portraits(table, labels, **options)
    return [str(found.description(cluster)) for cluster in range(len(found.sizes))]


@pytest.mark.parametrize("seed", range(20))
def test_high_and_low_are_the_clearest_of_mann_and_whitney(seed):
    rng = np.random.default_rng(seed)
    k, d = rng.integers(2, 6), rng.integers(1, 7)
    labels = np.append(np.arange(k), rng.integers(-1, k, 120))
    values = np.exp(rng.normal(size=(len(labels), d)) + rng.normal(size=(k + 1, d))[labels])
    values = values.round(seed % 3)  # with many ties
    for cluster, found in enumerate(traits(values, labels, np.bincount(labels[labels >= 0]))):
        own, others = values[labels == cluster], values[labels != cluster]
        lead = (mannwhitneyu(own, others).statistic / len(own) / len(others) - 0.5).round(9)
        order = np.argsort(-np.abs(lead), kind="stable")[:3]
        clear = [Trait(c, "high" if lead[c] > 0 else "low") for c in order if abs(lead[c]) >= 0.25]
        assert [trait for trait in found if trait.level != "middle"] == clear


def test_a_difference_counts_beside_the_spread_and_not_in_its_unit():
    noise = np.random.default_rng(0).normal(size=(3, 200))
    table = {
        "income": 50_000 + 10_000 * noise[0] + 3000 * HALVES,
        "body_mass_g": 0.001 * (noise[1] + 4 * HALVES),
        "same": 0 * noise[2],
    }
    assert described(table, HALVES) == ["low body mass", "high body mass"]
    assert described(table, HALVES, exclude="body_mass_g") == ["no column sets it apart"] * 2


def test_a_middle_cluster_and_the_inside_of_a_ring_are_mid_range():
    line = np.linspace(0, 1, 90) ** 2
    assert described({"size": line}, np.arange(90) // 30) == [
        *("low size", "mid-range size", "high size")
    ]
    turn = np.linspace(0, 2 * np.pi, 200) + 0.1
    rings = {"x": np.cos(turn) * (1 + 9 * HALVES), "y": np.sin(turn) * (1 + 9 * HALVES)}
    inner, outer = described(rings, HALVES)
    assert "mid-range x" in inner and "mid-range y" in inner and outer == "no column sets it apart"


def test_a_small_cluster_among_many_rows_is_not_lost_in_the_sample():
    values = np.random.default_rng(0).normal(size=(200_000, 3))
    labels = (values[:, 0] > 0).astype(int)
    values[5:9, 2], labels[5:9] = 50, 2
    found = traits(values, labels, np.bincount(labels))
    assert found[:2] == [(Trait(0, "low"),), (Trait(0, "high"),)]
    assert found[2][0] == Trait(2, "high")


def test_one_cluster_and_a_cluster_of_one():
    table = {"who": list("abcd"), "pay": [1.5, 2.5, 3.25, 90.5], "town": list("xxyz")}
    assert described(table, [0] * 4) == ["all of the points"]
    assert described(table, [0, 0, 0, 1])[1] == "a single point"
    assert portraits(table, [0, 0, 0, 1], describe="town").accounts(1) == []
    assert described(table, [0, 0, 0, 1], names="who")[1] == "high pay"


def test_describing_columns_follow_the_used_rows_and_are_not_clustered():
    table = {
        "x": [0.5, np.nan, 1.5, 0.25, 9.5, 9.25, 8.5],
        "town": ["Bath", "York", "Bath", "", "York", "York", "Hull"],
        "age": [20.5, 99, 30.5, np.nan, 1.5, 7.5, 2.5],
    }
    found = portraits(table, [0, 0, 0, 1, 1, 1], describe="town,age")
    assert found.data.columns == ("x",)
    assert found.accounts(0) == [Commonest("town", "Bath", 2), Median("age", 25.5)]
    assert found.accounts(1) == [Commonest("town", "York", 2), Median("age", 2.5)]
    assert [found.typical(0), found.typical(1)] == [0, 4]


def test_result_json_has_the_profiles():
    result = cr.KMeans(k=2).fit({"height (cm)": [150.5, 151, 152.5, 190, 192.5]})
    assert json.loads(result.to_json())["profiles"] == [
        {"name": "A", "size": 3, "description": "low height"},
        {"name": "B", "size": 2, "description": "high height"},
    ]
    assert [profile["name"] for profile in result.profiles] == ["A", "B"]


def test_a_unit_is_taken_only_where_it_is_sure():
    columns = ["bill_length_mm", "Sepal.Width", "rain [in]", "sign_in", "pay (net)", "t_kg", "3.5"]
    assert measures(columns) == [
        *(("bill length", "mm"), ("Sepal Width", ""), ("rain", "in"), ("sign in", "")),
        *(("pay (net)", ""), ("t kg", ""), ("3.5", "")),
    ]
    assert measures(["mass_g", "mass_kg"]) == [("mass_g", ""), ("mass_kg", "")]


@pytest.mark.parametrize(("k", "classes"), list(itertools.product([1, 2, 5, 9], [1, 3, 6])))
def test_no_pairing_leaves_fewer_mistakes(k, classes):
    rng = np.random.default_rng([k, classes])
    labels, truth = rng.integers(-1, k, 60), np.append(rng.integers(-1, classes, 59), classes - 1)
    judged, counts = (labels >= 0) & (truth >= 0), np.zeros((k, classes))
    np.add.at(counts, (labels[judged], truth[judged]), 1)
    right = counts[linear_sum_assignment(counts, maximize=True)].sum()
    mistakes = Mistakes.of(truth, labels, k)
    assert len(mistakes.rows) == judged.sum() - right
    assert (mistakes.known, mistakes.noise) == ((truth >= 0).sum(), ((truth >= 0) & ~judged).sum())
