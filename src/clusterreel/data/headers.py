"""What a column's header suggests that it holds. The values have the last word."""

import re
from enum import Enum, auto
from functools import lru_cache


class Hint(Enum):
    ROW_NAMES = auto()
    ID = auto()
    CODE = auto()  # an id, unless the values look like amounts
    NUMBER = auto()  # "Order No." names a row, but "Leaf number" counts
    CLASS = auto()
    YEAR = auto()
    DATE = auto()
    TIME = auto()  # a moment, or a duration
    MONTH = auto()
    DAY = auto()
    MEASURE = auto()
    NOTHING = auto()


_YEAR = "year|yr|yyyy|jahr|année|annee|año|anno|ano|jaar|år|rok|год"
_MEASURES = (
    "age|count|counts|total|sum|mean|avg|amount|price|cost|value|score|rating|size|length|width"
    "|height|depth|weight|mass|area|volume|income|salary|wage|sales|revenue|population|pop"
    "|distance|speed|temp|temperature|pressure|dose|rate|duration|elevation|altitude|quantity|qty"
    "|frequency|freq|years|months|weeks|days|hours|per|mm|cm|km|kg|mg|ms|kcal|usd|eur"
)
# The first that fits the whole of a header's words decides.
_PATTERNS = (
    (Hint.ROW_NAMES, r"row ?names?|unnamed 0"),
    (Hint.MEASURE, r"[xyzn]|(#|n|no|nr|num|number|lines) (?!id$|#$).+|.* to date"),
    (
        Hint.ID,
        r"(.* )?(id|uid|uuid|guid|identifier|fips|geoid|zip|zip ?code|post ?code|isbn|ean|sku|ssn)"
        r"|id .*|(user|item|customer|patient|sample|subject|object|row|person|case|cust|hh)id"
        r"|idn[or]|idnum|seqn|subject|subj|patient|participant|respondent"
        r"|(tele)?phone( no| number)?",
    ),
    (Hint.CODE, r"(.* )?(key|code)"),
    (Hint.DATE, r"(.* )?(date|datum|fecha|datetime|timestamp)|(date|datum|fecha) .*"),
    (
        Hint.CLASS,
        r"(.* )?(class|label|target|cluster|group|grp|species|category|type|status|klasse|classe"
        r"|clase|gruppe|groupe|grupo)( no| nr| number| #)?|sex|gender|race|ethnicity|region|state"
        r"|country|county|district|variety|cultivar|treatment|treat|trt|site|block|batch|pclass",
    ),
    (
        Hint.NUMBER,
        r"(.* )?(#|index|idx|no|nr|num|number|nummer|seq|sequence|serial|ref)"
        r"|row|rownum|obs|observation|case|record|sample|sno|level 0|unnamed \d+",
    ),
    (Hint.MEASURE, rf"(.* )?({_MEASURES})( .*)?"),
    (Hint.YEAR, rf"(.* )?({_YEAR})( .*)?"),
    (Hint.MONTH, r"month|mo|mon|monat|mois|mes|quarter|qtr|weekday|day of week|dow"),
    (Hint.DAY, r"day|tag|jour|día|dia|week|hour|minute"),
    (Hint.TIME, r"(.* )?(time|day|period|created|updated|modified|at|ts|epoch)( .*)?"),
)
_HINTS = tuple((hint, re.compile(pattern)) for hint, pattern in _PATTERNS)
_YEAR_ALONE = re.compile(rf"(model |birth |fiscal )?({_YEAR})")


@lru_cache(maxsize=1024)
def hint_of(header: str | None) -> Hint:
    words = _words(header or "")
    return next((hint for hint, pattern in _HINTS if pattern.fullmatch(words)), Hint.NOTHING)


def names_a_year(header: str | None) -> bool:
    """Whether even 74 or 3 under this header is a year, and not a number of years."""
    return _YEAR_ALONE.fullmatch(_words(header or "")) is not None


def may_name_rows(header: str | None) -> bool:
    """Whether a column under this header must be kept as typed."""
    is_label = hint_of(header) in (Hint.ROW_NAMES, Hint.ID, Hint.CODE, Hint.NUMBER)
    return header is not None and (is_label or not header.strip())


def _words(header: str) -> str:
    """CustomerID, customer_id and Customer-Id all give "customer id"; Seq# gives "seq #"."""
    parted = re.sub("(?<=[a-z])(?=[A-Z])", " ", header[:200].replace("№", "#"))
    return " ".join(re.findall(r"[^\W_]+|#", parted)).lower()
