"""Pages as a PDF whose text can be searched, with the same bytes every time.

cairo draws the letters as outlines, and each line is laid over them again as invisible text. An
editable page has real text in place of both.
"""

from collections.abc import Iterable
from io import BytesIO
from typing import Any

import cairo
from pypdf import PdfReader, PdfWriter, generic

from clusterreel.render.figures.page import Lines, Page
from clusterreel.render.figures.pdf_objects import as_pdf, stream
from clusterreel.render.figures.pdf_text import HiddenText, RealText


def pdf_bytes(pages: Iterable[Page], title: str, language: str, share_lines: bool = False) -> bytes:
    """Pages are drawn one at a time, so that a long document never holds all its marks.

    `share_lines` stores once a line that many pages repeat.
    """
    lines: Lines | None = {} if share_lines else None
    layers: dict[bool, HiddenText | RealText] = {}
    drawn, overlays, bookmarks = BytesIO(), [], []
    with cairo.PDFSurface(drawn, 1, 1) as surface:
        surface.restrict_to_version(cairo.PDF_VERSION_1_4)
        for page in pages:
            surface.set_size(*page.points)
            page.paint(surface, lines)
            surface.show_page()
            if page.editable not in layers:
                layers[page.editable] = RealText() if page.editable else HiddenText()
            overlays.append(layers[page.editable].operators(page))
            bookmarks.append(page.bookmark)
    # Copying only the pages leaves cairo's date and version behind.
    writer = PdfWriter()
    writer.pdf_header = "%PDF-1.6" if any(k.needs_opentype for k in layers.values()) else "%PDF-1.4"
    fonts = as_pdf({n: f for layer in layers.values() for n, f in layer.add_fonts(writer).items()})
    save_state = stream(writer, b"q\n")
    for number, source in enumerate(PdfReader(drawn).pages):
        sheet: Any = writer.add_page(source)
        sheet["/Resources"][as_pdf("/Font")] = fonts
        overlay = stream(writer, b"Q\n" + overlays[number])
        sheet[as_pdf("/Contents")] = as_pdf([save_state, sheet.raw_get("/Contents"), overlay])
        if bookmarks[number]:
            writer.add_outline_item(title=bookmarks[number], page_number=number)
    writer.metadata = {"/Title": title, "/Producer": "clusterreel"}
    writer.root_object[as_pdf("/Lang")] = generic.TextStringObject(language)
    writer.write(finished := BytesIO())
    return finished.getvalue()
