"""What every chart of a clustering is: worked out once from the run, then drawn in any room."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, Self

from clusterreel.algorithms.core.run import Run
from clusterreel.render.draw.marks import Mark, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALLEST, Style
from clusterreel.render.parts.text import wrapped

LINE = 24  # the least height of a line of the smallest text
_NOTE_LINE = 28


class Unfit(Exception):
    """This chart makes no sense for this run. The message completes "..., but"."""


class Drawn(NamedTuple):
    marks: list[Mark]
    area: Rect | None = None  # inside the axes, by which panels are aligned
    unnamed: int = 0  # rows whose names found no room, though they would in `wanted_height`
    named: int = 0  # rows and columns whose names did


class Panel(ABC):
    """One picture of a figure."""

    names_in_key: bool = False  # whether it has no room for the clusters' long names

    @abstractmethod
    def draw(self, rect: Rect, style: Style) -> Drawn: ...

    def wanted_height(self, style: Style) -> float:
        """In layout units, to show all that it has. A figure of no set size grows to this."""
        return 0


class Diagram(Panel):
    """It keeps no run, so a stage may hold one."""

    @classmethod
    @abstractmethod
    def of(cls, run: Run, style: Style) -> Self:
        """Raises `Unfit`."""


def noted(notes: Sequence[str], rect: Rect, style: Style) -> tuple[Rect, list[Mark]]:
    """What a reader must be told, at the foot of `rect`, and the room that it leaves."""
    text = " · ".join(filter(None, notes))
    lines = wrapped(text, rect.width, SMALLEST, style)
    rest = rect.trim(bottom=_NOTE_LINE * len(lines))
    return rest, [
        Text(
            line, rect.right, rest.bottom + 15 + i * _NOTE_LINE, SMALLEST, style.theme.muted, "end"
        )
        for i, line in enumerate(lines)
    ]


def cluster_name(cluster: int, style: Style) -> str:
    return style.words("report.clusters.noise") if cluster < 0 else style.name(cluster)


def largest_note(shown: int, k: int, style: Style) -> str:
    return style.words("figure.largest", shown=shown, count=k) if shown < k else ""


def spaced(places: Sequence[float], least: float, order: Sequence[int] | None = None) -> list[int]:
    """Which labels along a line stay `least` apart, when they are taken in this order."""
    kept: list[int] = []
    for index in range(len(places)) if order is None else order:
        if all(abs(places[index] - places[other]) >= least - 1e-6 for other in kept):
            kept.append(index)
    return sorted(kept)
