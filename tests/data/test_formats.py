"""Every format gives the same table, and a file is only ever read as data."""

import bz2
import gzip
import hashlib
import io
import json
import lzma
import os
import pickle
import subprocess
import sys
import tracemalloc
from compression import zstd

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

from clusterreel import limits
from clusterreel.data import files, load
from clusterreel.errors import InputError, OptionError

FRAME = pd.DataFrame({"name": ["a", "b", "c"], "x": [1.234, 2.5, -3.0], "y": [10, 20, 35]})
VALUES = FRAME[["x", "y"]].to_numpy()
CSV = FRAME.to_csv(index=False).encode()
ARFF = """% a comment
@RELATION t
@attribute name string
@attribute 'x' REAL
@attribute class{1,2}
@attribute y integer
@data
'a', 1.234, 1, 10
% another
'b',2.5,2,20
'c',-3,?,35
"""


def saved(write):
    write(out := io.BytesIO())
    return out.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


ROWS = [list(FRAME), *FRAME.to_numpy().tolist()]
FORMATS = {
    "csv": CSV,
    "gzip": gzip.compress(CSV),
    "bzip2": bz2.compress(CSV),
    "zstd": zstd.compress(CSV),
    "xz": lzma.compress(CSV),
    "xlsx": workbook(data=ROWS),
    "xlsx with notes": workbook(notes=[["Read me"], ["Made in", 2020]], data=ROWS),
    "xlsx with a title": workbook(data=[["Title"], [], *([None, *row] for row in ROWS)]),
    "xlsx with numbers as text": workbook(data=[*ROWS[:2], ["b", "2,5", " 20"], [], ROWS[3]]),
    "parquet": saved(pl.DataFrame(FRAME.to_dict("list")).write_parquet),
    "json records": FRAME.to_json(orient="records", indent=1),
    "json columns": FRAME.to_json(),
    "json index": FRAME.to_json(orient="index"),
    "json split": FRAME.to_json(orient="split"),
    "json lists": json.dumps(FRAME.to_dict("list")),
    "json rows": json.dumps(ROWS),
    "json wrapped": json.dumps({"count": 3, "items": FRAME.to_dict("records")}),
    "json nested": json.dumps([{"name": n, "at": {"x": x, "y": y}} for n, x, y in ROWS[1:]]),
    "json lines": FRAME.to_json(orient="records", lines=True) + "\n",
    "json lines, gzipped": gzip.compress(FRAME.to_json(orient="records", lines=True).encode()),
    "npy": saved(lambda out: np.save(out, np.ascontiguousarray(VALUES))),
    "npy, big-endian by columns": saved(lambda o: np.save(o, np.asfortranarray(VALUES, ">f8"))),
    "npy with fields": saved(lambda o: np.save(o, FRAME[["x", "y"]].to_records(index=False))),
    "arff": ARFF,
}


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_is_told_by_its_content(read, name):
    data = read(FORMATS[name], name="data")
    assert np.array_equal(data.values, VALUES) and data.used is None
    assert name.startswith("npy") or name in ("json columns", "json index") or data.ids[1] == "b"


def test_a_nominal_arff_column_can_be_the_truth(read):
    assert read(ARFF, truth="class").truth.tolist() == [0, 1, -1]


def test_one_of_several_sheets_must_be_named(read):
    book = workbook(first=[["v"], [1], [5]], Second=ROWS)
    with pytest.raises(OptionError, match=r"sheet is needed.*'first' and 'Second'"):
        read(book)
    with pytest.raises(OptionError, match="Did you mean 'Second'"):
        read(book, sheet="secnd")
    assert read(book, sheet="second").n == read(book, sheet=2).n == 3


def test_standard_input_is_read_and_hashed(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FORMATS["gzip"])))
    data = load("-")
    assert np.array_equal(data.values, VALUES)
    assert data.sha256 == hashlib.sha256(FORMATS["gzip"]).hexdigest()


