"""What a lesson hands to the film, the figures and the report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from clusterreel.algorithms.core.result import Result
from clusterreel.render.draw.marks import Mark
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import Style
from clusterreel.render.parts.chart import Chart
from clusterreel.render.story.script import Script


class Stage(Protocol):
    """Draws any shot of its script. It travels to the workers, so it holds only what it draws."""

    def draw(self, shot: Any, rect: Rect, style: Style, /) -> Sequence[Mark]:
        """The main picture."""

    def panel(self, shot: Any, rect: Rect, style: Style, /) -> Sequence[Mark]:
        """The inside of the chart panel, if the story has one."""


Picture = tuple[Stage, Any]  # a stage and a shot for it


@dataclass(frozen=True)
class Table:
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Section:
    """An algorithm's part of the report, in finished words."""

    method: Sequence[str]  # paragraphs
    formula: str = ""  # LaTeX
    reference: str = ""
    outcome: str = ""  # says more than "It ran to completion", after the headline
    findings: Sequence[str] = ()  # sentences about this run, for the top of the report
    facts: Sequence[tuple[str, str]] = ()  # headline figures, as label and value
    charts: Sequence[Chart] = ()  # convergence; the first is the `convergence` figure
    tables: Sequence[Table] = ()
    k_charts: Sequence[Chart] = ()  # help in choosing k; without any, the report makes its own
    # A name and a score to maximise, for the report's own sweep where the silhouette would mislead.
    k_score: tuple[str, Callable[[Result], float]] | None = None
    describes_clusters: bool = True  # False: no one result to headline or diagnose, as in compare


@dataclass(frozen=True)
class Story:
    title: str
    facts: Sequence[str]  # follow the data's name and size under the title, such as "k = 3"
    script: Script
    stage: Stage
    section: Callable[[], Section]  # called only when a report or figure needs it
    code: Sequence[str] = ()  # at most seven short lines; leading spaces indent
    has_panel: bool = True
    names_cover_points: bool = True  # so a figure moves long names of clusters to a key
    # For a figure of a step that the script passes over. It gives None if there is no picture.
    picture_of: Callable[[int], Picture | None] = lambda step: None
