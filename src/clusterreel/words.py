"""The catalogue of all wording, and numbers as the catalogue's language writes them."""

import math
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import cache
from importlib.resources import files
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Self

lazy from babel import Locale, UnknownLocaleError

from clusterreel import nouns
from clusterreel.decoding import decoded
from clusterreel.errors import OptionError, suggestion

Entry = str | Mapping[str, str]

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
_PLURAL_FORMS = {"zero", "one", "two", "few", "many", "other"}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUFFIXES = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))


def catalogue_text() -> str:
    """The whole catalogue as one TOML document, with the shared wording first."""
    return "\n".join(map(_file_text, _file_names()))


class Cell(str):
    """A phrase's value that is quoted from the user's table, and so is not for publishing."""

    __slots__ = ()


class Phrase:
    """A key of the catalogue with its values, put into words only where it is shown.

    A value may be another phrase, or a tuple, which becomes a list in a sentence.
    """

    def __init__(self, key: str, /, **values: Any) -> None:
        self.key, self.values = key, frozendict(values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Phrase) and (self.key, self.values) == (other.key, other.values)

    def __hash__(self) -> int:
        return hash((self.key, self.values))

    def __repr__(self) -> str:
        return f"Phrase({self.key!r}, **{dict(self.values)!r})"

    def __str__(self) -> str:
        return Words().say(self)

    def without_cells(self) -> Phrase:
        """The form to publish: a phrase with a `Cell` has a twin whose key ends in _unquoted."""
        kept = {name: v for name, v in self.values.items() if not isinstance(v, Cell)}
        key = self.key + "_unquoted" * (len(kept) < len(self.values))
        return Phrase(key, **{name: _without_cells(value) for name, value in kept.items()})


def _without_cells(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_without_cells, value))
    return value.without_cells() if isinstance(value, Phrase) else value


# Plain text is a user's own, or comes from a user's algorithm, and is shown as it is.
type Wording = Phrase | str


class Words:
    """Call it with a key and the values of the placeholders. `count` chooses a plural form.

    `noun` is what a row is. It fills {point}, {points} and their like in any entry.
    """

    def __init__(
        self, overrides: Mapping[str, Entry] | None = None, noun: Sequence[str] | None = None
    ) -> None:
        self._overrides = dict(overrides or {})
        self._simpler: dict[str, Entry] = {}
        self._nouns = nouns.placeholders(["", "", ""])  # so that no form is made of itself
        one, many, *with_article = noun or (self("language.singular"), self("language.plural"))
        article = "language.an" if nouns.takes_an(one) else "language.a"
        self._nouns = nouns.placeholders([one, many, *(with_article or [self(article, noun=one)])])
        self.language = self("language.code")
        marks = {",": self("language.thousands"), ".": self("language.decimal"), "-": "−"}
        self._marks = str.maketrans(marks)

    @classmethod
    def load(cls, path: Path | None, noun: Sequence[str] | None = None) -> Self:
        """The catalogue with the user's file, checked whole, laid over it."""
        if path is None:
            return cls(noun=noun)
        try:
            overrides = dict(_entries(tomllib.loads(decoded(path.read_bytes())[0])))
        except (OSError, ValueError) as error:
            raise OptionError("text", f"must be TOML: {error}") from None
        if problems := [p for key, entry in overrides.items() if (p := _problem(key, entry))]:
            raise OptionError("text", "\n  It also ".join(problems))
        words = cls(overrides, noun)
        words._plural_form(1)  # an unknown language fails here, and not in mid-film
        return words

    @property
    def entries(self) -> dict[str, Entry]:
        """The whole catalogue, by key."""
        return {k: e for name in _file_names() for k, e in _file(name).items()} | self._overrides

    def __call__(self, key: str, /, **values: Any) -> str:
        if (entry := self._simpler.get(key, self._overrides.get(key, _default(key)))) is None:
            raise KeyError(key)
        if not isinstance(entry, str):
            entry = entry.get(self._plural_form(values["count"]), entry["other"])

        def filled(match: re.Match[str]) -> str:
            if match[1] is None:
                return match[0][0]
            return self.say(values[match[1]]) if match[1] in values else self._nouns[match[1]]

        return _PLACEHOLDER.sub(filled, entry)

    def say(self, value: Any) -> str:
        """A phrase, a number, a tuple of such, or plain text, as it stands in a sentence."""
        if isinstance(value, Phrase):
            return self(value.key, **value.values)
        if isinstance(value, tuple):
            return self.join([self.say(item) for item in value])
        return self.number(value) if isinstance(value, Real) else str(value)

    def twin(self, key: str, ending: str) -> str | None:
        """The key of another form of an entry, unless that would undo the user's own wording."""
        twin = f"{key}_{ending}"
        is_usable = twin in self._overrides or (key not in self._overrides and twin in self)
        return twin if is_usable else None

    def at_level(self, level: str) -> Self:
        """At `intro`, each entry gives way to its twin that ends in `_intro`."""
        if level == "full":
            return self
        entries, other = self.entries, copy(self)
        twins = {key: self.twin(key, level) for key in entries if f"{key}_{level}" in entries}
        other._simpler = {key: entries[twin] for key, twin in twins.items() if twin}
        return other

    def __contains__(self, key: str) -> bool:
        return _default(key) is not None

    def number(self, value: Any, digits: int = 3) -> str:
        """A whole number in full; any other to its units, or to `digits` significant digits."""
        if isinstance(value, Integral):
            return f"{int(value):,}".translate(self._marks)
        if not math.isfinite(value):
            return "–" if math.isnan(value) else "∞" if value > 0 else "−∞"
        if value == 0:
            return "0"
        mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
        if not -4 <= int(exponent) < max(10, digits):
            power = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
            mantissa = _trimmed(mantissa).translate(self._marks)
            return power if mantissa == "1" else f"{mantissa}×{power}"
        decimals = max(digits - 1 - int(exponent), 0)
        return _trimmed(f"{value:,.{decimals}f}").translate(self._marks)

    def fixed(self, value: float, decimals: int) -> str:
        return f"{value:z,.{decimals}f}".translate(self._marks)

    def score(self, value: float | None) -> str:
        """Two decimals, and 1.00 only for a perfect score."""
        return "–" if value is None else self.fixed(value if value == 1 else min(value, 0.99), 2)

    def compact(self, value: float, digits: int = 3) -> str:
        """A short form, such as 1.3k or 2.4M."""
        rounded = float(f"{value:.{digits}g}")
        for unit, suffix in _SUFFIXES:
            if unit <= abs(rounded) < 1000 * unit:
                return self.number(value / unit, digits) + suffix
        return self.number(float(value), digits)

    def percent(self, share: float) -> str:
        """A share, never rounded to none or all when it is neither."""
        value, digits = 100 * float(share), 2
        if 0 < value < 0.001 or 99.999 < value < 100:
            bound = "<" + self.number(0.001) if value < 1 else ">" + self.number(99.999, 5)
            return self("language.percent", number=bound)
        while value < 100 and float(f"{value:.{digits}g}") >= 100:
            digits += 1
        return self("language.percent", number=self.number(value, digits))

    def join(self, items: Sequence[str]) -> str:
        """A list in a sentence."""
        if len(items) < 2:
            return "".join(items)
        return self("language.list", first=", ".join(items[:-1]), last=items[-1])

    def _plural_form(self, count: float) -> str:
        if self.language == "en":
            return "one" if count == 1 else "other"
        try:
            return str(Locale.parse(self.language.replace("-", "_")).plural_form(int(count)))
        except ValueError, UnknownLocaleError:
            problem = f"sets language.code to {self.language!r}, not a code such as 'de'."
            raise OptionError("text", problem) from None