@pytest.mark.parametrize("name", ["*.csv", "[ab].csv", 'it\'s "x".csv', "$HOME;é.csv", "~"])
def test_a_file_name_means_that_one_file(read, name):
    read("x\n9\n", name="a.csv")
    data = read(CSV, name=name)
    assert (data.n, data.name) == (3, name)


def test_a_name_that_is_not_utf8_still_gives_text(read):
    assert read(CSV, name=os.fsdecode(b"caf\xe9.csv")).name == "caf\ufffd.csv"


def test_a_source_that_is_no_file_is_refused(tmp_path):
    (tmp_path / "geyser.csv").write_bytes(CSV)
    for source, message in [
        (tmp_path / "geysir.csv", "Did you mean 'geyser.csv'"),
        ("mons", "Did you mean 'moons'"),
        (tmp_path, "is a folder"),
        (f"file://{tmp_path}/geyser.csv", "not an address"),
    ]:
        with pytest.raises(InputError, match=message):
            load(source)


def test_a_pickle_is_never_run(read, tmp_path):
    class Marker:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    for content in pickle.dumps(Marker()), saved(lambda out: np.save(out, np.array([Marker()]))):
        with pytest.raises(InputError, match="pickle"):
            read(content)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("name", ["gzip", "xz", "zstd", "xlsx", "parquet", "npy", "json records"])
def test_a_file_cut_short_is_refused(read, name):
    with pytest.raises(InputError, match=r"damaged|not valid"):
        read(FORMATS[name][:-9])


@pytest.mark.parametrize(
    ("name", "option"),
    [
        ("csv", {"n": 5}),
        ("csv", {"sheet": "a"}),
        ("xlsx", {"delimiter": ";"}),
        ("parquet", {"header_row": 1}),
    ],
)
def test_an_option_for_another_kind_of_source_is_refused(read, name, option):
    with pytest.raises(OptionError, match=f"{next(iter(option))} does not apply"):
        read(FORMATS[name], **option)


@pytest.mark.parametrize("option", [{"delimiter": "ab"}, {"encoding": "rot13"}, {"decimal": ";"}])
def test_a_bad_reading_option_is_refused(read, option):
    with pytest.raises(OptionError, match=f"{next(iter(option))} must"):
        read(CSV, **option)


@pytest.mark.parametrize("name", ["csv", "gzip", "xlsx", "parquet", "npy", "json lines", "arff"])
@pytest.mark.parametrize("limit", ["MAX_POINTS", "MAX_COLUMNS", "MAX_CELLS", "MAX_FILE_BYTES"])
def test_each_limit_holds_for_each_format(read, monkeypatch, name, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match="limit"):
        read(FORMATS[name])


def test_huge_tables_are_refused_from_their_headers(read):
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**9, 2)}
    with pytest.raises(InputError, match="1,000,000,000 rows"):
        read(saved(lambda out: np.lib.format.write_array_header_1_0(out, header)))
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ1000000"] = 1
    with pytest.raises(InputError, match=r"ZZ1000000.*702,000,000 cells"):
        read(saved(book.save))


@pytest.mark.parametrize(
    ("place", "content"),
    [("XFD1", None), ("A1048576", None), ("XFD1048576", None), ("XFD2", " "), ("A500000", " ")],
)
def test_a_blank_cell_far_from_the_table_changes_nothing(read, place, content):
    book = openpyxl.load_workbook(io.BytesIO(FORMATS["xlsx"]))
    book.active[place] = content
    book.active[place].font = openpyxl.styles.Font(bold=True)
    assert np.array_equal(read(saved(book.save)).values, VALUES)


@pytest.mark.parametrize("name", ["csv", "gzip"])
def test_a_long_file_is_measured_and_then_read_whole(read, monkeypatch, name):
    monkeypatch.setattr(files, "_TRUSTED", 8)
    assert np.array_equal(read(FORMATS[name]).values, VALUES)


