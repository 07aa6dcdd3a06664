"""What varies in the picture of a comparison."""

from dataclasses import dataclass

from clusterreel.render.story.kit import BaseShot


@dataclass(frozen=True)
class Shot(BaseShot):
    race: float = 0.0  # from each lesson's first chapter, which `appear` plays, to its result
    spoken_of: tuple[int, ...] = ()  # the tiles that the caption is about
    finished: float = 0.0
    scores: float = 0.0
    bars: float = 0.0