@cache
def _default(key: str) -> Entry | None:
    """The file named by the key's first part is tried first, so that a note parses few others."""
    names = sorted(_file_names(), key=lambda name: name != key.partition(".")[0] + ".toml")
    return next((_file(name)[key] for name in names if key in _file(name)), None)


@cache
def _file_names() -> list[str]:
    names = (part.name for part in (files("clusterreel.templates") / "text").iterdir())
    return sorted((n for n in names if n.endswith(".toml")), key=lambda n: (n != "film.toml", n))


def _file_text(name: str) -> str:
    return (files("clusterreel.templates") / "text" / name).read_text("utf-8")


@cache
def _file(name: str) -> dict[str, Entry]:
    return dict(_entries(tomllib.loads(_file_text(name))))


def _entries(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict) and not (value and set(value) <= _PLURAL_FORMS):
            yield from _entries(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _forms(entry: Any) -> list[Any]:
    return list(entry.values()) if isinstance(entry, dict) else [entry]


def _placeholders(entry: Entry) -> set[str]:
    found = {m[1] for form in _forms(entry) for m in _PLACEHOLDER.finditer(form)} - {None}
    return found if isinstance(entry, str) else found | {"count"}


def _problem(key: str, entry: Any) -> str:
    if (default := _default(key)) is None:
        return f"has an unknown key {key!r}.{suggestion(key, Words().entries)}"
    if not all(isinstance(form, str) for form in _forms(entry)):
        return f"must give {key!r} as text in quotes."
    if isinstance(entry, dict) and "other" not in entry:
        return f"must give {key!r} a plural form named 'other'."
    allowed = _placeholders(default)
    if unknown := sorted(_placeholders(entry) - allowed - {*nouns.PLACEHOLDERS}):
        known = ", ".join(f"{{{name}}}" for name in sorted(allowed)) or "none"
        return f"uses {{{unknown[0]}}} in {key!r}, which has only: {known}."
    return ""


def _trimmed(number: str) -> str:
    return number.rstrip("0").rstrip(".") if "." in number else number
