"""What varies in the film of a given clustering."""

from dataclasses import dataclass

from clusterreel.render.story.kit import BaseShot


@dataclass(frozen=True)
class Shot(BaseShot):
    labelled: float = 0.0
    judging: float = 0.0  # the panel's sizes give way to the silhouettes
    grown: float = 0.0
    doubted: float = 0.0  # the rings round the points that lie nearer another cluster
