"""What some publishers and editors add to a plain table. No line changes its number."""

import re

from clusterreel.data.formats.cells import COMMENT

_GEO_TABLE = re.compile(rb"^!\w+_table_begin\s*?\n", re.MULTILINE)
_EUROSTAT_CORNER = re.compile(rb"[^\n]{0,300}\\(time_period|time|geo)\"?[\t,;]", re.IGNORECASE)
_COLON_GAP = re.compile(rb"[\t,;]:( [a-z]*)?(?=[\t,;\r\n])")
_FLAG = re.compile(rb"(?<=[0-9:]) (?:[bcdefimnprsuz]{1,4}|@[A-Z])(?=\"?(?:[\t,;\r\n]|$))")
_TABS = re.compile(rb"\t\t+")
_START = 1 << 15


def without_annotations(text: bytes) -> bytes:
    """Without the ! lines of a GEO series matrix, or the flags after Eurostat's numbers."""
    if text.startswith((b"!", b"^")) and (begin := _GEO_TABLE.search(text)):
        end = text.find(b"\n!", begin.end())
        return b"\n" * text.count(b"\n", 0, begin.end()) + text[begin.end() : end + 1 or None]
    # Elsewhere, the d of "5 d" may be a unit.
    if _EUROSTAT_CORNER.match(text) or _COLON_GAP.search(text, 0, _START):
        header, _, body = text.partition(b"\n")
        return header + b"\n" + _FLAG.sub(b"", body)
    return text


def aligns_with_tabs(text: bytes) -> bool:
    """Whether runs of tabs line the cells up: only with each run as one are the rows alike."""
    if b"\t\t" not in text:
        return False
    lines = (line.rstrip(b"\r") for line in text.split(b"\n"))
    rows = [
        line for line in lines if b"\t" in line.strip() and not line.startswith(COMMENT.encode())
    ]
    as_typed = {row.count(b"\t") for row in rows}
    return len(as_typed) > 1 and len({single_tabs(row.rstrip()).count(b"\t") for row in rows}) == 1


def single_tabs(text: bytes) -> bytes:
    return _TABS.sub(b"\t", text)
