"""Clusters keep their numbers, colours and names, whatever happens to the rows."""

import json
from pathlib import Path

import numpy as np
import pytest
from cli_support import clusterreel
from nights_support import PLACES, by_segment, names, segments, stored, write_table
from scipy.optimize import linear_sum_assignment

import clusterreel as cr
from clusterreel.algorithms.core.baseline import Baseline
from clusterreel.algorithms.core.names import COLORS
from clusterreel.algorithms.selection.matching import Flows, by_rows, twins
from clusterreel.render.look.theme import THEMES

RELEASED = Path(__file__).parents[1] / "project/released/0.1.0"
BEFORE, CROSSED = [(0, 0), (2, 14), (20, 0)], [(2, 0), (0, 14), (20, 0)]
ALGORITHMS = [
    cr.KMeans(k=3),
    cr.GaussianMixture(k=3),
    cr.Hierarchical(k=3),
    cr.Spectral(k=3),
    cr.DBSCAN(eps=2.5),
    cr.HDBSCAN(min_cluster_size=20),
]


@pytest.mark.parametrize("has_ids", [True, False])
@pytest.mark.parametrize("algorithm", ALGORITHMS, ids=lambda algorithm: algorithm.name)
def test_centres_that_cross_keep_their_numbers(algorithm, has_ids):
    values, segment = segments(BEFORE)
    ids = np.array(names(len(values)))
    then = stored("then", algorithm, write_table("1.csv", values, ids if has_ids else None))
    # Some rows are dropped, and the rest come in another order.
    kept = np.random.default_rng(1).permutation(len(values))[:160]
    moved = (values + np.subtract(CROSSED, BEFORE)[segment])[kept]
    table = write_table("2.csv", moved, ids[kept] if has_ids else None)
    assert by_segment(algorithm.fit(table).labels, segment[kept]) == [1, 0, 2]

    now = algorithm.fit(table, baseline="then")
    assert by_segment(now.labels, segment[kept]) == by_segment(then.labels, segment) == [0, 1, 2]
    assert now.predict(np.array(CROSSED, float)).tolist() == [0, 1, 2]
    content = now.to_dict()
    assert content["sizes"] == np.bincount(segment[kept]).tolist()
    drift = content["drift"]
    assert (drift["moved_share"], drift["new"], drift["gone"]) == (0, [], [])
    assert drift["matched_by"] == ("ids" if has_ids else "places")
    means = [moved[segment[kept] == s].mean(0) - values[segment == s].mean(0) for s in range(3)]
    assert drift["center_shift"] == pytest.approx(np.linalg.norm(means, axis=1), abs=1e-3)


def test_what_an_algorithm_says_of_each_cluster_follows_it():
    stored("then", cr.KMeans(k=3), segments(BEFORE)[0])
    values, segment = segments(CROSSED, [30, 60, 90], seed=1)
    result = cr.KMeans(k=3).fit(values, baseline="then")
    assert result.withinss == pytest.approx(
        [values[segment == s].var(axis=0).sum() * (segment == s).sum() for s in range(3)]
    )
    assert result.to_frame()["cluster"].tolist() == segment.tolist()


def test_ids_outweigh_places():
    values, segment = segments()
    stored("then", cr.KMeans(k=3), write_table("1.csv", values, names(180)))
    swapped = values + np.subtract(PLACES[::-1], PLACES)[segment]
    result = cr.KMeans(k=3).fit(write_table("2.csv", swapped, names(180)), baseline="then")
    assert by_segment(result.labels, segment) == [0, 1, 2]


@pytest.mark.parametrize("has_ids", [True, False])
def test_the_rows_that_moved_are_counted(has_ids):
    values, segment = segments()
    ids = ["=x", *names(179)] if has_ids else None  # labels.csv has this one with an apostrophe
    stored("then", cr.KMeans(k=3), write_table("1.csv", values, ids))
    values[np.flatnonzero(segment == 0)[:9]] += PLACES[2]
    drift = (
        cr.KMeans(k=3).fit(write_table("2.csv", values, ids), baseline="then").to_dict()["drift"]
    )
    assert drift["matched_by"] == ("ids" if has_ids else "order")
    assert drift["flows"] == [[0, 0, 51], [0, 2, 9], [1, 1, 60], [2, 2, 60]]
    assert drift["moved_share"] == 9 / 180


