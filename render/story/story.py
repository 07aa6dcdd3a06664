"""What a lesson hands to the film, the figures and the report."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from clusterreel.render.draw.marks import Mark
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import Style
from clusterreel.render.parts.plot import Plot
from clusterreel.render.story.closing_picture import ClosingPicture
from clusterreel.render.story.recap import Recap
from clusterreel.render.story.repainting import Repainting
from clusterreel.render.story.script import Script
from clusterreel.render.story.section import Section
from clusterreel.render.story.shot import BaseShot


class Stage[S: BaseShot = BaseShot](ABC):
    """Draws any shot of its script. It travels to the workers, so it holds only what it draws."""

    has_panel: ClassVar[bool] = False
    names_cover_points: ClassVar[bool] = True  # so a figure moves long names of clusters to a key

    closing_picture: ClosingPicture | Repainting | None = None  # given by the narrator
    recap: Recap | None = None  # with a baseline

    def show(self, shot: S, rect: Rect, style: Style, /) -> Sequence[Mark]:
        """The lesson's own picture, or that of the closing chapters."""
        if self.recap and shot.recap:
            before = self.show(replace(shot, recap=0), rect, style) if shot.recap < 0.5 else []
            return self.recap.over(before, shot, rect, style)
        if not (self.closing_picture and shot.closing):
            return self.draw(shot, rect, style)
        own = self.draw(shot, rect, style) if shot.closing < 0.5 else []
        origin = self.last_plot(shot, rect, style) if shot.closing < 1 else None
        return self.closing_picture.over(own, origin, shot, rect, style)

    def last_plot(self, shot: S, rect: Rect, style: Style, /) -> Plot | None:
        """Where the points stand as the closing chapters begin, for them to glide from."""
        return None

    @abstractmethod
    def draw(self, shot: S, rect: Rect, style: Style, /) -> Sequence[Mark]:
        """The main picture."""

    def panel(self, shot: S, rect: Rect, style: Style, /) -> Sequence[Mark]:
        """The inside of the chart panel, if it has one."""
        return []


type Picture[S: BaseShot = BaseShot] = tuple[Stage[S], S]


@dataclass(frozen=True)
class Story[S: BaseShot = BaseShot]:
    title: str
    facts: Sequence[str]  # follow the data's name and size under the title, such as "k = 3"
    script: Script[S]
    stage: Stage[S]
    section: Callable[[], Section]  # called only when a report or figure needs it
    code: Sequence[str] = ()  # leading spaces indent
    picture_of: Callable[[int], Picture[S] | None] = lambda step: None
    names_data: bool = True  # or else the facts stand alone, as in a film about several sets
