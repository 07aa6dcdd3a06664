import json
import math
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.stats import norm

from clusterreel import Ckmeans, InputError, OptionError, threads
from clusterreel.algorithms.ckmeans import bounds, solver, table
from clusterreel.algorithms.ckmeans.breaks import roundest_between


def exact_spread(pairs):
    total = sum(w for _, w in pairs)
    mean = sum(x * w for x, w in pairs) / total
    return sum(w * (x - mean) ** 2 for x, w in pairs)


def exact_pairs(values, weights):
    weights = np.ones(len(values)) if weights is None else weights
    return [(Fraction(float(x)), Fraction(float(w))) for x, w in zip(values, weights, strict=True)]


def exact_cost(values, labels, weights=None):
    pairs = exact_pairs(values, weights)
    members = ([p for p, own in zip(pairs, labels, strict=True) if own == c] for c in set(labels))
    return sum(map(exact_spread, members))


def brute_force(values, k, weights=None):
    """The least cost over every way to cut the sorted rows, in exact arithmetic."""
    pairs = sorted(exact_pairs(values, weights))
    spread = cache(lambda first, end: exact_spread(pairs[first:end]))
    return min(
        sum(spread(*ends) for ends in pairwise((0, *cuts, len(pairs))))
        for cuts in combinations(range(1, len(pairs)), k - 1)
    )


