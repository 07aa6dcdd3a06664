"""What varies in the picture of the film about linkage."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from clusterreel.render.story.tiles import TiledShot


class Tile(NamedTuple):
    shows: Literal["data", "way", "tree", "chain"]
    linkage: str = "single"


DATA, CHAIN = Tile("data"), Tile("chain")


@dataclass(frozen=True)
class Shot(TiledShot):
    paired: float = 0.0  # the two groups are lit
    measured: float = 0.0  # how many of the ways are drawn
    grown: float = 0.0  # every tree, from its first merge to its last
    knife: float = 0.0
    lowered: float = 0.0  # from the top of each tree to its cut
    cut: float = 0.0
    chained: float = 0.0  # in the replay of single linkage, a place in its scenes
    chain: float = 0.0  # the chain that ties two groups is traced
    strays: float = 0.0  # the replay's cut, and the rings on what it splits off
