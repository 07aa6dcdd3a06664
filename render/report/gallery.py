"""index.html: a card for each lesson, made without running any."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from clusterreel.algorithms.core.comparison import named_results
from clusterreel.render.figures.answer import found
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


def gallery_html(root: Path, blurbs: Mapping[str, Mapping[str, str]]) -> str:
    """`blurbs` has each lesson's name, with what its report says of it: nothing, if it has none."""
    words = Words()
    cards = [_card(root / name, blurb, words) for name, blurb in blurbs.items()]
    return filled("gallery.html.j2", words, cards=cards)


def _card(folder: Path, blurb: Mapping[str, str], words: Words) -> Card:
    result = json.loads((folder / "result.json").read_bytes())
    picture = _first(folder, _PICTURES)
    headlines = (found(run["name"], run["k"], run["n"], words) for run in named_results(result))
    return Card(
        name=folder.name,
        title=blurb.get("title", folder.name),
        subject=blurb.get("subject", ""),
        description=blurb.get("description", " ".join(headlines)),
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
