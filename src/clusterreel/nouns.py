"""What a row is called, in each of the forms that a sentence may need."""

import re
from collections.abc import Sequence
from typing import Any

PLACEHOLDERS = ("point", "points", "a_point", "Point", "Points", "A_point")
_LONGEST = 30

# English "an" goes by sound: an hour, an MRI scan, but a user, a European, a one-off.
_VOWEL_SOUND = re.compile(
    r"(?i:(?!uni[^nmd]|u[bcfgklrstv][aeiou]|eu|ewe|onc?e\b)[aeiou]|hour|heir|hono|honest)"
    r"(?<!^U(?=[A-Z]))|[FHLMNRSX](?![a-z])|mRNA|8|1[18]\b"
)


def parse_noun(value: Any) -> tuple[str, ...]:
    parts = value.split(",") if isinstance(value, str) else value
    is_list = isinstance(parts, list | tuple) and all(isinstance(part, str) for part in parts)
    forms = tuple(" ".join(part.split()) for part in parts) if is_list else ()
    if len(forms) not in (2, 3) or not all(forms):
        raise ValueError(f"must be a singular and a plural, as penguin,penguins, not {value!r}.")
    if max(map(len, forms)) > _LONGEST:
        raise ValueError(f"must be at most {_LONGEST} characters in each form.")
    return forms


def takes_an(singular: str) -> bool:
    return bool(_VOWEL_SOUND.match(singular))


def placeholders(forms: Sequence[str]) -> dict[str, str]:
    """The value of each placeholder, from the singular, the plural and the one with an article."""
    return dict(zip(PLACEHOLDERS, [*forms, *map(capitalized, forms)], strict=True))


def capitalized(text: str) -> str:
    """For the start of a sentence. A word with capitals of its own, such as pH, is left alone."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text
