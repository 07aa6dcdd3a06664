"""A page as an SVG file."""

import hashlib
import re
from html import escape
from io import BytesIO

import cairo

from clusterreel.render.draw.color import hex_code
from clusterreel.render.draw.marks import REGULAR, Text
from clusterreel.render.draw.typeface import CAP_MIDDLE
from clusterreel.render.figures.page import Page

_NAME = re.compile(rb'(?<=\bid=")[^"]+|(?<=href="#)[^"]+|(?<=url\(#)[^)]+')
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def svg_bytes(page: Page) -> bytes:
    """Text is outlines unless the page is editable. The description repeats it, for search."""
    drawn = BytesIO()
    with cairo.SVGSurface(drawn, *page.points) as surface:
        surface.set_document_unit(cairo.SVG_UNIT_PT)
        page.paint(surface)
    head, body = re.split(rb"(?<!\?)>\n", _renamed(drawn.getvalue()), maxsplit=1)
    words = " · ".join(text.text for text in page.texts())
    about = f' role="img">\n<title>{_as_xml(page.title)}</title>\n<desc>{_as_xml(words)}</desc>\n'
    if page.editable:
        body = body.rpartition(b"</svg>")[0] + _real_text(page).encode() + b"</svg>\n"
    return head + about.encode() + body


def _real_text(page: Page) -> str:
    """Each line is anchored as it was laid out, so that it stays in place in another font."""
    own = (re.sub(r"[^\w -]", "", family) for family in page.typeface.families)
    families = ", ".join([*(f"'{family}'" for family in own), "Helvetica", "Arial", "sans-serif"])
    lines = "".join(_line(text, page.unit) for text in page.texts())
    return f'<g font-family="{families}">\n{lines}</g>\n'


def _line(text: Text, unit: float) -> str:
    x, y, size = (unit * value for value in (text.x, text.y, text.size))
    attributes = {
        "x": f"{x:.2f}",
        "y": f"{y + CAP_MIDDLE * size:.2f}",
        "font-size": f"{size:.2f}",
        "fill": hex_code(text.color),
        "fill-opacity": f"{text.color[3]:.2f}" * (text.color[3] < 1),
        "font-weight": "bold" * (text.weight > REGULAR),
        "text-anchor": text.anchor * (text.anchor != "start"),
        "transform": f"rotate(-90 {x:.2f} {y:.2f})" * (not text.upright),
        "xml:space": "preserve" * ("  " in text.text),
    }
    listed = " ".join(f'{name}="{value}"' for name, value in attributes.items() if value)
    return f"<text {listed}>{_as_xml(text.text)}</text>\n"


def _renamed(svg: bytes) -> bytes:
    """cairo numbers its ids through the life of the process. These follow from the content alone,
    and do not collide when several figures are pasted into one web page."""
    prefix = hashlib.sha256(_NAME.sub(b"", svg)).hexdigest()[:8].encode()
    numbers: dict[bytes, int] = {}
    return _NAME.sub(lambda m: b"f%b-%d" % (prefix, numbers.setdefault(m[0], len(numbers))), svg)


def _as_xml(text: str) -> str:
    return escape(_NOT_IN_XML.sub(" ", text), quote=False)
