import numpy as np
import pytest

import clusterreel as cr
from clusterreel.data.row_names import RowNames

TABLE = {
    "who": ["Korea, Rep.", "gap", "New York", "2", "twin", "twin", " a\nb\x07 "],
    "x": [0.5, np.nan, 1.5, 2.25, 3.5, 7.5, 4.25],
}


def find(wanted, **options):
    data = cr.load(TABLE, **options)
    pieces = cr.Lesson(cr.KMeans(k=1).record(data), highlight=wanted).settings.highlight
    return RowNames.of(data.names, data.used).find("highlight", pieces, data.n)


def test_a_used_row_keeps_its_name_and_its_number_in_the_input():
    data = cr.load(TABLE, names="who")
    rows = RowNames.of(data.names, data.used)
    assert [rows.number(row) for row in range(data.n)] == [1, 3, 4, 5, 6, 7]
    assert [rows.name(row) for row in (1, 5)] == ["New York", "a b"]


def test_names_come_from_a_column_of_numbers_a_list_or_the_samples():
    data = cr.load({"code": [7.5, 3.25, 9.5], "x": [0.5, 1.25, 4.5]}, names="code")
    assert (data.columns, list(data.names)) == (("x",), ["7.5", "3.25", "9.5"])
    assert list(cr.load([[1.5], [2.5]], names=["p", "q"]).names) == ["p", "q"]
    genes = {"gene": ["g", "h", "i"], "s": [0.5, 3.5, 1.5], "t": [4.5, 1.5, 2.5]}
    assert list(cr.load(genes, samples="columns", names="index").names) == ["s", "t"]


def test_a_row_is_found_by_name_and_then_by_number():
    assert find("korea, rep.,NEW YORK,2,6,3", names="who") == [0, 1, 2, 4]
    assert find([1, "7"]) == [0, 5]


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ("New Yrok", "no row's name. Did you mean 'New York'"),
        ("york", "Did you mean 'New York'"),
        ("zzz", "The names begin 'Korea, Rep.'"),
        ("twin", "2 rows are called. Give a row's number, as 5 and 6"),
        ("gap", "was skipped"),
        ("8", "numbered from 1 to 7"),
        ("0", "numbered from 1 to 7"),
    ],
)
def test_a_row_that_cannot_be_followed_is_refused(wanted, message):
    with pytest.raises(cr.OptionError, match=message):
        find(wanted, names="who")


def test_other_refusals():
    with pytest.raises(cr.OptionError, match="Add --names"):
        find("New York")
    with pytest.raises(cr.OptionError, match="at most 12"):
        RowNames().find("highlight", range(1, 14), 50)
    with pytest.raises(cr.OptionError, match="names does not apply to a built-in set"):
        cr.load("blobs", names="x")
    with pytest.raises(cr.OptionError, match=r"describe names 'wh', .* Did you mean 'who'"):
        cr.load(TABLE, describe="wh")
