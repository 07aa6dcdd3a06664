"""Any text file as the UTF-8 that the readers of text take."""

import re

from clusterreel.decoding import decoded
from clusterreel.errors import InputError, OptionError
from clusterreel.words import Phrase

_MAC_LINES = re.compile(rb"[^\r\n]*+\r(?!\n)")


def as_utf8(raw: bytes, encoding: str | None) -> tuple[bytes, list[Phrase]]:
    """The text with Unix or Windows line ends, and a note of any other encoding that it had."""
    text, notes = raw, []
    try:
        if encoding:
            text = raw.decode(encoding).removeprefix("\ufeff").encode()
        elif not raw.isascii():
            content, found = decoded(raw)
            text = content.encode()
            notes = [Phrase("data.note.encoding", encoding=found)] * (found != "UTF-8")
    except UnicodeError:
        if encoding:
            raise OptionError("encoding", f"{encoding} does not fit this file.") from None
        raise _not_text() from None
    if text.count(b"\0", 0, 1000) * 4 > len(text[:1000]):
        raise _not_text()
    if not text or text.isspace():
        raise InputError("The data is empty. Give a table with at least one row of numbers.")
    return re.sub(rb"\r\r\n|\r\n?", b"\n", text) if _MAC_LINES.match(text) else text, notes


def _not_text() -> InputError:
    return InputError(
        "Cannot read the file as text, a workbook, Parquet or .npy. If it is text, give its "
        "--encoding, such as cp1250, cp1251, shift_jis or utf-16-le; otherwise save it as CSV."
    )
