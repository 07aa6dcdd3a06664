"""Any text as LaTeX that prints it, under pdfLaTeX too, with no package."""

import re
import unicodedata
from collections.abc import Iterable

from clusterreel.version import __version__

_GREEK = "αβγδζηθικμνξπρστυφχψωΓΔΘΞΠΣΦΨΩ"  # those that TeX names as Unicode does


def _greek(letter: str) -> str:
    name = unicodedata.name(letter).rpartition(" ")[2]
    return "\\" + (name.title() if letter.isupper() else name.lower())


_MATH = {"−": "-", "×": r"\times", "±": r"\pm", "°": r"^\circ", "∞": r"\infty", "≤": r"\leq"}
_MATH |= {"≥": r"\geq", "ε": r"\varepsilon", "λ": r"\lambda", "Λ": r"\Lambda", "µ": r"\mu"}
_MATH |= {letter: _greek(letter) for letter in _GREEK}
_NAMED = {"\\": "backslash", "^": "asciicircum", "~": "asciitilde", "`": "asciigrave"}
_NAMED |= {"<": "less", ">": "greater", "|": "bar"}
_ESCAPES = frozendict(
    {mark: f"\\{mark}" for mark in "{}$&#_%"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # or the row before would take them for options
    | {mark: f"\\text{name}{{}}" for mark, name in _NAMED.items()}
    | {mark: f"\\ensuremath{{{math}}}" for mark, math in _MATH.items()}
    | {'"': r"\texttt{\char34}", "\xa0": "~", "\u202f": r"\,", "…": r"\ldots{}"}
)
_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "−0123456789")
_PIECES = re.compile(r"([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)|([-',])(?=\2)|.", re.DOTALL)
_ALWAYS_THERE = "ßæÆøØłŁœŒ–—‘’“”"
_OGONEK = "\u0328"

# pdfLaTeX stops at a character that no loaded package knows, so its code point stands in for it.
# Some that it does know, such as þ, are missing from its default font encoding.
_FALLBACK = r"""\providecommand{\clusterchar}[2]{\ifdefined\Umathchar#1\else
  \ifcsname u8:\detokenize{#1}\endcsname{%
    \ifnum\pdfstrcmp{\encodingdefault}{OT1}=0 \fontencoding{T1}\selectfont\fi#1}%
  \else{[U+#2]}\fi\fi}%"""


def escaped(text: str) -> str:
    return _PIECES.sub(_piece, unicodedata.normalize("NFC", text))


def _piece(match: re.Match[str]) -> str:
    mark = match[0]
    if match[1]:
        return rf"\textsuperscript{{{escaped(mark.translate(_RAISED))}}}"
    if match[2]:  # two of these would fuse into a dash or a quotation mark
        return mark + "{}"
    if mark in _ESCAPES:
        return _ESCAPES[mark]
    if mark.isspace() or unicodedata.category(mark) in ("Cc", "Cs"):
        return " "
    parts = unicodedata.normalize("NFD", mark)
    is_latin = mark < "\u0180" and parts[0].isascii() and _OGONEK not in parts
    if is_latin or mark in _ALWAYS_THERE:
        return mark
    return rf"\protect\clusterchar{{{mark}}}{{{ord(mark):04X}}}"


def document(lines: Iterable[str]) -> str:
    """A file to \\input, which adds no space before its first line or after its last."""
    body = "\n".join(lines)
    head = [f"% Written by clusterreel {__version__}.", *[_FALLBACK] * (r"\clusterchar" in body)]
    return "\n".join([*head, body + "%\n"])