SHAPES = {
    "normal": lambda rng, n: rng.normal(size=n),
    "duplicates": lambda rng, n: rng.integers(0, n // 2, n).astype(float),
    "evenly spaced": lambda rng, n: rng.permutation(n).astype(float),
    "offset": lambda rng, n: 1e12 + rng.normal(size=n),
    "outlier": lambda rng, n: np.append(rng.normal(size=n - 1), 1e13),
    "far tight groups": lambda rng, n: rng.normal(size=n) + 1e13 * rng.integers(-1, 2, n),
    "neighbouring floats": lambda rng, n: 64.6 + np.spacing(64.6) * rng.integers(0, 4 * n, n),
    "every magnitude": lambda rng, n: 10 ** rng.uniform(-100, 100, n) * rng.choice([-1, 1], n),
    "tiny": lambda rng, n: 1e-90 * rng.normal(size=n),
    "heavy tail": lambda rng, n: rng.standard_cauchy(n),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("weighted", [False, True])
def test_it_equals_brute_force_in_exact_arithmetic(shape, weighted):
    rng = np.random.default_rng(1)
    for _ in range(12):
        values = SHAPES[shape](rng, int(rng.integers(4, 11)))
        weights = 10 ** rng.uniform(-40, 40, len(values)) if weighted else None
        k = int(rng.integers(1, len(set(values)) + 1))
        result = Ckmeans(k=k, weights=weights).fit(values)
        least = brute_force(values, k, weights)
        assert result.k == k
        assert exact_cost(values, result.labels.tolist(), weights) <= least * Fraction(1 + 1e-12)
        assert result.objective == pytest.approx(float(least), rel=1e-9, abs=0)
        assert result.cost_by_k[k] == pytest.approx(float(least), rel=1e-9, abs=0)


def test_every_cell_and_its_searched_range_match_a_plain_search():
    values = np.sort(np.random.default_rng(2).lognormal(size=120))
    spread = cache(lambda cut, cell: values[cut:cell].var() * (cell - cut))
    run = Ckmeans(k=5).record(values)
    for above, step in pairwise(run.steps[i] for i in run.find("row")):
        span, cuts, costs = (step.state[name] for name in ("span", "cuts", "costs"))
        visits, pending = [], [span]
        while pending:
            first, last, low, high = pending.pop()
            if first <= last:
                cell = (first + last) // 2
                every = range(span.low, cell)
                totals = {cut: above.state["costs"][cut] + spread(cut, cell) for cut in every}
                best = min(totals, key=totals.get)
                assert (cuts[cell], costs[cell]) == (best, pytest.approx(totals[best]))
                visits.append((cell, low, min(high, cell - 1)))
                pending += [(cell + 1, last, best, high), (first, cell - 1, low, best)]
        assert list(zip(*table.retrace(span, cuts), strict=True)) == visits
        assert step.stats["evaluations"] == sum(high - low + 1 for _, low, high in visits)


@pytest.mark.parametrize("shape", ["normal", "evenly spaced", "far tight groups", "heavy tail"])
def test_evaluations_grow_as_n_log_n(shape):
    for n in (250, 2000, 16_000):
        result = Ckmeans(k=6).fit(SHAPES[shape](np.random.default_rng(3), n))
        m = result.distinct
        assert m < result.evaluations < 4 * m * (math.log2(m) + 2)
        assert result.naive_evaluations > 1.9 * m * m


@pytest.mark.parametrize("shape", SHAPES)
def test_bounds_never_rule_out_the_optimum(shape, monkeypatch):
    rng = np.random.default_rng(4)
    for trial in range(8):
        values = SHAPES[shape](rng, 1500)
        weights = rng.lognormal(1, 2, 1500) if trial % 2 else None
        algorithm = Ckmeans(k="auto" if trial < 2 else int(rng.integers(1, 10)), weights=weights)
        whole = algorithm.fit(values)
        with monkeypatch.context() as patch:
            patch.setattr(bounds, "MANY_VALUES", 0)
            patch.setattr(bounds, "FEWEST_BINS", int(rng.integers(1, 300)))
            patch.setattr(table, "LONG_ROW", 100)
            run = algorithm.record(values)
        assert run.find("bound")
        for k, cost in run.result.cost_by_k.items():
            assert cost == pytest.approx(whole.cost_by_k[k], rel=1e-11, abs=0)
        if algorithm.k != "auto":
            assert run.result.objective == pytest.approx(whole.objective, rel=1e-11, abs=0)


def test_bounds_skip_most_of_a_wide_table():
    result = Ckmeans(k=10).fit(np.random.default_rng(5).normal(size=200_000))
    assert result.cells < 0.25 * 10 * 200_000


def test_the_number_of_threads_changes_nothing(monkeypatch):
    values = np.random.default_rng(6).normal(size=150_000)
    answers = []
    for cores in (1, 4):
        monkeypatch.setattr(threads, "usable_cores", lambda cores=cores: cores)
        answers.append(Ckmeans(k="auto", k_range=(1, 4)).fit(values).details)
    assert answers[0] == answers[1]


@pytest.mark.parametrize(
    ("values", "k", "cost"),
    [
        ([10, 16, 18], 2, 2),
        ([3, 5, 5, 5, 7, 9, 11, 200], 5, 2),
        ([2, 4, 6, 8, 2, 4, 6, 8], 4, 0),
        ([1e12 + 10 * group + i for group in range(4) for i in range(3)], 4, 8),
        ([1, 2, 3, 11, 12, 13, 1e13], 3, 4),
        ([base + 10 * group + i for base in (0, 1e13) for group in (0, 1) for i in range(3)], 4, 8),
        ([7, 7, 7], 1, 0),
    ],
)
def test_known_costs(values, k, cost):
    result = Ckmeans(k=k).fit(values)
    assert result.objective == cost
    assert len(set(zip(values, result.labels, strict=True))) == len(set(values))


def test_the_flagship():
    result = Ckmeans().fit(Ckmeans.flagship.data)
    assert result.sizes.tolist() == [8, 4, 3, 4]
    assert result.objective == pytest.approx(56_740.17, abs=0.005)
    assert result.breaks == [1, 90, 500, 900, 1244]
    assert result.lower.tolist() == [1, 100, 724, 1004]
    assert result.upper.tolist() == [77, 234, 796, 1244]


def test_a_tie_goes_to_the_latest_start():
    assert Ckmeans(k=3).fit([0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5]).sizes.tolist() == [3, 2, 2]


def test_shifting_and_shuffling_change_nothing():
    rng = np.random.default_rng(7)
    values, order = rng.integers(0, 4000, 500) / 8, rng.permutation(500)
    plain, moved = Ckmeans(k=7).fit(values), Ckmeans(k=7).fit(values[order] + 2.0**45)
    assert moved.objective == plain.objective
    assert np.array_equal(moved.labels, plain.labels[order])


def test_many_clusters_get_the_labels_of_their_ranges():
    values = np.random.default_rng(8).normal(size=3000)
    result = Ckmeans(k=77).fit(values)
    assert np.array_equal(result.labels, np.digitize(values, result.breaks[1:-1]))
    assert result.k == 77


def test_whole_weights_act_as_repeated_rows():
    rng = np.random.default_rng(9)
    values, weights = rng.normal(size=60), rng.integers(1, 6, 60)
    weighted = Ckmeans(k="auto", weights=weights).fit(values)
    repeated = Ckmeans(k="auto").fit(np.repeat(values, weights))
    assert weighted.cost_by_k == pytest.approx(repeated.cost_by_k)
    assert weighted.bic[3] == pytest.approx(repeated.bic[3])
    assert np.array_equal(weighted.cluster_weights, repeated.sizes)


def test_scaling_changes_the_cost_and_not_the_breaks():
    values = np.random.default_rng(10).gamma(2, 30, 200)
    raw, scaled = Ckmeans(k=4).fit(values), Ckmeans(k=4).fit(values, scale="standard")
    assert scaled.objective == pytest.approx(raw.objective / values.var())
    assert scaled.cost_by_k[1] == pytest.approx(200)
    assert scaled.breaks == raw.breaks
    assert scaled.centers == pytest.approx(raw.centers)


def test_bic_follows_its_definition():
    values = np.array([0.9, 1.0, 1.2, 5.0, 5.0, 5.0, 9.0, 9.4, 9.5, 20.0])
    parts = [
        (0.3, values[:3].mean(), values[:3].std(ddof=1)),
        (0.3, 5.0, 3.8 / 6),  # equal values: a sixth of the nearest gap
        (0.3, values[6:9].mean(), values[6:9].std(ddof=1)),
        (0.1, 20.0, 10.5),  # a single value: the whole gap
    ]
    density = sum(share * norm.pdf(values, mean, width) for share, mean, width in parts)
    expected = 2 * np.log(density).sum() - 11 * math.log(10)
    for weights in (None, [0.01] * 10):
        result = Ckmeans(k="auto", k_range=(2, 5), weights=weights).fit(values)
        assert list(result.bic) == [2, 3, 4, 5]
        assert result.bic[4] == pytest.approx(expected)
        assert result.k == max(result.bic, key=result.bic.get)


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1e12), (1e-90, 0), (1e90, 0)])
def test_auto_finds_the_groups_in_any_units(scale, offset):
    rng = np.random.default_rng(11)
    values = (rng.normal(size=300) + 12 * rng.integers(0, 4, 300)) * scale + offset
    result = Ckmeans(k="auto").fit(values)
    assert (result.k, result.notes) == (4, ())
    assert "largest tried" in Ckmeans(k="auto", k_range=(1, 4)).fit(values).notes[0]


