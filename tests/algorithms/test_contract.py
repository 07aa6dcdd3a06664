"""What every built-in algorithm promises, whatever it computes."""

import json
from dataclasses import fields

import numpy as np
import pandas as pd
import polars as pl
import pytest
from threadpoolctl import threadpool_limits

import clusterreel as cr
from clusterreel.algorithms import BUILT_IN


@pytest.fixture(params=[name for name in BUILT_IN if name != "given"])
def algorithm(request):
    cls = getattr(cr, BUILT_IN[request.param])
    assert cls.name == request.param
    return cls(k=3) if takes_k(cls) else cls()


def takes_k(algorithm):
    return any(item.name == "k" for item in fields(algorithm))


def three_groups(algorithm, n=150, spread=1.0):
    """Shuffled points, on a grid coarse enough that adding 2^30 is exact, and their groups."""
    rng = np.random.default_rng(7)
    groups = rng.integers(3, size=n)
    points = np.array([[-20, 9], [0, -12], [25, 3]])[groups] + rng.normal(0, spread, size=(n, 2))
    points = np.round(points * 2**16) / 2**16
    return (points[:, :1].copy() if algorithm.needs().one_column else points), groups


@pytest.fixture
def points(algorithm):
    return three_groups(algorithm)[0]


def assert_same_steps(steps, expected):
    for step, other in zip(steps, expected, strict=True):
        for name in ("phase", "labels", "centers", "positions", "stats"):
            np.testing.assert_equal(getattr(step, name), getattr(other, name))
        assert step.state.keys() == other.state.keys()
        for name, value in step.state.items():
            if isinstance(value, np.ndarray | int | float | str):
                np.testing.assert_equal(value, other.state[name])


def test_clusters_are_found_and_numbered_by_rising_centre(algorithm):
    points, groups = three_groups(algorithm)
    result = algorithm.fit(points)
    clustered = result.labels >= 0
    assert clustered.mean() > 0.9
    np.testing.assert_array_equal(result.labels[clustered], groups[clustered])
    np.testing.assert_array_equal(result.sizes, np.bincount(groups[clustered]))
    if result.centers is not None:
        means = [points[result.labels == j].mean(axis=0) for j in range(3)]
        np.testing.assert_allclose(result.centers, means, atol=1e-6)


def test_runs_repeat_and_fit_agrees_with_record(algorithm):
    points = three_groups(algorithm, spread=6)[0]
    first, second = algorithm.record(points), algorithm.record(points)
    assert first.steps
    assert_same_steps(first.steps, second.steps)
    assert first.result.to_json() == second.result.to_json() == algorithm.fit(points).to_json()


def test_a_replay_gives_the_states_that_were_not_kept(algorithm, points, monkeypatch):
    whole = algorithm.record(points)
    monkeypatch.setattr("clusterreel.algorithms.core.run.STATE_BUDGET", 1)
    lean = algorithm.record(points)
    assert lean.whole_steps < len(lean.steps) == whole.whole_steps
    states = lean.states(range(len(lean.steps)))
    assert_same_steps([states[i] for i in sorted(states)], whole.steps)


def test_the_input_is_left_alone(algorithm, points):
    before = points.copy()
    algorithm.record(points)
    list(algorithm.steps(points))
    np.testing.assert_array_equal(points, before)
    assert points.flags.writeable


def test_lists_and_frames_give_the_same_answer(algorithm, points):
    columns = dict(zip("xy", points.T, strict=False))
    expected = algorithm.fit(points).labels
    for source in (
        points.tolist(),
        np.asfortranarray(points),
        pd.DataFrame(columns),
        pl.DataFrame(columns),
    ):
        np.testing.assert_array_equal(algorithm.fit(source).labels, expected)


def test_the_result_is_strict_json_with_a_label_for_each_row(algorithm, points):
    points[4] = np.nan
    text = algorithm.fit(points).to_json()
    content = json.loads(text, parse_constant=pytest.fail)
    assert {"columns", "centers", "objective", "iterations", "converged", "notes"} <= set(content)
    assert (content["algorithm"], content["k"], content["n"]) == (algorithm.name, 3, 149)
    assert content["backend"] == "cpu"
    assert [i for i, label in enumerate(content["labels"]) if label is None] == [4]
    assert len(content["labels"]) == 150


def test_statistics_are_plain_numbers(algorithm, points):
    values = [value for step in algorithm.record(points).steps for value in step.stats.values()]
    assert values
    assert all(isinstance(value, int | float | np.number) for value in values)


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_a_constant_column_changes_no_label(algorithm, points, scale):
    if algorithm.needs().one_column:
        pytest.skip("it takes one column")
    padded = np.column_stack([np.full(len(points), 0.1), points])
    labels = [algorithm.fit(data, scale=scale).labels for data in (padded, points)]
    np.testing.assert_array_equal(*labels)


def test_identical_points_are_one_cluster_or_a_clear_refusal(algorithm, points):
    same = np.full_like(points, 0.1)
    if takes_k(algorithm):
        with pytest.raises(cr.OptionError, match="1 distinct point"):
            algorithm.fit(same)
        algorithm = type(algorithm)(k=1)
    assert json.loads(algorithm.fit(same).to_json())["labels"] == [0] * len(same)


def test_a_large_offset_does_no_harm(algorithm):
    points = three_groups(algorithm, spread=4)[0]
    near, far = algorithm.fit(points), algorithm.fit(points + 2**30)
    np.testing.assert_array_equal(far.labels, near.labels)
    assert far.objective == pytest.approx(near.objective)


@pytest.mark.parametrize("size", [1e-60, 1e60])
def test_the_unit_does_not_matter(algorithm, points, size):
    np.testing.assert_array_equal(algorithm.fit(points * size).labels, algorithm.fit(points).labels)


def test_values_whose_squares_overflow_are_refused(algorithm, points):
    with pytest.raises(cr.InputError, match="too large"):
        algorithm.fit(points * 1e200)


def test_the_number_of_threads_changes_no_byte(algorithm, monkeypatch):
    points, answers = three_groups(algorithm, n=4000, spread=5)[0], set()
    for cores in (1, 3):
        monkeypatch.setattr("clusterreel.threads.usable_cores", lambda cores=cores: cores)
        with threadpool_limits(cores):
            answers.add(algorithm.fit(points).to_json())
    assert len(answers) == 1


def test_the_flagship_converges(algorithm):
    reading = dict(algorithm.flagship.options)
    own = {item.name: reading.pop(item.name) for item in fields(algorithm) if item.name in reading}
    result = type(algorithm)(**own).fit(algorithm.flagship.data, **reading)
    assert result.converged
    assert result.k > 1
