"""What varies in the film about density."""

from dataclasses import dataclass

from clusterreel.render.story.tiles import TiledShot

SWEEP, NARROW, WIDE, CROWDS = "sweep", "narrow", "wide", "crowds"  # tiles of points
CURVE, RANGES = "curve", "ranges"  # and of charts


@dataclass(frozen=True)
class Shot(TiledShot):
    judged: float = 0.0  # plain points give way to DBSCAN's clusters and noise
    rung: float = 0.0  # the place on the ladder of radii
    charted: float = 0.0  # and how far along it the curve is drawn
    ranged: float = 0.0  # and the crowds' ranges
    marked: float = 0.0  # plain points give way to the crowds
    window: float = 0.0  # the radii that find every crowd, or the gap where they would be
    own: float = 0.0  # each crowd's own radius
    credited: float = 0.0  # the crowds' tile is named after HDBSCAN
