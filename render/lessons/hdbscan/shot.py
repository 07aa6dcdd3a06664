"""What varies in the picture of the HDBSCAN film."""

from dataclasses import dataclass

from clusterreel.render.story.kit import BaseShot


@dataclass(frozen=True)
class Shot(BaseShot):
    widened: float = 0.0  # each point's circle, as a share of its core distance
    cores: float = 1.0  # the opacity of the circles, and of the shading by core distance
    spanned: float = 0.0  # how many edges have been laid, shortest first
    dropped: float = 0.0  # and how many have gone again, longest first
    marked: int = 0  # the edge that `mark` lights
    mark: float = 0.0
    tree: float = 0.0  # the condensed tree, beside the points
    foot: float = 1.0  # the share of its axis that shows
    recalled: float = 0.0  # each point wears the colour of the last branch that held it
    duel: int = 0  # a place in `Analysis.duels`
    weighed: float = 0.0  # that branch and its parts stand out, with their scores
    won: float = 0.0
    chosen: float = 0.0
    noise: float = 0.0
