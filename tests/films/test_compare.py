import numpy as np
import pytest
from films.support import (
    SHAPES,
    assert_fit_for_a_page,
    assert_no_jumps,
    assert_well_laid_out,
    assert_well_paced,
    captions,
    film_of,
    said,
)
from sklearn.metrics import adjusted_rand_score

import clusterreel as cr
from clusterreel.algorithms.core.counterparts import counterparts
from clusterreel.algorithms.core.entries import algorithms_of, as_entry, split_entries
from clusterreel.output.tables import write_labels
from clusterreel.render.draw.marks import Path, flatten

SIX = "kmeans,kmeans@init=worst,spectral,dbscan,gmm,hierarchical@linkage=single"


def test_options_go_to_the_entries_that_take_them():
    entries = ["kmeans@k=4", cr.KMeans(init="random"), "dbscan", cr.Hierarchical]
    algorithms = algorithms_of(entries, {"k": 2, "eps": 0.5})
    assert algorithms == (
        cr.KMeans(k=4),
        cr.KMeans(k=2, init="random"),
        cr.DBSCAN(eps=0.5),
        cr.Hierarchical(k=2),
    )
    assert algorithms_of(map(as_entry, algorithms), {}) == algorithms
    with pytest.raises(cr.OptionError, match="linkage belongs to none"):
        cr.compare("kmeans,dbscan", "moons", linkage="ward")
    with pytest.raises(cr.InputError, match="2 to 6 algorithms, not 1"):
        cr.compare("kmeans", "moons")


def test_commas_inside_a_setting_do_not_split_entries():
    entries = ["kmeans@init=0,-1;.5,2@seed=3", "gmm@k-range=2,5", "3d.py:Mine"]
    assert split_entries(",".join(entries)) == entries


def test_each_entry_is_its_own_fit_and_agreement_is_measured():
    result = cr.compare("kmeans,dbscan", "moons").result
    alone = [cr.KMeans().fit("moons").labels, cr.DBSCAN().fit("moons").labels]
    assert [entry["labels"] for entry in result.entries] == [labels.tolist() for labels in alone]
    assert result.agreement[0][1] == pytest.approx(adjusted_rand_score(*alone))


def test_each_run_is_whole_and_has_its_own_data():
    values, weights = [1, 2, 3, 50, 51, 90], [1, 1, 1, 1, 1, 9]
    comparison = cr.compare([cr.Ckmeans(weights=weights), "kmeans@init=worst"], values, k=2)
    weighted, plain = comparison.runs
    assert isinstance(comparison, cr.Run)
    assert (weighted.data.weights.tolist(), plain.data.weights) == (weights, None)
    assert plain.result.to_json() == cr.KMeans(k=2, init="worst").fit(values).to_json()
    assert len(comparison.steps) == len(weighted.steps) + len(plain.steps) + 2
    assert comparison.result.notes[-1] == f"kmeans: {plain.result.notes[-1]}"


def test_colours_follow_shared_points():
    points = [[0, 0], [0, 1], [0, 9], [9, 0], [9, 1]]
    coarse, fine = (cr.KMeans(k=k).fit(points) for k in (2, 3))
    assert counterparts(coarse, fine) == (0, 2, 1)


@pytest.mark.parametrize("entries", ["kmeans,dbscan", SIX])
def test_the_film_is_laid_out_and_paced_well(entries):
    run = cr.compare(entries, "moons")
    for size, theme in zip(SHAPES, ("dark", "light", "dark"), strict=True):
        assert_well_laid_out(film := film_of(run, size=size, theme=theme))
    assert_well_paced(film)
    assert_fit_for_a_page(film)
    assert_no_jumps(film)


def test_only_known_classes_name_a_winner():
    known = cr.compare("kmeans,hierarchical@linkage=single", "moons")
    assert said(film_of(known), "Only hierarchical clustering (linkage=single) finds the known")
    assert said(film_of(known), "The silhouette prefers k-means. It rewards")
    unknown = film_of(cr.compare("kmeans,hierarchical@linkage=single", known.data.values, k=2))
    assert said(unknown, "no score can name a winner")
    assert not said(unknown, "known classes exactly")


