"""Lists, arrays and frames go in unchanged, with their classes and weights."""

import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from clusterreel.data import Needs, load
from clusterreel.errors import InputError, OptionError


def notes(data):
    return list(map(str, data.notes))


ROWS = [[1.0, 2.0], [3.0, 5.0], [4.0, 4.0]]
NAMED = {"x": [1, 3, 4], "y": [2.0, 5.0, 4.0]}
SOURCES = {
    "lists": ROWS,
    "tuples": tuple(map(tuple, ROWS)),
    "list of arrays": list(np.array(ROWS)),
    "array": np.array(ROWS),
    "by columns": np.asfortranarray(ROWS),
    "integers": np.array(ROWS, dtype=np.uint8),
    "float32": np.array(ROWS, dtype=np.float32),
    "objects": np.array(ROWS, dtype=object),
    "strings": np.array(ROWS).astype(str),
    "decimals": [list(map(Decimal, row)) for row in ROWS],
    "dict": NAMED,
    "records": [{"x": x, "y": y} for x, y in ROWS],
    "pandas": pd.DataFrame(NAMED),
    "nullable pandas": pd.DataFrame(NAMED).convert_dtypes(),
    "polars": pl.DataFrame(NAMED),
    "lazy polars": pl.LazyFrame(NAMED),
}


@pytest.mark.parametrize("name", SOURCES)
def test_every_source_gives_the_same_matrix(name):
    values = load(SOURCES[name]).values
    assert values.tolist() == ROWS and values.dtype == np.float64 and values.flags.c_contiguous


@pytest.mark.parametrize(
    "source",
    [
        [1, None, 3],
        np.array([1, np.inf, 3]),
        np.ma.masked_equal([1, 2, 3], 2),
        pd.Series([1, None, 3], dtype="Int64"),
        pd.Series(["1", None, "3"]),
        pl.Series([1, None, 3]),
    ],
)
def test_each_kind_of_gap_skips_its_row(source):
    data = load(source)
    assert data.values.tolist() == [[1], [3]] and data.used.tolist() == [True, False, True]


def test_the_caller_and_the_dataset_share_no_memory():
    points, weights = np.array(ROWS), np.ones(3)
    data = load(points, Needs(weights=weights), scale="standard")
    assert points.tolist() == ROWS
    points[:] = weights[:] = 9
    assert data.values.tolist() == ROWS and data.weights.tolist() == [1, 1, 1]
    frame = pd.DataFrame({"id": [7, 8, 9], **NAMED})
    data = load(frame)
    frame.iloc[0] = 0
    assert data.values.tolist() == ROWS and list(data.ids) == ["7", "8", "9"]


def test_a_gap_is_found_in_any_block_of_a_large_array():
    points = np.random.default_rng(0).normal(size=(150_001, 3))
    for row in (0, 70_000, 150_000):
        spoiled = points.copy()
        spoiled[row, 1] = np.nan
        assert np.array_equal(load(spoiled).values, np.delete(points, row, axis=0))


@pytest.mark.parametrize("library", [pd, pl])
def test_frames_say_what_was_left_out(library):
    days = np.arange("2020-01-01", "2020-01-04", dtype="datetime64[D]")
    more = {"id": [2**60 + i for i in range(3)], "ok": [True, False, True], "day": days}
    frame = library.DataFrame({**NAMED, **more, "kind": ["a", "b", "a"]})
    data = pickle.loads(pickle.dumps(load(frame, truth="kind")))
    assert notes(data)[1] == (
        "Left out 'id': an id; 'ok': true or false; 'day': dates or times; "
        "'kind': the known classes."
    )
    assert data.ids[1] == str(2**60 + 1) and data.truth.tolist() == [0, 1, 0]
    assert load(frame, columns="ok").values.ravel().tolist() == [1, 0, 1]


def test_a_pandas_index_names_the_rows():
    assert list(load(pd.DataFrame(NAMED, index=["a", "b", "c"])).ids) == ["a", "b", "c"]
    assert load(pd.DataFrame(NAMED)).ids is None


@pytest.mark.parametrize("kind", [list, np.array, pd.Series, pl.Series])
def test_truth_and_weights_follow_the_used_rows(kind):
    data = load([1, None, 3], Needs(weights=kind([2, 5, 7])), truth=kind(["b", "c", "a"]))
    assert (data.weights.tolist(), data.truth.tolist()) == ([2, 7], [1, 0])


@pytest.mark.parametrize("weight", [-1, np.inf, 1e200, 1e-200])
def test_an_unusable_weight_is_refused(weight):
    with pytest.raises(OptionError, match=r"weights must be .* data row 2"):
        load([1, 2, 3], Needs(weights=[1, weight, 1]))


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ([1e200, 1], {}, "too large to square"),
        ([10**400, 1], {}, "too large"),
        ([1e-200, 3e-200], {}, "too little to square"),
        ([[1, 1e-200], [2, 3e-200]], {"scale": "standard"}, "too little to square"),
        ([[1, 2], [3]], {}, "Row 2 does not have 2 values"),
        ([], {}, "no rows"),
        (np.empty((0, 2)), {}, "no rows"),
        (pd.DataFrame({"x": []}), {}, "no rows"),
        (np.zeros((2, 2, 2)), {}, "shape"),
        (np.ones(3) * 1j, {}, "complex"),
        ([np.nan, np.nan], {}, "no column of numbers"),
        (sparse.eye_array(3), {}, "toarray"),
        (None, {}, "not NoneType"),
        (np.broadcast_to(0.0, (10**9, 2)), {}, "limit is 50,000,000"),
        (np.broadcast_to(0.0, (2, 10**6)), {}, "limit is 10,000"),
        (ROWS, {"truth": [1, 2]}, "2 values, but the data has 3 rows"),
        (ROWS, {"noise": 0.1}, "does not apply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused(source, options, message):
    with pytest.raises(InputError, match=message):
        load(source, **options)


def test_a_constant_column_survives_scaling():
    data = load([[0.1, 1], [0.1, 2], [0.1, 6]], scale="standard")
    assert not data.points[:, 0].any() and "same value in 'column 1'" in notes(data)[0]


def test_a_loaded_dataset_never_ignores_what_is_asked_of_it():
    data = load(NAMED, scale="standard")
    assert load(data) is load(data, scale="standard") is data
    assert load(data, Needs(weights=[1, 2, 3])).weights.tolist() == [1, 2, 3]
    weighted = load(NAMED, Needs(weights="y"))
    assert load(weighted, Needs(weights="Y")) is weighted
    for source, needs, options in [
        (data, None, {"columns": "x"}),
        (data, Needs(one_column=True), {}),
        (data, Needs(weights="x"), {}),
        (weighted, Needs(weights="x"), {}),
    ]:
        with pytest.raises(OptionError):
            load(source, needs, **options)


def test_a_dataset_prints_its_size_and_notes():
    assert repr(load({"x": [1, None, 3]})).splitlines() == [
        "Dataset of 2 rows in 'x'",
        "  note: Used column 'x'.",
        "  note: Skipped 1 of 3 rows for a missing or infinite value.",
    ]
