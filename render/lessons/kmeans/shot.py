"""What varies in the picture of the k-means film."""

from dataclasses import dataclass

from clusterreel.render.story.kit import BaseShot


@dataclass(frozen=True)
class Shot(BaseShot):
    choosing: float = 0.0  # the panel shows the silhouette by k
    tried: float = 0.0  # how much of that curve is drawn
    seeded: float = 0.0  # how many centres have been placed
    weighted: float = 0.0
    weights: float = 0.0  # a place in `Analysis.weights`
    target: float = 0.0  # the ring on the mean that is worked by hand
    lead: float = 0.0  # its centre makes the first move ahead of the others
    borders: float = 0.0  # they stand out of a close-up
    beside: float = 0.0  # the better solution
    scene: float = 0.0  # a place in `Analysis.scenes`
    spokes: float = 0.0
    emphasis: float = 0.0
    regions: float = 0.0
    ringed: int = 1  # the scene whose switching points the rings mark
    rings: float = 0.0
    emptied: int = 0  # the row of the centre that `empty` points out
    empty: float = 0.0
    trails: float = 1.0
    away: float = 0.0  # the plane gives way to the workgroups
    tiled: float = 0.0
    partial: float = 0.0
    reduced: float = 0.0
    sums_fade: float = 0.0
    alone: float = 0.0  # a pane, with the rows as themselves, fills the stage
    arrived: float = 0.0  # a narrow one slides in
    charted: float = 0.0  # the inertia is charted on the stage, if there is no panel
    painted: float = 0.0  # a photograph takes the centres' colours
