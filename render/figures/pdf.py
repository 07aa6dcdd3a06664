"""Pages as a PDF whose text can be searched, with the same bytes every time.

cairo draws the letters as outlines. Each line is then laid over them again as invisible text, in
an embedded font with blank glyphs, as a scanned book's text lies over its pictures.
"""

from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import Any

import cairo
import uharfbuzz as hb
from pypdf import PdfReader, PdfWriter, generic

from clusterreel.render.draw.direction import as_seen
from clusterreel.render.draw.marks import Text
from clusterreel.render.draw.typeface import ANCHOR_SHIFT, CAP_MIDDLE, Typeface, default_font
from clusterreel.render.figures.page import Lines, Page

_FONT = "/TEXTLR+Blank"
_PER_MILLE = 1000  # PDF measures glyphs in thousandths of an em
_CMAP_BLOCK = 100  # the most mappings that one block of a CMap may hold


def pdf_bytes(pages: Iterable[Page], title: str, language: str, share_lines: bool = False) -> bytes:
    """Pages are drawn one at a time, so that a long document never holds all its marks.

    `share_lines` stores once a line that many pages repeat.
    """
    lines: Lines | None = {} if share_lines else None
    drawn, layer, overlays, bookmarks = BytesIO(), _TextLayer(), [], []
    with cairo.PDFSurface(drawn, 1, 1) as surface:
        surface.restrict_to_version(cairo.PDF_VERSION_1_4)
        for page in pages:
            surface.set_size(*page.points)
            page.paint(surface, lines)
            surface.show_page()
            overlays.append(layer.operators(page))
            bookmarks.append(page.bookmark)
    # Copying only the pages leaves cairo's date and version behind.
    writer = PdfWriter()
    writer.pdf_header = "%PDF-1.4"
    fonts = _pdf({"/Text": layer.add_font(writer)})
    save_state = _stream(writer, b"q\n")
    for number, source in enumerate(PdfReader(drawn).pages):
        sheet: Any = writer.add_page(source)
        sheet["/Resources"][_pdf("/Font")] = fonts
        overlay = _stream(writer, b"Q\n" + overlays[number])
        sheet[_pdf("/Contents")] = _pdf([save_state, sheet.raw_get("/Contents"), overlay])
        if bookmarks[number]:
            writer.add_outline_item(title=bookmarks[number], page_number=number)
    writer.metadata = {"/Title": title, "/Producer": "clusterreel"}
    writer.root_object[_pdf("/Lang")] = generic.TextStringObject(language)
    writer.write(finished := BytesIO())
    return finished.getvalue()


class _TextLayer:
    """Numbers the characters from 1 as it meets them."""

    def __init__(self) -> None:
        self._codes: dict[str, int] = {}
        self._widths: dict[str, int] = {}

    def operators(self, page: Page) -> bytes:
        lines = (self._line(text, page) for text in page.texts())
        return f"BT 3 Tr /Text 1 Tf\n{''.join(lines)}ET\n".encode()

    def add_font(self, writer: PdfWriter) -> generic.IndirectObject:
        blank = _blank_font()
        descriptor = {
            "/Type": "/FontDescriptor",
            "/FontName": _FONT,
            "/FontFile2": _stream(writer, blank, Length1=len(blank)),
            "/FontBBox": [0, -220, _PER_MILLE, 800],
            "/Ascent": 800,
            "/Descent": -220,
            "/CapHeight": round(2 * CAP_MIDDLE * _PER_MILLE),
            "/Flags": 4,
            "/ItalicAngle": 0,
            "/StemV": 80,
        }
        glyphs = {
            "/Type": "/Font",
            "/Subtype": "/CIDFontType2",
            "/BaseFont": _FONT,
            "/CIDSystemInfo": {"/Registry": b"Adobe", "/Ordering": b"Identity", "/Supplement": 0},
            "/FontDescriptor": _added(writer, descriptor),
            "/CIDToGIDMap": _stream(writer, b"\0\1" * (len(self._codes) + 1)),
            "/W": [0, [0, *self._widths.values()]],
        }
        font = {
            "/Type": "/Font",
            "/Subtype": "/Type0",
            "/BaseFont": _FONT,
            "/Encoding": "/Identity-H",
            "/DescendantFonts": [_added(writer, glyphs)],
            "/ToUnicode": _stream(writer, _unicode_map(list(self._codes))),
        }
        return _added(writer, font)

    def _line(self, text: Text, page: Page) -> str:
        # A reader finds the typed order of right-to-left text from where its characters lie.
        codes = "".join(f"{self._code(c, page.typeface):04x}" for c in as_seen(text.text))
        length = page.typeface.width(text.text, text.size, text.weight)
        # Stretched to end where the kerned outlines do.
        along = length * _PER_MILLE / max(sum(map(self._widths.__getitem__, text.text)), 1)
        back, down = length * ANCHOR_SHIFT[text.anchor], CAP_MIDDLE * text.size
        x, y = text.x, page.area.height - text.y
        upright = along, 0, 0, text.size, x - back, y - down
        matrix = upright if text.upright else (0, along, -text.size, 0, x + down, y - back)
        return f"{' '.join(f'{value * page.unit:.3f}' for value in matrix)} Tm <{codes}> Tj\n"

    def _code(self, character: str, typeface: Typeface) -> int:
        if character not in self._codes:
            self._codes[character] = len(self._codes) + 1
            known = typeface.covers(character)  # an accent may exist only on its letter
            self._widths[character] = round(typeface.width(character, _PER_MILLE)) if known else 0
        return self._codes[character]


def _stream(writer: PdfWriter, data: bytes, **entries: int) -> generic.IndirectObject:
    content = generic.DecodedStreamObject()
    content.set_data(data)
    content.update(_pdf({f"/{name}": value for name, value in entries.items()}))
    return _added(writer, content.flate_encode())


def _added(writer: PdfWriter, value: Any) -> generic.IndirectObject:
    """pypdf has no public way to add an object, so pyproject.toml caps its version."""
    return writer._add_object(_pdf(value))


def _blank_font() -> bytes:
    """The packaged font cut down to its space, which becomes glyph 1."""
    face, wanted = hb.Face(hb.Blob.from_file_path(str(default_font()))), hb.SubsetInput()
    wanted.unicode_set.add(ord(" "))
    wanted.layout_feature_tag_set.clear()
    wanted.pin_all_axes_to_default(face)
    return bytes(hb.subset(face, wanted).blob.data)


def _unicode_map(characters: Sequence[str]) -> bytes:
    pairs = [f"<{i:04x}> <{c.encode('utf-16-be').hex()}>" for i, c in enumerate(characters, 1)]
    lines = [
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
        "1 begincodespacerange\n<0000> <ffff>\nendcodespacerange",
    ]
    for start in range(0, len(pairs), _CMAP_BLOCK):
        block = pairs[start : start + _CMAP_BLOCK]
        lines += [f"{len(block)} beginbfchar", *block, "endbfchar"]
    lines.append("endcmap CMapName currentdict /CMap defineresource pop end end")
    return "\n".join(lines).encode()


def _pdf(value: Any) -> Any:
    """Plain values as pypdf's: a str is a name, and bytes are a string."""
    match value:
        case generic.PdfObject():
            return value
        case dict():
            return generic.DictionaryObject({_pdf(key): _pdf(item) for key, item in value.items()})
        case list():
            return generic.ArrayObject(map(_pdf, value))
        case str():
            return generic.NameObject(value)
        case bytes():
            return generic.ByteStringObject(value)
        case int():
            return generic.NumberObject(value)
    raise TypeError(value)
