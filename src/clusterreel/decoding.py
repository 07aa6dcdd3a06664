"""From the bytes of a file that a user saved to text."""

import math

lazy from charset_normalizer import from_bytes

# In order of preference. Left to choose among every code page by how the text looks, the library
# takes one accent in UTF-8 for Korean, and a column of minus signs for Windows-1252.
_ENCODINGS = frozendict(utf_32="UTF-32", utf_16="UTF-16", utf_8="UTF-8", cp1252="Windows-1252")


def decoded(raw: bytes) -> tuple[str, str]:
    """The text without its byte-order mark, and its encoding's name. Raises `UnicodeError`."""
    if raw.isascii():  # spares most runs the library's import
        return raw.decode(), "UTF-8"
    known = list(_ENCODINGS)
    fits = from_bytes(raw, threshold=math.inf, cp_isolation=known, preemptive_behaviour=False)
    if not fits:
        raise UnicodeError(f"it is in none of {', '.join(_ENCODINGS.values())}")
    best = min(fits, key=lambda fit: known.index(fit.encoding))
    return str(best), _ENCODINGS[best.encoding]
