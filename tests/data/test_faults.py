"""Small files that were once misread or refused."""

from pathlib import Path

import pytest

from clusterreel.data import load
from clusterreel.errors import InputError

FAULTS = Path(__file__).with_name("faults")


@pytest.mark.parametrize(
    ("name", "columns", "used", "rows"),
    [
        ("number-with-repeats.csv", "attack defence", None, None),
        ("counter-under-any-name.csv", "height weight", None, None),
        ("unique-key.csv", "speed distance", None, None),
        ("class-and-year.csv", "length mass", None, None),
        ("date-serials.csv", "low high", None, None),
        ("pandas-index.parquet", "x y", None, None),
        ("open-bands.csv", "visits spend", None, None),
        ("no-data-code.csv", "depth salinity", 28, 30),
        ("no-data-float.csv", "red infrared", 28, 30),
        ("hash-in-name.csv", "price weight", 12, 12),
        ("company-called-total.csv", "revenue margin", 12, 12),
        ("inch-marks.csv", "length mass", 12, 12),
        ("flags.tsv", "2021 2022", 11, 12),
        ("double-tabs.txt", "column 1 column 2 column 3", 14, 14),
        ("units-as-dashes.csv", "ratio index a", 12, 12),
        ("error-row.xlsx", "x y", 9, 10),
        ("sparse-column.csv", "width height", 20, 20),
    ],
)
def test_the_right_columns_and_rows_are_read(name, columns, used, rows):
    data = load(FAULTS / name)
    assert " ".join(data.columns) == columns
    assert (data.n, data.skipped) == (used, rows - used) if used else not data.skipped


def test_dots_beside_bare_hundreds_are_thousands():
    assert load(FAULTS / "dot-thousands.tsv").values[:3, 0].tolist() == [1250, 987, 2300]


def test_a_row_of_errors_keeps_its_place():
    assert load(FAULTS / "error-row.xlsx").used.tolist().index(False) == 3


def test_a_first_row_below_the_detection_limit_is_a_row():
    with pytest.raises(InputError, match=r"'<0\.1' in data row 1"):
        load(FAULTS / "limit-in-first-row.csv")
    assert load(FAULTS / "limit-in-first-row.csv", missing="<0.1").used.tolist()[:2] == [
        False,
        True,
    ]


def test_json_keyed_by_name_is_not_guessed():
    with pytest.raises(InputError, match="samples"):
        load(FAULTS / "keyed-by-name.json")
    assert load(FAULTS / "keyed-by-name.json", samples="rows").values.shape == (6, 12)
