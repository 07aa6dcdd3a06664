"""What varies in the picture of the DBSCAN film."""

from dataclasses import dataclass

from clusterreel.render.story.kit import BaseShot


@dataclass(frozen=True)
class Shot(BaseShot):
    crowded: float = 0.0  # the first probe
    crowded_reach: float = 0.0  # 1 at its k-distance, 2 at eps
    lonely: float = 0.0
    lonely_reach: float = 0.0
    curve: float = 0.0
    glow: float = 0.0  # the points that the curve has passed
    cut: float = 0.0
    sorted: float = 0.0  # into core points and others
    growth_chart: float = 0.0
    waves: float = 0.0  # how many have joined
    frontier: float = 1.0
    named: float = 0.0  # how many clusters have their badge
    waiting: float = 0.0  # rings on the border points
    border: float = 0.0
    noise: float = 0.0
    links: float = 1.0
