"""What varies in the film about scaling."""

from dataclasses import dataclass

from clusterreel.render.story.tiles import TiledShot


@dataclass(frozen=True)
class Shot(TiledShot):
    flat: float = 0.0  # the measured tile is drawn at true scale
    stretched: float = 0.0  # the scaled tile has left it
    shares: float = 0.0  # the bars under the tiles
    seeded: float = 0.0  # these three are the measured tile's run
    progress: float = 0.0
    named: float = 0.0
    seeded_again: float = 0.0  # and these the scaled tile's
    progress_again: float = 0.0
    named_again: float = 0.0
    cuts: float = 0.0
    ringed: float = 0.0
