"""A page as an SVG file."""

import hashlib
import re
from html import escape
from io import BytesIO

import cairo

from clusterreel.render.figures.page import Page

_NAME = re.compile(rb'(?<=\bid=")[^"]+|(?<=href="#)[^"]+|(?<=url\(#)[^)]+')
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def svg_bytes(page: Page) -> bytes:
    """Text is drawn as outlines, and repeated in the description for search and screen readers."""
    drawn = BytesIO()
    with cairo.SVGSurface(drawn, *page.points) as surface:
        surface.set_document_unit(cairo.SVG_UNIT_PT)
        page.paint(surface)
    head, body = re.split(rb"(?<!\?)>\n", _renamed(drawn.getvalue()), maxsplit=1)
    words = " · ".join(text.text for text in page.texts())
    about = f' role="img">\n<title>{_as_xml(page.title)}</title>\n<desc>{_as_xml(words)}</desc>\n'
    return head + about.encode() + body


def _renamed(svg: bytes) -> bytes:
    """cairo numbers its ids through the life of the process. These follow from the content alone,
    and do not collide when several figures are pasted into one web page."""
    prefix = hashlib.sha256(_NAME.sub(b"", svg)).hexdigest()[:8].encode()
    numbers: dict[bytes, int] = {}
    return _NAME.sub(lambda m: b"f%b-%d" % (prefix, numbers.setdefault(m[0], len(numbers))), svg)


def _as_xml(text: str) -> str:
    return escape(_NOT_IN_XML.sub(" ", text), quote=False)
