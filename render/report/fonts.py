"""Fonts cut down to a page's characters and put inside it, so that it looks alike everywhere."""

import string
from collections.abc import Iterable
from importlib.resources import files
from importlib.resources.abc import Traversable
from unicodedata import normalize

import uharfbuzz as hb

from clusterreel.render.draw.typeface import default_font
from clusterreel.render.report.pictures import data_uri

_MATH_ITALICS = (*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), ord("ℎ"))


def text_font(page: str) -> str:
    """CSS for the film's default font."""
    source = _subset(default_font(), set(page + string.printable), ("kern", "tnum"))
    return f"@font-face{{font-family:Lesson;font-weight:100 900;src:url({source})}}"


def math_font(markup: str) -> str:
    """CSS for STIX Two Math. Without such a font, as on Android, brackets and sums do not grow."""
    # A browser sets a variable in the italic letters that Unicode keeps for mathematics.
    plain = set(normalize("NFKC", markup))
    italics = {c for c in map(chr, _MATH_ITALICS) if normalize("NFKC", c) in plain}
    font = files("clusterreel.templates") / "fonts" / "STIXTwoMath-Regular.ttf"
    source = _subset(font, {*markup, *italics, "√"}, ("ssty",))
    return f"@font-face{{font-family:Formula;src:url({source})}}"


def _subset(font: Traversable, characters: Iterable[str], features: Iterable[str]) -> str:
    wanted = hb.SubsetInput()
    wanted.unicode_set.update(hb.Set(map(ord, characters)))
    wanted.layout_feature_tag_set.clear()
    wanted.layout_feature_tag_set.update(hb.Set(int.from_bytes(tag.encode()) for tag in features))
    wanted.flags = hb.SubsetFlags.NO_HINTING
    face = hb.subset(hb.Face(hb.Blob.from_file_path(str(font))), wanted)
    return data_uri(face.blob.data, "font/ttf")
