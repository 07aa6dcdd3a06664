"""The files of --formats tex go through a real pdfLaTeX, and are read back from its PDF."""

import csv
import io
import os
import re
import shutil
import subprocess
import sys
import unicodedata
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import clusterreel as cr
from clusterreel.render.paper.latex import document, escaped
from clusterreel.render.paper.references import WORKS

EXAMPLE = Path(__file__).parents[2] / "examples" / "paper"
COLUMNS = [r"\input{nowhere}", "50% & #1 $x^2$", "[a]~<b>|c*", "=1+1", "mass_g", "δ µ 水 þą"]
NAMES = [r"[big] \bye", "@SUM(1)}", "crème brûlée"]
POINTS = np.repeat([[0.0], [10], [20]], [8, 9, 10], 0) + np.random.default_rng(0).random((27, 6))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(run, folder, **options):
    cr.Lesson(run, **options).save(folder, formats=["tex"])


def latex(body, preamble=""):
    Path("test.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\pagestyle{empty}"
        f"{preamble}\n\\begin{{document}}\\raggedright\n{body}\n\\end{{document}}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "test.tex"]
    return subprocess.run(command, capture_output=True, errors="replace", timeout=120, check=False)


def printed(body, preamble=""):
    done = latex(body, preamble)
    assert done.returncode == 0, done.stdout[-1500:]
    return text_of("test.pdf")


def text_of(pdf):
    text = subprocess.check_output(["pdftotext", "-layout", pdf, "-"], text=True)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def test_hostile_text_is_printed_and_stays_text_in_the_csv():
    run = cr.KMeans(k=3).record(pl.DataFrame(POINTS, COLUMNS), columns=[1, 2, 3, 4, 5, 6])
    written(run, "lesson", cluster_names=NAMES)
    files = ["methods", "tables/clusters", "tables/profiles", "tables/sweep"]
    body = "\n\n".join(rf"\input{{lesson/{name}}}" for name in files)
    body += r"\par\section{Of \clusterName{0}} size \clusterSize{crème brûlée},"
    body += r" centre \clusterCenter{1}{mass_g}, \clusterDescription{2}"
    text = printed(body, r"\input{lesson/numbers}")
    for expected in (r"\input{nowhere}", "50% & #1", "<b>|c*", "[U+6C34]", r"Of [big] \bye"):
        assert expected in text
    assert f"size 10, centre {POINTS[8:17, 4].mean():.2f}," in text

    rows = list(csv.DictReader(io.StringIO(Path("lesson/tables/profiles.csv").read_text())))
    assert [row["column"] for row in rows[:6]] == [*COLUMNS[:3], "'=1+1", *COLUMNS[4:]]
    assert [row["cluster_name"] for row in rows[::6]] == [NAMES[0], f"'{NAMES[1]}", NAMES[2]]


def test_no_character_stops_latex():
    codes = [*range(0x250), *range(0x2B0, 0x460), *range(0x1E00, 0x2200), 0xFB01, 0xFEFF, 0x1F600]
    Path("all.tex").write_text(document(escaped(f"x{chr(code)}") for code in codes))
    assert "a--b" in printed(r"\input{all} " + escaped("a--b"))


def test_two_lessons_share_a_paper_under_a_prefix_each():
    written(cr.KMeans(k=3).record(POINTS), "one")
    written(cr.compare("hierarchical,kmeans@k=3", POINTS, k=2), "two")
    both = r"\def\clusterprefix{tree}\input{two/numbers}\input{one/numbers}"
    body = r"\clusterK, \treeK, \clusterSize{A}, \treeSize{A}, \treeRunK{kmeans}."
    tables = "".join(rf"\par\input{{{path}}}" for path in Path("two/tables").glob("*.tex"))
    body += r" \treeAgreement{2}{2}." + tables
    assert printed(body, both).startswith("3, 2, 8, 17, 3. 1.00.")
    assert "prefix cluster is taken" in latex("", r"\input{one/numbers}\input{two/numbers}").stdout
    assert "has no treeSize/C" in latex(r"\treeSize{C}", both).stdout


def test_bibtex_takes_every_reference():
    written(cr.KMeans(k=3).record(POINTS), "lesson")
    printed(r"\nocite{*}x\bibliographystyle{plain}\bibliography{lesson/references}")
    log = subprocess.check_output(["bibtex", "test"], text=True)
    assert "Warning" not in log and Path("test.bbl").read_text().count(r"\bibitem") == len(WORKS)


def test_the_example_is_two_pages_and_the_same_bytes_anywhere():
    def built(name):
        shutil.copytree(EXAMPLE, name, ignore=shutil.ignore_patterns("outputs"))
        command = ["make", "-C", name, f"CLUSTERREEL={sys.executable} -m clusterreel"]
        subprocess.run(command, check=True, timeout=280, env=os.environ | {"MAKEFLAGS": ""})
        files = (path for path in Path(name).rglob("*") if path.is_file() and path.suffix != ".log")
        return {path.relative_to(name): path.read_bytes() for path in files}

    assert built("first") == built("second")
    log, text = Path("first/outputs/paper.log").read_text(), text_of("first/outputs/paper.pdf")
    assert "(2 pages" in log and not re.search("Overfull|undefined", log)
    assert "142 springs" in text and "Least squares quantization" in text