@pytest.mark.parametrize(
    ("start", "name"),
    [
        (b"$FL2@(#) IBM SPSS STATISTICS", "SPSS.*Export"),
        (saved(lambda out: FRAME.to_stata(out, version=114)), "Stata.*export delimited"),
        (saved(lambda out: FRAME.to_stata(out, version=118)), "Stata.*export delimited"),
        (bytes(12) + bytes.fromhex("c2ea8160b31411cf"), "SAS.*proc export"),
        (b"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!", "SAS.*proc export"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "R data.*write.csv"),
        (gzip.compress(b"X\n\0\0\0\3\0\4"), "R data.*write.csv"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_statistics_package_is_named_with_its_way_to_export(read, start, name):
    with pytest.raises(InputError, match=name):
        read(start)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"1.5," * 3_000_000, "line that is longer"),
        (lambda: b"1 " * 500_000, "500,000 columns"),
        (lambda: b"x,y\n" + b"1.5,2\n" * 500 + b"1," * 6_000_000, "line that is longer"),
        (lambda: b"".join(b'{"k%d":1}\n' % i for i in range(300_000)), "different keys"),
        (lambda: b"".join(b'{"a":{"k%d":1}}\n' % i for i in range(9_000)), "share hardly any"),
        (lambda: b"[%b{}]" % b"".join(b'{"k%d":1},' % i for i in range(300_000)), "different keys"),
    ],
)
def test_a_huge_line_or_ever_new_keys_are_refused_in_little_memory(tmp_path, make, message):
    (path := tmp_path / "data").write_bytes(make())
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            load(path)
        assert tracemalloc.get_traced_memory()[1] < 60e6
    finally:
        tracemalloc.stop()


def test_an_endless_line_is_refused_before_it_is_read_whole(monkeypatch):
    monkeypatch.setattr(files, "_TRUSTED", limits.MAX_LINE_BYTES + 1)
    piped = io.BytesIO(b"1," * limits.MAX_LINE_BYTES)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped))
    with pytest.raises(InputError, match="line that is longer"):
        load("-")
    assert piped.tell() == files._TRUSTED


def test_a_mistake_in_json_lines_is_found_by_its_line(read):
    with pytest.raises(InputError, match="line 30,001"):
        read('{"x":1}\n' * 30_000 + '{"x":}\n')


def test_json_keyed_by_name_on_both_levels_needs_the_samples(read):
    text = json.dumps({"Peru": {"2019": 1.5, "2020": 2}, "Fiji": {"2019": 3, "2020": 4}})
    with pytest.raises(OptionError, match=r"samples is needed.*'Peru'.*'2019'"):
        read(text)
    assert read(text, samples="rows").values.tolist() == [[1.5, 2], [3, 4]]
    assert read(text, samples="columns").values.tolist() == [[1.5, 3], [2, 4]]


@pytest.mark.parametrize("orient", ["index", "columns"])
def test_a_column_of_words_shows_which_way_json_lies(read, orient):
    assert np.array_equal(read(FRAME.set_axis(list("pqr")).to_json(orient=orient)).values, VALUES)


def test_what_pandas_stores_as_numbers_in_parquet_is_left_out(read):
    types = {
        "visit": ("int64", "int64"),
        "when": ("object", "period[M]"),
        "kind": ("categorical", "int8"),
    }
    columns = [{"field_name": n, "pandas_type": p, "numpy_type": t} for n, (p, t) in types.items()]
    metadata = {"pandas": json.dumps({"index_columns": ["visit"], "columns": columns})}
    frame = pl.DataFrame({"x": [1.5, 2, 4]} | dict.fromkeys(types, (600, 9, 70)))
    data = read(saved(lambda out: frame.write_parquet(out, metadata=metadata)))
    assert (data.columns, data.id_column, data.ids[0]) == (("x",), "visit", "600")


def test_arrays_and_built_in_sets_load_no_parser():
    code = (
        "import sys; from clusterreel.data import load; load('moons'); load([[1, 2]]);"
        "sys.exit(bool({'polars', 'pandas', 'charset_normalizer'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
