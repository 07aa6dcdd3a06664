"""index.html: a card for each lesson, made without running any."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from clusterreel.render.report.templating import filled
from clusterreel.words import Words

# The first of each that a lesson has.
_PAGES = ("report.html", "video.mp4", "video.gif", "handout.pdf", "slides/steps.pdf")
_PICTURES = ("poster.png", "figures/result.svg", "slides/*.png", "frames/*.png", "video.gif")


class Card(NamedTuple):
    name: str
    title: str
    subject: str
    description: str
    converged: bool
    notes: int
    page: str
    picture: str | None
    has_video: bool


def gallery_html(
    root: Path, blurbs: Mapping[str, Mapping[str, str]], wordings: Iterable[Words] = ()
) -> str:
    """`blurbs` is by lesson. The first of the `wordings` that rewords the gallery is used."""
    stock = Words()
    words = next((each for each in wordings if _own_entries(each) != _own_entries(stock)), stock)
    cards = [_card(root / name, blurb) for name, blurb in blurbs.items()]
    return filled("gallery.html.j2", words, cards=cards)


def _own_entries(words: Words) -> list[object]:
    return [entry for key, entry in words.entries.items() if key.startswith("report.gallery.")]


def _card(folder: Path, blurb: Mapping[str, str]) -> Card:
    result = json.loads((folder / "result.json").read_bytes())
    picture = _first(folder, _PICTURES)
    return Card(
        name=folder.name,
        title=blurb["title"],
        subject=blurb["subject"],
        description=blurb["description"],
        converged=result["converged"],
        notes=len(result["notes"]),
        page=_first(folder, _PAGES) or picture or "result.json",
        picture=picture,
        has_video=(folder / "video.mp4").is_file(),
    )


def _first(folder: Path, patterns: Iterable[str]) -> str | None:
    """The first pattern's match. Of several files the last is taken, as it shows the result."""
    matches = (max(folder.glob(pattern), default=None) for pattern in patterns)
    return next((path.relative_to(folder).as_posix() for path in matches if path), None)
