"""The options that say how to read data and which parts of it to use."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

from clusterreel.data.forms import parse_glyphs
from clusterreel.errors import OptionError
from clusterreel.limits import MAX_POINTS
from clusterreel.options import Options, option

Scale = Literal["none", "standard", "robust"]
Metric = Literal["euclidean", "cosine", "haversine", "precomputed"]

METRICS: tuple[Metric, ...] = get_args(Metric)

# An entry of a comparison may set these for itself.
PREPARING = ("columns", "exclude", "impute", "log", "scale", "pca", "metric")
READING = ("sheet", "missing", "samples", "delimiter", "decimal", "encoding", "header_row")
_FOR_ANY_SOURCE = (*PREPARING, "truth", "names", "describe", "glyphs", "missing", "samples")
_TAKEN_AS_GIVEN = frozendict(haversine="places", precomputed="a table of distances")
_DELIMITER_NAMES = {
    "tab": "\t",
    "\\t": "\t",
    "space": " ",
    "whitespace": " ",
    "comma": ",",
    "semicolon": ";",
}


def _delimiter(value: Any) -> str:
    character = _DELIMITER_NAMES.get(str(value).lower(), str(value))
    if len(character) != 1 or character in '"\r\n' or character.isdigit():
        raise ValueError(f"must be one character such as ';', or 'tab' or 'space', not {value!r}.")
    return character


def _encoding(value: Any) -> str:
    try:
        "a".encode(value)
    except LookupError, TypeError, ValueError:
        raise ValueError(f"must name a text encoding, such as cp1252, not {value!r}.") from None
    return str(value)


@dataclass(frozen=True)
class DataSettings(Options):
    columns: tuple[str | int, ...] | None = option(
        None,
        "columns to cluster, by name or position from 1 (default: numeric ones)",
        metavar="A,B",
    )
    truth: Any = option(None, "column of known classes to score against", metavar="COLUMN")
    names: Any = option(None, "column of the rows' names, to be shown", metavar="COLUMN")
    describe: tuple[str | int, ...] = option(
        (), "columns that describe the clusters without being clustered", metavar="A,B"
    )
    glyphs: tuple[int, int] | None = option(
        None, "rows are small images of this width and height", metavar="WxH", parse=parse_glyphs
    )
    exclude: tuple[str | int, ...] = option((), "columns to leave out", metavar="A,B")
    impute: Literal["median"] | None = option(None, "fill gaps (default: skip their rows)")
    log: tuple[str | int, ...] = option(
        (), "columns to replace by log(1 + x), or 'all'", metavar="A,B"
    )
    scale: Scale = option(
        "none",
        "'standard' gives each column mean 0 and deviation 1; 'robust', median 0 and "
        "interquartile range 1",
    )
    pca: int | None = option(None, "cluster this many principal components", minimum=1)
    metric: Metric | None = option(
        None,
        "how distance is measured (default: haversine for a latitude and a longitude, "
        "precomputed for a distance matrix, or else euclidean)",
    )
    n: int | None = option(None, "points in a built-in set", minimum=1, maximum=MAX_POINTS)
    noise: float | None = option(None, "noise of a built-in set", minimum=0)
    data_seed: int | None = option(None, "seed of a built-in set (default: 0)", minimum=0)
    sheet: str | int | None = option(None, "worksheet to read", metavar="NAME")
    missing: tuple[str | float, ...] = option(
        (), "values that mean missing, or 'none' to guess no code", metavar="VALUE"
    )
    samples: Literal["rows", "columns"] | None = option(
        None, "which way the table lies: a sample to a row, or to a column (default: rows)"
    )
    delimiter: str | None = option(
        None, "character between cells, or 'tab' or 'space'", metavar="CHAR", parse=_delimiter
    )
    decimal: Literal[".", ","] | None = option(None, "decimal mark")
    encoding: str | None = option(
        None, "text encoding, such as cp1252", metavar="NAME", parse=_encoding
    )
    header_row: int | None = option(None, "line of the header, from 1; 0 for none", minimum=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.refuse_steps_under(self.metric or "euclidean")

    def refuse_steps_under(self, metric: Metric) -> None:
        """Places and distances mean what they do only as they stand."""
        for name in self.changed() if metric in _TAKEN_AS_GIVEN else ():
            if name in ("glyphs", "impute", "log", "scale", "pca"):
                raise OptionError(
                    name,
                    f"does not apply to {_TAKEN_AS_GIVEN[metric]} (the metric is {metric}). Leave "
                    "it out, or give --metric euclidean to treat the columns as plain numbers.",
                )

    def recorded(self) -> dict[str, Any]:
        """The options that differ from their defaults, in JSON's types. Arrays are left out."""
        changed = {n: list(v) if isinstance(v, tuple) else v for n, v in self.changed().items()}
        for name in ("truth", "names"):
            if not isinstance(getattr(self, name), str | int):
                changed.pop(name, None)
        return changed

    def allow(self, source: str, *names: str) -> None:
        """Refuse any option that does not apply to this kind of source."""
        for name in self.changed():
            if name not in _FOR_ANY_SOURCE + names:
                raise OptionError(name, f"does not apply to {source}. Leave it out.")
