"""Text as shaped glyph outlines, so that the machine's own fonts play no part."""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import cairo
import uharfbuzz as hb

from clusterreel.errors import InputError, OptionError
from clusterreel.render.draw.direction import stretches
from clusterreel.render.draw.marks import REGULAR, Text
from clusterreel.render.draw.rect import Rect

ANCHOR_SHIFT = {"start": 0.0, "middle": 0.5, "end": 1.0}
CAP_MIDDLE = 0.364  # half the height of a capital, in ems
_UNITS = 2048


def default_font() -> Path:
    package = find_spec("fontpkg_inter")
    assert package and package.origin
    return Path(package.origin).parent / "files" / "Inter[opsz,wght].ttf"


def family_of(face: Any) -> str:
    """The name by which a drawing program finds this face among those installed."""
    names = hb.OTNameIdPredefined.TYPOGRAPHIC_FAMILY, hb.OTNameIdPredefined.FONT_FAMILY
    return str(next(filter(None, map(face.get_name, names)), "Unnamed"))


class Glyph(NamedTuple):
    font: Any
    id: int
    x: float
    y: float
    text: str  # the characters that it stands for; none for a mark on the glyph before


class Line(NamedTuple):
    glyphs: tuple[Glyph, ...]
    width: float  # in ems


class Typeface:
    """The user's font, with the packaged one for the characters that it lacks."""

    def __init__(self, custom: bytes | None = None) -> None:
        self.custom = custom
        self._faces = [hb.Face(hb.Blob.from_file_path(str(default_font())))]
        if custom is not None:
            self._faces.insert(0, hb.Face(hb.Blob(custom)))
        self._covered = [frozenset(face.unicodes) for face in self._faces]
        if not self._covered[0]:
            raise OptionError("font", "must be a TrueType or OpenType file (.ttf, .otf, .ttc).")
        self._font = cache(self._make_font)
        self.shape = lru_cache(8192)(self._shape)

    def __reduce__(self) -> tuple[Any, ...]:
        return typeface, (self.custom,)

    @property
    def families(self) -> list[str]:
        return [family_of(face) for face in self._faces]

    def covers(self, text: str) -> bool:
        return all(self._face_for(character) is not None for character in _one_line(text))

    def width(self, text: str, size: float, weight: int = REGULAR) -> float:
        return self.shape(text, weight).width * size

    def bounds(self, text: Text) -> Rect:
        """The box from the top of the capitals to the descenders."""
        length = self.width(text.text, text.size, text.weight)
        before, rise, depth = length * ANCHOR_SHIFT[text.anchor], 0.42 * text.size, text.size
        if text.upright:
            return Rect(text.x - before, text.y - rise, length, depth)
        return Rect(text.x - rise, text.y + before - length, depth, length)

    def trace(self, context: cairo.Context[Any], text: Text) -> None:
        """Add the text's outlines to the context's path."""
        line, outer = self.shape(text.text, text.weight), context.get_matrix()
        em = text.size / _UNITS
        cosine, sine = (em, 0.0) if text.upright else (0.0, -em)
        to_page = cairo.Matrix(cosine, sine, sine, -cosine, text.x, text.y).multiply(outer)
        left, baseline = -line.width * ANCHOR_SHIFT[text.anchor] * _UNITS, -CAP_MIDDLE * _UNITS
        for glyph in line.glyphs:
            context.set_matrix(to_page)
            context.translate(left + glyph.x, baseline + glyph.y)
            context.append_path(_outline(glyph.font, glyph.id))
        context.set_matrix(outer)

    def _face_for(self, character: str) -> int | None:
        for index, covered in enumerate(self._covered):
            if ord(character) in covered:
                return index
        # Joiners and direction marks need no glyph.
        return 0 if unicodedata.category(character) == "Cf" else None

    def _make_font(self, face: int, weight: int) -> Any:
        font = hb.Font(self._faces[face])
        font.scale = (_UNITS, _UNITS)
        if any(axis.tag == "wght" for axis in self._faces[face].axis_infos):
            font.set_variations({"wght": weight})
        elif weight > REGULAR:
            font.synthetic_bold = 0.02
        return font

    def _runs(self, text: str) -> Iterator[tuple[int | None, str, bool]]:
        """Parts of one face and one direction, from the left."""
        for part, right_to_left in stretches(_one_line(text)):
            runs = [(face, "".join(run)) for face, run in groupby(part, self._face_for)]
            for face, run in reversed(runs) if right_to_left else runs:
                yield face, run, right_to_left

    def _shape(self, text: str, weight: int) -> Line:
        glyphs, x = [], 0.0
        for face, run, right_to_left in self._runs(text):
            if face is None:
                name = f"U+{ord(run[0]):04X} {unicodedata.name(run[0], '')}".strip()
                raise InputError(
                    f"The font has no {run[0]!r} ({name}), which {text!r} needs. "
                    "Give a font that has it with --font."
                )
            font, buffer = self._font(face, weight), hb.Buffer()
            buffer.add_str(run)
            buffer.language = "en"  # or HarfBuzz would take it from the locale
            buffer.direction = "rtl" if right_to_left else "ltr"
            buffer.guess_segment_properties()
            # Inter would otherwise turn a typed "->" or "3x3" into other characters.
            hb.shape(font, buffer, {"calt": face < len(self._faces) - 1})
            starts = sorted({info.cluster for info in buffer.glyph_infos})
            texts = {start: run[start:end] for start, end in pairwise([*starts, len(run)])}
            for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
                at = x + place.x_offset, place.y_offset
                glyphs.append(Glyph(font, info.codepoint, *at, texts.pop(info.cluster, "")))
                x += place.x_advance
        return Line(tuple(glyphs), x / _UNITS)


@lru_cache(4)
def typeface(custom: bytes | None = None) -> Typeface:
    """One typeface for each font, so that its caches are shared."""
    return Typeface(custom)


def _one_line(text: str) -> str:
    composed = unicodedata.normalize("NFC", text)
    return "".join(" " if unicodedata.category(c) in ("Cc", "Zl", "Zp") else c for c in composed)


class _Pen:
    """Receives an outline from HarfBuzz, under the names of the fontTools pen protocol."""

    def __init__(self) -> None:
        self.context = cairo.Context(cairo.ImageSurface(cairo.FORMAT_A8, 0, 0))

    def moveTo(self, point: tuple[float, float]) -> None:
        self.context.move_to(*point)

    def lineTo(self, point: tuple[float, float]) -> None:
        self.context.line_to(*point)

    def curveTo(self, *points: tuple[float, float]) -> None:
        self.context.curve_to(*(value for point in points for value in point))

    def qCurveTo(self, control: tuple[float, float], end: tuple[float, float]) -> None:
        x, y = control
        ends = self.context.get_current_point(), end
        self.curveTo(*(((a + 2 * x) / 3, (b + 2 * y) / 3) for a, b in ends), end)

    def closePath(self) -> None:
        self.context.close_path()


@lru_cache(4096)
def _outline(font: Any, glyph: int) -> cairo.Path:
    pen = _Pen()
    font.draw_glyph_with_pen(glyph, pen)
    return pen.context.copy_path()
