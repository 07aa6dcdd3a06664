"""The text of a PDF's pages: hidden over the letters' outlines, or real."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import batched, groupby
from typing import Any

import uharfbuzz as hb
from pypdf import PdfWriter, generic

from clusterreel.render.draw.direction import as_seen
from clusterreel.render.draw.marks import REGULAR, Text
from clusterreel.render.draw.typeface import (
    ANCHOR_SHIFT,
    CAP_MIDDLE,
    Glyph,
    default_font,
    family_of,
)
from clusterreel.render.figures.page import Page
from clusterreel.render.figures.pdf_objects import added, stream

_PER_MILLE = 1000  # PDF measures glyphs in thousandths of an em
_CMAP_BLOCK = 100  # the most mappings that one block of a CMap may hold


@dataclass
class _Font:
    """A face, and the characters and width of each code that is used."""

    face: Any
    weight: int = REGULAR
    texts: dict[int, str] = field(default_factory=dict)
    widths: dict[int, int] = field(default_factory=dict)


class HiddenText:
    """Invisible, in a font of blank glyphs, as a scanned book's text lies over its pictures."""

    needs_opentype = False

    def __init__(self) -> None:
        self._font = _Font(hb.Face(hb.Blob.from_file_path(str(default_font()))))
        self._codes: dict[str, int] = {}

    def operators(self, page: Page) -> bytes:
        lines = (self._line(text, page) for text in page.texts())
        return f"BT 3 Tr /Text 1 Tf\n{''.join(lines)}ET\n".encode()

    def add_fonts(self, writer: PdfWriter) -> dict[str, generic.IndirectObject]:
        wanted = hb.SubsetInput()
        wanted.unicode_set.add(ord(" "))  # which becomes glyph 1
        file, glyphs = _subset(self._font, wanted), stream(writer, b"\0\1" * (len(self._codes) + 1))
        return {"/Text": _add_font(writer, "/TEXTLR+Blank", self._font, file, glyphs)}

    def _line(self, text: Text, page: Page) -> str:
        # A reader finds the typed order of right-to-left text from where its characters lie.
        codes = [self._code(character, page) for character in as_seen(text.text)]
        length = page.typeface.width(text.text, text.size, text.weight)
        # Stretched to end where the kerned outlines do.
        along = length * _PER_MILLE / max(sum(self._font.widths[code] for code in codes), 1)
        return f"{_matrix(text, along, page)} <{''.join(f'{code:04x}' for code in codes)}> Tj\n"

    def _code(self, character: str, page: Page) -> int:
        if character not in self._codes:
            code = self._codes[character] = len(self._codes) + 1
            known = page.typeface.covers(character)  # an accent may exist only on its letter
            width = page.typeface.width(character, _PER_MILLE) if known else 0
            self._font.texts[code], self._font.widths[code] = character, round(width)
        return self._codes[character]


class RealText:
    """The shaped glyphs themselves, in embedded fonts, which a drawing program can edit."""

    def __init__(self) -> None:
        self._fonts: dict[Any, _Font] = {}  # by HarfBuzz's font

    @property
    def needs_opentype(self) -> bool:
        return any("glyf" not in font.face.table_tags for font in self._fonts.values())

    def operators(self, page: Page) -> bytes:
        return "".join(self._line(text, page) for text in page.texts()).encode()

    def add_fonts(self, writer: PdfWriter) -> dict[str, generic.IndirectObject]:
        fonts = {}
        for number, font in enumerate(self._fonts.values()):
            wanted, flags = hb.SubsetInput(), hb.SubsetFlags
            wanted.glyph_set.update(hb.Set(font.widths))
            wanted.flags = flags.RETAIN_GIDS | flags.CFF_IDENTITY_CHARSET | flags.DOWNGRADE_CFF2
            file = _subset(font, wanted)
            tag = "".join(chr(ord("A") + byte % 26) for byte in hashlib.sha256(file).digest()[:6])
            fonts[f"/F{number}"] = _add_font(
                writer, f"/{tag}+{_name(font)}", font, file, "/Identity"
            )
        return fonts

    def _line(self, text: Text, page: Page) -> str:
        alpha, grounds = text.color[3], zip(text.color[:3], page.background, strict=False)
        color = " ".join(f"{ground + (ink - ground) * alpha:.3f}" for ink, ground in grounds)
        parts, pen = [f"BT {color} rg {_matrix(text, text.size, page)}"], 0.0
        glyphs = page.typeface.shape(text.text, text.weight).glyphs
        for (shaper, rise), run in groupby(glyphs, lambda glyph: (glyph.font, glyph.y)):
            font, shown = self._fonts.setdefault(shaper, _Font(shaper.face, text.weight)), "<"
            for glyph in run:
                if back := round(pen - _per_mille(glyph.x, shaper)):
                    shown += f"> {back} <"
                shown += f"{glyph.id:04x}"
                pen += _width(font, glyph) - back
            number, em = list(self._fonts).index(shaper), rise / shaper.scale[1]
            parts.append(f"/F{number} 1 Tf {em:.3f} Ts [{shown}>] TJ")
        return " ".join([*parts, "ET\n"])


