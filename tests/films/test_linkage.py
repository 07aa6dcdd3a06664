import numpy as np
import pytest
from films.support import assert_well_laid_out, film_of, said
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

import clusterreel as cr


def test_each_run_is_scipys_cut_of_its_linkage():
    study = cr.explain("linkage")
    assert study.names == ("single", "complete", "average", "ward")
    for name in study.names:
        expected = fcluster(linkage(study.data.points, name), 2, "maxclust")
        assert adjusted_rand_score(expected, study[name].result.clusters) == 1


@pytest.mark.parametrize("seed", range(4))
def test_the_default_data_makes_the_point(seed):
    study = cr.explain("linkage", "dumbbell", data_seed=seed)
    assert study["single"].result.sizes.min() == 1 and study["ward"].result.ari == 1
    assert said(film_of(study), "This is chaining")


def test_it_says_so_where_the_point_does_not_arise():
    film = film_of(cr.explain("linkage", [1, 2, 3, 4, 50, 51, 53], k=2))
    assert said(film, "does not spoil its cut here") and said(film, "the same clusters")
    assert "chain" not in film.timeline.stills


def test_a_matrix_has_three_ways():
    roads = squareform(pdist(np.random.default_rng(0).normal(size=(30, 2))))
    film = film_of(cr.explain("linkage", roads, k=3), fps=4)
    assert said(film, "3 ways") and said(film, "Ward linkage is left out")
    assert_well_laid_out(film)


def test_too_many_rows_are_refused_before_any_run():
    with pytest.raises(cr.InputError, match="30,000 points at most"):
        cr.explain("linkage", np.arange(30_001.0))
