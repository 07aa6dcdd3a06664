"""Which columns are used, and what the notes say about the columns and the rows."""

import json

import numpy as np
import pytest

from clusterreel.data import Needs
from clusterreel.errors import InputError, OptionError


def notes(data):
    return list(map(str, data.notes))


def under(header, first):
    return f"{header},v\n" + "".join(f"{a},{b}\n" for a, b in zip(first, (5.5, 7, 6), strict=True))


@pytest.mark.parametrize(
    ("header", "cells", "reason"),
    [
        ("", (1, 2, 3), "row names"),
        ("", (7, 3, 12), "row names"),
        ("", "abc", "row names"),
        ("rownames", (1, 2, 3), "row names"),
        ("Unnamed: 0", (0, 1, 2), "row names"),
        ("id", (1001, 1003, 17), "an id"),
        ("CustomerID", (4, 9, 2), "an id"),
        ("patient_id", (1, 2, "2b"), "an id"),
        ("No.", (1, 2, 3), "row numbers"),
        ("#", (1, 2, 3), "row numbers"),
        ("index", (0, 1, 2), "row numbers"),
        ("town", "abc", "text"),
    ],
)
def test_labels_are_left_out_and_name_the_rows(read, header, cells, reason):
    data = read(under(header, cells))
    assert data.columns == ("v",) and list(data.ids) == list(map(str, cells))
    assert f"Left out {header or 'column 1'!r}: {reason}." in notes(data)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("x", (1, 2, 3)),
        ("day", (1, 2, 3)),
        ("%", (1, 2, 3)),
        ("index", (104, 99, 120)),
        ("ID", (1.5, 2.25, 3)),
        ("acid", (1, 2, 3)),
    ],
)
def test_measurements_are_kept_even_if_they_count(read, header, cells):
    assert read(under(header, cells)).columns == (header, "v")


def test_the_only_numeric_column_is_never_dropped(read):
    assert read("id,name\n1,a\n2,b\n3,c\n").columns == ("id",)


@pytest.mark.parametrize(
    ("wanted", "columns"),
    [
        (" BODY mass ,4", ("Body_Mass", "x (2)")),
        ("1", ("1",)),
        ([2], ("1",)),
        ("x (2),x", ("x (2)", "x")),
        ("size, cm,x", ("size, cm", "x")),
    ],
)
def test_columns_are_found_by_name_before_position(read, wanted, columns):
    assert read('Body_Mass,1,x,x,"size, cm"\n1,2,3,4,5\n', columns=wanted).columns == columns


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ("lenght", "Did you mean 'length'"),
        ("9", "not a column"),
        ("0", "not a column"),
        ("length,1", "twice"),
        ("kind", "holds text"),
        ("gap", "is empty"),
    ],
)
def test_a_bad_choice_of_columns_is_explained(read, wanted, message):
    with pytest.raises(InputError, match=message):
        read("length,kind,gap\n1,a,\n2,b,\n", columns=wanted)


def test_a_stray_word_matters_only_in_a_used_column(read):
    assert read("x,y\n1,2\n3,oops\n5,6\n", columns="x").n == 3


def test_a_one_column_algorithm_lists_the_candidates(read):
    text = "id,a,b\n1,2,3\n2,4,NA\n3,5,7\n"
    with pytest.raises(OptionError, match="Choose from 'a' and 'b'"):
        read(text, Needs(one_column=True))
    data = read(text, Needs(one_column=True, weights="B"))
    assert (data.columns, data.weights.tolist(), data.skipped) == (("a",), [3, 7], 1)


def test_the_truth_is_not_a_feature_and_never_skips_a_row(read):
    data = read("x,c,k\n1,2,b\n2,10, a\nNA,7,z\n4,?,\n5,2,b \n", truth="c")
    assert (data.columns, data.truth_names) == (("x",), ("2", "10"))
    assert data.truth.tolist() == [0, 1, -1, 0]
    data = read("x,k\n1,b\n2, a\nNA,z\n4,\n5,b \n6,none\n", truth="k")
    assert (data.truth.tolist(), data.truth_names) == ([1, 0, -1, 1, 2], ("a", "b", "none"))


