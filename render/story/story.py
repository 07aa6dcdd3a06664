"""What a lesson hands to the film, the figures and the report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from clusterreel.render.draw.marks import Mark
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import Style
from clusterreel.render.story.script import Script
from clusterreel.render.story.section import Section


class Stage(Protocol):
    """Draws any shot of its script. It travels to the workers, so it holds only what it draws."""

    def draw(self, shot: Any, rect: Rect, style: Style, /) -> Sequence[Mark]:
        """The main picture."""

    def panel(self, shot: Any, rect: Rect, style: Style, /) -> Sequence[Mark]:
        """The inside of the chart panel, if the story has one."""


Picture = tuple[Stage, Any]  # a stage and a shot for it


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
