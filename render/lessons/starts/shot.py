"""What varies in the film about starts."""

from dataclasses import dataclass

from clusterreel.render.story.tiles import TiledShot

PICKS, COSTS = "picks", "costs"  # the other tiles are named as their runs are


@dataclass(frozen=True)
class Shot(TiledShot):
    seeded: float = 0.0
    race: float = 0.0  # to the end of the longest run
    named: float = 0.0
    judged: bool = False  # the titles say which is stuck and which is best
    wasted: float = 0.0  # the ring on the centre that the stuck run could spare
    needed: float = 0.0  # and the arrow to where it should be
    picks: float = 0.0  # how many of k-means++'s are made
    chances: float = 0.0  # the points are as large as their chance to be next
    spread_run: float = 0.0
    spread_named: float = 0.0
    dropped: float = 0.0  # the costs of the random starts, and then at 2 those of k-means++
