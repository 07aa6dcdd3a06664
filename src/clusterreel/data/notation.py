"""How people write numbers and gaps. The patterns suit both Python's engine and polars'."""

import re
from collections.abc import Iterable
from contextlib import suppress

# In lower case. A class may well be called "none" or "-", so classes have a shorter list.
NO_CLASS = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?"})
MISSING = NO_CLASS | {
    *("n.a.", "n.a", "n.d.", "nd", "none", "nil", "missing", "unknown", "\\n", "#na", "-nan"),
    *(".", "..", "...", "…", "-", "--", "---", "–", "—", ":", "??", "*"),
    *("#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
    *("#spill!", "#calc!"),
}
NO_CODES = "none"  # as a value of --missing: no number is taken for a code

# Digits and signs as Chinese, Japanese and Arabic keyboards type them.
WIDE, NARROW = "０１２３４５６７８９．，＋－％٠١٢٣٤٥٦٧٨٩٫", "0123456789.,+-%0123456789."
UNIT = r"(?:R\$|US\$|zł|Kč|[$€£¥₹₽₩₺₪%‰°])"
# A number and a unit in letters, which needs a space unless it can be nothing else.
WITH_WORD_UNIT = r"^(.*[0-9])(\s+[^\W\d][\w/²³.]{0,11}|\s*°[CF]|[kcmµ]m|[km]g|ml|ms|min)$"
# A typeset minus, an accountant's brackets, or the minus that some systems put last.
NEGATIVE = r"^(?:[−–](.+)|\((.+)\)|(.+)-)$"
SPACERS = " \u00a0\u202f\u2009'’"  # these group thousands, whatever the decimal mark
OTHER_MARK = {".": ",", ",": "."}
# One mark before exactly three digits: a fraction, or a thousand times as much?
TWO_WAYS = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$"


def number_pattern(mark: str) -> str:
    """A number with this decimal mark, and perhaps with its thousands (or lakhs) grouped."""
    gap = f"[{OTHER_MARK[mark]}{SPACERS}]"
    grouped = f"[1-9][0-9]{{0,2}}(?:{gap}[0-9]{{3}})+"
    if mark == ".":
        grouped += "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
    digits = f"(?:{grouped}|[0-9]+)(?:[{mark}][0-9]*)?|[{mark}][0-9]+"
    return f"^[+-]?(?:(?:{digits})(?:[eE][+-]?[0-9]+)?|(?i:inf|infinity))$"


_NUMBER = re.compile(f"{number_pattern('.')}|{number_pattern(',')}")
_NARROWED = str.maketrans(WIDE, NARROW)
_UNIT = re.compile(UNIT)
_NEGATIVE = re.compile(NEGATIVE)


def is_number(cell: str) -> bool:
    if _NUMBER.match(cell):
        return True
    return _NUMBER.match(_bare(cell)) is not None


def readings(cell: str) -> set[float]:
    """The numbers that a cell may be, under either decimal mark."""
    bare = _bare(cell)
    return {
        float(re.sub(f"[{OTHER_MARK[mark]}{SPACERS}]", "", bare).replace(",", "."))
        for mark in ".,"
        if re.match(number_pattern(mark), bare)
    }


def _bare(cell: str) -> str:
    return _NEGATIVE.sub(r"-\1\2\3", _UNIT.sub("", cell.translate(_NARROWED)).strip())


def missing_words(given: Iterable[str | float]) -> frozenset[str]:
    """The values of --missing, as cells are compared with them."""
    return frozenset(str(value).strip().lower() for value in given) - {NO_CODES}


def missing_numbers(given: Iterable[str | float]) -> list[float]:
    """Those values of --missing that are numbers, so that -200 also matches -200.0."""
    numbers = []
    for value in given:
        with suppress(ValueError):
            numbers.append(float(value))
    return numbers
