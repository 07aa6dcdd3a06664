"""What varies in the film about choosing k."""

from dataclasses import dataclass

from clusterreel.render.story.tiles import TiledShot

POINTS, COST, BLADES, SCORES, CURVES, GAPS = "points", "cost", "blades", "scores", "curves", "gaps"


@dataclass(frozen=True)
class Shot(TiledShot):
    k: int = 0  # of the clustering in view; 0 for none
    was: int = 0
    turned: float = 1.0  # from `was` to `k`
    spokes: float = 0.0
    named: float = 0.0
    costs: float = -1.0  # how far each chart has got, as in `Chart.marks`
    scores: float = -1.0
    bend: float = 0.0  # the ring on the elbow
    grown: float = 0.0  # the blades
    noise: float = 0.0  # its clusters
    curves: float = 0.0  # the data's, and then at 2 the noise's
    gaps: float = 0.0  # the bars between them
    widest: float = 0.0
    summary: bool = False  # the charts stand together, each with its choice
