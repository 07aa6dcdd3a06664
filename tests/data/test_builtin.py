"""The built-in sets have the shapes that their lessons rely on."""

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import kneighbors_graph

from clusterreel.data import Needs, load
from clusterreel.data.builtin import SETS
from clusterreel.errors import InputError, OptionError


def components(data):
    return connected_components(kneighbors_graph(data.values, 8), directed=False)


@pytest.mark.parametrize("name", SETS)
def test_size_and_seed_are_honoured(name):
    assert (load(name).n, load(name).k, load(name).notes) == (SETS[name].n, SETS[name].k, ())
    assert [load(name, n=n).n for n in (1, 2, 5, 77)] == [1, 2, 5, 77]
    first, again, other = (load(name, n=50, data_seed=seed).values for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_moons_follow_their_recipe():
    t = np.linspace(0, np.pi, 110)
    arcs = np.vstack([np.c_[np.cos(t), np.sin(t)], np.c_[1 - np.cos(t), 0.5 - np.sin(t)]])
    assert np.allclose(load("moons", noise=0).values, arcs)
    assert 0.055 < np.abs(load("moons").values - arcs).max() <= 0.06


@pytest.mark.parametrize("n", [None, 60, 2000])
def test_the_neck_connects_the_moons_and_has_no_class(n):
    for seed in range(25):
        data = load("bridged", n=n, data_seed=seed)
        assert components(data)[0] == 1
    assert set(data.truth) == {-1, 0, 1}


@pytest.mark.parametrize("name", ["circles", "spirals"])
def test_neighbours_separate_the_curves(name):
    for seed in range(25):
        data = load(name, data_seed=seed)
        assert adjusted_rand_score(data.truth, components(data)[1]) == 1


def test_stretched_needs_a_mixture():
    data = load("stretched")
    mixture = GaussianMixture(3, n_init=3, tol=1e-5, max_iter=500, random_state=0)
    kmeans = KMeans(3, n_init=3, random_state=0)
    assert adjusted_rand_score(data.truth, mixture.fit_predict(data.values)) > 0.97
    assert adjusted_rand_score(data.truth, kmeans.fit_predict(data.values)) < 0.6


def test_skewed_is_the_flagship_list_out_of_order():
    values = load("skewed").values[:, 0].tolist()
    small = [1, 2, 4, 5, 43, 52, 62, 77, 100, 111, 123, 234]
    assert sorted(values) == [*small, 724, 788, 796, 1004, 1026, 1082, 1244] != values


def test_one_column_must_be_chosen():
    with pytest.raises(OptionError, match="'x' and 'y'"):
        load("blobs", Needs(one_column=True))
    assert load("blobs", Needs(one_column=True), columns="Y").columns == ("y",)


@pytest.mark.parametrize(
    ("name", "option"),
    [("uniform", {"noise": 1}), ("skewed", {"data_seed": 1}), ("moons", {"sheet": "a"})],
)
def test_an_option_without_effect_is_refused(name, option):
    with pytest.raises(OptionError, match=next(iter(option))):
        load(name, **option)


def test_a_file_named_like_a_set_is_never_passed_over(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "blobs").mkdir()
    (tmp_path / "moons").write_text("x\n1\n2\n")
    with pytest.raises(InputError, match=r"\./moons"):
        load("moons")
    assert load("./moons").n == load(tmp_path / "moons").n == 2
    assert load("blobs").built_in