def test_a_cloud_left_as_noise_wins_nothing():
    rng = np.random.default_rng(0)
    spreads, middles = np.repeat([0.1, 0.1, 9], 40), np.repeat([0, 3, 60], 40)
    points = rng.normal(size=(120, 2)) * spreads[:, None] + middles[:, None]
    run = cr.compare(
        "dbscan@eps=0.4,kmeans@k=3@init=0,0;3,3;60,60", points, truth=np.repeat([0, 1, 2], 40)
    )
    assert run.runs[0].result.ari == 1
    film = film_of(run)
    assert said(film, "Only k-means") and said(film, "DBSCAN (eps=0.4) leaves 33%")
    assert film.section.tables[0].rows[0][-2:] == ("1.00*", "67%")


def test_only_the_tile_that_the_caption_names_is_running():
    film = film_of(cr.compare("kmeans,dbscan,gmm", "moons"))
    titles, seen = [tile.title for tile in film.stage.tiles], set()
    for now in map(film.timeline.at, range(0, film.frames, 5)):
        if now.shot.race % 1:
            seen.add(number := int(now.shot.race))
            (lit,) = now.caption.lit
            assert now.caption[lit.start : lit.end] == titles[number]
            assert (now.shot.spoken_of, now.shot.focus) == ((number,), number)
    assert seen == {0, 1, 2}


def test_a_short_cut_names_every_run_and_the_verdict():
    film = film_of(cr.compare(SIX, "moons"), duration=30)
    told = " ".join(span.text for span in film.timeline.captions)
    assert all(f"{tile.title}: " in told for tile in film.stage.tiles) and "it right" in told


def test_linkages_are_compared_with_their_trees():
    entries = "hierarchical,hierarchical@linkage=single"
    film = film_of(cr.compare(entries, "blobs", n=60))
    assert_well_laid_out(film)
    assert_fit_for_a_page(film)
    marks = [placed.shape for placed in flatten(film.marks(film.poster))]
    assert sum(isinstance(mark, Path) and bool(mark.dash) for mark in marks) == 2, "the cuts"
    owners = [film.style.words.say(text).partition(":")[0] for text in film.section.method[1:]]
    assert owners == ["Ward linkage and Single linkage", "Ward linkage", "Single linkage"]


def test_an_introduction_names_no_score():
    film = film_of(cr.compare("kmeans,kmeans@k=3,dbscan", "moons"), level="intro")
    shown = " ".join([*captions(film), *film.section.tables[0].headers]).lower()
    assert "right cluster" in shown and not any(w in shown for w in ("silhouette", "rand index"))


def test_runs_with_one_aim_are_ranked_by_it():
    points = [[0, 0], [0, 1], [9, 0], [9, 1]]
    film = film_of(cr.compare("kmeans@init=0,0;0,1,kmeans", points, k=2))
    assert said(film, "the inertia small, and k-means gets it lowest: 1.")
    assert not said(film_of(cr.compare("kmeans@k=2,kmeans@k=3", points)), "inertia")


def test_labels_csv_has_a_column_for_each_entry(tmp_path):
    run = cr.compare("kmeans@k=2,kmeans@k=3,dbscan@eps=2@min-samples=2", [0, 1, np.nan, 9, 30])
    write_labels(run.result, tmp_path / "labels.csv")
    assert (tmp_path / "labels.csv").read_text().splitlines() == [
        "row,cluster,kmeans@k=2,kmeans@k=3,dbscan,cluster_name",
        "1,0,0,0,0,A",
        "2,0,0,0,0,A",
        "3,,,,,",
        "4,0,0,1,-1,A",
        "5,1,1,2,-1,B",
    ]


def test_runs_that_agree_are_not_ranked():
    film = film_of(cr.compare("kmeans,hierarchical", np.array([1, 2, 3, 50, 51, 52]), k=2))
    assert said(film, "Every run finds the same clusters")
    assert not said(film, "silhouette")