@pytest.mark.parametrize("step", [1, 0.1, 250])
@pytest.mark.parametrize("groups", [1, 2])
def test_rounded_values_are_not_clusters_of_their_own(groups, step):
    values = np.random.default_rng(12).normal(9 * (np.arange(400) % groups), 1.1).round() * step
    assert Ckmeans(k="auto").fit(values).k == groups
    levels, counts = np.unique(values, return_counts=True)
    assert Ckmeans(k="auto", weights=counts).fit(levels).k == groups


def test_a_constant_column_gives_one_cluster_and_valid_json():
    content = json.loads(Ckmeans(k="auto").fit([2.5] * 4).to_json())
    assert (content["k"], content["bic"], content["breaks"]) == (1, {"1": None}, [2.5, 2.5])


@pytest.mark.parametrize(
    ("below", "above", "expected"),
    [
        (77, 100, 90),
        (-3, 900, 400),
        (-4, 3, 0),
        (0, 1, 0.5),
        (0.089, 0.09, 0.0895),
        (-1244, -990, -1100),
        (1e12 + 2, 1e12 + 10, 1e12 + 6),
        (1, math.nextafter(1, 2), math.nextafter(1, 2)),
        (0, 5e-324, 5e-324),
    ],
)
def test_a_break_is_the_roundest_number_well_inside_its_gap(below, above, expected):
    assert roundest_between(float(below), float(above)) == expected


@pytest.mark.parametrize(
    ("options", "values", "message"),
    [
        ({"k": 3}, [1, 1, 2, 2], "only 2 distinct"),
        ({"k": "auto", "k_range": (4, 6)}, [1, 2, 3], "above the 3 distinct"),
        ({"k": 2, "weights": [1, -1, 1]}, [1, 2, 3], "positive"),
        ({"k": 2, "weights": [1, -1, 1]}, [1, 2, 3], "positive"),
        ({"k": "auto", "weights": [0.2, 0.3, 0.5]}, [1, 2, 3], "observations"),
        ({"k": 2}, [-1e200, 0, 1e200], "large"),
    ],
)
def test_refusals_name_the_cause(options, values, message):
    with pytest.raises(InputError, match=message):
        Ckmeans(**options).fit(values)


def test_a_table_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(solver, "MAX_TABLE_CELLS", 99)
    with pytest.raises(OptionError, match="10 rows by 10 distinct values"):
        Ckmeans(k=10).fit(np.arange(10))