def test_a_table_sorted_by_segment_is_not_matched_by_its_order():
    values, segment = segments()
    stored("then", cr.KMeans(k=3), values[np.argsort(segment)])
    order = np.argsort(-segment)
    result = cr.KMeans(k=3).fit(values[order], baseline="then")
    assert by_segment(result.labels, segment[order]) == [0, 1, 2]
    assert result.drift.moved_share == 0


def test_ids_that_only_count_the_rows_do_not_decide_the_numbers():
    for seed in range(1, 6):
        stored("then", cr.KMeans(k=3), write_table("1.csv", segments()[0], names(180)))
        values, segment = segments(seed=seed)
        result = cr.KMeans(k=3).fit(write_table("2.csv", values, names(180)), baseline="then")
        assert by_segment(result.labels, segment) == [0, 1, 2]


def test_repeated_ids_and_skipped_rows_are_not_compared():
    values, _ = segments()
    values[5] = np.nan
    stored("then", cr.KMeans(k=3), write_table("1.csv", values, ["a", "a", *names(178)]))
    values[5], values[6] = 0, np.nan
    ids = ["a", "b", *names(177), "c00100"]
    drift = cr.KMeans(k=3).fit(write_table("2.csv", values, ids), baseline="then").drift
    assert (drift.matched_by, drift.compared, drift.moved) == ("ids", 180 - 2 - 2 - 2, 0)


def test_a_boundary_that_moves_is_estimated_without_ids():
    rng = np.random.default_rng(0)
    stored("then", cr.KMeans(k=2), rng.uniform((0, 0), (10, 1), (4000, 2)))
    result = cr.KMeans(k=2).fit(rng.uniform((1, 0), (11, 1), (5000, 2)), baseline="then")
    assert result.drift.moved_share == pytest.approx(0.1, abs=0.03)


def test_rings_are_told_apart_by_their_spread():
    def rings(seed, inner):
        rng = np.random.default_rng(seed)
        ring = rng.permutation(np.repeat([0, 1], 200 + seed))
        angle = rng.uniform(0, 2 * np.pi, len(ring))
        xy = np.column_stack([np.cos(angle), np.sin(angle)]) * np.where(ring, 10, 3)[:, None]
        return xy + np.where(ring, 0, inner)[:, None] * (1, 0), ring

    values, ring = rings(0, -0.8)
    then = by_segment(stored("then", cr.DBSCAN(eps=2.5), values).labels, ring)
    values, ring = rings(1, 0.8)
    assert by_segment(cr.DBSCAN(eps=2.5).fit(values).labels, ring) != then
    result = cr.DBSCAN(eps=2.5).fit(values, baseline="then")
    assert by_segment(result.labels, ring) == then
    # Other rows on the same rings have not moved, though the nearest centre would say so.
    assert cr.DBSCAN(eps=2.5).fit(rings(2, -0.8)[0], baseline="then").drift.moved_share == 0


def test_a_number_is_never_used_twice():
    far, nights = (-25, 30), []
    for night, places in enumerate([PLACES, PLACES[:2], [*PLACES[:2], far], [far, PLACES[1]]]):
        values, segment = segments(places, seed=night)
        options = {"baseline": str(night - 1)} if night else {"cluster_names": "a,b,c"}
        result = stored(str(night), cr.KMeans(k=len(places)), values, **options)
        drift = result.drift
        nights.append((by_segment(result.labels, segment), drift and (drift.new, drift.gone)))
    assert nights == [
        ([0, 1, 2], None),
        ([0, 1], ([], [2])),
        ([0, 1, 3], ([3], [])),
        ([3, 1], ([], [0])),
    ]
    assert (result.names, result.colors) == (("b", "D"), (1, 3))
    assert sorted(set(result.clusters.tolist())) == [0, 1]
    assert [night.night for night in result.drift.trend] == [1, 2, 3, 4]


def test_a_cluster_that_vanishes_does_not_pass_its_name_to_a_stranger():
    values, segment = segments()
    stored("then", cr.KMeans(k=3), write_table("1.csv", values, names(180)))
    values[segment == 0] += (10, -40)
    # One old customer happens to be among the new ones.
    ids = [f"n{i}" if s == 0 else f"c{i:05}" for i, s in enumerate(segment)]
    ids[np.argmin(segment)] = f"c{np.argmin(segment):05}"
    for table in (write_table("2.csv", values, ids), write_table("3.csv", values[1:])):
        drift = cr.KMeans(k=3).fit(table, baseline="then").drift
        assert (drift.new, drift.gone) == ([3], [0])
        assert drift.moved_share < 0.01  # the strangers came from no earlier cluster