def test_a_swamping_column_is_pointed_out_until_it_is_scaled(read):
    text = "mass,length\n3000,1\n5000,2\n4000,4\n"
    assert (
        "'mass' has 667 times the range" in notes(read(text))[-1]
        and "--scale standard" in notes(read(text))[-1]
    )
    scaled = read(text, scale="standard")
    assert [note.split()[0] for note in notes(scaled)] == ["Used", "Scaled"]
    assert np.allclose(scaled.points.std(axis=0), 1)


def test_notes_stay_short_and_quote_no_row(read, tmp_path):
    header = ",".join(["name", *(f"v{i}" for i in range(60))])
    data = read(f"Private title\n\n{header}\nSecret{',1' * 60}\nHidden{',NA' * 60}\n")
    said = " ".join(notes(data))
    assert "(60 in all)" in said and len(said) < 300
    assert not any(word in said for word in ("Private", "Secret", "Hidden", str(tmp_path)))


def test_settings_are_recorded_so_that_they_load_the_same_data(read):
    text = "a;b\n1;2\n-9;3\n4;5\n"
    data = read(text, columns="b,a", missing=-9, delimiter=";", truth=np.arange(3))
    recorded = json.loads(json.dumps(data.settings))
    assert recorded == {"columns": ["b", "a"], "missing": [-9], "delimiter": ";"}
    assert np.array_equal(read(text, **recorded).values, data.values)


@pytest.mark.usefixtures("either_reader")
@pytest.mark.parametrize(
    ("spell", "reason"),
    [
        (lambda i: f"{i * 37:04}", "an id"),
        (lambda i: f"202003{i:02}", "dates or times"),
        (lambda i: f"{i % 12 + 1:02}.20{i:02}", "dates or times"),
    ],
)
def test_codes_and_dates_that_pass_for_numbers_are_left_out(read, spell, reason):
    text = "shop,v\n" + "".join(f"{spell(i)},{i}.5\n" for i in range(1, 25))
    data = read(text)
    assert data.columns == ("v",) and f"Left out 'shop': {reason}." in notes(data)
    assert reason != "an id" or data.ids[0] == "0037"
    assert read(text, columns="shop").values[0, 0] == float(spell(1))


@pytest.mark.parametrize("name", ["", "All regions", "Итого"])
@pytest.mark.parametrize("row", [0, 4])
def test_a_row_of_totals_is_skipped_whatever_it_is_called(read, name, row):
    lines = ["a,1,0.1,20", "b,3,0.2,30", "c,5,0.7,10", "d,2,0.4,40"]
    lines.insert(row, f"{name},11,1.4,25")
    data = read("\n".join(["name,x,y,rate", *lines]))
    assert np.flatnonzero(~data.used).tolist() == [row]
    [note] = [note for note in notes(data) if "Skipped" in note]
    assert "totals" in note


@pytest.mark.parametrize("cells", [(1, 2, 3, 4, 10), (-4, -3, -2, -1, 1, 2, 3, 5, 6, 7)])
def test_a_sum_that_may_be_chance_is_data(read, cells):
    assert read("x\n" + "\n".join(map(str, cells))).skipped == 0


def test_a_row_of_weight_zero_is_skipped(read):
    needs = Needs(one_column=True, weights="count")
    data = read("value,count\n1,3\n2,0\nNA,4\n9,2\n", needs)
    assert (data.values.ravel().tolist(), data.weights.tolist()) == ([1, 9], [3, 2])
    assert "Skipped 1 row of weight 0." in notes(data) and "Skipped 1 of 4" in notes(data)[-1]
    with pytest.raises(OptionError, match="all 0"):
        read("value,count\n1,0\n2,0\n", needs)


@pytest.mark.parametrize(("east", "west", "skipped"), [(4, 7.5, [2, 5]), (3, 6, [])])
def test_subtotals_are_skipped_only_if_they_add_up(read, east, west, skipped):
    data = read(f"shop,x\na,1\nb,3\nEast Total,{east}\nc,5\nd,2.5\nWest Total,{west}\ne,2\n")
    assert ([] if data.used is None else np.flatnonzero(~data.used).tolist()) == skipped
