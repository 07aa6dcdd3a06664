"""LaTeX as MathML, which browsers set with no script."""

import re
from html import unescape
from xml.etree.ElementTree import tostring

from markupsafe import Markup
lazy from latex2mathml.converter import convert_to_element

# The room that TeX leaves around signs which the library would set as variables or as relations.
_SPACES = {"|": "0em", "log": "0.17em", "ln": "0.17em", ":": "0.28em", "⟺": "0.56em"}


def mathml(latex: str) -> list[Markup]:
    r"""One element for each part between \quad spaces, so that a phone can stack them."""
    parts = []
    for part in filter(None, map(str.strip, re.split(r"\\q?quad\b", latex))):
        # The library's own string leaves a "<" or "&" in \text{} unescaped.
        root = convert_to_element(part, display="block")
        for element in root.iter():
            element.text = element.text and unescape(element.text)
            if element.tag != "mtext" and (space := _SPACES.get(element.text or "")):
                element.tag = "mo"
                element.attrib |= {"lspace": space, "rspace": space}
        parts.append(Markup(tostring(root, encoding="unicode")))
    return parts