def test_ckmeans_stays_in_the_order_of_its_line():
    stored("then", cr.Ckmeans(k=2), [1, 2, 3, 21, 22, 23])
    result = cr.Ckmeans(k=3).fit([1, 2, 3, 11, 12, 21, 22, 23], baseline="then")
    assert result.labels.tolist() == [0, 0, 0, 2, 2, 1, 1, 1]
    assert (result.numbers.tolist(), result.lower.tolist()) == ([0, 2, 1], [1, 11, 21])
    assert result.predict([0, 12, 30]).tolist() == [0, 2, 1]


def test_colours_are_kept_when_clusters_outnumber_them():
    assert {len(theme.palette) for theme in THEMES.values()} == {COLORS}
    grid = [(20 * x, 20 * y) for x in range(4) for y in range(4)]
    looks = []
    for night in range(2):
        values, segment = segments(grid, 8, seed=night)
        options = {"baseline": "0"} if night else {}
        result = stored(str(night), cr.Hierarchical(k=16), values, **options)
        looks.append(
            [(result.names[c], result.colors[c]) for c in by_segment(result.clusters, segment)]
        )
    assert looks[0] == looks[1]


def test_places_are_matched_across_the_date_line():
    columns, places = ("latitude", "longitude"), np.array([(0, 179.0), (30, 100)])
    for night, east in enumerate([0, 2]):
        values, segment = segments(np.add(places, (0, east)), 40 + night, seed=night)
        values[:, 1] = (values[:, 1] + 180) % 360 - 180
        table = write_table("t.csv", values, columns=columns)
        result = stored(str(night), cr.KMeans(k=2), table, **({"baseline": "0"} if night else {}))
    assert by_segment(result.labels, segment) == [0, 1]
    assert result.drift.center_shift == pytest.approx([2, 1.73], abs=0.5)


def test_the_pairing_keeps_as_many_rows_together_as_scipy_finds():
    for seed in range(20):
        rng = np.random.default_rng(seed)
        then = rng.integers(6, size=900)
        now = np.where(rng.random(900) < 0.4, rng.integers(6, size=900), rng.permutation(6)[then])
        counts = np.zeros((6, 6))
        np.add.at(counts, (now, then), 1)
        found = by_rows(Flows.of(then, now), np.bincount(then), np.bincount(now))
        assert found.tolist() == linear_sum_assignment(counts, maximize=True)[1].tolist()


def test_twins_are_exact_even_where_hashes_differ_only_in_their_low_bits():
    for seed in range(30):
        rng = np.random.default_rng(seed)
        high, low = (rng.integers(most, size=3 * seed, dtype=np.uint64) for most in (40, 2))
        hashes = high << np.uint64(58) | low
        places = [np.flatnonzero(hashes == each).tolist() for each in np.unique(hashes)]
        found = np.column_stack(twins(hashes)).tolist()
        assert sorted(found) == sorted(pair for pair in places if len(pair) == 2)


def test_a_topic_takes_names_and_neither_a_baseline_nor_privacy():
    run = cr.explain("scaling", segments()[0], k=3)
    assert cr.Lesson(run, cluster_names="a,b,c").run.result.names == ("a", "b", "c")
    for options in ({"private": True}, {"baseline": RELEASED / "lesson"}):
        with pytest.raises(cr.InputError, match="not for a topic"):
            cr.Lesson(run, **options).to_files()


def test_each_entry_of_a_comparison_follows_its_own():
    def compared(places, **options):
        values, segment = segments(places)
        return cr.Lesson(cr.compare("kmeans,gmm", values, k=3), **options).run.result, segment

    Path("then.json").write_text(compared(BEFORE)[0].to_json())
    result, segment = compared(CROSSED, baseline="then.json")
    for entry in result.entries:
        assert (by_segment(entry["labels"], segment), entry["drift"]["moved_share"]) == (
            [0, 1, 2],
            0,
        )


