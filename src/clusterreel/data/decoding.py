"""From the bytes of a text file to UTF-8."""

import codecs
import math
import re

lazy from charset_normalizer import from_bytes

from clusterreel.errors import InputError, OptionError

# In order of preference. Left to choose among every code page by how the text looks, the library
# takes one accent in UTF-8 for Korean, and a column of minus signs for Windows-1252.
_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]
_ACCENTS = re.compile(rb"[\xc0-\xff]{4,20}")  # no Western word has so many in a row
_MAC_LINES = re.compile(rb"[^\r\n]*+\r(?!\n)")


def as_utf8(raw: bytes, encoding: str | None) -> tuple[bytes, list[str]]:
    """The text with Unix or Windows line ends, and a note if its encoding was a guess."""
    text, notes = raw, []
    if encoding or not raw.isascii():
        name = encoding or _encoding_of(raw)
        try:
            text = raw.decode(name).encode() if encoding or name != "utf_8" else raw
        except UnicodeError:
            raise OptionError("encoding", f"{name} does not fit this file. Try another.") from None
        text = text.removeprefix(codecs.BOM_UTF8)
        if name == "cp1252" and not encoding:
            _refuse_other_alphabets(raw)
            notes.append("Read the text as Windows-1252. If names look wrong, give --encoding.")
    if text.count(b"\0", 0, 1000) * 4 > len(text[:1000]):
        raise _not_text()
    if not text or text.isspace():
        raise InputError("The data is empty. Give a table with at least one row of numbers.")
    return re.sub(rb"\r\r\n|\r\n?", b"\n", text) if _MAC_LINES.match(text) else text, notes


def _encoding_of(raw: bytes) -> str:
    fits = from_bytes(raw, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    if not fits:
        raise _not_text()
    return min((fit.encoding for fit in fits), key=_ENCODINGS.index)


def _refuse_other_alphabets(raw: bytes) -> None:
    """Their names would reach the film and labels.csv as nonsense."""
    if word := _ACCENTS.search(raw):
        cyrillic, greek = (word[0].decode(name, "replace") for name in ("cp1251", "cp1253"))
        raise OptionError(
            "encoding",
            f"is needed: the text is not UTF-8 or Western. It has {cyrillic!r} if it is cp1251, "
            f"and {greek!r} if it is cp1253; others are cp1255, cp1256, cp932, gbk and cp949.",
        )


def _not_text() -> InputError:
    return InputError(
        "Cannot read the file as text, a workbook, Parquet or .npy. If it is text, give its "
        "--encoding, such as cp1250, cp1251, shift_jis or utf-16-le; otherwise save it as CSV."
    )
