"""What varies in the picture of the hierarchical clustering film."""

from dataclasses import dataclass

from clusterreel.render.story.kit import BaseShot


@dataclass(frozen=True)
class Shot(BaseShot):
    scene: float = 0.0  # a place in `Analysis.scenes`; it runs back as the cut comes down
    grown: float = 0.0  # the same for the dendrogram, which never shrinks
    marked: int = 1  # the merge that `mark` points out
    mark: float = 0.0
    knife: float = 0.0
    cut: float = 0.0
