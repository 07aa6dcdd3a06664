"""index.html: a card for each lesson, made from the lessons' folders alone."""

import json
import re
from collections.abc import Iterable
from html import unescape
from pathlib import Path
from typing import NamedTuple

from clusterreel.render.figures.answer import found
from clusterreel.render.report.templating import filled
from clusterreel.words import Words

# The first of each that a lesson has.
_PAGES = ("report.html", "video.mp4", "video.gif", "handout.pdf", "slides/steps.pdf")
_PICTURES = ("poster.png", "figures/result.svg", "slides/*.png", "frames/*.png", "video.gif")
_META = re.compile(r'<meta name="(title|subject|description)" content="([^"]*)">')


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


def gallery_html(root: Path, names: Iterable[str]) -> str:
    words = Words()
    return filled("gallery.html.j2", words, cards=[_card(root, name, words) for name in names])


def _card(root: Path, name: str, words: Words) -> Card:
    folder = root / name
    result = json.loads((folder / "result.json").read_bytes())
    picture = _first(folder, _PICTURES)
    if (report := folder / "report.html").is_file():
        # The report has the lesson's own title and wording.
        told = {key: unescape(text) for key, text in _META.findall(report.read_text("utf-8"))}
    else:
        compared = [
            found(entry["name"], entry["k"], entry["n"], words)
            for entry in result.get("entries", ())
        ]
        headline = " ".join(compared) or found(result["algorithm"], result["k"], result["n"], words)
        told = {"title": name, "subject": "", "description": headline}
    return Card(
        name,
        **told,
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
