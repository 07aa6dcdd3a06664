"""Text files as people save them give the clean file's numbers, or a message."""

import csv
import io
import random

import numpy as np
import pytest

from clusterreel.errors import InputError

pytestmark = pytest.mark.usefixtures("either_reader")

NAMES = [f"Café {letter}" for letter in "abcdefghijklmnopqrst"]
VALUES = [[1200.5 + 997 * i, (-1) ** i * (i + 0.25)] for i in range(20)]
FULL_WIDTH = {code: code + 0xFEE0 for code in range(ord("+"), ord("9") + 1)}
TO_COMMA = str.maketrans(",.", ".,")


def table(delimiter=",", number=repr, header=("name", "x", "y"), quoting=csv.QUOTE_MINIMAL):
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter, quoting=quoting, lineterminator="\n")
    writer.writerows([header] * bool(header))
    writer.writerows([name, *map(number, row)] for name, row in zip(NAMES, VALUES, strict=True))
    return out.getvalue()


def with_line(text, position, line):
    lines = text.splitlines(keepends=True)
    return "".join([*lines[:position], line + "\n", *lines[position:]])


CLEAN = table()
FORMS = {
    "clean": CLEAN,
    "tabs": table("\t"),
    "semicolons": table(";"),
    "bars": table("|"),
    "spaces": table(" "),
    "aligned": table(" ", lambda v: f"{v:_>12}").replace("_", " "),
    "no header": table(header=None),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "space before quotes": table(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "decimal commas": table(";", lambda v: repr(v).translate(TO_COMMA)),
    "quoted decimal commas": table(",", lambda v: repr(v).translate(TO_COMMA)),
    "decimal commas, no header": table(";", lambda v: repr(v).translate(TO_COMMA), None),
    "thousands in commas": table(",", "{:,}".format),
    "thousands in points": table(";", lambda v: f"{v:,}".translate(TO_COMMA)),
    "thousands in spaces": table(";", lambda v: f"{v:_}".replace("_", "\u202f").replace(".", ",")),
    "thousands in apostrophes": table(";", lambda v: f"{v:_}".replace("_", "'")),
    "exponents": table(",", "{:.8E}".format),
    "currency": table(",", lambda v: f"{'-' * (v < 0)}${abs(v):,.2f}"),
    "per cent": table(",", "{} %".format),
    "typeset minus": table(",", lambda v: repr(v).replace("-", "−")),
    "brackets": table(",", lambda v: f"({-v})" if v < 0 else v),
    "trailing minus": table(",", lambda v: f"{-v}-" if v < 0 else v),
    "spaces around cells": table(",", " {} ".format),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": table("\t").encode("utf-16"),
    "UTF-32": CLEAN.encode("utf-32"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "title": "Cafés of the town, 2020\n\n" + CLEAN,
    "padded title": "Cafés,,\n,,\n" + CLEAN,
    "export details": "Source,Survey\nRows,20\n\n" + CLEAN,
    "comments": '# made by "a, b\n#more\n' + with_line(CLEAN, 16, "# half way"),
    "commented header": "# " + CLEAN,
    "separator hint": "sep=;\n" + table(";"),
    "group names": "who,where,where\n" + CLEAN,
    "units": with_line(CLEAN, 1, ",km,km"),
    "empty rows": with_line(with_line(with_line(CLEAN, 17, ",,"), 15, "  "), 3, "") + "\n\n,,\n",
    "blank last lines": CLEAN + "\n\n",
    "empty columns": "".join(f",{line.replace(',', ',,')}\n" for line in CLEAN.splitlines()),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator below the header": CLEAN.replace("\n", ",\n").replace("y,", "y", 1),
    "duplicate headers": table(header=("name", "x", "x")),
    "years as headers": table(header=("name", "2019", "2020")),
    "pandas' numbered header": table(header=("", "0", "1")),
    "R's short header": table(" ", header=("x", "y")),
    "total": CLEAN + "Total,213440,-10\n",
    "statistics": CLEAN + "Min,1200.5,-19\nMax,20143.5,18\nMean,10672,0\nSD,5898,11\n",
    "full-width digits": table(",", lambda v: repr(v).translate(FULL_WIDTH)),
    "units as dashes": with_line(CLEAN, 1, "-,-,-"),
    "a unit and a dash": with_line(CLEAN, 1, ",km,-"),
    "a rule under the header": with_line(table("|"), 1, "---|---|---"),
    "doubled tabs": table("\t").replace("c\t", "c\t\t").replace("x\t", "x\t\t\t"),
    "doubled tabs, late": table("\t").replace("s\t", "s\t\t"),
    "Eurostat's flags": table("\t", lambda v: f"{v} {'ep' * (v > 9)}", ("geo\\time", 2019, 2020)),
    "GEO series matrix": '!Series_title\t"a\n'
    + "!Sample_n\t1\t2\n" * 400
    + "!series_matrix_table_begin\n"
    + table("\t")
    + "!series_matrix_table_end\n",
    "rounded total": CLEAN + "Total,213000,\n",
    "total of rates": CLEAN + "Total,10600,-0.4\n",
    "units in the cells": table(",", "{} km/h".format),
    "a comment like a row, above the header": "# size,20,3\n" + CLEAN,
    "degrees": table(",", "{}°".format),
    "source note": CLEAN + "\nSource: a survey\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_result(read, form):
    data = read(FORMS[form])
    assert data.values.tolist() == VALUES
    assert list(data.ids) == NAMES


@pytest.mark.parametrize(
    "gap", ["", "NA", "n/a", "?", " NaN", "null", "-", "#N/A", "-Inf", "1e999"]
)
@pytest.mark.parametrize("row", [0, 15])
def test_a_row_with_a_gap_is_skipped_and_keeps_its_place(read, gap, row):
    data = read(with_line(CLEAN, row + 1, f"NA,{gap},7"))
    assert data.values.tolist() == VALUES
    assert np.flatnonzero(~data.used).tolist() == [row] and data.ids[row] == "NA"
    assert any("Skipped 1 of 21 rows" in note for note in map(str, data.notes))


@pytest.mark.parametrize(
    ("text", "gap"), [("x,y\n" + "1.5,2\n" * 20, "NA,NA"), ("x\n" + "1.5\n" * 20, '""')]
)
def test_a_row_of_gaps_is_a_row_but_an_empty_line_is_not(read, text, gap):
    data = read(with_line(with_line(text, 18, gap), 15, ""))
    assert np.flatnonzero(~data.used).tolist() == [17] and len(data.used) == 21


@pytest.mark.parametrize(
    ("text", "options", "values"),
    [
        ("mass\n1,5\n2,25\n", {}, [[1.5], [2.25]]),
        ("1,5\n2\n3,25\n", {}, [[1.5], [2], [3.25]]),
        ("1,05\n2,25\n", {}, [[1.05], [2.25]]),
        ("1,5\n2,7\n", {"decimal": ","}, [[1.5], [2.7]]),
        ("1,5\n2,7\n", {"delimiter": ","}, [[1, 5], [2, 7]]),
        ("1,5\n2,70\n", {}, [[1, 5], [2, 70]]),
        ("1,5\n2,-7\n", {}, [[1, 5], [2, -7]]),
        ("x,y\n1,5\n2,7\n", {}, [[1, 5], [2, 7]]),
        ("1,5 2,5\n3,5 4\n", {}, [[1.5, 2.5], [3.5, 4]]),
        ("1 2\n3 4\n", {}, [[1, 2], [3, 4]]),
        ("x y\n1 200\n3 400\n", {}, [[1, 200], [3, 400]]),
        ("body mass\n1 200\n950\n12 000\n", {}, [[1200], [950], [12000]]),
        ("body mass\n1.5\n2.5\n", {}, [[1.5], [2.5]]),
        ("Results of the survey\nmass\n1.5\n2.5\n", {}, [[1.5], [2.5]]),
        ("x\n1,234\n2,345\n", {"decimal": ","}, [[1.234], [2.345]]),
        ("x\n1,234\n2,345\n", {"decimal": "."}, [[1234], [2345]]),
        ("x\n1,234\n0,345\n", {}, [[1.234], [0.345]]),
        ("x\n12,500\n987\n", {}, [[12500], [987]]),
        ("x\n1.234\n2.345\n", {}, [[1.234], [2.345]]),
        ("x\n1,23,456\n12\n", {}, [[123456], [12]]),
        ("x;y\n" + "1.234;2,5\n" * 20, {}, [[1234, 2.5]] * 20),
        ("x,y\n" + '"1,234",2.5\n' * 20, {}, [[1234, 2.5]] * 20),
        ("x;y\n" + "1,5;2\n" * 20 + "1.234;2\n", {}, [[1.5, 2]] * 20 + [[1234, 2]]),
        ("x,y\n1,2\n", {}, [[1, 2]]),
        ("x\n" + "987\n" * 20 + "1.250\n", {}, [[987]] * 20 + [[1250]]),
        ("x\n" + "987\n" * 20 + "1.25\n", {}, [[987]] * 20 + [[1.25]]),
        ("x\n1.250\n987\n", {"decimal": "."}, [[1.25], [987]]),
        ("x;y\n12,-;1\n7,50;2\n", {}, [[12, 1], [7.5, 2]]),
        ("x\n120\n50-\n70\n", {}, [[120], [-50], [70]]),
        ("x\ty\n1\t\t2\n3\t\t4\n", {}, [[1, 2], [3, 4]]),
        ("x\ty\tz\n1\t\t2\n3\t4\t5\n", {}, [[3, 4, 5]]),
        ("geo;x;y\nAT;9.5 p;1\nBE;: c;2\nDE;7.5;3\n", {}, [[9.5, 1], [7.5, 3]]),
        ("x,y\n" + "1.5,2\n" * 20 + "# 3.5,4\n", {}, [[1.5, 2]] * 20),
        ("5\n", {}, [[5]]),
        ("name,25,50\na,1,2\nb,3,4\n", {}, [[1, 2], [3, 4]]),
        ("a 1,5 2,5\nb 3,5 4,5\n", {}, [[1.5, 2.5], [3.5, 4.5]]),
        ("x\n1,5\ngap\n2,5\n", {"missing": "gap"}, [[1.5], [2.5]]),
        ("0,1\n" + "0.5,1.5\n" * 6, {}, [[0.5, 1.5]] * 6),
        ("0,1\n0.5,1.5\n", {"header_row": 0}, [[0, 1], [0.5, 1.5]]),
        ("7,8.5\n\n9,9\n1.5,2\n", {"header_row": 3}, [[1.5, 2]]),
        ("x:y\n1:2\n", {"delimiter": ":"}, [[1, 2]]),
        ("x\ty\n1\t2\n", {"delimiter": "tab"}, [[1, 2]]),
        ("  1.5\t 2 \n" * 20, {}, [[1.5, 2]] * 20),
        ("  1.5   2 \r\n" * 20 + "3 4", {}, [[1.5, 2]] * 20 + [[3, 4]]),
        ("x,size\n" + '1,5" disk\n' * 21, {}, [[1]] * 21),
        ("x,address\n" + '1,"a, b\nc, ""d""\n# e"\n' * 20, {}, [[1]] * 20),
        ("x\n1\noops\n3\n", {"missing": "oops"}, [[1], [3]]),
        ("x;y\n1,5;1\n-200,0;2\n", {"missing": -200}, [[1.5, 1]]),
        ("город,x\nОмск,1\n".encode("cp1251"), {"encoding": "cp1251", "truth": "город"}, [[1]]),
    ],
)
def test_evidence_or_an_option_settles_the_reading(read, text, options, values):
    assert read(text, **options).values.tolist() == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x\n1,234\n2,345\n", r"'1,234' in data row 1.*--decimal"),
        ("x;y\n1.234;5\n2.345;6\n", r"'1.234' in data row 1.*--decimal"),
        ("1,5\n2,7\n", r"Line 1 has '1,5'.*--delimiter ,.*--decimal ,"),
        ("#made by hand\n1,5\n2,7\n", r"Line 2 has '1,5'"),
        ("0\n" + "1.5\n" * 20, "--header-row 1 or --header-row 0"),
        ("x;y\n1,5;1\n2,5;1\n3.5;1\n", "'3.5' in data row 3, which has the other decimal mark"),
        (with_line(CLEAN, 17, "a,oops,1"), "'x' has 'oops' in data row 17.*--missing='oops'"),
        (with_line(CLEAN, 17, "a,5%,1"), "'5%' in data row 17"),
        (with_line(CLEAN, 17, 'a,"1,23,4",1'), "'1,23,4' in data row 17"),
        ("x\n1\noops\n3\n4\n", "'oops' in data row 2"),
        ("x\noops\n3\n4\n", "'oops' in data row 1.*--header-row"),
        (with_line(CLEAN, 17, "a,1,5,2"), "Line 18 has 4 cells, but the table has 3"),
        ("name,value\na,1,5\nb,2,7\n", "Line 2 has 3 cells"),
        ("x y z\n" + "1 2 3\n" * 20 + "1 3\n1 2 3\n", "Line 22 has 2 cells"),
        (with_line(CLEAN, 17, '"a,b,1,2'), "Line 18 has a quote"),
        (with_line(with_line(CLEAN, 19, '"b,1,2'), 17, '"a,b,1,2'), "Line 18 has a quote"),
        ("x,y\n1,2\n\nx,y\n3,4\n5,6\n7,8\n", "'x' in data row 2"),
        ("x\ty\n1.5\t\t2\n3.5\t5\t4\n", "Line 2 has 3 cells"),
        ("x\n1.234\n987\n2.345\n", "'1.234' in data row 1.*--decimal"),
        ("x,y\n1.250,0.5\n987,1.5\n", "'1.250' in data row 1.*--decimal"),
        ("age\n" + "18\n34\n" * 9 + "50-\n", "'50-' in data row 19"),
        ("wait\n" + "18\n34\n" * 9 + "5 d\n", "'5 d' in data row 19"),
        ("s0,<0.1,<0.1\n" + table(header=None), "'<0.1' in data row 1"),
        ("n,x,y\ns0,bent,lost\n" + "s12,1.5,2\n" * 20, "'bent' in data row 1"),
        (with_line(CLEAN, 1, "a,BDL,>100"), "'BDL' in data row 1"),
        ("x,y\n", "no rows"),
        (" \n", "empty"),
        ("a,b\nc,d\n", "no column of numbers"),
        ("x,y\n1,\n,2\n", "Every row has a missing"),
        ("x,y\n1,2\n".encode("utf-16-le"), "--encoding"),
        (bytes(range(256)), "--encoding"),
    ],
)
def test_what_cannot_be_read_safely_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("place", [1, 6, 18])
@pytest.mark.parametrize(
    "names",
    [
        ["# 2 pencil"],
        ['"12 pipe', "bolt", 'disk 5"'],
        ['"a', 'b"'],
        ['"a'],
        ['"a', '"b'],
        ["Notebook"],
    ],
)
def test_no_row_vanishes_for_its_spelling(read, names, place):
    data = read(with_line(CLEAN, place, "\n".join(f"{name},1.5,2" for name in names)))
    assert list(data.ids) == NAMES[: place - 1] + names + NAMES[place - 1 :] and not data.skipped


@pytest.mark.parametrize("below", ["", "Source: a survey\n"])
@pytest.mark.parametrize("name", ["Total", "Sum", "Count"])
def test_a_last_row_that_totals_nothing_is_data(read, name, below):
    assert read(f"{CLEAN}{name},19000,7\n{below}").values[-1].tolist() == [19000, 7]


def test_ids_stay_as_typed(read):
    ids = [f"{i:03}" for i in range(20)] + ["1e3", " 7", "12345678901234567890"]
    data = read("id,x\n" + "".join(f"{name},1.5\n" for name in ids))
    assert (data.id_column, list(data.ids)) == ("id", ids)


@pytest.mark.parametrize(
    "name", ["é", "−1 −2 −3", "£", "👩‍🔧 ✅", "痉百祸癸", "34 ℃ № 5", "\x1b[31mé"]
)
def test_utf8_is_never_taken_for_another_encoding(read, name):
    data = read("id,x\n" + f"{name},−1\n" * 20)
    assert (data.ids[0], data.values[0, 0]) == (name, -1)


@pytest.mark.parametrize(
    ("codec", "name"), [("utf-16", "UTF-16"), ("utf-32", "UTF-32"), ("cp1252", "Windows-1252")]
)
def test_an_encoding_other_than_utf8_is_named(read, codec, name):
    assert str(read(CLEAN.encode(codec)).notes[0]).startswith(f"Read the text as {name}.")


@pytest.mark.parametrize("start", ["x^2", "x\x01", "xژ", "BZh", "PK", "PAR1"])
def test_text_that_starts_like_a_packed_file_is_text(read, start):
    assert read(table(header=(start, "x", "y"))).values.tolist() == VALUES


def random_file(rng):
    """A table in a random dialect, its numbers, and which rows are complete."""
    rows, width = rng.randint(4, 30), rng.randint(1, 4)
    delimiter, mark = rng.choice(",;\t| "), rng.choice(".,")
    style = rng.choice(["", ","]) + rng.choice([".1f", ".2f", ".4f"])
    has_names, has_header = rng.random() < 0.5, rng.random() < 0.7
    has_header |= mark == "," and width == 1 and not has_names  # or it would read both ways
    cells = [
        [format(rng.uniform(-1, 1) * 10 ** rng.randint(0, 7), style) for _ in range(width)]
        for _ in range(rows)
    ]
    values = np.array([[float(cell.replace(",", "")) for cell in row] for row in cells])
    if mark == ",":
        cells = [[cell.translate(TO_COMMA) for cell in row] for row in cells]
    complete = np.ones(rows, dtype=bool)
    for row in rng.sample(range(rows), rng.randint(0, rows // 4)):
        cells[row][rng.randrange(width)] = rng.choice(
            ["NA", "?", "NaN", *[""] * (delimiter != " ")]
        )
        complete[row] = False
    header = [f"v{i}" for i in range(width)]
    if has_names:
        header = ["name", *header]
        cells = [
            [rng.choice(["Zoë", "a, b", 'the "x"', "p;q"]) + f" r{i}", *row]
            for i, row in enumerate(cells)
        ]
    out = io.StringIO()
    end = rng.choice(["\n", "\r\n"])
    out.write(rng.choice(["", "", f"# a comment{end}", f"Survey results{end}{end}" * has_header]))
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    trailing = [""] * (delimiter != " " and len(header) > 1 and rng.random() < 0.2)
    writer = csv.writer(out, delimiter=delimiter, quoting=quoting, lineterminator=end)
    writer.writerows(row + trailing for row in [header] * has_header + cells)
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    return out.getvalue().encode(encoding), values, complete


def test_random_tables_in_random_dialects_read_back(read):
    for seed in range(150):
        content, values, complete = random_file(random.Random(seed))
        data = read(content)
        assert np.array_equal(data.values, values[complete]), seed
        assert complete.all() if data.used is None else np.array_equal(data.used, complete), seed


@pytest.mark.parametrize("footer", ["", "Total,213441,-8\n"])
@pytest.mark.parametrize("name", ["Max", "SD"])
def test_a_last_row_that_is_named_like_a_statistic_is_data(read, name, footer):
    assert read(f"{CLEAN}{name},1,2\n{footer}").ids[-1] == name
