"""A note that quotes a cell is whole for its owner, and published without the cell."""

import json
from pathlib import Path

from project_support import OUT, build, write_project
from pypdf import PdfReader

CODE = "99999"


def test_published_pages_leave_out_the_cell_that_a_note_quotes():
    rows = [f"{i % 7}.5,{i % 5}.25" for i in range(20)] + [f"1.5,-{CODE}"]
    Path("coded.csv").write_text("\n".join(["depth,salt", *rows]))
    lesson = 'algorithm = "kmeans"\ndata = "coded.csv"\nk = 2\nformats = ["html", "pdf"]\n'
    write_project("[lessons.coded]\n" + lesson)
    assert CODE in build().err
    assert CODE in json.loads((OUT / "coded/result.json").read_text())["notes"][0]
    handout = PdfReader(OUT / "coded/handout.pdf")
    pages = [(OUT / name).read_text() for name in ("summary.md", "coded/report.html")]
    for page in [*pages, " ".join(page.extract_text() for page in handout.pages)]:
        assert "Took a far value" in page and f"-{CODE} in" not in page