@pytest.mark.parametrize("baseline", ["site/groups", "site/groups/result.json", "site/both"])
def test_a_baseline_that_the_release_wrote(baseline):
    header, *rows = (RELEASED / "table.csv").read_text().splitlines()
    # The small group overtakes the large one in length.
    rows = [f"{r[0]},{float(r[2:5]) + 9 * (r[0] < 'f')},{r[6:]}" for r in reversed(rows)]
    Path("t.csv").write_text("\n".join([header, *rows]))
    result = clusterreel(
        "fit", "kmeans", "t.csv", "-k", 2, "--baseline", RELEASED / baseline
    ).result
    assert result["labels"] == [1] * 5 + [0] * 5
    expected = ["small", "large"] if "groups" in baseline else ["A", "B"]
    assert [profile["name"] for profile in result["profiles"]] == expected
    assert result["drift"]["center_shift"] == pytest.approx([9, 0], abs=1e-9)


def test_a_released_baseline_with_no_centres_goes_by_order_or_is_refused():
    values, segment = segments(BEFORE)
    content = cr.DBSCAN(eps=2.5).fit(values).to_dict()
    assert content["centers"] is None
    released = {k: v for k, v in content.items() if k not in ("means", "spreads", "profiles")}
    Path("then.json").write_text(json.dumps(released))
    moved = values + np.subtract(CROSSED, BEFORE)[segment]
    result = cr.DBSCAN(eps=2.5).fit(moved[:-7], baseline="then.json")
    assert by_segment(result.labels, segment[:-7]) == [0, 1, 2]
    assert result.to_dict()["drift"]["center_shift"] == [None] * 3
    with pytest.raises(cr.InputError, match="cannot be matched"):
        cr.DBSCAN(eps=2.5).fit(moved[::-1], baseline="then.json")


def test_columns_may_change_their_order_and_nothing_else():
    values, segment = segments()
    stored("then", cr.KMeans(k=3), write_table("1.csv", values))
    table = write_table("2.csv", values[:, ::-1], columns=("visits", "spend"))
    result = cr.KMeans(k=3).fit(table, baseline="then")
    assert by_segment(result.labels, segment) == [0, 1, 2]
    assert result.drift.center_shift == pytest.approx([0, 0, 0], abs=1e-9)
    table = write_table("3.csv", values, columns=("spend", "age"))
    done = clusterreel("fit", "kmeans", table, "-k", 3, "--baseline", "then")
    assert done.status == 2
    assert "--baseline has other columns" in done.err
    assert "'visits'" in done.err


@pytest.mark.parametrize(
    "change",
    [
        {"k": "x"},
        {"sizes": [1]},
        {"labels": [7]},
        {"centers": [[1]]},
        {"numbers": [0, 0, 1]},
        {"n": 0},
    ],
)
def test_a_damaged_baseline_is_refused(change):
    content = cr.KMeans(k=3).fit(segments()[0]).to_dict()
    Path("then.json").write_text(json.dumps(content | change))
    with pytest.raises(cr.InputError, match="not a result"):
        Baseline.of("then.json")


def test_a_missing_or_mismatched_baseline_is_refused():
    table = write_table("t.csv", segments()[0], names(180))
    with pytest.raises(cr.InputError, match="must be a lesson's folder"):
        cr.KMeans(k=3).fit(table, baseline="nowhere")
    stored("then", cr.KMeans(k=3), table)
    header, *lines = Path("then/labels.csv").read_text().splitlines()
    Path("then/labels.csv").write_text("\n".join([header, *reversed(lines)]))
    assert cr.KMeans(k=3).fit(table, baseline="then").drift.compared == 180
    Path("then/labels.csv").write_text("\n".join([header, *lines[:-1]]))
    with pytest.raises(cr.InputError, match="does not go with"):
        cr.KMeans(k=3).fit(table, baseline="then")


def test_a_kept_baseline_reads_back_as_itself():
    stored("then", cr.KMeans(k=3), write_table("t.csv", segments()[0], names(180)))
    for baseline in (Baseline.of("then"), Baseline.of(RELEASED / "site/both"), Baseline()):
        for kept in (baseline, baseline.without_rows()):
            Path("baseline.json").write_bytes(kept.kept)
            assert Baseline.of("baseline.json").kept == kept.kept
        assert kept.without_rows().kept == kept.kept
