"""Weka's ARFF: declared columns above comma-separated rows."""

import re

from clusterreel.data.formats.cells import Dialect, frame_of, split_rows
from clusterreel.data.parsing import parse_columns
from clusterreel.data.settings import DataSettings
from clusterreel.data.table import Column, Table, check_size
from clusterreel.errors import InputError

_ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(\{|\w+)""",
    re.IGNORECASE | re.MULTILINE,
)
_DATA = re.compile(r"^[ \t]*@data\b.*", re.IGNORECASE | re.MULTILINE)
_KINDS = {"numeric": "", "real": "", "integer": "", "{": "categories", "date": "dates"}


def read(text: bytes, settings: DataSettings) -> Table:
    head, *rest = _DATA.split(text.decode(), maxsplit=1)
    declared = _ATTRIBUTE.findall(head)
    if not rest or not declared:
        raise InputError("The ARFF file lacks its @attribute or @data lines. Save it again.")
    body = re.sub(r"(?m)^[ \t]*%.*", "", rest[0])
    if body.lstrip().startswith("{"):
        raise InputError("This ARFF file is sparse. Save it with every value written out.")
    check_size(body.count("\n") - 1, len(declared))
    dialect = Dialect(
        delimiter="," if "," in body or len(declared) == 1 else " ",
        quote='"' if re.search(r'(?m)(^|,)\s*"', body) else "'",
        escape="\\",
    )
    rows = split_rows(body.encode(), dialect, head.count("\n") + 1)
    frame = frame_of(rows, len(declared), dialect)
    columns = [
        Column("".join(name), cells, kind=_KINDS.get(kind.lower(), "text"))
        for (*name, kind), cells in zip(declared, frame, strict=True)
    ]
    return Table(parse_columns(columns, DataSettings(missing=settings.missing, decimal=".")))
