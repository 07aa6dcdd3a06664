"""What varies in the picture of a comparison."""

from dataclasses import dataclass

from clusterreel.render.story.kit import BaseShot


@dataclass(frozen=True)
class Shot(BaseShot):
    apart: float = 0.0  # the grid gives way to one large tile, with the others beside it
    focus: float = 0.0  # which tile that is
    race: float = 0.0  # the tiles run in turn: at 1.5, the second is half way
    live: float = 0.0  # the large tile shows its lesson's own picture, and not only the points
    spoken_of: tuple[int, ...] = ()  # the tiles or rows that the caption is about
    spoken: float = 0.0  # their rims
    finished: float = 0.0  # every tile shows its lesson's result
    scores: float = 0.0
    bars: float = 0.0
