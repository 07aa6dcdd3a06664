"""What varies in the picture of the hierarchical clustering film."""

from dataclasses import dataclass

from clusterreel.render.story.kit import BaseShot


@dataclass(frozen=True)
class Shot(BaseShot):
    alone: float = 0.0  # each point has a ring, as a cluster of its own
    scene: float = 0.0  # a place in `Analysis.scenes`; it runs back as the cut comes down
    grown: float = 0.0  # the same for the dendrogram, which never shrinks
    marked: int = 1  # the merge that `mark` points out
    mark: float = 0.0
    tree: float = 0.0  # the dendrogram slides in
    spread: float = 0.0  # and widens until its leaves can be named
    table: float = 0.0  # the table of distances slides in
    written: float = 0.0  # its first numbers
    folded: float = 0.0  # how many merges it has taken in
    knife: float = 0.0
    cut: float = 0.0
