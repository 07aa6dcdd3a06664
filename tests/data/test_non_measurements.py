"""Ids, classes, years and dates are left out by default, and whole-number measurements are not."""

import numpy as np
import pytest

from clusterreel.data import load
from clusterreel.errors import InputError

N = 60
ROW = np.arange(N)
RNG = np.random.default_rng(0)
SIZE = RNG.normal(size=N).round(2)


def drawn(low, high):
    return RNG.integers(low, high + 1, N)


def text(header, cells):
    return f"{header},size\n" + "".join(f"{a},{b}\n" for a, b in zip(cells, SIZE, strict=True))


LEFT_OUT = [
    ("#", ROW * 2 // 3 + 1, "row numbers"),
    ("Seq#", ROW + 1, "row numbers"),
    ("Order No.", drawn(10_000, 99_999), "an id"),
    ("UNIQUE KEY", drawn(3_000_000, 4_000_000), "an id"),
    ("postal_code", drawn(1000, 9999), "an id"),
    ("Person", ROW + 1, "row numbers"),
    ("ticket", ROW + 5001, "an id"),
    ("rank", RNG.permutation(N) + 1, "an id"),
    ("tree", ROW // 4 + 1, "an id"),
    ("firm", np.repeat(np.sort(RNG.choice(9000, 20, replace=False)), 3), "an id"),
    ("Subject", drawn(300, 320), "an id"),
    ("class", drawn(1, 3), "class codes"),
    ("Cover_Type", drawn(1, 7), "class codes"),
    ("sex", drawn(1, 2), "class codes"),
    ("Year", drawn(70, 82), "years"),
    ("YearBuilt", drawn(1870, 2010), "years"),
    ("cohort", drawn(1980, 2020), "years"),
    ("month", drawn(1, 12), "dates or times"),
    ("Date", drawn(45_000, 45_400), "dates or times"),
    ("sold", np.sort(drawn(45_000, 45_400)), "dates or times"),
    ("time", 1990 + ROW / 4, "dates or times"),
    ("created_at", drawn(1_600_000_000, 1_700_000_000), "dates or times"),
]
KEPT = [
    ("visits", drawn(0, 30)),
    ("visits", np.sort(drawn(0, 12))),
    ("rating", np.sort(drawn(1, 5))),
    ("price", drawn(1900, 2030)),
    ("salary", np.sort(drawn(40_000, 46_000))),
    ("inhabitants", np.sort(drawn(1000, 900_000))),
    ("# of rooms", drawn(1, 8)),
    ("Number of cases", drawn(1000, 9999)),
    ("leaf number", drawn(3, 20)),
    ("lines of code", drawn(10, 90_000)),
    ("class size", drawn(15, 35)),
    ("target", np.arange(N) * 7.5),
    ("years", drawn(0, 40)),
    ("price index", drawn(90, 130)),
    ("time", drawn(20, 900)),
    ("age", ROW + 1),
    ("x", ROW),
]


@pytest.mark.usefixtures("either_reader")
@pytest.mark.parametrize(("header", "cells", "why"), LEFT_OUT, ids=[case[0] for case in LEFT_OUT])
def test_a_column_that_measures_nothing_is_left_out_unless_it_is_named(read, header, cells, why):
    data = read(text(header, cells))
    assert data.columns == ("size",) and str(data.notes[1]) == f"Left out {header!r}: {why}."
    assert load({header: cells, "size": SIZE}).columns == ("size",)
    assert np.array_equal(read(text(header, cells), columns=[header]).values.ravel(), cells)


@pytest.mark.parametrize(("header", "cells"), KEPT, ids=[case[0] for case in KEPT])
def test_whole_numbers_may_be_measurements(read, header, cells):
    assert read(text(header, cells)).columns == (header, "size")


def test_without_a_header_a_file_loses_its_counter_and_class_but_an_array_nothing(read):
    rows = np.column_stack([ROW + 1, SIZE, drawn(1, 5), ROW // 20 + 1])
    data = read("\n".join(",".join(f"{v:g}" for v in row) for row in rows))
    assert data.columns == ("column 2", "column 3") and data.ids[4] == "5"
    assert len(load(rows).columns) == len(load(rows.tolist()).columns) == 4


def test_a_column_of_nothing_but_a_code_is_empty():
    assert load({"size": SIZE, "off": np.full(N, -9999)}).columns == ("size",)


def test_rankings_are_measurements():
    ranks = {name: RNG.permutation(N) + 1 for name in ("wealth", "crime")}
    assert load({"town": ROW.astype(str) + "a", "size": SIZE, **ranks}).columns == ("size", *ranks)


def test_dates_are_clustered_if_the_rest_only_names_the_rows():
    assert load({"id": ROW, "year": drawn(1900, 2000)}).columns == ("year",)
    with pytest.raises(InputError, match=r"'year' \(years\), 'class' \(class codes\).*--columns"):
        load({"year": drawn(1900, 2000), "class": drawn(1, 3)})


@pytest.mark.parametrize("gap", [np.nan, -9999])
@pytest.mark.parametrize(("filled", "rows"), [(2, N), (5, N), (29, N), (30, 30)])
def test_a_mostly_empty_column_does_not_take_the_rows_with_it(gap, filled, rows):
    table = {"size": SIZE, "extra": np.where(filled > ROW, SIZE, gap)}
    assert load(table).n == rows and load(table, columns="size,extra").n == filled