def _width(font: _Font, glyph: Glyph) -> int:
    """Also notes that the glyph is used."""
    font.texts[glyph.id] = font.texts.get(glyph.id) or glyph.text
    width = round(_per_mille(glyph.font.get_glyph_h_advance(glyph.id), glyph.font))
    return font.widths.setdefault(glyph.id, width)


def _per_mille(units: float, shaper: Any) -> float:
    return float(units * _PER_MILLE / shaper.scale[0])


def _matrix(text: Text, along: float, page: Page) -> str:
    """The operator that puts the pen at the start of the line, with an em this wide."""
    length = page.typeface.width(text.text, text.size, text.weight)
    back, down = length * ANCHOR_SHIFT[text.anchor], CAP_MIDDLE * text.size
    x, y = text.x, page.area.height - text.y
    upright = along, 0, 0, text.size, x - back, y - down
    matrix = upright if text.upright else (0, along, -text.size, 0, x + down, y - back)
    return f"{' '.join(f'{value * page.unit:.3f}' for value in matrix)} Tm"


def _name(font: _Font) -> str:
    """The PostScript name, by which a drawing program looks for the whole font."""
    name = font.face.get_name(hb.OTNameIdPredefined.POSTSCRIPT_NAME) or family_of(font.face)
    if font.weight > REGULAR and font.face.axis_infos:
        name = f"{family_of(font.face)}-Bold"
    return re.sub(r"[^\w-]", "", name, flags=re.ASCII)


def _subset(font: _Font, wanted: Any) -> bytes:
    wanted.layout_feature_tag_set.clear()
    wanted.pin_all_axes_to_default(font.face)
    wanted.pin_axis_location(font.face, "wght", font.weight)
    return bytes(hb.subset(font.face, wanted).blob.data)


def _add_font(
    writer: PdfWriter, name: str, font: _Font, file: bytes, glyph_map: object
) -> generic.IndirectObject:
    descriptor: dict[str, object] = {
        "/Type": "/FontDescriptor",
        "/FontName": name,
        "/FontBBox": [0, -220, _PER_MILLE, 800],
        "/Ascent": 800,
        "/Descent": -220,
        "/CapHeight": round(2 * CAP_MIDDLE * _PER_MILLE),
        "/Flags": 4,
        "/ItalicAngle": 0,
        "/StemV": 80,
    }
    glyphs: dict[str, object] = {
        "/Type": "/Font",
        "/BaseFont": name,
        "/CIDSystemInfo": {"/Registry": b"Adobe", "/Ordering": b"Identity", "/Supplement": 0},
        "/W": [item for code, width in sorted(font.widths.items()) for item in (code, [width])],
    }
    if "glyf" in font.face.table_tags:
        descriptor["/FontFile2"] = stream(writer, file, Length1=len(file))
        glyphs |= {"/Subtype": "/CIDFontType2", "/CIDToGIDMap": glyph_map}
    else:
        descriptor["/FontFile3"] = stream(writer, file, Subtype="/OpenType")
        glyphs["/Subtype"] = "/CIDFontType0"
    whole = {
        "/Type": "/Font",
        "/Subtype": "/Type0",
        "/BaseFont": name,
        "/Encoding": "/Identity-H",
        "/DescendantFonts": [
            added(writer, glyphs | {"/FontDescriptor": added(writer, descriptor)})
        ],
        "/ToUnicode": stream(writer, _unicode_map(font.texts)),
    }
    return added(writer, whole)


def _unicode_map(texts: Mapping[int, str]) -> bytes:
    pairs = [f"<{i:04x}> <{t.encode('utf-16-be').hex()}>" for i, t in sorted(texts.items()) if t]
    lines = [
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
        "1 begincodespacerange\n<0000> <ffff>\nendcodespacerange",
    ]
    for block in batched(pairs, _CMAP_BLOCK, strict=False):
        lines += [f"{len(block)} beginbfchar", *block, "endbfchar"]
    lines.append("endcmap CMapName currentdict /CMap defineresource pop end end")
    return "\n".join(lines).encode()
